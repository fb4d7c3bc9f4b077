//! This crate answers questions about Rebattle's logs: whether one is true, how two differ, and who played best.
//!
//! A log holds all that its games' seed doesn't decide, so the engine can play them again to the bit. Most of this
//! crate builds on that, by stepping through a log with [`rebattle_log::Replay`]. Statistics need only the events that
//! a log records, so they also work on a log of another physics version. [`sources`] finds and opens the files that a
//! user names.
//!
//! # Is it true?
//!
//! [`verify`] simulates a log again and holds it to its own header. [`diff`] holds one log against another. Both
//! describe what they find with [`compare`], down to the first tick and field that differ. [`corpus`] uses the two to
//! keep a folder of scenarios as a regression test.
//!
//! # What happened?
//!
//! [`stats`] counts games into tables, and [`chart`] draws them. [`dump`] writes out a log's states, events and
//! messages. [`text_log`] reads and writes the logs of the original RealTimeBattle.
//!
//! # How can it be made to happen again?
//!
//! [`cut`] takes part of a log as a new log or as a scenario. [`shrink`] looks for a smaller log that still fails.
//! [`rerun`] sends a program what a robot was once sent, and compares its answers.
//!
//! # Results and errors
//!
//! Nothing here prints or exits. A log that is untrue or damaged is a result, such as a [`verify::Report`], and an
//! [`Error`] means that the question could not be answered. Names and messages in a log come from strangers, so pass
//! them through [`escape`] before showing them.
//!
//! # Example
//!
//! This records a duel, verifies it, and then asks when stronger gravity would first have changed it.
//!
//! ```
//! use rebattle_analyzer::verify::{Checks, Verdict, verify_log};
//! use rebattle_recorder::{Log, Output, Scenario};
//!
//! let text = "ticks = 100\n[[robots]]\nscript = '1 Accelerate 2'\n[[robots]]\nscript = '20 Shoot 5'";
//! let scenario = Scenario::parse("duel.toml".as_ref(), text, |_| Ok(()))?;
//! let log = Log::from_bytes("duel", scenario.record(Output::memory(), |_| true)?)?;
//! assert_eq!(verify_log(&log, &Checks::default())?.verdict(), Verdict::Exact);
//!
//! let heavier = Checks { changes: vec![("gravity".into(), "12".into())], ..Checks::default() };
//! let report = verify_log(&log, &heavier)?;
//! assert_eq!(report.comparison.unwrap().departure.unwrap().tick, 2);
//! # Ok::<(), rebattle_analyzer::Error>(())
//! ```

pub mod branch;
pub mod chart;
pub mod compare;
pub mod conversation;
pub mod convert;
pub mod corpus;
pub mod curve;
pub mod cut;
pub mod diff;
pub mod dump;
mod error;
pub mod escape;
pub mod info;
pub mod rerun;
pub mod sequences;
pub mod shrink;
pub mod sources;
pub mod stats;
pub mod table;
pub mod text_log;
pub mod verify;
pub mod words;

pub use error::{Error, Result};

/// This makes the examples of the manual's page on the crates run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/crates.md")]
struct ManualExamples;
