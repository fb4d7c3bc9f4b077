//! This module has the rules of a game. To add a rule, add a line to `table.rs`.

mod setting;
mod table;
mod value;

pub use setting::RuleError;
pub use table::{RULES, Rule, Rules};
pub use value::Scoring;
