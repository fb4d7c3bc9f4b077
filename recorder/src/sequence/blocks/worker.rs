//! What a block's thread does.

use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use rebattle_engine::RobotId;
use rebattle_host::Hosting;
use rebattle_log::{RobotEntry, Writer};

use crate::live::{KillPolicy, Lineup, check_for_a_stop};
use crate::sequence::plan::{Attempt, SequencePlan};
use crate::sequence::version::Version;
use crate::{Output, Result};

/// This is what the threads of all the blocks share.
pub(super) struct Crew<'a> {
    pub plan: &'a SequencePlan<'a>,
    pub versions: &'a [Version],
    pub hosting: Hosting,
    pub roster: Vec<RobotEntry>,
    /// A block that begins after this game is to stop.
    pub last_wanted_game: AtomicU32,
    pub finished_games: AtomicU32,
}

/// A thread sends this when it is done.
pub(super) struct BlockEnd {
    pub first_game: u32,
    pub took: Duration,
    /// This is an error if the thread has panicked.
    pub attempt: thread::Result<Attempt>,
}

impl Crew<'_> {
    /// Plays a block. Its robots are started here, unless they are given.
    pub fn play(&self, games: RangeInclusive<u32>, started: Option<Lineup>, writer: Writer<Output>) -> BlockEnd {
        let began = Instant::now();
        let first_game = *games.start();
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            self.attempt(games, started, writer).unwrap_or_else(Attempt::failed)
        }));
        BlockEnd {
            first_game,
            took: began.elapsed(),
            attempt,
        }
    }

    /// Stops the blocks that begin after a game. With 0, that is all of them.
    pub fn stop_after(&self, game: u32) {
        self.last_wanted_game.fetch_min(game, Ordering::Relaxed);
    }

    /// Whether a block that begins with this game is to go on.
    pub fn wants(&self, first_game: u32) -> bool {
        first_game <= self.last_wanted_game.load(Ordering::Relaxed)
    }

    fn attempt(&self, games: RangeInclusive<u32>, started: Option<Lineup>, writer: Writer<Output>) -> Result<Attempt> {
        let (first_game, last_game) = games.into_inner();
        let mut keep_going = || self.wants(first_game);
        let lineup = match started {
            Some(lineup) => lineup,
            None => self.start_robots(first_game, &mut keep_going)?,
        };
        let live = self.plan.live_game(first_game, lineup, self.roster.clone(), writer)?;
        let count_game = |_| _ = self.finished_games.fetch_add(1, Ordering::Relaxed);
        Ok(self
            .plan
            .play_up_to(last_game, live, self.versions, &mut keep_going, &count_game))
    }

    fn start_robots(&self, game: u32, keep_going: &mut dyn FnMut() -> bool) -> Result<Lineup> {
        // A robot is started again only if its files are still the ones on record.
        for version in self.versions {
            version.confirm()?;
        }
        let mut lineup = self.plan.lineup(self.hosting.clone(), KillPolicy::Forfeit);
        let is_built_in = |robot: RobotId| self.plan.entrants[robot.index()].is_built_in();
        lineup.start_up_again(game, &self.roster, is_built_in, &mut || check_for_a_stop(keep_going))?;
        Ok(lineup)
    }
}
