//! This module sums up one log, on several of rayon's threads if it is long.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rebattle_log::{GameRecord, Games, Log};

use super::Stats;
use crate::Result;

/// A thread reads this many games before it adds them, so that threads seldom wait for each other.
const GAMES_AT_ONCE: usize = 32;
/// A thread is worth its start for this many bytes of a log.
const BYTES_PER_THREAD: u64 = 1 << 20;

/// This counts what a log holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// It has all or part of this many games.
    pub games: u64,
    /// They span this many ticks, not counting tick 0.
    pub ticks: u64,
    /// These are the figures of its whole games, by robot.
    pub stats: Stats,
}

impl Contents {
    /// Reads a log on at most this many threads. Nothing is simulated, and damage is passed over.
    pub fn of(log: &Log, jobs: usize) -> Result<Contents> {
        let threads = (log.size() / BYTES_PER_THREAD).clamp(1, jobs as u64) as u32;
        let first_game = log.header.first_game;
        let last_game = log.header.last_game;
        let share = (last_game - first_game + 1).div_ceil(threads);

        let contents = Mutex::default();
        let read_share = |first: u32| add_games(log, first..=first + share - 1, &contents);
        if threads == 1 {
            read_share(first_game)?;
        } else {
            let firsts = Vec::from_iter((first_game..=last_game).step_by(share as usize));
            firsts.into_par_iter().try_for_each(read_share)?;
        }
        Ok(contents.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn add(&mut self, log: &Log, game: &GameRecord) {
        self.games += 1;
        self.ticks += u64::from(game.played());
        if game.is_whole() {
            self.stats.add(log, game);
        }
    }
}

fn add_games(log: &Log, numbers: RangeInclusive<u32>, contents: &Mutex<Contents>) -> Result<()> {
    let mut games = Games::new(log.chunks().of_games(numbers));
    loop {
        let some_games: Vec<GameRecord> = games.by_ref().take(GAMES_AT_ONCE).collect::<Result<_, _>>()?;
        if some_games.is_empty() {
            return Ok(());
        }
        let mut contents = contents.lock().unwrap_or_else(PoisonError::into_inner);
        for game in &some_games {
            contents.add(log, game);
        }
    }
}
