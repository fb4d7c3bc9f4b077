use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::text_log::TextLog;
use rebattle_analyzer::{Error, Result, cut, sources};
use rebattle_recorder::{Log, Output, Scenario};

use super::Out;
use crate::arguments::{Detail, OutputArguments, PartArguments};
use crate::status::Status;
use crate::terminal::shown;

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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl Convert {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let status = match extension(&self.output.output).as_str() {
            "rbl" => self.write_log()?,
            _ if self.detail.is_some() => return Err(Error::request("--detail is for an output that ends in .rbl")),
            "toml" => {
                let log = self.log()?;
                let (scenario, damage) = cut::scenario_of(&log, self.part.selection())?;
                self.output.write(|file| Ok(file.write_all(scenario.to_toml().as_bytes())?))?;
                Status::of_damage(&self.input, &damage)
            }
            "log" | "txt" => self.write_text_log()?,
            _ => return Err(Error::file(&self.output.output, "expected a name that ends in .rbl, .toml or .log")),
        };
        writeln!(out, "wrote {}", shown(&self.output.output))?;
        Ok(status)
    }

    fn open(path: &Path) -> Result<Vec<Log>> {
        if extension(path) != "toml" {
            return sources::open(path);
        }
        Ok(vec![Log::from_bytes(path, Scenario::read(path, |_| Ok(()))?.record(Output::memory(), |_| true)?)?])
    }

    fn log(&self) -> Result<Log> {
        let [log] = <[Log; 1]>::try_from(Convert::open(&self.input)?)
            .map_err(|_| Error::file(&self.input, "it holds several sequences, and a log holds one"))?;
        Ok(log)
    }

    fn write_log(&self) -> Result<Status> {
        let (output, log) = (self.output.log()?, self.log()?);
        let full_detail = self.detail.map_or(log.header.full_detail, |detail| detail == Detail::Full);
        let damage = match (self.part.game, self.part.ticks) {
            // Copying needs no engine, so it recovers a log of any physics version.
            (None, None) if full_detail == log.header.full_detail => log.recover(output)?,
            (None, None) => cut::clip(&log, self.part.selection(), full_detail, output)?.0,
            _ => cut::clip(&log, self.part.selection().of_one_game(&log)?, full_detail, output)?.0,
        };
        Ok(Status::of_damage(&self.input, &damage))
    }

    fn write_text_log(&self) -> Result<Status> {
        let (files, mut labels, mut sequences, mut first) = (
            sources::find_logs(std::slice::from_ref(&self.input))?,
            std::collections::BTreeSet::new(),
            Vec::new(),
            None,
        );
        for file in &files {
            for log in Convert::open(file)? {
                labels.extend(log.header.robots.iter().map(|robot| robot.label.clone()));
                sequences.push(log.header.sequence);
                first.get_or_insert(log);
            }
        }
        let (Some(first), true) = (first, sequences.is_sorted_by(|a, b| a < b)) else {
            return Err(Error::file(
                &self.input,
                "expected the sequences of one tournament, each once and named in their order",
            ));
        };
        let mut status = Status::Fine;
        self.output.write(|file| {
            let mut text = TextLog::begin(
                file,
                [first.header.last_game as usize, first.header.robots.len(), sequences.len(), labels.len()],
                &first.rules,
            )?;
            for file in &files {
                for log in Convert::open(file)? {
                    status = status.max(Status::of_damage(file, &text.add(&log, self.part.selection())?));
                }
            }
            Ok(())
        })?;
        Ok(status)
    }
}
