//! This module notices, from what a robot reads and writes over many turns, mistakes that no single turn shows.

use rebattle_engine::{Command, Input};

use crate::process::{Process, TurnKind};
use crate::remark::Remark;

/// C's library writes out a buffer of 4,096 bytes when it is full, and Python one of 8,192.
const BURST_BYTES: usize = 4000;
/// A burst after this many silent turns is taken for a buffer that has filled.
const SILENT_TURNS_BEFORE_A_BURST: u64 = 5;
/// The unread input is counted once in this many turns.
const TURNS_BETWEEN_COUNTS: u64 = 64;
/// This is about four seconds of messages.
const FAR_BEHIND_BYTES: usize = 8 * 1024;

/// This is what has been seen of one process.
#[derive(Default)]
pub(crate) struct Habits {
    turns: u64,
    silent_turns: u64,
}

impl Habits {
    /// Looks at a turn in which the robot said `said`, in this many bytes.
    pub fn see_turn(&mut self, process: &Process, kind: TurnKind, said: &[Input], bytes: usize) -> Option<Remark> {
        match kind {
            TurnKind::StartUp => (!process.is_named() && process.unread_bytes() > 0).then_some(Remark::SlowStart),
            TurnKind::Tick => self.see_tick(process, said, bytes),
            TurnKind::Bystander => None,
            TurnKind::Farewell => {
                // A buffer that never filled is written out when the robot exits.
                let was_always_silent = self.turns > 0 && self.silent_turns == self.turns;
                let is_no_farewell =
                    |command: &Command| !matches!(command, Command::Print(_) | Command::Debug(_) | Command::Unknown(_));
                let has_commands = said.iter().filter_map(Input::command).any(is_no_farewell);
                (was_always_silent && has_commands).then_some(Remark::Unflushed)
            }
        }
    }

    fn see_tick(&mut self, process: &Process, said: &[Input], bytes: usize) -> Option<Remark> {
        self.turns += 1;
        let silent_turns_before = self.silent_turns;
        self.silent_turns = if said.is_empty() { self.silent_turns + 1 } else { 0 };
        let is_late_name = |input: &Input| matches!(input, Input::Command(Command::Name(_)));
        let has_late_name = !process.is_named() && said.iter().any(is_late_name);

        if bytes >= BURST_BYTES && (has_late_name || silent_turns_before >= SILENT_TURNS_BEFORE_A_BURST) {
            Some(Remark::Unflushed)
        } else if has_late_name {
            Some(Remark::SlowStart)
        } else if self.turns.is_multiple_of(TURNS_BETWEEN_COUNTS) && process.unread_bytes() > FAR_BEHIND_BYTES {
            Some(Remark::UnreadInput)
        } else {
            None
        }
    }
}
