//! Simulated annealing improves a layout by moving one start at a time.

use rebattle_engine::random::Stream;

use crate::graph::Families;
use crate::layout::Gaps;
use crate::map::Map;
use crate::pool::Pool;
use crate::resize::resized;

/// This many walks are made for one number of players, each from a new layout.
const WALKS: usize = 40;
/// Together they may look up this many distances.
const MOST_LOOKUPS: usize = 16_000_000;
/// Together they take no more steps than this, however cheap those are.
const MOST_STEPS: usize = 160_000;
/// The walks take these weights in turn, so that some care for spacing alone, some for both, and some mostly for
/// evenness.
const EVENNESS_WEIGHTS: [f64; 5] = [0.0, 0.5, 1.0, 2.0, 5.0];
/// This share of the steps moves a start within one of its cliques. The others may move it anywhere.
const LOCAL_SHARE: f64 = 0.7;
/// A walk that cares for spacing alone begins at this temperature, and cools evenly to zero.
const START_TEMPERATURE: f64 = 0.07;

/// Makes all the walks for one number of players, and offers the pool every layout on the way.
pub(crate) fn anneal(map: &Map, families: &Families, players: usize, random: &mut Stream, pool: &mut Pool) {
    let all_steps = (MOST_LOOKUPS / (players * players)).min(MOST_STEPS);
    let annealing = Annealing {
        map,
        stand_ins: stand_ins(map, families),
        players,
        steps: all_steps / WALKS,
    };
    for evenness_weight in EVENNESS_WEIGHTS.into_iter().cycle().take(WALKS) {
        annealing.walk(evenness_weight, random, pool);
    }
}

/// This is what all the walks have in common.
struct Annealing<'a> {
    map: &'a Map,
    stand_ins: Vec<Vec<usize>>,
    players: usize,
    /// Each walk takes this many steps.
    steps: usize,
}

impl Annealing<'_> {
    fn walk(&self, evenness_weight: f64, random: &mut Stream, pool: &mut Pool) {
        let score_of = |gaps: Gaps| libm::log(gaps.spacing) - evenness_weight * libm::log(gaps.evenness);
        let first_point = random_point(self.map.usable(), random);
        let mut points = resized(self.map, vec![first_point], self.players);
        let mut score = score_of(pool.offer(&points));

        for step in 0..self.steps {
            let player = random.below(self.players);
            let old_point = points[player];
            let new_point = self.propose_move(old_point, random);
            if points.contains(&new_point) {
                continue;
            }
            points[player] = new_point;
            let new_score = score_of(pool.offer(&points));

            // A better layout is always taken, and a worse one more readily while the walk is hot.
            let share_left = 1.0 - step as f64 / self.steps as f64;
            let temperature = START_TEMPERATURE * (1.0 + evenness_weight) * share_left;
            if new_score >= score + temperature * libm::log(random.fraction()) {
                score = new_score;
            } else {
                points[player] = old_point;
            }
        }
    }

    /// Draws a point to move a start to.
    fn propose_move(&self, from: usize, random: &mut Stream) -> usize {
        let stand_ins = &self.stand_ins[from];
        let is_local = random.fraction() < LOCAL_SHARE;
        if is_local && !stand_ins.is_empty() {
            random_point(stand_ins, random)
        } else {
            random_point(self.map.usable(), random)
        }
    }
}

fn random_point(points: &[usize], random: &mut Stream) -> usize {
    points[random.below(points.len())]
}

/// Lists for each point the usable ones that share a clique with it, once for each clique that they share.
fn stand_ins(map: &Map, families: &Families) -> Vec<Vec<usize>> {
    let mut stand_ins = vec![Vec::new(); map.places().len()];
    for clique in families.cliques.iter().flatten() {
        for &point in clique {
            for &other in clique {
                if other != point && map.usable().contains(&other) {
                    stand_ins[point].push(other);
                }
            }
        }
    }
    stand_ins
}
