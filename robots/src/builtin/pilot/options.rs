//! This module keeps the rules that a robot is told at the start of a game.

// These are numbers of `GameOption`.
const ROBOT_MAX_ROTATE: u32 = 0;
const RADAR_MAX_ROTATE: u32 = 2;
const SHOT_SPEED: u32 = 8;
const SHOT_MAX_ENERGY: u32 = 10;
const SHOT_RECHARGE: u32 = 11;
const SEND_COORDINATES: u32 = 14;

/// At this value of `SEND_COORDINATES`, coordinates are the arena's own.
const ABSOLUTE_COORDINATES: f64 = 2.0;

/// These are the rules that the built-in robots go by.
#[derive(Default)]
pub struct GameOptions {
    pub robot_max_rotate: f64,
    pub radar_max_rotate: f64,
    pub shot_speed: f64,
    pub shot_max_energy: f64,
    pub shot_recharge: f64,
    pub has_absolute_coordinates: bool,
}

impl GameOptions {
    /// Takes in one `GameOption` message.
    pub fn set(&mut self, option: u32, value: f64) {
        match option {
            ROBOT_MAX_ROTATE => self.robot_max_rotate = value,
            RADAR_MAX_ROTATE => self.radar_max_rotate = value,
            SHOT_SPEED => self.shot_speed = value,
            SHOT_MAX_ENERGY => self.shot_max_energy = value,
            SHOT_RECHARGE => self.shot_recharge = value,
            SEND_COORDINATES => self.has_absolute_coordinates = value == ABSOLUTE_COORDINATES,
            _ => {}
        }
    }
}
