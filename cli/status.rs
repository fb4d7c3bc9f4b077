//! This module decides every exit status, and reports the errors and the damage that lead to one.

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use rebattle_analyzer::stats::Coverage;
use rebattle_analyzer::verify::Verdict;
use rebattle_log::{Damage, Error as LogError};
use signal_hook::consts::SIGPIPE;

use crate::error::Error;
use crate::terminal::{say, warn};

/// This says how a subcommand ended. Of several, the greatest counts, so the variants are in order of seriousness and
/// not of their exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All went well.
    Fine,
    /// A log is damaged or unfinished.
    Damaged,
    /// Two things that should agree don't.
    Differs,
    /// The usage is wrong, or an input can't be read.
    Unusable,
    /// This signal ended the work. Shells report it as 128 more.
    Signalled(u8),
}

impl Status {
    /// Reports an error, and returns its status.
    pub fn of_error(error: Error) -> Status {
        // Like other programs, this one ends without a word when its reader has gone away.
        if let Error::Output(cause) = &error
            && cause.kind() == ErrorKind::BrokenPipe
        {
            return Status::Signalled(SIGPIPE as u8);
        }
        say(&format!("error: {error}"));
        match error {
            Error::Log(LogError::Departs { .. }) => Status::Differs,
            Error::Log(LogError::Lost { .. }) => Status::Damaged,
            _ => Status::Unusable,
        }
    }

    /// Reports the error of a step that the subcommand goes on from, if there was one, and returns the step's status.
    pub fn of_outcome<T>(outcome: Result<T, Error>) -> Status {
        match outcome {
            Ok(_) => Status::Fine,
            Err(error) => Status::of_error(error),
        }
    }

    /// Reports what is missing from a log, if anything is, and returns its status.
    pub fn of_damage(path: &Path, damage: &Damage) -> Status {
        if damage.is_none() {
            return Status::Fine;
        }
        warn(&format!("{}: {damage}", path.display()));
        Status::Damaged
    }

    /// Reports what is missing from many logs, and returns their status.
    pub fn of_coverage(coverage: &Coverage) -> Status {
        if !coverage.mixed_rules.is_empty() {
            let rules = coverage.mixed_rules.join(", ");
            warn(&format!(
                "games of different rules are pooled: {rules}; `rebattle stats --by log` keeps them apart"
            ));
        }
        for remark in &coverage.remarks {
            warn(remark);
        }
        for loss in &coverage.losses {
            warn(loss);
        }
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
        let code = match status {
            Status::Fine => 0,
            Status::Differs => 1,
            Status::Unusable => 2,
            Status::Damaged => 3,
            Status::Signalled(signal) => 128 + signal,
        };
        ExitCode::from(code)
    }
}
