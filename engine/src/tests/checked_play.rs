//! This module plays ticks for the tests, and checks that no cache or vector instruction changes them.

use fearless_simd::Level;

use super::chaos::Chaos;
use crate::{Game, Input, State, World};

/// Plays a tick twice: in `game`, and in a game that is restored from the state before it. The restored game has empty
/// caches, so it takes the slow path for every move. It must come to the same, with any vector instructions.
pub fn step(game: &mut Game, dt_us: u32, batches: &[Vec<Input>]) {
    let levels = levels();
    let level = levels[game.state().game.tick as usize % levels.len()];
    let world = World::from_arena(game.world().rules().clone(), game.world().arena().clone(), level);
    let mut restored = Game::unchecked(world, State::from_snapshot(&game.state().snapshot()).unwrap());

    let digest = game.step_with_acts(dt_us, |robot| &batches[robot]);
    let restored_digest = restored.step_with_acts(dt_us, |robot| &batches[robot]);
    assert_eq!(game.state().snapshot(), restored.state().snapshot());
    assert_eq!(game.events(), restored.events());
    assert_eq!(digest, restored_digest);
}

/// Returns levels of vector instructions that this CPU has.
fn levels() -> Vec<Level> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = Level::new().as_avx2() {
        return vec![Level::baseline(), Level::new(), Level::Avx2(avx2)];
    }
    vec![Level::baseline(), Level::new()]
}

/// Plays a random game, and shows `check` the state before each tick and the game after it.
pub fn play(seed: u64, most_robots: usize, ticks: u32, mut check: impl FnMut(&State, &Game)) {
    let mut chaos = Chaos::new(seed);
    let (world, _, state) = chaos.game(most_robots);
    let dt_us = world.rules().tick_micros();
    let mut game = Game::unchecked(world, state);
    while !game.is_over() && game.state().game.tick < ticks {
        let before = game.state().clone();
        step(&mut game, dt_us, &chaos.batches(before.robots.len()));
        check(&before, &game);
    }
}
