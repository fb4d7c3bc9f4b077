//! This module defines the options of a verification.

use rebattle_engine::{Rule, Rules};

use crate::compare::Comparison;
use crate::{Error, Result};

/// This says what to verify beyond the digests, and how strictly.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// These are rules to change, as keys and values. The log is then compared with what it would have been.
    pub changes: Vec<(String, String)>,
    /// A one-step error passes if it is no larger than this.
    pub tolerance: Option<f64>,
    /// Whether to check the engine's invariants on every tick.
    pub invariants: bool,
    /// Whether curves are wanted even of a log that is exact.
    pub overlay: bool,
}

impl Checks {
    /// Refuses a change that names no rule or has a bad value, so that a caller can say so before it opens any log.
    pub fn validate(&self) -> Result<()> {
        self.changed_rules(&Rules::default())?;
        Ok(())
    }

    /// Returns a copy of some rules with the changes made.
    pub(super) fn changed_rules(&self, rules: &Rules) -> Result<Rules> {
        let mut changed = rules.clone();
        for (key, value) in &self.changes {
            Rule::named(key)
                .and_then(|rule| rule.set_text(&mut changed, value))
                .map_err(|cause| Error::RuleChange {
                    key: key.clone(),
                    value: value.clone(),
                    cause,
                })?;
        }
        Ok(changed)
    }

    /// Whether a comparison's one-step errors are known, and all of them pass.
    pub(super) fn tolerates(&self, comparison: &Comparison) -> bool {
        match (&comparison.one_step, self.tolerance) {
            (Some(one_step), Some(tolerance)) => one_step.largest_error() <= tolerance,
            _ => false,
        }
    }
}
