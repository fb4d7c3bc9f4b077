//! `rebattle view`, which writes a log as a web page.

use std::path::{Path, PathBuf};

use rebattle_analyzer::sources;
use rebattle_log::{Log, Selection};
use rebattle_recorder::{Destination, FileFormat, Outputs, Replace};

use super::Out;
use crate::arguments::PartArguments;
use crate::error::{Error, Result};
use crate::status::Status;
use crate::writing::{announce, outputs_reading};

/// Write a log as one web page, which needs no server or network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle view match.rbl -o match.html")]
pub struct View {
    /// A log, ours or the original's
    log: PathBuf,
    #[command(flatten)]
    part: PartArguments,
    /// Which sequence, of a text log that has several
    #[arg(long, value_name = "N")]
    sequence: Option<u32>,
    /// The page to write [default: the log's name, with .html]
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
}

impl View {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let path = self.output.unwrap_or_else(|| self.log.with_extension("html"));
        let log = sources::open_one(&self.log, self.sequence)?;
        let mut outputs = outputs_reading([&self.log])?;
        let destination = claim_page(&mut outputs, &path)?;
        let status = write_page(&log, self.part.selection(), &destination)?;
        announce(&destination, out)?;
        Ok(status)
    }
}

/// Claims the file for a page. A page replaces only what has a page's name, so that a slip of the hand costs nothing.
pub fn claim_page(outputs: &mut Outputs, path: &Path) -> Result<Destination> {
    let replace = if FileFormat::Page.is_named_by(path) {
        Replace::AllButLogs
    } else {
        Replace::Nothing
    };
    match outputs.claim(path, FileFormat::Page, replace) {
        Ok(destination) => Ok(destination),
        // The usual hint for this error offers --force, which doesn't apply to pages.
        Err(rebattle_recorder::Error::Exists { path }) => Err(Error::file(
            &path,
            "it exists, and is not a page; expected a name that ends in .html",
        )),
        Err(error) => Err(error.into()),
    }
}

/// Writes the page of part of a log, and warns of whatever the log is missing.
pub fn write_page(log: &Log, selection: Selection, destination: &Destination) -> Result<Status> {
    let page = rebattle_viewer::page(log, selection)?;
    destination.write_bytes(page.html.as_bytes())?;
    Ok(Status::of_damage(log.path(), &page.damage))
}
