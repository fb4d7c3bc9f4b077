//! This crate answers questions about logs.
//!
//! [`verify`] says whether a log is true, and [`compare`] and [`diff`] say how two runs differ. [`stats`] counts games
//! into tables, and [`chart`] draws them. [`cut`], [`shrink`] and [`rerun`] help to reproduce a bug, and [`corpus`] keeps
//! a folder of games as a regression test. [`text_log`] reads and writes the original's files.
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

pub mod chart;
pub mod compare;
pub mod conversation;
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
