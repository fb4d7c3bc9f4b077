//! This module finds many good layouts for one number of players.
//!
//! Where there are few layouts, all are tried. Otherwise candidates come from the graph's independent sets and from
//! annealing, and then branch and bound looks for a wider one than any of those.

use rebattle_engine::random::{Purpose, Stream, derive_seed};

use crate::annealing::anneal;
use crate::graph::Families;
use crate::map::Map;
use crate::pool::Pool;
use crate::resize::resized;
use crate::widest::find_widest;

/// Up to this many layouts, all are tried.
const MOST_TO_TRY_ALL: f64 = 50_000.0;
/// At most this many of the graph's independent sets are made into layouts.
const MOST_SETS: usize = 400;
/// For more players than this, fewer sets are used, in proportion to the square of their number.
const PLAYERS_FOR_MOST_SETS: usize = 16;

/// This is what a search found.
pub(crate) struct SearchResult<'a> {
    pub pool: Pool<'a>,
    /// Whether it is proved that no layout is wider than the first of the pool's front.
    pub is_proved: bool,
}

/// Searches for layouts. There must be at least two players, and a usable point for each.
pub(crate) fn search<'a>(map: &'a Map, families: &Families, players: usize) -> SearchResult<'a> {
    let mut pool = Pool::new(map);
    if combinations(map.usable().len(), players) <= MOST_TO_TRY_ALL {
        offer_all(&mut pool, &mut Vec::new(), map.usable(), players);
        return SearchResult { pool, is_proved: true };
    }

    let mut random = Stream::new(derive_seed(0, &[players as u64]), Purpose::Search);
    for set in some_independent_sets(families, players, &mut random) {
        pool.offer(&resized(map, set, players));
    }
    anneal(map, families, players, &mut random, &mut pool);

    let widest_so_far = pool.front().next().unwrap_or(&map.usable()[..players]);
    let widest = find_widest(map, widest_so_far.to_vec());
    pool.offer(&widest.points);
    SearchResult {
        pool,
        is_proved: widest.is_proved,
    }
}

/// Returns how many ways there are to choose `k` of `n`. It is a real, because it may be far too large for an integer.
fn combinations(n: usize, k: usize) -> f64 {
    (0..k).map(|step| (n - step) as f64 / (step + 1) as f64).product()
}

/// Offers the pool every way to add `wanted` of the candidates to `chosen`.
fn offer_all(pool: &mut Pool, chosen: &mut Vec<usize>, candidates: &[usize], wanted: usize) {
    if wanted == 0 {
        pool.offer(chosen);
        return;
    }
    // A later point than this would leave too few candidates after it.
    let last_index = candidates.len() - wanted;
    for index in 0..=last_index {
        chosen.push(candidates[index]);
        offer_all(pool, chosen, &candidates[index + 1..], wanted - 1);
        chosen.pop();
    }
}

/// Draws independent sets at random. If none are listed, it gives an empty one to grow a layout from.
fn some_independent_sets(families: &Families, players: usize, random: &mut Stream) -> Vec<Vec<usize>> {
    let mut sets = families.independent_sets.clone().unwrap_or_default();
    random.shuffle(&mut sets);
    let affordable = MOST_SETS * PLAYERS_FOR_MOST_SETS.pow(2) / players.max(PLAYERS_FOR_MOST_SETS).pow(2);
    sets.truncate(affordable);
    if sets.is_empty() {
        sets.push(Vec::new());
    }
    sets
}
