//! This module puts the sequences of one tournament together as the original's three files.

use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_log::{Error as LogError, Log, Selection};
use rebattle_recorder::Tournament;

use super::statistics_file::StatisticsFile;
use super::{Contents, Omissions, TextLog, message_file};
use crate::{Result, sources};

/// An export writes some sequences as the original would have. Their files are opened one at a time, so that a large
/// tournament need not fit in memory.
pub struct Export {
    files: Vec<PathBuf>,
    contents: Contents,
}

impl Export {
    /// Takes a log, a text log, a scenario, or a folder of logs whose names are in the order of their sequences.
    pub fn of_path(path: &Path) -> Result<Export> {
        let files = sources::find_logs(&[path.to_owned()])?;
        Export::new(files, Contents::default())
    }

    /// Takes some of a tournament's logs, in the order of their sequences. Its other robots are counted too.
    pub fn of_tournament(tournament: &Tournament, logs: Vec<PathBuf>) -> Result<Export> {
        Export::new(logs, Contents::of_tournament(tournament.schedule().robots))
    }

    fn new(files: Vec<PathBuf>, mut contents: Contents) -> Result<Export> {
        for log in open_in_turn(&files) {
            contents.add(&log?)?;
        }
        Ok(Export { files, contents })
    }

    /// Writes the text log. Returns what it lacks of each damaged log, or an error if damage leaves it no game at all.
    pub fn write_log(&self, selection: Selection, out: &mut dyn Write) -> Result<Vec<Omissions>> {
        let mut text_log = TextLog::begin(out, &self.contents)?;
        let mut of_damaged_logs = Vec::new();
        for log in open_in_turn(&self.files) {
            let omissions = text_log.add(&log?, selection)?;
            if !omissions.damage.is_none() {
                of_damaged_logs.push(omissions);
            }
        }
        if !text_log.has_games()
            && let Some(first) = of_damaged_logs.first()
        {
            return Err(LogError::Lost {
                path: first.path.clone(),
                damage: first.damage.clone(),
            }
            .into());
        }
        Ok(of_damaged_logs)
    }

    /// Writes the message file, which has what robots printed and says where each game begins.
    pub fn write_messages(&self, out: &mut dyn Write) -> Result<()> {
        let names = self.contents.names();
        for log in open_in_turn(&self.files) {
            message_file::write_sequence(&log?, &names, out)?;
        }
        Ok(())
    }

    /// Writes the statistics file, in which each robot has a line for each of its finished games.
    pub fn write_statistics(&self, out: &mut dyn Write) -> Result<()> {
        let mut statistics = StatisticsFile::default();
        for log in open_in_turn(&self.files) {
            statistics.add(&log?)?;
        }
        Ok(statistics.write(&self.contents.names(), out)?)
    }
}

/// Gives each file's sequences, and opens a file only when it is reached.
fn open_in_turn(files: &[PathBuf]) -> impl Iterator<Item = Result<Log>> {
    files.iter().flat_map(|file| match sources::open_or_play(file) {
        Ok(logs) => logs.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}
