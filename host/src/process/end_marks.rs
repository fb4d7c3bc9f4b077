//! This module keeps count of the `EndTurn` lines that a robot has been sent, and has sent back.

use rebattle_robots::protocol::END_OF_TURN;

#[derive(Default)]
pub(super) struct EndMarks {
    /// The robot has been sent this many more than earlier turns have taken from its output.
    owed: usize,
    /// Whether it began this turn still owing one, and so is not waited for at length again.
    pub is_behind: bool,
}

impl EndMarks {
    pub fn begin_turn(&mut self) {
        self.is_behind = self.owed > 0;
    }

    pub fn count_sent(&mut self) {
        self.owed += 1;
    }

    pub fn count_taken(&mut self) {
        self.owed = self.owed.saturating_sub(1);
    }

    /// Returns the length of the output up to and including the last mark that is owed, if that has come.
    pub fn find_last(&self, output: &[u8]) -> Option<usize> {
        let mut missing = self.owed;
        let mut length = 0;
        for line in output.split_inclusive(|byte| *byte == b'\n') {
            if missing == 0 {
                break;
            }
            length += line.len();
            if line.trim_ascii() == END_OF_TURN.as_bytes() {
                missing -= 1;
            }
        }
        (missing == 0).then_some(length)
    }
}
