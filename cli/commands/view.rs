use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::playback::Selection;
use rebattle_analyzer::{Error, Result, sources, view};
use rebattle_recorder::Log;

use super::Out;
use crate::arguments::{PartArguments, save};
use crate::status::Status;
use crate::terminal::shown;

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
        let (log, page) = (
            sources::open_one(&self.log, self.sequence)?,
            self.output.unwrap_or_else(|| self.log.with_extension("html")),
        );
        // A slip of the hand must not replace a log with a page.
        if page.is_file()
            && page.extension().is_none_or(|it| !it.eq_ignore_ascii_case("html") && !it.eq_ignore_ascii_case("htm"))
        {
            return Err(Error::file(&page, "it exists, and is not a page; expected a name that ends in .html"));
        }
        let status = write_page(&log, self.part.selection(), &page)?;
        writeln!(out, "wrote {}", shown(&page))?;
        Ok(status)
    }
}

pub fn write_page(log: &Log, selection: Selection, path: &Path) -> Result<Status> {
    let (page, damage) = view::page(log, selection)?;
    save(path, |file| Ok(file.write_all(page.as_bytes())?))?;
    Ok(Status::of_damage(log.path(), &damage))
}
