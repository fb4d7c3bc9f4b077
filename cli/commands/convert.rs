//! `rebattle convert` turns a log, a scenario or a text log into the format that the output's name asks for.

use std::path::PathBuf;

use rebattle_analyzer::text_log::Export;
use rebattle_analyzer::words::counted;
use rebattle_analyzer::{convert, cut};
use rebattle_recorder::{Destination, FileFormat};

use super::Out;
use crate::arguments::{Detail, OutputArguments, PartArguments};
use crate::error::{Error, Result};
use crate::status::Status;
use crate::terminal::warn;
use crate::writing::{announce, save};

/// Convert between logs (.rbl), scenario files (.toml) and the original's text log (.log); also recover a damaged log
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle convert match.rbl --detail full -o full.rbl")]
pub struct Convert {
    /// A log, a scenario file, or a text log; for a text log's output, also a tournament's folder
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// How much a .rbl is to hold [default: as much as the input]
    #[arg(long)]
    detail: Option<Detail>,
    #[command(flatten)]
    part: PartArguments,
    #[command(flatten)]
    output: OutputArguments,
}

impl Convert {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let format = self.output_format()?;
        if self.detail.is_some() && format != FileFormat::Log {
            return Err(Error::usage("--detail is for an output that ends in .rbl"));
        }
        let inputs = convert::files_read(&self.input)?;
        let destination = self.output.claim(format, &inputs)?;
        let status = match format {
            FileFormat::Log => self.write_log(&destination)?,
            FileFormat::Toml => self.write_scenario(&destination)?,
            _ => self.write_text_log(&destination)?,
        };
        announce(&destination, out)?;
        Ok(status)
    }

    fn output_format(&self) -> Result<FileFormat> {
        let path = &self.output.output;
        [FileFormat::Log, FileFormat::Toml, FileFormat::TextLog]
            .into_iter()
            .find(|format| format.is_named_by(path))
            .ok_or_else(|| Error::file(path, "expected a name that ends in .rbl, .toml or .log"))
    }

    fn write_log(&self, destination: &Destination) -> Result<Status> {
        let log = convert::open_input(&self.input)?;
        let detail = match self.detail {
            Some(detail) => detail.into(),
            None => cut::Detail::of(&log),
        };
        let damage = convert::to_log(&log, self.part.selection_if_given(), detail, destination.open_log()?)?;
        Ok(Status::of_damage(&self.input, &damage))
    }

    fn write_scenario(&self, destination: &Destination) -> Result<Status> {
        let log = convert::open_input(&self.input)?;
        let (scenario, damage) = cut::scenario_of(&log, self.part.selection())?;
        destination.write_bytes(scenario.to_toml().as_bytes())?;
        Ok(Status::of_damage(&self.input, &damage))
    }

    fn write_text_log(&self, destination: &Destination) -> Result<Status> {
        let export = Export::of_path(&self.input)?;
        let of_damaged_logs = save(destination, |file| export.write_log(self.part.selection(), file))?;
        let mut status = Status::Fine;
        for omissions in of_damaged_logs {
            status = status.max(Status::of_damage(&omissions.path, &omissions.damage));
            if omissions.games_after_a_gap > 0 {
                let games = counted(omissions.games_after_a_gap, "game");
                warn(&format!(
                    "a text log can't show a gap, so what follows one is left out of {games}"
                ));
            }
        }
        Ok(status)
    }
}
