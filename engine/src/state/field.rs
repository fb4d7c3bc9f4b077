//! This module describes a single field of the state.

use crate::limits;

/// This says how a field's 64-bit word is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The word holds the bits of an `f64`.
    Real,
    /// The word is a whole number, from 0 to this.
    Whole(u64),
    /// The word is an index into this list of names.
    Choice(&'static [&'static str]),
}

/// A field is one number in the state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// This is its name in logs, reports and scenario files.
    pub name: String,
    /// This is its type.
    pub kind: Kind,
}

impl Field {
    /// Returns a word of this field as a number, for measuring how far apart two words are.
    pub fn number(&self, word: u64) -> f64 {
        if self.kind == Kind::Real {
            f64::from_bits(word)
        } else {
            word as f64
        }
    }

    /// Returns a word of this field as people write it.
    pub fn show(&self, word: u64) -> String {
        match self.kind {
            Kind::Real => format!("{:?}", f64::from_bits(word)),
            Kind::Whole(_) => word.to_string(),
            Kind::Choice(names) => names.get(word as usize).unwrap_or(&"?").to_string(),
        }
    }

    /// Returns whether the word is within this field's limits.
    pub(crate) fn holds(&self, word: u64) -> bool {
        match self.kind {
            Kind::Real => f64::from_bits(word).abs() <= limits::STATE_VALUE,
            Kind::Whole(limit) => word <= limit,
            Kind::Choice(names) => word < names.len() as u64,
        }
    }
}
