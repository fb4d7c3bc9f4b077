//! What can go wrong in an analysis.

use std::io;
use std::path::PathBuf;

use rebattle_engine::RuleError;
use rebattle_engine::text::unknown;

use crate::chart::ChartError;
use crate::text_log::TextLogError;

/// This is the result of an analysis.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why a log can't be analysed as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// A log can't be read, replayed or written.
    #[error(transparent)]
    Log(#[from] rebattle_log::Error),
    /// A scenario or a robot can't be played, or a file can't be written.
    #[error(transparent)]
    Recorder(#[from] rebattle_recorder::Error),
    /// A chart can't be drawn.
    #[error(transparent)]
    Chart(#[from] ChartError),
    /// One of the original's text logs can't be read or written.
    #[error(transparent)]
    TextLog(#[from] TextLogError),
    /// The results can't be written.
    #[error("can't write the output: {0}")]
    Output(#[from] io::Error),
    /// The system refused to read a file or a folder, or to run a command.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A folder was named for its logs, and has none.
    #[error("{}: the folder holds no .rbl log", folder.display())]
    NoLogs { folder: PathBuf },
    /// One sequence was needed, and the text log has several.
    #[error("{}: it holds {count} sequences", path.display())]
    SeveralSequences { path: PathBuf, count: usize },
    /// The sequence that was asked for is not in the file.
    #[error("{}: it holds no such sequence", path.display())]
    NoSuchSequence { path: PathBuf, sequence: u32 },
    /// The job simulates, and the log was made from a text log.
    #[error("{}: a text log of the original holds rounded positions, but no commands to re-simulate", path.display())]
    NoCommands { path: PathBuf },
    /// No robot of a log has this label, name or number.
    #[error(
        "{} (or a number from 1 to {})",
        unknown("robot", wanted, labels.iter().map(String::as_str)),
        labels.len()
    )]
    UnknownRobot { wanted: String, labels: Vec<String> },
    /// A whole log has nothing in it to verify.
    #[error("{}: it holds no tick, so nothing was checked", path.display())]
    NoTicks { path: PathBuf },
    /// A change to the rules is not valid.
    #[error("{key}={value}: {cause}")]
    RuleChange {
        key: String,
        value: String,
        cause: RuleError,
    },
    /// A corpus is empty.
    #[error("no scenario file is there; a log with no scenario beside it is never rewritten")]
    NoScenarios,
    /// Statistics need whole games.
    #[error("no game is recorded from its start to its end, so there is nothing to count")]
    NoWholeGame,
    /// A part of a log is too large to become a scenario.
    #[error("{}: past the limit of {limit} commands in a scenario", path.display())]
    TooManyCommands { path: PathBuf, limit: usize },
    /// A program can't be told all that a robot was, because the log doesn't hold it.
    #[error(
        "{}: it lacks this robot's start-up or earlier ticks, as a clip or a scenario does; use the whole log",
        path.display()
    )]
    LacksStartUp { path: PathBuf },
    /// The command of a shrink has no place for the log.
    #[error("the command has no {{}} to stand for the candidate log")]
    NoPlaceholder,
    /// The command of a shrink succeeds on the whole log.
    #[error("{}: the command does not fail on it in the time allowed, so there is nothing to keep", path.display())]
    CommandSucceeds { path: PathBuf },
    /// The command of a shrink fails on the whole log, but on none of its games.
    #[error("{}: no game of it, simulated afresh and alone, makes the command fail in the same way", path.display())]
    NoGameFailsCommand { path: PathBuf },
    /// A shrink has no command, and no game breaks an invariant.
    #[error("{}: no game of it, simulated afresh and alone, breaks an invariant", path.display())]
    NoGameBreaksInvariant { path: PathBuf },
}

impl Error {
    /// Says which file or folder a walk below `root` stumbled on.
    pub(crate) fn of_walk(root: &std::path::Path, error: walkdir::Error) -> Error {
        if error.loop_ancestor().is_some() {
            return Error::Io {
                path: root.to_owned(),
                cause: io::Error::other(error),
            };
        }
        let path = error.path().unwrap_or(root).to_owned();
        let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
        Error::Io { path, cause }
    }
}
