use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::chart::comparison_picture;
use rebattle_analyzer::compare::ROUNDING;
use rebattle_analyzer::corpus::{self, Standing};
use rebattle_analyzer::escape::{self};
use rebattle_analyzer::sources::find_logs;
use rebattle_analyzer::verify::{Checks, Report, Summary, Verdict, verify_file, verify_files};
use rebattle_analyzer::words::counted;
use serde_json::json;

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
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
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

fn tolerance(text: &str) -> Result<f64, String> {
    rebattle_engine::text::number(text)
        .map_err(|error| error.to_string())
        .and_then(|value| {
            if value >= 0.0 {
                Ok(value)
            } else {
                Err("expected 0 or more".into())
            }
        })
}

impl Verify {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        if self.bless {
            return self.bless(out);
        }
        let checks = Checks {
            changes: self.set.clone(),
            tolerance: self.tolerance,
            invariants: self.invariants,
            overlay: false,
        };
        checks.changed(&Default::default())?;
        let files = find_logs(&self.paths)?;
        let chart = claim_only_chart(self.plot.as_deref(), &files)?;
        let mut summary = Summary::default();
        let mut status = Status::Fine;
        let mut reports = Vec::new();
        let mut first_departing = None;
        let bar = progress_bar(files.len() as u64, "logs");
        self.jobs.start()?;
        verify_files(&files, &checks, |file, outcome| {
            bar.inc(1);
            let outcome = outcome.map_err(Error::from);
            reports.extend(self.json.then(|| as_json(file, &outcome)));
            let ended = match outcome {
                Ok(report) => {
                    if !self.json && report.verdict() != Verdict::Exact {
                        bar.suspend(|| write!(out, "{report}{}", advice(&report)).and_then(|()| out.flush()))?;
                    }
                    if report.cause.is_some() {
                        first_departing.get_or_insert_with(|| file.to_owned());
                    }
                    summary.add(&report);
                    report.verdict().into()
                }
                Err(error) => {
                    summary.unreadable += 1;
                    bar.suspend(|| Status::of_error(error))
                }
            };
            status = status.max(ended);
            Ok(())
        })?;
        drop(bar);

        // A log that is named on its own is not expected to bring its tournament along.
        let missing = if self.paths.iter().any(|path| path.is_dir()) {
            summary.sequences.missing()
        } else {
            Vec::new()
        };
        let repeated = summary.sequences.repeated();
        let conflicts = summary.sequences.conflicts();
        if !conflicts.is_empty() {
            status = status.max(Status::Differs);
        }
        missing
            .iter()
            .chain(&repeated)
            .chain(&conflicts)
            .for_each(|text| warn(text));
        if let Some(chart) = &chart
            && summary.games > 0
        {
            let report = verify_file(
                first_departing.as_ref().unwrap_or(&files[0]),
                &Checks {
                    overlay: true,
                    ..checks
                },
            )?;
            comparison_picture(&report.comparison.unwrap_or_default())?.save(chart)?;
        }
        let status = status.max(if missing.is_empty() {
            Status::Fine
        } else {
            Status::Damaged
        });
        if self.json {
            let Summary { logs, games, ticks, .. } = summary;
            let all = json!({ "ok": status == Status::Fine, "logs": logs, "games": games, "ticks": ticks, "missing": missing, "repeated": repeated, "conflicts": conflicts, "reports": reports });
            escape::json(out, &all)?;
        } else {
            write!(out, "{summary}")?;
        }
        Ok(status)
    }

    fn bless(&self, out: &mut Out) -> Result<Status> {
        if std::env::var_os("CI").is_some_and(|value| !value.is_empty()) {
            return Err(Error::usage(
                "nothing is blessed while the variable CI is set: a person should read what changed",
            ));
        }
        signals::remove_temporaries_on_exit()?;
        let cases = corpus::review(&self.paths)?;
        let changed: Vec<_> = cases
            .iter()
            .filter(|case| case.standing != Standing::Unchanged)
            .collect();
        changed.iter().try_for_each(|case| write!(out, "{case}"))?;
        if !corpus::bless(&cases)? {
            writeln!(out, "refused: no log was rewritten")?;
            return Ok(Status::Differs);
        }
        writeln!(
            out,
            "blessed {}; {} unchanged",
            counted(changed.len() as u64, "log"),
            cases.len() - changed.len()
        )?;
        Ok(Status::Fine)
    }
}

fn as_json(file: &std::path::Path, outcome: &Result<Report>) -> serde_json::Value {
    let mut value = match outcome {
        Ok(report) => json!(report),
        Err(error) => json!({ "path": file.display().to_string(), "error": error.to_string() }),
    };
    value["verdict"] = outcome
        .as_ref()
        .map_or(json!("unreadable"), |report| json!(report.verdict()));
    value
}

/// Says which flag or subcommand would tell more of a log that departs.
fn advice(report: &Report) -> String {
    let (Some(_), Some(comparison)) = (report.cause, &report.comparison) else {
        return String::new();
    };
    let Some(one_step) = &comparison.one_step else {
        let writer = escape::line(&report.program_version);
        return format!(
            "  a compact log holds no state between keyframes. For the very field, or for --tolerance, expand it with\n  \
             a build that still verifies it, such as rebattle {writer}: rebattle convert LOG --detail full -o FULL.rbl\n"
        );
    };
    let error = one_step.largest_error();
    if one_step.ticks_differing == 0 || error > ROUNDING {
        return String::new();
    }
    format!("  this is only rounding: the largest error is {error:.1e}, which --tolerance {ROUNDING:e} lets pass\n")
}
