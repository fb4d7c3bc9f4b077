//! A tick's input: what robots said, and what their host did.

use std::fmt;

/// Text in a command or a message.
pub type Text = Box<str>;

/// The body's bit in a mask of parts.
pub const BODY: i32 = 1;
/// The cannon's bit in a mask of parts.
pub const CANNON: i32 = 2;
/// The radar's bit in a mask of parts.
pub const RADAR: i32 = 4;

/// One thing that a robot said or, from [`Command::Unknown`] on, that its host has to report.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are the protocol's arguments")]
pub enum Command {
    /// Sets the acceleration.
    Accelerate(f64),
    /// Sets the brake, from 0 to 1.
    Brake(f64),
    /// The old spelling of `Brake`.
    Break(f64),
    /// Turns without end.
    Rotate { parts: i32, speed: f64 },
    /// Turns by an angle.
    RotateAmount { parts: i32, speed: f64, angle: f64 },
    /// Turns the cannon or the radar to an angle.
    RotateTo { parts: i32, speed: f64, angle: f64 },
    /// Turns the cannon or the radar to and fro.
    Sweep { parts: i32, speed: f64, low: f64, high: f64 },
    /// Fires a shot of this energy.
    Shoot(f64),
    /// Draws a line, in polar coordinates from the robot: angle, distance, angle, distance.
    DebugLine([f64; 4]),
    /// Draws a circle: angle, distance, radius.
    DebugCircle([f64; 3]),
    /// At start-up: sets an option.
    RobotOption { option: i32, value: i32 },
    /// At start-up: asks for a colour, or else another.
    Colour { home: i32, away: i32 },
    /// At start-up: gives the robot's name, and perhaps its team.
    Name(Text),
    /// Text for the audience.
    Print(Text),
    /// Text for the robot's author.
    Debug(Text),
    /// A line that is no command.
    Unknown(Text),
    /// The host started a new process for the robot. What follows in this tick is its start-up.
    Started,
    /// The host itself sent the robot this line.
    Sent(Text),
    /// The robot's process ended, as described. It forfeits the game.
    Exited(Text),
    /// The robot overran its CPU allowance, and forfeits the game.
    Disqualified,
    /// The tick went ahead before the robot had finished its turn.
    Late,
}

/// The form of one kind of command. Parsers, printers and the log all go by it.
#[derive(Debug)]
pub struct Verb {
    /// Its first word. Those in lower case are the host's: no robot can say them.
    pub keyword: &'static str,
    /// How many whole numbers follow.
    pub wholes: usize,
    /// How many reals follow those.
    pub reals: usize,
    /// Whether the rest of the line follows.
    pub text: bool,
}

const fn verb(keyword: &'static str, wholes: usize, reals: usize, text: bool) -> Verb {
    Verb { keyword, wholes, reals, text }
}

/// Every kind of command. Logs hold places in this list, so new ones go at the end.
pub static VERBS: [Verb; 21] = [
    verb("Accelerate", 0, 1, false),
    verb("Brake", 0, 1, false),
    verb("Break", 0, 1, false),
    verb("Rotate", 1, 1, false),
    verb("RotateAmount", 1, 2, false),
    verb("RotateTo", 1, 2, false),
    verb("Sweep", 1, 3, false),
    verb("Shoot", 0, 1, false),
    verb("DebugLine", 0, 4, false),
    verb("DebugCircle", 0, 3, false),
    verb("RobotOption", 2, 0, false),
    verb("Colour", 2, 0, false),
    verb("Name", 0, 0, true),
    verb("Print", 0, 0, true),
    verb("Debug", 0, 0, true),
    verb("unknown", 0, 0, true),
    verb("started", 0, 0, false),
    verb("sent", 0, 0, true),
    verb("exited", 0, 0, true),
    verb("disqualified", 0, 0, false),
    verb("late", 0, 0, false),
];

impl Verb {
    /// Whether a robot can say it.
    #[inline]
    pub fn is_protocol(&self) -> bool {
        self.keyword.as_bytes()[0].is_ascii_uppercase()
    }

    /// Whether its whole numbers are written in hexadecimal.
    pub fn is_hexadecimal(&self) -> bool {
        self.keyword == "Colour"
    }
}

/// A command's arguments. Those that its [`Verb`] doesn't have are zero or empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a> {
    /// The whole numbers.
    pub wholes: [i32; 2],
    /// The reals.
    pub reals: [f64; 4],
    /// The text.
    pub text: &'a str,
}

