//! The `diff` subcommand shows where two logs depart from each other.

use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::chart::comparison_picture;
use rebattle_analyzer::diff::{diff, diff_game};
use rebattle_analyzer::escape;
use rebattle_analyzer::sources::open_one;

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::writing::claim_only_chart;

/// Show where two logs depart: in the header, and at the first differing input or state
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle diff match.rbl match.rbl")]
pub struct Diff {
    /// One log
    a: PathBuf,
    /// The other
    b: PathBuf,
    /// Compare only this game [default: all, or the one that was taken over]
    #[arg(long, value_name = "G")]
    game: Option<u32>,
    /// Draw both sides' curves and the error, as SVG or PNG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Diff {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let chart = claim_only_chart(self.plot.as_deref(), &[self.a.clone(), self.b.clone()])?;
        let log_a = open_one(&self.a, None)?;
        let log_b = open_one(&self.b, None)?;
        let diff = match self.game {
            Some(game) => diff_game(&log_a, &log_b, game)?,
            None => diff(&log_a, &log_b)?,
        };

        if self.json {
            escape::json(out, &diff.to_json())?;
        } else {
            write!(out, "{diff}")?;
        }
        if let Some(chart) = &chart {
            comparison_picture(&diff.comparison)?.save(chart)?;
        }
        if diff.differs() {
            Ok(Status::Differs)
        } else if diff.is_damaged() {
            Ok(Status::Damaged)
        } else {
            Ok(Status::Fine)
        }
    }
}
