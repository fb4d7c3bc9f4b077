//! This module defines the messages that robots receive.

use crate::command::Text;
use crate::digest::{fold, fold_words};

/// An object is a kind of thing in the arena. Its discriminant is its number in the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the variants are the protocol's names")]
pub enum Object {
    Robot,
    Shot,
    Wall,
    Cookie,
    Mine,
}

impl Object {
    /// This lists every kind, in the order of their numbers.
    pub const ALL: [Object; 5] = [Object::Robot, Object::Shot, Object::Wall, Object::Cookie, Object::Mine];
}

/// This says what a warning is about. Its discriminant is its number in the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the protocol's names")]
pub enum Warning {
    UnknownMessage,
    CpuTimeLow,
    WrongMoment,
    UnknownOption,
    ObsoleteKeyword,
    NoName,
    NoColour,
}

impl Warning {
    /// This lists every kind, in the order of their numbers.
    pub const ALL: [Warning; 7] = [
        Warning::UnknownMessage,
        Warning::CpuTimeLow,
        Warning::WrongMoment,
        Warning::UnknownOption,
        Warning::ObsoleteKeyword,
        Warning::NoName,
        Warning::NoColour,
    ];
}

/// A message is one line that is sent to a robot.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the protocol's arguments")]
pub enum Message {
    /// The process has started. If it is the robot's first, it gives its name and colour.
    Initialize { first: bool },
    /// This is the name that an earlier process of this robot was given.
    YourName(Text),
    /// This is the colour that an earlier process of this robot was given.
    YourColour(u32),
    /// A game begins.
    GameStarts,
    /// This gives the value of a rule.
    GameOption { option: u32, value: f64 },
    /// This many robots are in the game.
    RobotsLeft(u32),
    /// These parts have reached their target.
    RotationReached { parts: i32 },
    /// This says what the radar sees and how far off it is, and gives the radar's angle from the body.
    Radar {
        distance: f64,
        object: Option<Object>,
        angle: f64,
    },
    /// This describes the robot that the radar sees.
    RobotInfo { energy: f64, teammate: bool },
    /// This says where the robot is.
    Coordinates { x: f64, y: f64, heading: f64 },
    /// This gives the game time, the robot's speed, and the cannon's angle from the body.
    Info { time: f64, speed: f64, cannon: f64 },
    /// The robot hit something, at this angle from its heading.
    Collision { object: Object, angle: f64 },
    /// This is the robot's own energy, to the nearest level.
    Energy(f64),
    /// The robot did something wrong.
    Warning { kind: Warning, text: Text },
    /// The robot is out of the game.
    Dead,
    /// The game is over.
    GameFinishes,
    /// The process is to end.
    ExitRobot,
}

/// A tag tells the variants of [`Message`] apart in a digest. Logs depend on its numbers, so new tags go at the end.
enum Tag {
    Initialize = 1,
    YourName,
    YourColour,
    GameStarts,
    GameOption,
    RobotsLeft,
    RotationReached,
    Radar,
    RobotInfo,
    Coordinates,
    Info,
    Collision,
    Energy,
    Warning,
    Dead,
    GameFinishes,
    ExitRobot,
}

/// In a digest, this stands for a radar that sees nothing.
const NO_OBJECT: u64 = 9;

impl Message {
    /// Takes the message into a tick's digest. Where it is inlined the variant is known, and the match is free.
    #[inline(always)]
    pub(crate) fn fold_into(&self, hash: u64, robot: usize) -> u64 {
        // The first word packs the robot's index, a tag for the variant, and any small whole argument.
        let head = |tag: Tag, argument: u64| (robot as u64) << 48 | (tag as u64) << 40 | argument;
        match *self {
            Message::Initialize { first } => fold(hash, head(Tag::Initialize, first.into())),
            Message::YourName(ref name) => fold_text(fold(hash, head(Tag::YourName, 0)), name),
            Message::YourColour(colour) => fold(hash, head(Tag::YourColour, colour.into())),
            Message::GameStarts => fold(hash, head(Tag::GameStarts, 0)),
            Message::GameOption { option, value } => {
                fold_words(hash, &[head(Tag::GameOption, option.into()), value.to_bits()])
            }
            Message::RobotsLeft(count) => fold(hash, head(Tag::RobotsLeft, count.into())),
            Message::RotationReached { parts } => fold(hash, head(Tag::RotationReached, parts as u64)),
            Message::Radar {
                distance,
                object,
                angle,
            } => {
                let seen = object.map_or(NO_OBJECT, |object| object as u64);
                fold_words(hash, &[head(Tag::Radar, seen), distance.to_bits(), angle.to_bits()])
            }
            Message::RobotInfo { energy, teammate } => {
                fold_words(hash, &[head(Tag::RobotInfo, teammate.into()), energy.to_bits()])
            }
            Message::Coordinates { x, y, heading } => fold_words(
                hash,
                &[head(Tag::Coordinates, 0), x.to_bits(), y.to_bits(), heading.to_bits()],
            ),
            Message::Info { time, speed, cannon } => fold_words(
                hash,
                &[head(Tag::Info, 0), time.to_bits(), speed.to_bits(), cannon.to_bits()],
            ),
            Message::Collision { object, angle } => {
                fold_words(hash, &[head(Tag::Collision, object as u64), angle.to_bits()])
            }
            Message::Energy(level) => fold_words(hash, &[head(Tag::Energy, 0), level.to_bits()]),
            Message::Warning { kind, ref text } => fold_text(fold(hash, head(Tag::Warning, kind as u64)), text),
            Message::Dead => fold(hash, head(Tag::Dead, 0)),
            Message::GameFinishes => fold(hash, head(Tag::GameFinishes, 0)),
            Message::ExitRobot => fold(hash, head(Tag::ExitRobot, 0)),
        }
    }
}

#[inline]
fn fold_text(hash: u64, text: &str) -> u64 {
    text.bytes().map(u64::from).fold(hash, fold)
}