impl Command {
    /// The command with this place in [`VERBS`].
    #[inline(always)]
    pub fn assemble(verb: usize, Arguments { wholes: [i, j], reals: [a, b, c, d], text }: Arguments) -> Command {
        match verb {
            0 => Command::Accelerate(a),
            1 => Command::Brake(a),
            2 => Command::Break(a),
            3 => Command::Rotate { parts: i, speed: a },
            4 => Command::RotateAmount { parts: i, speed: a, angle: b },
            5 => Command::RotateTo { parts: i, speed: a, angle: b },
            6 => Command::Sweep { parts: i, speed: a, low: b, high: c },
            7 => Command::Shoot(a),
            8 => Command::DebugLine([a, b, c, d]),
            9 => Command::DebugCircle([a, b, c]),
            10 => Command::RobotOption { option: i, value: j },
            11 => Command::Colour { home: i, away: j },
            12 => Command::Name(text.into()),
            13 => Command::Print(text.into()),
            14 => Command::Debug(text.into()),
            16 => Command::Started,
            17 => Command::Sent(text.into()),
            18 => Command::Exited(text.into()),
            19 => Command::Disqualified,
            20 => Command::Late,
            _ => Command::Unknown(text.into()),
        }
    }

    /// Its place in [`VERBS`], and its arguments.
    #[inline(always)]
    pub fn disassemble(&self) -> (usize, Arguments<'_>) {
        let numbers = |i, j, reals| Arguments { wholes: [i, j], reals, text: "" };
        let one = |i, a| numbers(i, 0, [a, 0.0, 0.0, 0.0]);
        let words = |text| Arguments { text, ..Arguments::default() };
        match *self {
            Command::Accelerate(a) => (0, one(0, a)),
            Command::Brake(a) => (1, one(0, a)),
            Command::Break(a) => (2, one(0, a)),
            Command::Rotate { parts, speed } => (3, one(parts, speed)),
            Command::RotateAmount { parts, speed, angle } => (4, numbers(parts, 0, [speed, angle, 0.0, 0.0])),
            Command::RotateTo { parts, speed, angle } => (5, numbers(parts, 0, [speed, angle, 0.0, 0.0])),
            Command::Sweep { parts, speed, low, high } => (6, numbers(parts, 0, [speed, low, high, 0.0])),
            Command::Shoot(a) => (7, one(0, a)),
            Command::DebugLine(reals) => (8, numbers(0, 0, reals)),
            Command::DebugCircle([a, b, c]) => (9, numbers(0, 0, [a, b, c, 0.0])),
            Command::RobotOption { option, value } => (10, numbers(option, value, [0.0; 4])),
            Command::Colour { home, away } => (11, numbers(home, away, [0.0; 4])),
            Command::Name(ref text) => (12, words(text)),
            Command::Print(ref text) => (13, words(text)),
            Command::Debug(ref text) => (14, words(text)),
            Command::Unknown(ref text) => (15, words(text)),
            Command::Started => (16, words("")),
            Command::Sent(ref text) => (17, words(text)),
            Command::Exited(ref text) => (18, words(text)),
            Command::Disqualified => (19, words("")),
            Command::Late => (20, words("")),
        }
    }

    /// Its form.
    #[inline]
    pub fn verb(&self) -> &'static Verb {
        &VERBS[self.disassemble().0]
    }

    /// Whether the robot said it, rather than its host.
    pub fn is_from_robot(&self) -> bool {
        self.verb().is_protocol() || matches!(self, Command::Unknown(_))
    }
}

/// Equal to the bit, so that a command with a NaN equals itself.
impl PartialEq for Command {
    fn eq(&self, other: &Command) -> bool {
        let key = |(verb, Arguments { wholes, reals, text })| (verb, wholes, reals.map(f64::to_bits), text);
        key(self.disassemble()) == key(other.disassemble())
    }
}

/// The keyword and the arguments, with as many digits as it takes to read the same numbers back.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (verb, (_, Arguments { wholes, reals, text })) = (self.verb(), self.disassemble());
        f.write_str(verb.keyword)?;
        for whole in &wholes[..verb.wholes] {
            if verb.is_hexadecimal() { write!(f, " {whole:06x}") } else { write!(f, " {whole}") }?;
        }
        for real in &reals[..verb.reals] {
            if *real == 0.0 || (1e-9..1e15).contains(&real.abs()) {
                write!(f, " {real}")
            } else {
                write!(f, " {real:e}")
            }?;
        }
        if text.is_empty() { Ok(()) } else { write!(f, " {text}") }
    }
}
