//! Where a log comes from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// This says what decided a log's starts and commands. Logs hold indexes into this list, so new ones go at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Provenance {
    /// The log doesn't say. No log of format 1 does.
    #[default]
    Unrecorded,
    /// Robots played it, from the starts that the seed dealt.
    Played,
    /// Robots played it, but its first game starts as a scenario did.
    PlayedFromScenario,
    /// A scenario laid down its start and its commands.
    Scenario,
    /// It is what was left of another log after robots, commands and ticks were dropped.
    Shrunk,
}

/// A branch is the moment at which live robots took over a recorded game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Branch {
    /// This is the name of the recorded log's file, without the folder.
    pub log: String,
    /// This game was taken over.
    pub game: u32,
    /// This is the first tick whose commands the live robots gave. Those before it are the recorded ones.
    pub tick: u32,
}

/// This says where a log comes from. A copy, a clip or a recovery of a log keeps what that log's origin said.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// This says what decided its starts and commands.
    pub kind: Provenance,
    /// Whether it was cut out of another log.
    pub clip: bool,
    /// Whether it was copied from a log that was damaged or unfinished.
    pub recovered: bool,
    /// Live robots took its game over here. Up to there, it is the game that `kind` describes.
    pub taken_over: Option<Branch>,
}

impl From<Provenance> for Origin {
    fn from(kind: Provenance) -> Origin {
        Origin {
            kind,
            clip: false,
            recovered: false,
            taken_over: None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.kind {
            Provenance::Unrecorded => "not recorded",
            Provenance::Played => "played",
            Provenance::PlayedFromScenario => "played from a scenario's start",
            Provenance::Scenario => "scenario",
            Provenance::Shrunk => "shrunk",
        })?;
        if let Some(Branch { log, game, tick }) = &self.taken_over {
            write!(f, ", taken over from {log} at game {game}, tick {tick}")?;
        }
        f.write_str(match (self.clip, self.recovered) {
            (false, false) => "",
            // The clip may be older than the branch.
            (true, false) if self.taken_over.is_some() => ", clipped",
            (true, false) => ", then clipped",
            (false, true) => ", then recovered",
            (true, true) => ", then clipped and recovered",
        })
    }
}
