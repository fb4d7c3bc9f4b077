//! Everything that the next tick depends on, beside the rules, the arena and its input.

use std::fmt;
use std::num::NonZeroU16;

use crate::fields::{Kind, choice, record, single_word};
use crate::limits;
use crate::math::{Vec2, vec2};

/// A robot of the roster. People count robots from 1, and lists from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RobotId(NonZeroU16);

impl RobotId {
    /// The robot at this place in the roster.
    pub fn at(index: usize) -> RobotId {
        RobotId(NonZeroU16::MIN.saturating_add(index as u16))
    }

    /// The robot with this number; 0 is nobody.
    pub fn numbered(number: u16) -> Option<RobotId> {
        NonZeroU16::new(number).map(RobotId)
    }

    /// The number of a robot, or 0 for nobody.
    pub fn number_of(robot: Option<RobotId>) -> u16 {
        robot.map_or(0, |robot| robot.0.get())
    }

    /// Its place in the roster.
    pub fn index(self) -> usize {
        usize::from(self.0.get() - 1)
    }
}

impl fmt::Display for RobotId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

single_word!(
    Option<RobotId>,
    Kind::Whole(limits::ROBOTS as u64),
    |robot| u64::from(RobotId::number_of(robot)),
    |word| RobotId::numbered(word as u16)
);

choice! {
    /// How far a game has come.
    pub enum Phase {
        /// The robots are placed, and tick 0 is next.
        #[default]
        Ready = "ready",
        /// Under way.
        Playing = "playing",
        /// Finished.
        Over = "over",
    }
}

choice! {
    /// Whether a robot still takes part.
    pub enum Life {
        /// It plays.
        #[default]
        Alive = "alive",
        /// It has died, and stays solid and visible until the end of the tick.
        Dying = "dying",
        /// It has left the arena.
        Gone = "gone",
    }
}

choice! {
    /// What a turning part does at its limits.
    pub enum TurnMode {
        /// It has none.
        #[default]
        Free = "free",
        /// It stops at `high`.
        Up = "up",
        /// It stops at `low`.
        Down = "down",
        /// It reverses at `high`.
        SweepUp = "sweep-up",
        /// It reverses at `low`.
        SweepDown = "sweep-down",
    }
}

record! {
    /// How the body, the cannon or the radar is turning.
    pub struct Turn {
        /// Radians a second, counter-clockwise.
        pub speed: f64,
        /// The limit when turning downwards.
        pub low: f64,
        /// The limit when turning upwards.
        pub high: f64,
        /// What happens at the limit.
        pub mode: TurnMode,
    }
}

record! {
    /// One robot.
    pub struct Robot {
        /// Its centre.
        pub x: f64,
        /// Its centre.
        pub y: f64,
        /// Its velocity.
        pub vx: f64,
        /// Its velocity.
        pub vy: f64,
        /// The body's angle, never wrapped.
        pub heading: f64,
        /// The cannon's angle from the body.
        pub cannon: f64,
        /// The radar's angle from the body.
        pub radar: f64,
        /// At 0 or less it dies.
        pub energy: f64,
        /// What it has saved up to shoot with.
        pub shot_energy: f64,
        /// Along its heading.
        pub acceleration: f64,
        /// From 0 to 1.
        pub brake: f64,
        /// Its standing so far.
        pub points: f64,
        /// How the body turns.
        pub body_turn: Turn,
        /// How the cannon turns.
        pub cannon_turn: Turn,
        /// How the radar turns.
        pub radar_turn: Turn,
        /// Where it started, for relative coordinates.
        pub start_x: f64,
        /// Where it started.
        pub start_y: f64,
        /// How it started.
        pub start_heading: f64,
        /// Whether it still takes part.
        pub life: Life,
        /// Who dealt the fatal blow.
        pub killer: Option<RobotId>,
        /// Its team, or 0 for none.
        pub team: u32,
        /// `RobotOption 1`: 1 reports finished turns, and 2 sweeps as well.
        pub rotation_reports: u32,
    }
}

record! {
    /// A shot in flight.
    pub struct Shot {
        /// Its centre.
        pub x: f64,
        /// Its centre.
        pub y: f64,
        /// Its velocity.
        pub vx: f64,
        /// Its velocity.
        pub vy: f64,
        /// What a hit costs.
        pub energy: f64,
        /// Who is credited with a hit.
        pub owner: Option<RobotId>,
        /// Tells it from the game's other shots, cookies and mines.
        pub id: u32,
    }
}

