//! This module has the types that a rule can have, and converts them to and from numbers.

/// This says how points are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// A robot gets a point for each robot that it outlives, and one for taking part.
    Survival,
    /// A robot gets a point for each fatal blow that it deals, and one for taking part.
    Kills,
}

/// This is a type that a rule can have. In files and logs every rule is a number.
pub(super) trait Value: Copy {
    /// This says whether only whole numbers are allowed.
    const IS_WHOLE: bool = true;
    /// If the rule is a choice, these are the names of 0, 1 and so on.
    const CHOICES: &'static [&'static str] = &[];

    fn to_number(self) -> f64;
    fn from_number(number: f64) -> Self;
}

impl Value for f64 {
    const IS_WHOLE: bool = false;

    fn to_number(self) -> f64 {
        self
    }

    fn from_number(number: f64) -> f64 {
        number
    }
}

impl Value for u32 {
    fn to_number(self) -> f64 {
        f64::from(self)
    }

    fn from_number(number: f64) -> u32 {
        number as u32
    }
}

impl Value for Scoring {
    const CHOICES: &'static [&'static str] = &["survival", "kills"];

    fn to_number(self) -> f64 {
        f64::from(self as u8)
    }

    fn from_number(number: f64) -> Scoring {
        if number == 0.0 {
            Scoring::Survival
        } else {
            Scoring::Kills
        }
    }
}
