//! This module defines the commands that a robot can send.

use std::fmt;

use crate::verb::{Arguments, VERBS, Verb, verb_index};

/// This is the text in a command or a message.
pub type Text = Box<str>;

/// This is the body's bit in a mask of parts.
pub const BODY: i32 = 1;
/// This is the cannon's bit in a mask of parts.
pub const CANNON: i32 = 2;
/// This is the radar's bit in a mask of parts.
pub const RADAR: i32 = 4;

/// A command is one thing that a robot said.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are the protocol's arguments")]
pub enum Command {
    /// Sets the acceleration.
    Accelerate(f64),
    /// Sets the brake, from 0 to 1.
    Brake(f64),
    /// This is the old spelling of `Brake`.
    Break(f64),
    /// Rotates parts without end.
    Rotate { parts: i32, speed: f64 },
    /// Rotates parts by an angle.
    RotateAmount { parts: i32, speed: f64, angle: f64 },
    /// Rotates the cannon or the radar to an angle.
    RotateTo { parts: i32, speed: f64, angle: f64 },
    /// Rotates the cannon or the radar to and fro.
    Sweep {
        parts: i32,
        speed: f64,
        low: f64,
        high: f64,
    },
    /// Fires a shot of this energy.
    Shoot(f64),
    /// Draws a line, in polar coordinates from the robot: angle, distance, angle, distance.
    DebugLine([f64; 4]),
    /// Draws a circle: angle, distance, radius.
    DebugCircle([f64; 3]),
    /// Sets an option, at start-up.
    RobotOption { option: i32, value: i32 },
    /// Asks for the `home` colour, or else the `away` colour, at start-up.
    Colour { home: i32, away: i32 },
    /// Gives the robot's name, and perhaps its team, at start-up.
    Name(Text),
    /// Shows text to the audience.
    Print(Text),
    /// Shows text to the robot's author.
    Debug(Text),
    /// This is a line that holds no known command.
    Unknown(Text),
}

impl Command {
    /// Builds the command whose verb has this index in [`VERBS`].
    #[inline(always)]
    pub fn assemble(verb: usize, arguments: Arguments) -> Command {
        let Arguments { wholes, reals, text } = arguments;
        match verb {
            verb_index::ACCELERATE => Command::Accelerate(reals[0]),
            verb_index::BRAKE => Command::Brake(reals[0]),
            verb_index::BREAK => Command::Break(reals[0]),
            verb_index::ROTATE => Command::Rotate {
                parts: wholes[0],
                speed: reals[0],
            },
            verb_index::ROTATE_AMOUNT => Command::RotateAmount {
                parts: wholes[0],
                speed: reals[0],
                angle: reals[1],
            },
            verb_index::ROTATE_TO => Command::RotateTo {
                parts: wholes[0],
                speed: reals[0],
                angle: reals[1],
            },
            verb_index::SWEEP => Command::Sweep {
                parts: wholes[0],
                speed: reals[0],
                low: reals[1],
                high: reals[2],
            },
            verb_index::SHOOT => Command::Shoot(reals[0]),
            verb_index::DEBUG_LINE => Command::DebugLine(reals),
            verb_index::DEBUG_CIRCLE => Command::DebugCircle([reals[0], reals[1], reals[2]]),
            verb_index::ROBOT_OPTION => Command::RobotOption {
                option: wholes[0],
                value: wholes[1],
            },
            verb_index::COLOUR => Command::Colour {
                home: wholes[0],
                away: wholes[1],
            },
            verb_index::NAME => Command::Name(text.into()),
            verb_index::PRINT => Command::Print(text.into()),
            verb_index::DEBUG => Command::Debug(text.into()),
            _ => Command::Unknown(text.into()),
        }
    }

    /// Returns its verb's index in [`VERBS`], and its arguments.
    #[inline(always)]
    pub fn disassemble(&self) -> (usize, Arguments<'_>) {
        match *self {
            Command::Accelerate(acceleration) => (verb_index::ACCELERATE, Arguments::from_numbers([], [acceleration])),
            Command::Brake(brake) => (verb_index::BRAKE, Arguments::from_numbers([], [brake])),
            Command::Break(brake) => (verb_index::BREAK, Arguments::from_numbers([], [brake])),
            Command::Rotate { parts, speed } => (verb_index::ROTATE, Arguments::from_numbers([parts], [speed])),
            Command::RotateAmount { parts, speed, angle } => (
                verb_index::ROTATE_AMOUNT,
                Arguments::from_numbers([parts], [speed, angle]),
            ),
            Command::RotateTo { parts, speed, angle } => {
                (verb_index::ROTATE_TO, Arguments::from_numbers([parts], [speed, angle]))
            }
            Command::Sweep {
                parts,
                speed,
                low,
                high,
            } => (verb_index::SWEEP, Arguments::from_numbers([parts], [speed, low, high])),
            Command::Shoot(energy) => (verb_index::SHOOT, Arguments::from_numbers([], [energy])),
            Command::DebugLine(reals) => (verb_index::DEBUG_LINE, Arguments::from_numbers([], reals)),
            Command::DebugCircle(reals) => (verb_index::DEBUG_CIRCLE, Arguments::from_numbers([], reals)),
            Command::RobotOption { option, value } => {
                (verb_index::ROBOT_OPTION, Arguments::from_numbers([option, value], []))
            }
            Command::Colour { home, away } => (verb_index::COLOUR, Arguments::from_numbers([home, away], [])),
            Command::Name(ref text) => (verb_index::NAME, Arguments::from_text(text)),
            Command::Print(ref text) => (verb_index::PRINT, Arguments::from_text(text)),
            Command::Debug(ref text) => (verb_index::DEBUG, Arguments::from_text(text)),
            Command::Unknown(ref text) => (verb_index::UNKNOWN, Arguments::from_text(text)),
        }
    }

    /// Returns its form.
    #[inline]
    pub fn verb(&self) -> &'static Verb {
        let (verb, _) = self.disassemble();
        &VERBS[verb]
    }
}

/// Commands are compared bit by bit, so that one with a NaN equals itself.
impl PartialEq for Command {
    fn eq(&self, other: &Command) -> bool {
        let (verb, arguments) = self.disassemble();
        let (other_verb, other_arguments) = other.disassemble();
        verb == other_verb
            && arguments.wholes == other_arguments.wholes
            && arguments.reals.map(f64::to_bits) == other_arguments.reals.map(f64::to_bits)
            && arguments.text == other_arguments.text
    }
}

/// Writes the keyword and the arguments, with as many digits as it takes to read the same numbers back.
impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (_, arguments) = self.disassemble();
        self.verb().write(arguments, formatter)
    }
}
