//! What robots are told.

use crate::command::Text;
use crate::digest::{fold, fold_words};

/// A kind of thing in the arena, under its number in the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Object {
    Robot,
    Shot,
    Wall,
    Cookie,
    Mine,
}

impl Object {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Object; 5] = [Object::Robot, Object::Shot, Object::Wall, Object::Cookie, Object::Mine];
}

/// A kind of warning, under its number in the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Warning {
    UnknownMessage,
    CpuTimeLow,
    WrongMoment,
    UnknownOption,
    ObsoleteKeyword,
    NoName,
    NoColour,
}

/// One line to a robot.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the protocol's arguments")]
pub enum Message {
    /// The process has started. If it is the robot's first, it gives its name and colour.
    Initialize { first: bool },
    /// The name that an earlier process of this robot was given.
    YourName(Text),
    /// The colour that an earlier process of this robot was given.
    YourColour(u32),
    /// A game begins.
    GameStarts,
    /// The value of a rule.
    GameOption { option: u32, value: f64 },
    /// How many robots are in the game.
    RobotsLeft(u32),
    /// These parts have reached their target.
    RotationReached { parts: i32 },
    /// What the radar sees, how far off, and its angle from the body.
    Radar { distance: f64, object: Option<Object>, angle: f64 },
    /// About the robot that the radar sees.
    RobotInfo { energy: f64, teammate: bool },
    /// Where the robot is.
    Coordinates { x: f64, y: f64, heading: f64 },
    /// Game time, the robot's speed, and the cannon's angle from the body.
    Info { time: f64, speed: f64, cannon: f64 },
    /// The robot hit something, at this angle from its heading.
    Collision { object: Object, angle: f64 },
    /// Its own energy, to the nearest level.
    Energy(f64),
    /// It did something wrong.
    Warning { kind: Warning, text: Text },
    /// It is out of the game.
    Dead,
    /// The game is over.
    GameFinishes,
    /// The process is to end.
    ExitRobot,
}

impl Message {
    /// Takes the message into a tick's digest. Where it is inlined the variant is known, and the match is free.
    #[inline(always)]
    pub(crate) fn fold_into(&self, hash: u64, robot: usize) -> u64 {
        let head = |tag: u64, small: u64| (robot as u64) << 48 | tag << 40 | small;
        let bits = f64::to_bits;
        let with_text = |head, text: &str| text.bytes().map(u64::from).fold(fold(hash, head), fold);
        match *self {
            Message::Initialize { first } => fold(hash, head(1, first.into())),
            Message::YourName(ref name) => with_text(head(2, 0), name),
            Message::YourColour(colour) => fold(hash, head(3, colour.into())),
            Message::GameStarts => fold(hash, head(4, 0)),
            Message::GameOption { option, value } => fold_words(hash, &[head(5, option.into()), bits(value)]),
            Message::RobotsLeft(count) => fold(hash, head(6, count.into())),
            Message::RotationReached { parts } => fold(hash, head(7, parts as u64)),
            Message::Radar { distance, object, angle } => {
                fold_words(hash, &[head(8, object.map_or(9, |object| object as u64)), bits(distance), bits(angle)])
            }
            Message::RobotInfo { energy, teammate } => fold_words(hash, &[head(9, teammate.into()), bits(energy)]),
            Message::Coordinates { x, y, heading } => fold_words(hash, &[head(10, 0), bits(x), bits(y), bits(heading)]),
            Message::Info { time, speed, cannon } => {
                fold_words(hash, &[head(11, 0), bits(time), bits(speed), bits(cannon)])
            }
            Message::Collision { object, angle } => fold_words(hash, &[head(12, object as u64), bits(angle)]),
            Message::Energy(level) => fold_words(hash, &[head(13, 0), bits(level)]),
            Message::Warning { kind, ref text } => with_text(head(14, kind as u64), text),
            Message::Dead => fold(hash, head(15, 0)),
            Message::GameFinishes => fold(hash, head(16, 0)),
            Message::ExitRobot => fold(hash, head(17, 0)),
        }
    }
}
