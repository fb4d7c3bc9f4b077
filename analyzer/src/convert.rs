//! This module opens the input of a conversion, and converts it to a log.
//!
//! The other two conversions are [`cut::scenario_of`] and [`text_log::Export`](crate::text_log::Export).

use std::path::{Path, PathBuf};

use rebattle_log::{Damage, Log, Selection};
use rebattle_recorder::{FileFormat, Output, Scenario};

use crate::cut::{self, Detail};
use crate::text_log::TextLogError;
use crate::{Result, sources};

/// Lists every file that converting an input reads, so that the output can be kept from replacing one.
pub fn files_read(input: &Path) -> Result<Vec<PathBuf>> {
    if FileFormat::Toml.is_named_by(input) {
        let scenario = Scenario::read(input, |_| Ok(()))?;
        return Ok(scenario.files);
    }
    sources::find_logs(&[input.to_owned()])
}

/// Opens a log, a scenario or a text log, which must hold just one sequence.
pub fn open_input(input: &Path) -> Result<Log> {
    let mut logs = sources::open_or_play(input)?;
    if logs.len() != 1 {
        return Err(TextLogError::TooManySequences {
            path: input.to_owned(),
            count: logs.len(),
        }
        .into());
    }
    Ok(logs.remove(0))
}

/// Writes a log anew in this much detail: all of it, or a part of one game. Returns what is missing from it.
pub fn to_log(log: &Log, part: Option<Selection>, detail: Detail, output: Output) -> Result<Damage> {
    let selection = match part {
        Some(selection) => selection.of_one_game(log)?,
        // Copying needs no engine, so it recovers a log of any physics version.
        None if detail == Detail::of(log) => return Ok(log.recover(output)?),
        None => Selection::default(),
    };
    Ok(cut::clip(log, selection, detail, output)?.damage)
}
