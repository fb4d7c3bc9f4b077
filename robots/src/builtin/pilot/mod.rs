//! A pilot does what every built-in robot needs: it knows where it is, remembers walls, steers, and aims.
//!
//! This file takes in the readings. `radar`, `cannon` and `steering` add the methods that a tactic calls.

mod cannon;
mod controls;
mod obstacles;
mod options;
mod radar;
mod situation;
mod steering;

use rebattle_engine::math::{dir, min, vec2};
use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{Message, Object};

use obstacles::{ObstacleMap, SQUARE_SIDE};
use options::GameOptions;
pub use radar::Appeal;
use situation::Situation;
pub use situation::{Fix, Sighting};

/// Obstacles are put on the map only if they are nearer than this.
const MAPPING_RANGE: f64 = 40.0;
/// After driving into a wall, the robot backs off for this many seconds.
const REVERSE_SECONDS: f64 = 0.8;
/// After driving into a wall, the robot steers away for this many seconds.
const ESCAPE_SECONDS: f64 = 1.5;

/// A pilot reads a robot's messages, and turns a tactic's decisions into commands.
pub struct Pilot {
    now: Situation,
    options: GameOptions,
    obstacles: ObstacleMap,
    random: Stream,
    /// A robot's seed goes up by one with each game, so a game is the same whichever game the robot was made for.
    next_seed: u64,
}

impl Pilot {
    pub fn new(seed: u64) -> Pilot {
        Pilot {
            now: Situation::default(),
            options: GameOptions::default(),
            obstacles: ObstacleMap::EMPTY,
            random: Stream::new(seed, Purpose::Robot),
            next_seed: seed,
        }
    }

    /// Returns what the radar sees. A teammate counts as nothing.
    pub fn sighting(&self) -> Option<Sighting> {
        self.now.sighting
    }

    /// Returns the kind of thing that the robot follows.
    pub fn target_object(&self) -> Option<Object> {
        self.now.target.map(|target| target.object)
    }

    /// Takes in one message.
    #[inline(always)]
    pub fn read(&mut self, message: &Message) {
        let now = &mut self.now;
        match *message {
            Message::GameStarts => self.start_game(),
            Message::GameOption { option, value } => self.options.set(option, value),
            Message::Radar {
                distance,
                object,
                angle,
            } => {
                now.sighting = object.map(|object| Sighting { object, distance });
                now.radar_angle = angle;
            }
            Message::RobotInfo { teammate: true, .. } => now.sighting = None,
            Message::Coordinates { x, y, heading } if self.options.has_absolute_coordinates => {
                now.position = vec2(x, y);
                now.heading = heading;
            }
            Message::Info { time, speed, cannon } => {
                now.dt = time - now.time;
                now.time = time;
                now.speed = speed;
                now.cannon_angle = cannon;
            }
            Message::Collision {
                object: Object::Wall,
                angle,
            } => self.hit_wall(angle),
            _ => {}
        }
    }

    fn start_game(&mut self) {
        self.random = Stream::new(self.next_seed, Purpose::Robot);
        self.next_seed = self.next_seed.wrapping_add(1);
        let radar_sign = self.random_sign();
        let escape_sign = self.random_sign();
        self.now = Situation {
            radar_sign,
            escape_sign,
            ..Situation::default()
        };
        self.obstacles = ObstacleMap::EMPTY;
    }

    fn random_sign(&mut self) -> f64 {
        if self.random.fraction() < 0.5 { 1.0 } else { -1.0 }
    }

    /// Maps a wall that the robot has hit at `angle` from its heading, and backs away if the wall is in front.
    fn hit_wall(&mut self, angle: f64) {
        let now = &mut self.now;
        self.obstacles
            .mark(now.position + dir(now.heading + angle) * SQUARE_SIDE);
        let towards_wall = dir(angle);
        if towards_wall.x > 0.0 {
            now.escape_sign = -(1.0_f64.copysign(towards_wall.y));
            now.escape_until = now.time + ESCAPE_SECONDS;
            now.reverse_until = now.time + REVERSE_SECONDS;
        }
    }

    /// Brings the estimates up to date, once all of a tick's readings are in.
    pub fn update_estimates(&mut self) {
        let now = &mut self.now;
        if !self.options.has_absolute_coordinates {
            // Dead reckoning has to do.
            now.heading += now.controls.body_speed * now.dt;
            now.position = now.position + now.ahead * (now.speed * now.dt);
        }
        now.ahead = dir(now.heading);
        now.shot_energy = min(
            now.shot_energy + self.options.shot_recharge * now.dt,
            self.options.shot_max_energy,
        );
        now.target = now.target.and_then(|target| target.coast(now.dt));
        if let Some(Sighting {
            object: Object::Wall | Object::Mine,
            distance,
        }) = now.sighting
            && distance < MAPPING_RANGE
        {
            self.obstacles.mark(now.along_radar(distance));
        }
    }
}
