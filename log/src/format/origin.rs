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

/// This says where a log comes from. A copy, a clip or a recovery of a log keeps what that log's origin said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// This says what decided its starts and commands.
    pub kind: Provenance,
    /// Whether it was cut out of another log.
    pub clip: bool,
    /// Whether it was copied from a log that was damaged or unfinished.
    pub recovered: bool,
}

impl From<Provenance> for Origin {
    fn from(kind: Provenance) -> Origin {
        Origin {
            kind,
            clip: false,
            recovered: false,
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
        f.write_str(match (self.clip, self.recovered) {
            (false, false) => "",
            (true, false) => ", then clipped",
            (false, true) => ", then recovered",
            (true, true) => ", then clipped and recovered",
        })
    }
}
