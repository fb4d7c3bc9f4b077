//! This module writes the verification of many files as one JSON object.

use std::path::Path;

use serde_json::{Value, json};

use super::report::Report;
use super::summary::Summary;

/// This collects an entry for each file, until the totals that come before them are known.
#[derive(Debug, Default)]
pub struct JsonReports {
    entries: Vec<Value>,
}

impl JsonReports {
    /// Adds a log's report, with its verdict.
    pub fn add(&mut self, report: &Report) {
        let mut entry = json!(report);
        entry["verdict"] = json!(report.verdict());
        self.entries.push(entry);
    }

    /// Adds a file that could not be verified, with the message that says why.
    pub fn add_unreadable(&mut self, file: &Path, message: &str) {
        self.entries.push(json!({
            "path": file.display().to_string(),
            "error": message,
            "verdict": "unreadable",
        }));
    }

    /// Returns the whole object.
    pub fn finish(self, summary: &Summary) -> Value {
        json!({
            "ok": summary.passes(),
            "logs": summary.logs,
            "games": summary.games,
            "ticks": summary.ticks,
            "missing": summary.missing_sequences(),
            "repeated": summary.repeated_sequences(),
            "conflicts": summary.conflicting_sequences(),
            "reports": self.entries,
        })
    }
}
