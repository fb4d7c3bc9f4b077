//! Exit statuses, all in one place.

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use rebattle_analyzer::stats::Coverage;
use rebattle_analyzer::verify::Verdict;
use rebattle_log::Damage;

use crate::error::Error;
use crate::terminal::{say, warn};

/// How a command ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    Damaged,
    Differs,
    Unusable,
    /// Ended by this signal, which shells report as 128 more.
    Signalled(u8),
}

impl Status {
    /// Reports an error.
    pub fn of_error(error: Error) -> Status {
        match &error {
            Error::Output(cause) if cause.kind() == ErrorKind::BrokenPipe => {
                return Status::Signalled(signal_hook::consts::SIGPIPE as u8);
            }
            _ => say(&format!("error: {error}")),
        }
        match error {
            Error::Log(rebattle_log::Error::Departs { .. }) => Status::Differs,
            Error::Log(rebattle_log::Error::Lost { .. }) => Status::Damaged,
            _ => Status::Unusable,
        }
    }

    /// Reports what is missing from a log, if anything is.
    pub fn of_damage(path: &Path, damage: &Damage) -> Status {
        if damage.is_none() {
            return Status::Fine;
        }
        warn(&format!("{}: {damage}", path.display()));
        Status::Damaged
    }

    /// Reports what is missing from many logs.
    pub fn of_coverage(coverage: &Coverage) -> Status {
        coverage
            .remarks
            .iter()
            .chain(&coverage.losses)
            .for_each(|text| warn(text));
        if coverage.losses.is_empty() {
            Status::Fine
        } else {
            Status::Damaged
        }
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Status {
        match verdict {
            Verdict::Exact | Verdict::WithinTolerance => Status::Fine,
            Verdict::Damaged => Status::Damaged,
            Verdict::Differs => Status::Differs,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(match status {
            Status::Fine => 0,
            Status::Differs => 1,
            Status::Unusable => 2,
            Status::Damaged => 3,
            Status::Signalled(signal) => 128 + signal,
        })
    }
}
