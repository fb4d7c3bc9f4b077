//! This module says when ticks that are held in memory must be saved.

use std::time::{Duration, Instant};

/// A tick may wait this long in memory. With the time between two looks at the clock, that stays under a second.
pub(crate) const LONGEST_UNSAVED: Duration = Duration::from_millis(700);

/// A save timer runs from when it is first asked about something unsaved.
pub(crate) struct SaveTimer {
    limit: Duration,
    unsaved_since: Option<Instant>,
}

impl SaveTimer {
    pub fn new(limit: Duration) -> SaveTimer {
        SaveTimer {
            limit,
            unsaved_since: None,
        }
    }

    /// Says whether it is time to save. Ask only while something is unsaved.
    pub fn is_due(&mut self) -> bool {
        self.unsaved_since.get_or_insert_with(Instant::now).elapsed() >= self.limit
    }

    /// Notes that all has been saved.
    pub fn reset(&mut self) {
        self.unsaved_since = None;
    }
}
