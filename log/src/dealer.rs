//! How a sequence's seed decides the start of each of its games. Playing and verifying both go by this.

use std::sync::Arc;

use rebattle_engine::random::derive_seed;
use rebattle_engine::{Game, NoRoom, Starts, State, World};

use crate::{GameLabel, Header};

/// A dealer gives the start of each game of one sequence.
#[derive(Clone, Copy, Debug)]
pub struct Dealer {
    /// This is the seed of the whole run.
    pub seed: u64,
    /// This is the sequence's number, from 1.
    pub sequence: u32,
    /// This is how many robots play.
    pub robots: usize,
    /// This is how many arenas the games cycle through.
    pub arenas: usize,
}

/// This is how a game starts.
#[derive(Clone, Debug)]
pub struct DealtGame {
    /// This is the state before tick 0. No robot has a team yet.
    pub state: State,
    /// This names the arena, and the start layout that was drawn.
    pub label: GameLabel,
}

impl Dealer {
    /// Returns the dealer of the games that a header announces.
    pub fn of(header: &Header) -> Dealer {
        Dealer {
            seed: header.seed,
            sequence: header.sequence,
            robots: header.robots.len(),
            arenas: header.arenas.len(),
        }
    }

    /// Returns the index of a game's arena in the list that the sequence cycles through.
    pub fn arena(&self, game: u32) -> u32 {
        (game - 1) % self.arenas as u32
    }

    /// Returns a game's start, given its arena and that arena's starts.
    pub fn deal(&self, game: u32, world: Arc<World>, starts: &Starts) -> Result<DealtGame, NoRoom> {
        let seed = derive_seed(self.seed, &[self.sequence.into(), game.into()]);
        let (placed, deal) = Game::place(world, self.robots, seed, Some(starts))?;
        let mut state = placed.state().clone();
        // The seats move round by one with each game and with each sequence, so that no robot always comes first.
        let earlier_sequences = self.sequence - 1;
        let earlier_games = game - 1;
        state.game.seat_shift = (earlier_sequences + earlier_games) % self.robots as u32;
        let label = GameLabel {
            arena: self.arena(game),
            layout: deal.map(|deal| deal.layout as u32),
        };
        Ok(DealtGame { state, label })
    }
}
