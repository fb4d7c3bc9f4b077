//! Finding out whether a candidate fails, and how.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use rebattle_engine::invariants;
use rebattle_host::temporary::ScratchFolder;
use rebattle_recorder::{Output, Scenario};

use super::{Criterion, Failure, ShrinkObserver, command};
use crate::Result;

/// A tester holds candidates against one criterion, and counts them.
pub(super) struct Tester<'a> {
    pub observer: &'a mut dyn ShrinkObserver,
    criterion: Criterion<'a>,
    /// Each candidate's log is written here, over the last one.
    scratch: ScratchFolder,
    tries: u64,
}

impl<'a> Tester<'a> {
    pub fn new(criterion: Criterion<'a>, observer: &'a mut dyn ShrinkObserver) -> Result<Tester<'a>> {
        Ok(Tester {
            observer,
            criterion,
            scratch: ScratchFolder::new().map_err(rebattle_recorder::Error::io(&std::env::temp_dir()))?,
            tries: 0,
        })
    }

    /// Returns how many candidates have been tested.
    pub fn tries(&self) -> u64 {
        self.tries
    }

    /// Returns how a candidate fails, if it does. The candidate is cut off after the tick on which it is seen to end.
    pub fn test(&mut self, candidate: &mut Scenario) -> Result<Option<Failure>> {
        self.tries += 1;
        let mut last_tick = 0;
        let played = catch_unwind(AssertUnwindSafe(|| play(candidate, self.criterion, &mut last_tick)));
        candidate.last_tick = Some(last_tick);
        candidate.script.retain(|line| line.tick <= last_tick);

        match self.criterion {
            Criterion::Invariants => played.unwrap_or(Ok(Some(Failure::Panic))),
            // Playing has only found the last tick. Even after a panic, it is the command that decides.
            Criterion::Command(words) => {
                let file = self.record(candidate)?;
                command::run_on(&file, words, self.observer)
            }
        }
    }

    /// Simulates a candidate afresh into a file, and returns that file's path.
    pub fn record(&self, candidate: &Scenario) -> Result<PathBuf> {
        let path = self.scratch.path().join("candidate.rbl");
        // There is no such file before the first candidate, which is no error.
        _ = std::fs::remove_file(&path);
        let record = || candidate.record(Output::file(&path, true)?, |_| true);
        match catch_unwind(AssertUnwindSafe(record)) {
            Ok(recorded) => {
                recorded?;
            }
            // The writer has saved what it had as the panic unwound, under the name of an unfinished log.
            Err(_panic) => std::fs::rename(path.with_added_extension("part"), &path)?,
        }
        Ok(path)
    }
}

/// Plays a candidate to its end, or until it breaks an invariant if that is the criterion.
///
/// `last_tick` is set before each tick is played, so that it is right even if the engine panics.
fn play(candidate: &Scenario, criterion: Criterion, last_tick: &mut u32) -> Result<Option<Failure>> {
    let mut live = candidate.live_game()?;
    while candidate.goes_on(live.game()) && live.game().state().check_limits().is_ok() {
        *last_tick = live.game().state().game.next_tick();
        match criterion {
            Criterion::Invariants => {
                let before = live.game().state().clone();
                live.step()?;
                if let Err(violation) = invariants::check(&before, live.game()) {
                    return Ok(Some(Failure::Invariant(violation.invariant)));
                }
            }
            Criterion::Command(_) => {
                live.step()?;
            }
        }
    }
    Ok(None)
}
