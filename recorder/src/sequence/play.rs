//! Playing one sequence into a log.

use std::num::NonZeroUsize;

use rebattle_host::Clock;
use rebattle_log::Restarts;

use super::blocks::play_in_blocks;
use super::plan::{Attempt, SequencePlan};
use super::setup::Setup;
use crate::live::KillPolicy;
use crate::{Entrant, Output, Played, Result};

/// A sequence is a series of games between the same robots.
pub struct Sequence<'a> {
    pub(super) plan: SequencePlan<'a>,
    jobs: NonZeroUsize,
    on_game: &'a dyn Fn(u32),
}

impl<'a> Sequence<'a> {
    /// Makes the only sequence of a run. It is played on the calling thread, and programs keep their processes.
    pub fn new(setup: &'a Setup, entrants: impl IntoIterator<Item = &'a Entrant>) -> Sequence<'a> {
        Sequence {
            plan: SequencePlan::new(setup, entrants),
            jobs: NonZeroUsize::MIN,
            on_game: &|_| {},
        }
    }

    /// Has `on_game` called with the number of each game that has been played. If games are played side by side, they
    /// are numbered for this in the order in which they end.
    pub fn on_game(self, on_game: &'a dyn Fn(u32)) -> Sequence<'a> {
        Sequence { on_game, ..self }
    }

    /// Lets this many games be played at once, as far as that changes no byte of the log.
    pub fn jobs(self, jobs: NonZeroUsize) -> Sequence<'a> {
        Sequence { jobs, ..self }
    }

    /// Says how often robots are started afresh. Built-in robots have no need of it.
    pub fn restarts(mut self, restarts: Restarts) -> Sequence<'a> {
        self.plan.restarts = restarts;
        self
    }

    /// Whether it is played one game at a time only because its robots are never started afresh.
    pub fn would_gain_from_restarts(&self) -> bool {
        self.usable_jobs() > 1
            && self.has_several_games()
            && self.plan.restarts == Restarts::Never
            && !self.plan.are_all_built_in()
    }

    /// Plays and records it. `keep_going` is called often; when it returns false, the log is closed where it stands.
    /// The log is also closed when robots can't be run any more, and then an error says why.
    pub fn play(&self, output: Output, keep_going: &mut dyn FnMut() -> bool) -> Result<Played> {
        let plan = &self.plan;
        let versions = plan.check()?;
        let has_restart = plan.restarts.last_of_block(plan.first_game) < plan.setup.games;
        let can_be_shared_out = self.plan.are_all_built_in() && self.has_several_games() && self.usable_jobs() > 1;
        let attempt = if has_restart || can_be_shared_out {
            play_in_blocks(plan, &versions, self.usable_jobs(), output, keep_going, self.on_game)
                .unwrap_or_else(Attempt::failed)
        } else {
            plan.attempt(&versions, KillPolicy::Forfeit, output, keep_going, self.on_game)
        };
        attempt.close()
    }

    /// Refuses what can't be played, as [`Sequence::play`] would. Call it before a file is given up for the new log.
    pub fn check(&self) -> Result<()> {
        self.plan.check()?;
        Ok(())
    }

    fn has_several_games(&self) -> bool {
        self.plan.first_game < self.plan.setup.games
    }

    /// Games that ran at once could meet in an allowed path. On the real-time clock they would slow each other down.
    fn usable_jobs(&self) -> usize {
        let hosting = &self.plan.setup.hosting;
        let shares_files = !hosting.confinement.allowed.is_empty() && !self.plan.are_all_built_in();
        if shares_files || hosting.clock == Clock::Realtime {
            1
        } else {
            self.jobs.get()
        }
    }
}
