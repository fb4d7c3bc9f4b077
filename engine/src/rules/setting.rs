//! This module finds rules by their keys, and checks and sets their values.

use super::table::{RULES, Rule, Rules};
use crate::math::rint;
use crate::text::{NumberError, number, unknown};

/// This says why a rule can't be set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum RuleError {
    /// No rule has this key.
    #[error("{}", unknown("rule", key, RULES.iter().map(|rule| rule.key)))]
    UnknownRule { key: String },
    /// The rule is a choice, and has no such option.
    #[error("{}", unknown(key, typed, choices.iter().copied()))]
    UnknownChoice {
        key: &'static str,
        typed: String,
        choices: &'static [&'static str],
    },
    /// The rule is a number, and the text is not.
    #[error("{key}: {cause}")]
    NotANumber { key: &'static str, cause: NumberError },
    /// The rule is a whole number, and the value is not.
    #[error("{key} is {value}, expected a whole number")]
    NotWhole { key: &'static str, value: f64 },
    /// The value is outside the rule's range.
    #[error("{key} is {value}, expected {} to {}", *low as f32, *high as f32)]
    OutOfRange {
        key: &'static str,
        value: f64,
        low: f64,
        high: f64,
    },
}

impl Rule {
    /// Returns the rule with this key, in any letter case.
    pub fn named(key: &str) -> Result<&'static Rule, RuleError> {
        let found = RULES.iter().find(|rule| rule.key.eq_ignore_ascii_case(key));
        found.ok_or_else(|| RuleError::UnknownRule { key: key.to_owned() })
    }

    /// Returns its value in `rules`. The value of a choice is its index in the list of choices.
    pub fn get(&self, rules: &Rules) -> f64 {
        (self.get)(rules)
    }

    /// Returns its value in `rules` as people write it.
    pub fn show(&self, rules: &Rules) -> String {
        let value = self.get(rules);
        match self.choices.get(value as usize) {
            Some(choice) => choice.to_string(),
            None => value.to_string(),
        }
    }

    /// Sets it, or says what it may be.
    pub fn set(&self, rules: &mut Rules, value: f64) -> Result<(), RuleError> {
        let (low, high) = self.range;
        if !(low - rounding_slack(low)..=high + rounding_slack(high)).contains(&value) {
            return Err(self.out_of_range(value));
        }
        if self.is_whole && value != rint(value) {
            return Err(RuleError::NotWhole { key: self.key, value });
        }
        (self.set)(rules, value.clamp(low, high));
        Ok(())
    }

    fn out_of_range(&self, value: f64) -> RuleError {
        let (low, high) = self.range;
        RuleError::OutOfRange {
            key: self.key,
            value,
            low,
            high,
        }
    }

    /// Sets it from a number or a choice as typed.
    pub fn set_text(&self, rules: &mut Rules, text: &str) -> Result<(), RuleError> {
        let value = self.parse(text)?;
        self.set(rules, value)
    }

    fn parse(&self, text: &str) -> Result<f64, RuleError> {
        let Rule { key, choices, .. } = *self;
        if choices.is_empty() {
            return number(text).map_err(|cause| RuleError::NotANumber { key, cause });
        }
        match choices.iter().position(|choice| choice.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(index as f64),
            None => Err(RuleError::UnknownChoice {
                key,
                typed: text.to_owned(),
                choices,
            }),
        }
    }
}

/// Returns how far a value may pass this limit. Option files hold six digits, so 2π is written as 6.28319, which is a
/// hair past the limit that it stands for. A limit with at most three decimals is written exactly, and needs no slack.
fn rounding_slack(limit: f64) -> f64 {
    let is_written_exactly = limit == rint(limit * 1e3) / 1e3;
    if is_written_exactly { 0.0 } else { 1e-5 * limit }
}

impl Rules {
    /// Names a rule that is outside its range. Only a caller that sets the fields itself can make one so.
    pub fn check(&self) -> Result<(), RuleError> {
        for rule in RULES {
            let value = rule.get(self);
            let (low, high) = rule.range;
            if !(low..=high).contains(&value) {
                return Err(rule.out_of_range(value));
            }
        }
        Ok(())
    }
}
