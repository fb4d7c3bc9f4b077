//! This module finds where two logs depart from each other. The logs are called A and B.

mod headers;
mod report;
mod ticks;
mod wording;

use rebattle_log::Log;

pub use headers::HeaderDifference;
pub use report::Diff;

use crate::Result;
use crate::compare::Comparison;

/// Compares two logs: their headers, and then their ticks up to the end of the first game that departs.
pub fn diff(log_a: &Log, log_b: &Log) -> Result<Diff> {
    let mut diff = Diff {
        header: headers::differences_in_games(&log_a.header, &log_b.header),
        recording: headers::differences_in_recording(&log_a.header, &log_b.header),
        comparison: Comparison {
            sides: ["A", "B"],
            ..Comparison::default()
        },
        approximate: false,
        damage: Vec::new(),
    };
    for log in [log_a, log_b] {
        let damage = log.chunks().into_damage()?;
        if !damage.is_none() {
            diff.damage.push(format!("{}: {damage}", log.path().display()));
        }
    }
    // Ticks are compared robot by robot.
    if log_a.header.robots.len() == log_b.header.robots.len() {
        ticks::compare_ticks(log_a, log_b, &mut diff)?;
    }
    Ok(diff)
}
