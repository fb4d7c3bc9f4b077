//! Finding many good layouts for one number of players.

use std::collections::BTreeMap;

use rebattle_engine::random::{Purpose, Stream, derive_seed};

use super::widest::widest;
use super::{Families, Map};

/// Up to this many layouts, all are tried.
const EXHAUSTIVE: f64 = 50_000.0;
/// How many distances the local search may look up for one number of players.
const EFFORT: usize = 16_000_000;
const MOST_STEPS: usize = 160_000;
const WALKS: usize = 40;
/// How many of the graph's independent sets are made into layouts, and how many layouts are kept.
const FROM_THE_GRAPH: usize = 400;
const KEPT: usize = 600;

/// A layout's points, spacing and evenness.
pub(super) type Found = (Vec<usize>, f64, f64);

/// The good layouts seen so far.
pub(super) struct Pool<'a> {
    map: &'a Map,
    /// Those that no other beats in both spacing and evenness, widest first.
    pub front: Vec<Found>,
    /// The best by spacing over evenness, with that figure.
    pub best: BTreeMap<Vec<usize>, f64>,
    /// What a layout must beat to be among the best.
    bar: f64,
    /// Whether no layout is wider than the first of the front.
    pub is_proved: bool,
}

impl<'a> Pool<'a> {
    pub fn search(map: &'a Map, families: &Families, players: usize) -> Pool<'a> {
        let mut pool = Pool {
            map,
            front: Vec::new(),
            best: BTreeMap::new(),
            bar: 0.0,
            is_proved: true,
        };
        let count = map.usable().len();
        if (0..players)
            .map(|step| (count - step) as f64 / (step + 1) as f64)
            .product::<f64>()
            <= EXHAUSTIVE
        {
            pool.try_all(&mut Vec::new(), map.usable(), players);
            return pool;
        }
        let mut random = Stream::new(derive_seed(0, &[players as u64]), Purpose::Search);
        let mut sets = families.independent_sets.clone().unwrap_or_default();
        random.shuffle(&mut sets);
        sets.resize(
            sets.len().clamp(1, FROM_THE_GRAPH * 256 / (players * players).max(256)),
            Vec::new(),
        );
        for set in sets {
            pool.offer(&resized(map, set, players));
        }
        let stand_ins = stand_ins(map, families);
        for walk in 0..WALKS {
            // Walks care in turn for spacing alone, for both, and mostly for evenness.
            pool.walk([0.0, 0.5, 1.0, 2.0, 5.0][walk % 5], players, &stand_ins, &mut random);
        }
        let (points, is_proved) = widest(
            map,
            pool.front
                .first()
                .map_or(map.usable()[..players].to_vec(), |found| found.0.clone()),
        );
        pool.offer(&points);
        Pool { is_proved, ..pool }
    }

    fn try_all(&mut self, chosen: &mut Vec<usize>, rest: &[usize], players: usize) {
        let Some(after_next) = (players - chosen.len()).checked_sub(1) else {
            self.offer(chosen);
            return;
        };
        for place in 0..rest.len() - after_next {
            chosen.push(rest[place]);
            self.try_all(chosen, &rest[place + 1..], players);
            chosen.pop();
        }
    }

    /// Keeps a layout if it is good. Returns its spacing and evenness.
    fn offer(&mut self, points: &[usize]) -> (f64, f64) {
        let (spacing, evenness) = self.map.gaps(points);
        let is_beaten = self
            .front
            .iter()
            .any(|(_, wide, even)| *wide >= spacing && *even <= evenness);
        if (!is_beaten || spacing / evenness > self.bar) && self.map.has_room_for(points) {
            let mut points = points.to_vec();
            points.sort_unstable();
            if !is_beaten {
                self.front.retain(|(_, wide, even)| *wide > spacing || *even < evenness);
                self.front.insert(
                    self.front.partition_point(|(_, wide, _)| *wide > spacing),
                    (points.clone(), spacing, evenness),
                );
            }
            self.best.insert(points, spacing / evenness);
            if self.best.len() == 2 * KEPT {
                let mut ranked = Vec::from_iter(std::mem::take(&mut self.best));
                self.bar = ranked
                    .select_nth_unstable_by(KEPT, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)))
                    .1
                    .1;
                self.best = ranked.into_iter().take(KEPT).collect();
            }
        }
        (spacing, evenness)
    }

    /// Simulated annealing, moving one start at a time.
    fn walk(&mut self, care_for_evenness: f64, players: usize, stand_ins: &[Vec<usize>], random: &mut Stream) {
        let (map, steps) = (self.map, (EFFORT / (players * players)).min(MOST_STEPS) / WALKS);
        let mut points = resized(map, vec![map.usable()[random.below(map.usable().len())]], players);
        let merit = |(spacing, evenness): (f64, f64)| libm::log(spacing) - care_for_evenness * libm::log(evenness);
        let mut present = merit(self.offer(&points));
        for step in 0..steps {
            let seat = random.below(players);
            let choices = if random.fraction() < 0.7 && !stand_ins[points[seat]].is_empty() {
                &stand_ins[points[seat]]
            } else {
                map.usable()
            };
            let point = choices[random.below(choices.len())];
            if !points.contains(&point) {
                let left = std::mem::replace(&mut points[seat], point);
                let (new, heat) = (
                    merit(self.offer(&points)),
                    0.07 * (1.0 + care_for_evenness) * (1.0 - step as f64 / steps as f64),
                );
                if new >= present + heat * libm::log(random.fraction()) {
                    present = new
                } else {
                    points[seat] = left
                }
            }
        }
    }
}

/// For each point, the usable ones that share a clique with it.
fn stand_ins(map: &Map, families: &Families) -> Vec<Vec<usize>> {
    let mut stand_ins = vec![Vec::new(); map.places().len()];
    for clique in families.cliques.iter().flatten() {
        for &point in clique {
            stand_ins[point].extend(
                clique
                    .iter()
                    .filter(|other| **other != point && map.usable().contains(other)),
            );
        }
    }
    stand_ins
}

/// Makes a set the right size, by removing its most crowded points or adding the most remote ones.
fn resized(map: &Map, mut points: Vec<usize>, players: usize) -> Vec<usize> {
    points.retain(|point| map.usable().contains(point));
    let elbow_room = |point: usize, among: &[usize]| {
        among
            .iter()
            .filter(|other| **other != point)
            .map(|&other| map.distance(point, other))
            .fold(f64::INFINITY, rebattle_engine::math::min)
    };
    while points.len() != players {
        let by_room = |a: &usize, b: &usize| elbow_room(*a, &points).total_cmp(&elbow_room(*b, &points));
        if points.len() > players {
            let crowded = points.iter().copied().min_by(by_room);
            points.retain(|point| Some(*point) != crowded);
        } else {
            points.extend(
                map.usable()
                    .iter()
                    .copied()
                    .filter(|point| !points.contains(point))
                    .max_by(by_room),
            );
        }
    }
    points
}
