//! The `verify` subcommand checks logs against this engine, or blesses a corpus.

use std::io::Write;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rebattle_analyzer::chart::comparison_picture;
use rebattle_analyzer::compare::ROUNDING;
use rebattle_analyzer::corpus::{self, Blessing};
use rebattle_analyzer::escape;
use rebattle_analyzer::sources::find_logs;
use rebattle_analyzer::verify::{Checks, JsonReports, Report, Summary, Verdict, comparison_to_chart, verify_files};
use rebattle_analyzer::words::counted;

use super::Out;
use crate::arguments::{Jobs, key_and_value};
use crate::error::{Error, Result};
use crate::signals;
use crate::status::Status;
use crate::terminal::{progress_bar, warn};
use crate::writing::claim_only_chart;

/// Re-simulate logs, and report where and how they depart
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle verify match.rbl")]
pub struct Verify {
    /// Logs, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Compare with what the same commands give under a changed rule; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Let one-step errors up to this pass, such as 1e-9; they are known only of a full-detail log, or with --set
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Also check on every tick that numbers are finite, robots stay within the walls, and energy and points add up
    #[arg(long)]
    invariants: bool,
    /// Draw both sides' curves and the error, for the first log that departs, as SVG or PNG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Play the scenario beside each log again, and rewrite the log
    #[arg(long, conflicts_with_all = ["set", "tolerance", "invariants", "plot", "json"])]
    bless: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    let tolerance = rebattle_engine::text::number(text).map_err(|error| error.to_string())?;
    if tolerance >= 0.0 {
        Ok(tolerance)
    } else {
        Err("expected 0 or more".into())
    }
}

impl Verify {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        if self.bless {
            bless(&self.paths, out)
        } else {
            self.verify(out)
        }
    }

    fn verify(&self, out: &mut Out) -> Result<Status> {
        let checks = self.checks()?;
        let files = find_logs(&self.paths)?;
        let chart = claim_only_chart(self.plot.as_deref(), &files)?;
        let mut summary = Summary::for_paths(&self.paths);
        let mut printer = ReportPrinter::new(self, files.len());
        self.jobs.start()?;

        let mut status = Status::Fine;
        for file in verify_files(&files, &checks) {
            printer.progress.inc(1);
            match file.report {
                Ok(report) => {
                    summary.add(file.path, &report);
                    printer.print_report(&report, out)?;
                }
                Err(error) => {
                    summary.add_unreadable();
                    status = status.max(printer.print_error(file.path, error.into()));
                }
            }
        }
        printer.progress.finish_and_clear();

        for warning in summary.warnings() {
            warn(&warning);
        }
        if let Some(chart) = &chart
            && let Some(comparison) = comparison_to_chart(&summary, &checks)?
        {
            comparison_picture(&comparison)?.save(chart)?;
        }
        printer.print_summary(&summary, out)?;
        Ok(status.max(summary.verdict().into()))
    }

    fn checks(&self) -> Result<Checks> {
        let checks = Checks {
            changes: self.set.clone(),
            tolerance: self.tolerance,
            invariants: self.invariants,
            overlay: false,
        };
        checks.validate()?;
        Ok(checks)
    }
}

/// This prints each report as it arrives, or keeps them all for one JSON object.
struct ReportPrinter {
    progress: ProgressBar,
    /// This is `None` if text is wanted.
    json: Option<JsonReports>,
}

impl ReportPrinter {
    fn new(arguments: &Verify, file_count: usize) -> ReportPrinter {
        ReportPrinter {
            progress: progress_bar(file_count as u64, "logs"),
            json: if arguments.json {
                Some(JsonReports::default())
            } else {
                None
            },
        }
    }

    /// In text, a log that is exact shows only in the summary.
    fn print_report(&mut self, report: &Report, out: &mut Out) -> Result<()> {
        if let Some(json) = &mut self.json {
            json.add(report);
        } else if report.verdict() != Verdict::Exact {
            self.progress.suspend(|| {
                write!(out, "{report}{}", hint_for_departure(report))?;
                out.flush()
            })?;
        }
        Ok(())
    }

    /// Says why a file could not be verified, and returns the status that this calls for.
    fn print_error(&mut self, file: &Path, error: Error) -> Status {
        if let Some(json) = &mut self.json {
            json.add_unreadable(file, &error.to_string());
        }
        self.progress.suspend(|| Status::of_error(error))
    }

    fn print_summary(self, summary: &Summary, out: &mut Out) -> Result<()> {
        match self.json {
            Some(json) => escape::json(out, &json.finish(summary))?,
            None => write!(out, "{summary}")?,
        }
        Ok(())
    }
}

/// Says which flag or subcommand would tell more of a log that departs. The text may be empty.
fn hint_for_departure(report: &Report) -> String {
    let comparison = match &report.comparison {
        Some(comparison) if report.departs() => comparison,
        _ => return String::new(),
    };
    match &comparison.one_step {
        None => format!(
            "  a compact log holds no state between keyframes. For the very field, or for --tolerance, expand it with\n  \
             a build that still verifies it, such as rebattle {}: rebattle convert LOG --detail full -o FULL.rbl\n",
            escape::line(&report.program_version)
        ),
        Some(one_step) if one_step.is_only_rounding() => format!(
            "  this is only rounding: the largest error is {:.1e}, which --tolerance {ROUNDING:e} lets pass\n",
            one_step.largest_error()
        ),
        Some(_) => String::new(),
    }
}

fn bless(paths: &[PathBuf], out: &mut Out) -> Result<Status> {
    if std::env::var_os("CI").is_some_and(|value| !value.is_empty()) {
        return Err(Error::usage(
            "nothing is blessed while the variable CI is set: a person should read what changed",
        ));
    }
    signals::remove_temporaries_on_exit()?;
    let cases = corpus::review(paths)?;
    for case in &cases {
        if !case.is_unchanged() {
            write!(out, "{case}")?;
        }
    }
    match corpus::bless(&cases)? {
        Blessing::Done { rewritten, unchanged } => {
            let logs = counted(rewritten as u64, "log");
            writeln!(out, "blessed {logs}; {unchanged} unchanged")?;
            Ok(Status::Fine)
        }
        Blessing::Refused => {
            writeln!(out, "refused: no log was rewritten")?;
            Ok(Status::Differs)
        }
    }
}
