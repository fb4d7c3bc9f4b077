//! This module remembers what led up to a tick, in case that tick turns out to be a departure.

use std::collections::VecDeque;

use rebattle_engine::RobotId;
use rebattle_log::Frame;

use super::wording::{batch_in_words, event_in_words};

/// This many ticks before a departure are shown with it.
pub(super) const CONTEXT_TICKS: u32 = 2;

/// This holds the commands and events of the last few ticks, as lines of text.
#[derive(Default)]
pub(crate) struct RecentTicks {
    /// The oldest tick is at the front.
    ticks: VecDeque<Vec<String>>,
}

impl RecentTicks {
    /// Adds a tick, and forgets any that is too long before it.
    pub fn add(&mut self, frame: &Frame) {
        if self.ticks.len() > CONTEXT_TICKS as usize {
            self.ticks.pop_front();
        }
        self.ticks.push_back(lines_of(frame));
    }

    /// Returns all the lines, oldest first.
    pub fn lines(&self) -> Vec<String> {
        self.ticks.iter().flatten().cloned().collect()
    }
}

/// Returns a line for each robot that has input, and then one for each event.
fn lines_of(frame: &Frame) -> Vec<String> {
    let header = &frame.chunk.log().header;
    let tick = frame.tick;
    let mut lines = Vec::new();
    for (index, robot) in header.robots.iter().enumerate() {
        let batch = frame.batch(RobotId::at(index));
        if !batch.is_empty() {
            lines.push(format!("tick {tick}  {}: {}", robot.label, batch_in_words(batch)));
        }
    }
    for logged in frame.events {
        lines.push(format!("tick {tick}  {}", event_in_words(header, &logged.event())));
    }
    lines
}
