//! This module reads and writes scenario files.
//!
//! Reading has two steps, so that the caller can change the rules between them. The first takes down what the file
//! says. The second reads the arena under the rules, and fills in the start state where the file is silent.

mod draft;
mod error;
mod reader;
mod rows;
mod script;
mod start;
mod writer;

pub use draft::ScenarioDraft;
pub use error::ScenarioError;
