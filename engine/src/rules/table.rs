//! This module lists the rules, with their keys, defaults, ranges and RealTimeBattle's labels.

use std::f64::consts::{PI, TAU};

use super::value::{Scoring, Value};
use crate::math::rint;

/// This describes one rule, and reads and sets it in a [`Rules`].
#[derive(Debug)]
pub struct Rule {
    /// This is its name in settings, TOML and logs.
    pub key: &'static str,
    /// This is its name in RealTimeBattle's files. It is empty if RealTimeBattle has no such option.
    pub label: &'static str,
    /// These are its least and its greatest value.
    pub range: (f64, f64),
    pub(super) is_whole: bool,
    pub(super) choices: &'static [&'static str],
    pub(super) get: fn(&Rules) -> f64,
    pub(super) set: fn(&mut Rules, f64),
}

/// Declares [`Rules`], its defaults and [`RULES`] from lines of the form `key: type = default, low..=high, label;`.
macro_rules! rules {
    ($($key:ident: $type:ty = $default:expr, $range:expr, $label:literal;)*) => {
        /// These are the rules of a game. Those from `timescale` on steer the host and not the physics.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Rules {
            $(
                #[doc = concat!("See `", stringify!($key), "` in `docs/rules.md`.")]
                pub $key: $type,
            )*
        }

        impl Default for Rules {
            fn default() -> Rules {
                Rules { $($key: $default,)* }
            }
        }

        /// This describes every rule.
        pub static RULES: &[Rule] = &[$(Rule {
            key: stringify!($key),
            label: $label,
            range: (*($range).start(), *($range).end()),
            is_whole: <$type>::IS_WHOLE,
            choices: <$type>::CHOICES,
            get: |rules| rules.$key.to_number(),
            set: |rules, number| rules.$key = Value::from_number(number),
        },)*];
    };
}

rules! {
    gravity: f64 = 9.82, 0.2..=20.0, "Gravitational Constant";
    air_resistance: f64 = 0.005, 0.0..=1.0, "Air resistance";
    roll_friction: f64 = 0.002, 0.0..=1.0, "Roll friction";
    slide_friction: f64 = 0.1, 0.0..=5.0, "Slide/brake friction";
    max_acceleration: f64 = 2.0, 0.1..=10.0, "Robot max acceleration";
    min_acceleration: f64 = -0.5, -10.0..=0.0, "Robot min acceleration";
    robot_radius: f64 = 0.5, 0.1..=10.0, "Robot radius";
    robot_mass: f64 = 1.0, 0.01..=100.0, "Robot mass";
    robot_bounce: f64 = 0.7, 0.0..=1.0, "Robot bounce coefficient";
    robot_hardness: f64 = 0.5, 0.0..=1.0, "Robot hardness coefficient";
    robot_protection: f64 = 0.5, 0.0..=1.0, "Robot protection coefficient";
    front_bounce: f64 = 0.7, 0.0..=1.0, "Robot front bounce coefficient";
    front_hardness: f64 = 0.9, 0.0..=1.0, "Robot front hardness coefficient";
    front_protection: f64 = 0.9, 0.0..=1.0, "Robot front protection coefficient";
    front_size: f64 = PI / 3.0, 0.0..=TAU, "Robot frontsize [radians]";
    start_energy: f64 = 100.0, 0.01..=1e4, "Robot start energy";
    max_energy: f64 = 120.0, 0.01..=1e4, "Robot max energy";
    robot_max_rotate: f64 = PI / 4.0, PI / 25.0..=10.0 * PI, "Robot max rotate speed [rad/s]";
    cannon_max_rotate: f64 = PI / 2.0, PI / 25.0..=10.0 * PI, "Robot cannon max rotate speed [rad/s]";
    radar_max_rotate: f64 = TAU / 3.0, PI / 25.0..=10.0 * PI, "Robot radar max rotate speed [rad/s]";
    shot_radius: f64 = 0.1, 0.01..=1.0, "Shot radius";
    shot_speed: f64 = 10.0, 0.1..=100.0, "Shot speed";
    shooting_penalty: f64 = 0.075, 0.0..=1.0, "Shooting penalty (times shot energy)";
    shot_min_energy: f64 = 0.5, 0.0..=100.0, "Shot min energy";
    shot_max_energy: f64 = 30.0, 0.0..=1e8, "Shot max energy";
    shot_recharge: f64 = 10.0, 0.0..=1e8, "Shot energy increase speed [energy/s]";
    cookie_max_energy: f64 = 15.0, 0.0..=1e8, "Cookie max energy";
    cookie_min_energy: f64 = 10.0, 0.0..=1e8, "Cookie min energy";
    cookie_frequency: f64 = 0.03, 0.0..=1e8, "Cookie frequency [cookies per second]";
    cookie_radius: f64 = 0.3, 0.01..=1.0, "Cookie radius";
    mine_max_energy: f64 = 25.0, 0.0..=1e8, "Mine max energy";
    mine_min_energy: f64 = 15.0, 0.0..=1e8, "Mine min energy";
    mine_frequency: f64 = 0.06, 0.0..=1e8, "Mine frequency [mines per second]";
    mine_radius: f64 = 0.3, 0.01..=1.0, "Mine radius";
    arena_scale: f64 = 1.0, 0.001..=1000.0, "Arena scale";
    timeout: f64 = 120.0, 1.0..=1e8, "Timeout [s]";
    send_coordinates: u32 = 2, 0.0..=2.0, "Send robot coordinates";
    energy_levels: u32 = 10, 1.0..=100.0, "Robot energy levels";
    update_interval: f64 = 0.05, 0.01..=1.0, "Update interval [s]";
    scoring: Scoring = Scoring::Survival, 0.0..=1.0, "";
    debug_level: u32 = 0, 0.0..=5.0, "";
    timescale: f64 = 1.0, 0.01..=1000.0, "Timescale";
    max_timestep: f64 = 0.1, 0.001..=1.0, "Max timestep";
    startup_time: f64 = 2.0, 0.05..=1e6, "Robot startup time [s]";
    cpu_start: f64 = 5.0, 0.01..=1e8, "Start CPU time [s]";
    cpu_extra: f64 = 2.5, 0.01..=1e8, "Extra CPU time [s]";
    cpu_period: f64 = 60.0, 0.1..=1e8, "Extra CPU period [s]";
    cpu_warning: f64 = 0.9, 0.0..=1.0, "CPU time warning percentage";
    cpu_check_interval: f64 = 1.0, 0.01..=1e8, "Process check interval";
    log_every: u32 = 1, 1.0..=1e6, "Logging frequency [Each nth update interval]";
    max_robots: u32 = 120, 1.0..=1e4, "Max robots allowed simultaneously";
}

impl Rules {
    /// Returns the length of a tick on the lockstep clock, in microseconds.
    pub fn tick_micros(&self) -> u32 {
        rint(self.update_interval * 1e6) as u32
    }

    /// Returns the values that `GameOption` reports, in the order of their numbers.
    pub(crate) fn game_options(&self) -> [f64; 15] {
        [
            self.robot_max_rotate,
            self.cannon_max_rotate,
            self.radar_max_rotate,
            self.max_acceleration,
            self.min_acceleration,
            self.start_energy,
            self.max_energy,
            self.energy_levels.into(),
            self.shot_speed,
            self.shot_min_energy,
            self.shot_max_energy,
            self.shot_recharge,
            self.timeout,
            self.debug_level.into(),
            self.send_coordinates.into(),
        ]
    }
}
