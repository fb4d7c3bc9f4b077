//! Playing a sequence in blocks of games, several at once, into one log.
//!
//! Each block has a thread and robots of its own. The calling thread starts the blocks, and writes their records to the
//! log in order. No byte of the log depends on how many blocks were played at once.

mod block;
mod sharing;
mod worker;

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::Duration;

use rebattle_log::Writer;

use super::plan::{Attempt, SequencePlan};
use super::version::Version;
use crate::live::{Concluded, KillPolicy, Lineup, merge_incidents};
use crate::{Error, Incident, Output, Result};
use block::Block;
use sharing::Sharing;
use worker::{BlockEnd, Crew};

/// The calling thread saves the log, reports progress and looks for a stop at least this often.
const ATTENTION_INTERVAL: Duration = Duration::from_millis(25);
/// While a slow block holds up the log, each job may get this many blocks ahead.
const BLOCKS_PER_JOB: usize = 4;

/// Plays all of a plan's games, at most `jobs` blocks at a time. What becomes of the log is left to the caller.
pub(super) fn play_in_blocks(
    plan: &SequencePlan,
    versions: &[Version],
    jobs: usize,
    output: Output,
    keep_going: &mut dyn FnMut() -> bool,
    on_game: &dyn Fn(u32),
) -> Result<Attempt> {
    let hosting = plan.hosting(&output);
    let begun = plan.begin(plan.lineup(hosting.clone(), KillPolicy::Forfeit), versions, keep_going)?;
    let log = Writer::new(output, &begun.header)?;
    let crew = Crew {
        plan,
        versions,
        hosting,
        roster: begun.header.robots,
        last_wanted_game: AtomicU32::new(u32::MAX),
        finished_games: AtomicU32::new(0),
    };
    let mut run = BlockRun {
        crew: &crew,
        jobs,
        log,
        sharing: Sharing::of(plan, jobs),
        first_lineup: Some(begun.lineup),
        blocks: VecDeque::new(),
        running: 0,
        panic: None,
        incidents: Vec::new(),
    };
    thread::scope(|scope| {
        let outcome = run.play(scope, keep_going, on_game);
        // If the log can't be written, the scope must not wait for the rest of the games.
        crew.stop_after(0);
        outcome
    })?;
    run.conclude()
}

/// This is the calling thread's part in playing the blocks.
struct BlockRun<'a> {
    crew: &'a Crew<'a>,
    jobs: usize,
    log: Writer<Output>,
    sharing: Sharing,
    /// These robots were started to hear their names, and go on to play the first block.
    first_lineup: Option<Lineup>,
    /// These have been started, and are not yet whole in the log. They are in order.
    blocks: VecDeque<Block>,
    running: usize,
    /// A block's thread has panicked with this. The panic goes on once the log has the tick that caused it.
    panic: Option<Box<dyn std::any::Any + Send>>,
    /// These are of the blocks that are in the log.
    incidents: Vec<Incident>,
}

impl<'a> BlockRun<'a> {
    /// Plays until no block is running and no other is to be started.
    fn play<'scope>(
        &mut self,
        scope: &'scope Scope<'scope, '_>,
        keep_going: &mut dyn FnMut() -> bool,
        on_game: &dyn Fn(u32),
    ) -> Result<()>
    where
        'a: 'scope,
    {
        let (sender, ends) = mpsc::channel();
        let mut reported_games = 0;
        loop {
            // Idle cores are put to work first, since writing takes a while.
            self.start_blocks(scope, &sender)?;
            self.write()?;
            self.start_blocks(scope, &sender)?;

            let finished_games = self.crew.finished_games.load(Ordering::Relaxed);
            for earlier_games in reported_games..finished_games {
                on_game(self.crew.plan.first_game + earlier_games);
            }
            reported_games = finished_games;

            if self.running == 0 {
                return Ok(());
            }
            if let Ok(end) = ends.recv_timeout(ATTENTION_INTERVAL) {
                self.take_end(end)?;
            }
            if !keep_going() {
                self.crew.stop_after(0);
            }
        }
    }

    fn start_blocks<'scope>(&mut self, scope: &'scope Scope<'scope, '_>, ends: &Sender<BlockEnd>) -> Result<()>
    where
        'a: 'scope,
    {
        while self.running < self.jobs
            && self.blocks.len() < self.jobs * BLOCKS_PER_JOB
            && self.crew.wants(self.sharing.next_game())
            && let Some(games) = self.sharing.next_block()
        {
            let (block, writer) = Block::new(games.clone(), &self.log);
            let crew = self.crew;
            let lineup = self.first_lineup.take();
            let ends = ends.clone();
            // Nobody takes the end only if the log has been given up.
            let play = move || _ = ends.send(crew.play(games, lineup, writer));
            thread::Builder::new()
                .spawn_scoped(scope, play)
                .map_err(Error::NoThread)?;
            self.blocks.push_back(block);
            self.running += 1;
        }
        Ok(())
    }

    fn take_end(&mut self, end: BlockEnd) -> Result<()> {
        self.running -= 1;
        let mut blocks = self.blocks.iter_mut();
        let block = blocks.find(|block| *block.games.start() == end.first_game);
        let block = block.expect("a block is listed until it has ended");
        match end.attempt {
            Ok(attempt) => block.attempt = Some(attempt),
            Err(panic) => self.panic = Some(panic),
        }
        if block.is_complete() {
            self.sharing.learn(&block.games, end.took);
            block.finish_writing(true)?;
        } else {
            // Earlier blocks are played out, as they would have been on one thread.
            self.crew.stop_after(end.first_game);
        }
        Ok(())
    }

    /// Writes all that has its place in the log by now, and saves what has waited too long for that.
    fn write(&mut self) -> Result<()> {
        while let Some(first) = self.blocks.front_mut() {
            first.append_to(&mut self.log)?;
            let Some(complete) = self.blocks.pop_front_if(|first| first.is_complete()) else {
                break;
            };
            if let Some(attempt) = complete.attempt {
                merge_incidents(&mut self.incidents, attempt.concluded.incidents);
            }
        }
        for later in self.blocks.iter_mut().skip(1) {
            later.save_if_due(&mut self.log)?;
        }
        Ok(())
    }

    /// Writes what is to be kept of the blocks that a stop or an error has left, and says how play ended.
    fn conclude(mut self) -> Result<Attempt> {
        if let Some(panic) = self.panic {
            resume_unwind(panic);
        }
        let is_complete = self.blocks.is_empty() && self.sharing.next_block().is_none();
        let mut outcome = if is_complete { Ok(()) } else { Err(Error::Stopped) };
        self.blocks.truncate(self.count_blocks_to_keep());
        while let Some(mut block) = self.blocks.pop_front() {
            block.finish_writing(!self.blocks.is_empty())?;
            block.append_to(&mut self.log)?;
            let Some(attempt) = block.attempt else { continue };
            merge_incidents(&mut self.incidents, attempt.concluded.incidents);
            if matches!(outcome, Err(Error::Stopped)) && attempt.outcome.is_err() {
                outcome = attempt.outcome;
            }
        }
        let concluded = Concluded {
            writer: Some(self.log),
            incidents: self.incidents,
            ..Concluded::default()
        };
        Ok(Attempt { outcome, concluded })
    }

    /// A log may pass over games that a stop left unplayed only where programs were started afresh. What built-in robots
    /// have played ahead is a few short blocks, which their seed can play again.
    fn count_blocks_to_keep(&self) -> usize {
        if self.crew.plan.are_all_built_in() {
            return 1;
        }
        1 + self.blocks.iter().rposition(Block::has_finished_a_game).unwrap_or(0)
    }
}