record! {
    /// A cookie or a mine.
    pub struct Item {
        /// Its centre.
        pub x: f64,
        /// Its centre.
        pub y: f64,
        /// What it gives or takes.
        pub energy: f64,
        /// Tells it from the game's other shots, cookies and mines.
        pub id: u32,
    }
}

record! {
    /// What belongs to the game as a whole.
    pub struct Progress {
        /// The last tick played.
        pub tick: u32,
        /// Game time at the end of that tick, in microseconds.
        pub time_us: u64,
        /// How far the game has come.
        pub phase: Phase,
        /// How many robots of the roster are passed over before the first seat.
        pub seat_shift: u32,
        /// The seed of the random streams.
        pub seed: u64,
        /// How far the cookies' stream has been drawn.
        pub cookie_draws: u64,
        /// How far the mines' stream has been drawn.
        pub mine_draws: u64,
        /// The id of the next shot, cookie or mine.
        pub next_id: u32,
    }
}

/// A game between two ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// The clock and the random streams.
    pub game: Progress,
    /// In the order of the roster, the dead included.
    pub robots: Vec<Robot>,
    /// Oldest first.
    pub shots: Vec<Shot>,
    /// Oldest first.
    pub cookies: Vec<Item>,
    /// Oldest first.
    pub mines: Vec<Item>,
}

macro_rules! vector {
    ($name:ident = ($x:ident, $y:ident) for $($type:ty),*) => {$(
        impl $type {
            #[doc = concat!("`", stringify!($x), "` and `", stringify!($y), "` as a vector.")]
            #[inline]
            pub fn $name(&self) -> Vec2 {
                vec2(self.$x, self.$y)
            }
        }
    )*};
}
vector!(centre = (x, y) for Robot, Shot, Item);
vector!(velocity = (vx, vy) for Robot, Shot);

impl Robot {
    /// A robot as it starts a game.
    pub fn new(Vec2 { x, y }: Vec2, heading: f64, energy: f64) -> Robot {
        Robot { x, y, heading, energy, points: 1.0, start_x: x, start_y: y, start_heading: heading, ..Robot::default() }
    }

    /// Whether it still plays.
    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }
}

impl Progress {
    /// The number of the tick that is played next.
    pub fn next_tick(&self) -> u32 {
        if self.phase == Phase::Ready { 0 } else { self.tick.saturating_add(1) }
    }

    /// Game time in seconds.
    pub fn seconds(&self) -> f64 {
        self.time_us as f64 / 1e6
    }

    pub(crate) fn take_id(&mut self) -> u32 {
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        id
    }
}

impl State {
    /// The robots' places in the roster, in the order in which they act.
    pub fn seats(&self) -> impl Iterator<Item = usize> + use<> {
        let (shift, count) = (self.game.seat_shift as usize, self.robots.len());
        (shift..shift + count).map(move |seat| if seat < count { seat } else { seat - count })
    }

    /// Says which limit the state has passed, if any.
    #[inline]
    pub fn check_limits(&self) -> Result<(), String> {
        let check = |name: &str, count: usize, limit: usize| {
            if count > limit { Err(past_limit(name, count, limit)) } else { Ok(()) }
        };
        check("robots", self.robots.len(), limits::ROBOTS)?;
        check("shots", self.shots.len(), limits::OBJECTS)?;
        check("cookies", self.cookies.len(), limits::OBJECTS)?;
        check("mines", self.mines.len(), limits::OBJECTS)?;
        check("ticks", self.game.tick as usize, limits::TICKS as usize)
    }

    /// Says why the engine can't play a state from outside.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.check_limits()?;
        let count = self.robots.len();
        let named = self.shots.iter().map(|shot| shot.owner).chain(self.robots.iter().map(|robot| robot.killer));
        if let Some(stranger) = named.flatten().find(|robot| robot.index() >= count) {
            return Err(format!("robot {stranger} does not exist: the game has {count}"));
        }
        if self.game.seat_shift as usize >= count {
            return Err(format!("seat_shift is {}, but the game has {count} robots", self.game.seat_shift));
        }
        if self.game.time_us > u64::from(self.game.tick) * u64::from(limits::TICK_MICROS) {
            return Err(format!("time_us is {}, past the limit of a second a tick", self.game.time_us));
        }
        if self.game.phase == Phase::Ready && self.game.tick != 0 {
            return Err("a game that is \"ready\" is at tick 0".into());
        }
        Ok(())
    }
}

#[cold]
fn past_limit(name: &str, count: usize, limit: usize) -> String {
    format!("{count} {name} in a game, past the limit of {limit}")
}
