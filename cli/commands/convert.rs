use std::path::PathBuf;

use rebattle_analyzer::text_log::Export;
use rebattle_analyzer::words::counted;
use rebattle_analyzer::{cut, sources};
use rebattle_log::Log;
use rebattle_recorder::{Destination, FileFormat, Scenario};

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
        let formats = [FileFormat::Log, FileFormat::Toml, FileFormat::TextLog];
        let Some(format) = formats
            .into_iter()
            .find(|format| format.is_named_by(&self.output.output))
        else {
            return Err(Error::file(
                &self.output.output,
                "expected a name that ends in .rbl, .toml or .log",
            ));
        };
        if self.detail.is_some() && format != FileFormat::Log {
            return Err(Error::usage("--detail is for an output that ends in .rbl"));
        }
        let files = self.files()?;
        let destination = self.output.claim(format, &files)?;
        let status = match format {
            FileFormat::Log => self.write_log(&destination)?,
            FileFormat::Toml => self.write_scenario(&destination)?,
            _ => self.write_text_log(&destination)?,
        };
        announce(&destination, out)?;
        Ok(status)
    }

    /// Lists every file that is read.
    fn files(&self) -> Result<Vec<PathBuf>> {
        if FileFormat::Toml.is_named_by(&self.input) {
            return Ok(Scenario::read(&self.input, |_| Ok(()))?.files);
        }
        Ok(sources::find_logs(std::slice::from_ref(&self.input))?)
    }

    fn log(&self) -> Result<Log> {
        let [log] = <[Log; 1]>::try_from(sources::open_or_play(&self.input)?)
            .map_err(|_| Error::file(&self.input, "it holds several sequences, and a log holds one"))?;
        Ok(log)
    }

    fn write_log(&self, destination: &Destination) -> Result<Status> {
        let log = self.log()?;
        let output = destination.open_log()?;
        let full_detail = self
            .detail
            .map_or(log.header.full_detail, |detail| detail == Detail::Full);
        let detail = if full_detail {
            cut::Detail::Full
        } else {
            cut::Detail::Compact
        };
        let damage = match (self.part.game, self.part.ticks) {
            // Copying needs no engine, so it recovers a log of any physics version.
            (None, None) if full_detail == log.header.full_detail => log.recover(output)?,
            (None, None) => cut::clip(&log, self.part.selection(), detail, output)?.damage,
            _ => cut::clip(&log, self.part.selection().of_one_game(&log)?, detail, output)?.damage,
        };
        Ok(Status::of_damage(&self.input, &damage))
    }

    fn write_scenario(&self, destination: &Destination) -> Result<Status> {
        let (scenario, damage) = cut::scenario_of(&self.log()?, self.part.selection())?;
        destination.write_bytes(scenario.to_toml().as_bytes())?;
        Ok(Status::of_damage(&self.input, &damage))
    }

    fn write_text_log(&self, destination: &Destination) -> Result<Status> {
        let export = Export::of(sources::find_logs(std::slice::from_ref(&self.input))?, 0)?;
        let mut status = Status::Fine;
        for (file, omissions) in save(destination, |text| export.write_log(self.part.selection(), text))? {
            status = status.max(Status::of_damage(&file, &omissions.damage));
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
