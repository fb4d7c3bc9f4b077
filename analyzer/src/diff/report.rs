//! This module defines what comparing two logs finds. The names of the fields are also those of the JSON.

use serde::Serialize;
use serde_json::{Value, json};

use super::headers::HeaderDifference;
use crate::compare::Comparison;

/// A diff says how two logs differ. Their notes are ignored.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Only this game was compared.
    pub game: Option<u32>,
    /// These differences in their headers bear on their games.
    pub header: Vec<HeaderDifference>,
    /// These differences are only in how they were recorded.
    pub recording: Vec<HeaderDifference>,
    /// This has their first differing input or state.
    pub comparison: Comparison,
    /// Whether some states had to be simulated by an engine that doesn't reproduce them.
    pub approximate: bool,
    /// This says what is missing from each file that is damaged.
    pub damage: Vec<String>,
}

impl Diff {
    /// Whether anything that bears on the games differs.
    pub fn differs(&self) -> bool {
        !self.header.is_empty() || self.comparison.departure.is_some()
    }

    /// Whether anything is missing from either file.
    pub fn is_damaged(&self) -> bool {
        !self.damage.is_empty()
    }

    /// Returns one object that has every field, and says whether the logs differ.
    pub fn to_json(&self) -> Value {
        let mut object = json!(self);
        object["differs"] = json!(self.differs());
        object
    }
}
