//! This module lists the ways in which a log's tournament can differ from the one that is to be played.

use std::fmt;

/// This is one way in which the tournament of a log, which is "there", differs from the one that is "here".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum TournamentDifference {
    /// The log is of a single run.
    #[error("it is no tournament's log")]
    NoTournament,
    /// The log is of release 0.1.0, and the schedule is not of whole rounds.
    #[error("release 0.1.0 began it, and drew such a schedule otherwise")]
    OldDraw,
    /// A setting has another value. The values are as people write them.
    #[error("{setting}: {there} there, {here} here")]
    Setting {
        setting: TournamentSetting,
        there: String,
        here: String,
    },
    /// An arena has the same name, but other words.
    #[error("the arena {name} has changed")]
    ArenaText { name: String },
    /// An arena has other start points or layouts.
    #[error("the arena {name} has other starts")]
    ArenaStarts { name: String },
    /// A robot has the same name, but is not the same program.
    #[error("the robot {name} has changed")]
    RobotVersion { name: String },
    /// Only the ids differ, so the cause is in the list of robots, which no header shows whole.
    #[error("the rules and the arenas are the same, but not the robots' number, order, labels or files")]
    Entrants,
}

/// This is a setting of a tournament that its logs' headers show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TournamentSetting {
    /// This is the tournament's seed.
    Seed,
    /// This is the number of sequences.
    Sequences,
    /// This is the number of robots in a sequence.
    RobotsPerSequence,
    /// This is the number of games in a sequence.
    GamesPerSequence,
    /// This is the name of the log's robot with this number, counted from 1.
    Robot(usize),
    /// This is the label of the log's robot with this number, counted from 1.
    Label(usize),
    /// Whether the log's robot with this number, counted from 1, is trusted.
    Trust(usize),
    /// This is the rule with this key.
    Rule(&'static str),
    /// This is the list of the arenas' names.
    Arenas,
    /// Whether every tick's state and messages are stored.
    FullDetail,
    /// Whether ticks go ahead in real time.
    RealtimeClock,
    /// Whether CPU allowances apply.
    Competition,
    /// This is the version of the engine's physics.
    PhysicsVersion,
}

impl fmt::Display for TournamentSetting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TournamentSetting::Seed => f.write_str("seed"),
            TournamentSetting::Sequences => f.write_str("sequences"),
            TournamentSetting::RobotsPerSequence => f.write_str("robots a sequence"),
            TournamentSetting::GamesPerSequence => f.write_str("games a sequence"),
            TournamentSetting::Robot(number) => write!(f, "robot {number}"),
            TournamentSetting::Label(number) => write!(f, "robot {number}'s label"),
            TournamentSetting::Trust(number) => write!(f, "robot {number} is trusted"),
            TournamentSetting::Rule(key) => f.write_str(key),
            TournamentSetting::Arenas => f.write_str("arenas"),
            TournamentSetting::FullDetail => f.write_str("full detail"),
            TournamentSetting::RealtimeClock => f.write_str("real-time clock"),
            TournamentSetting::Competition => f.write_str("competition mode"),
            TournamentSetting::PhysicsVersion => f.write_str("physics version"),
        }
    }
}
