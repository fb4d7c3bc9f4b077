//! This module confirms that a log is true: that this engine computes what the log recorded, and that the log agrees
//! with its own header.
//!
//! [`verify_log`] first makes a quick pass over every chunk. Only if a game departs does it examine that game slowly,
//! to say how. The result is a [`Report`]. [`verify_files`] does the same for many files, and a [`Summary`] adds their
//! reports up.

// These check a log.
mod checks;
mod chunk;
mod expectations;
mod provenance;
mod start;
mod unmatched;
mod whole_log;

// These share the work among threads.
mod files;
mod parallel;

// These hold what was found.
mod flaw;
mod report;
mod summary;
mod tally;

// These write it out.
mod json;
mod wording;

pub use checks::Checks;
pub use files::{VerifiedFile, comparison_to_chart, verify_file, verify_files};
pub use flaw::Flaw;
pub use json::JsonReports;
pub use report::{Cause, Report, RuleChange, Verdict, ViolationAt};
pub use summary::Summary;
pub use unmatched::Unmatched;
pub use whole_log::verify_log;
