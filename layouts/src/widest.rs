//! The layout of the widest possible spacing, by branch and bound.

use super::Map;

/// How many pairs of points the search may look at for one number of players. It counts work and not time, so that
/// the answer is the same on every machine.
const BUDGET: u64 = 60_000_000;

struct Search<'a> {
    map: &'a Map,
    /// A layout must be wider than this.
    spacing: f64,
    work: u64,
}

impl Search<'_> {
    /// Adds `wanted` of the candidates to `chosen`, all far enough apart. `None` if the budget ran out first.
    fn extend(&mut self, chosen: &mut Vec<usize>, candidates: &[usize], wanted: usize) -> Option<bool> {
        if wanted == 0 {
            return Some(true);
        }
        self.work += (candidates.len() * candidates.len() / 2 + 20) as u64;
        if self.work > BUDGET {
            return None;
        }
        // Points that are all too near each other form a huddle, and a layout has at most one of each.
        let (mut huddles, mut left) = (Vec::new(), candidates.to_vec());
        let mut order = Vec::with_capacity(candidates.len());
        while !left.is_empty() {
            let start = order.len();
            left.retain(|&point| {
                let joins = order[start..]
                    .iter()
                    .all(|&other| self.map.distance(point, other) <= self.spacing);
                order.extend(joins.then_some(point));
                !joins
            });
            huddles.push(start);
        }
        // So with the first `wanted - 1` huddles alone there is no layout, and one of the later points must be in it.
        for place in (huddles.get(wanted - 1).copied().unwrap_or(order.len())..order.len()).rev() {
            let rest: Vec<usize> = order[..place]
                .iter()
                .copied()
                .filter(|&other| self.map.distance(order[place], other) > self.spacing)
                .collect();
            chosen.push(order[place]);
            if self.extend(chosen, &rest, wanted - 1)? {
                return Some(true);
            }
            chosen.pop();
        }
        Some(false)
    }
}

/// Improves on a layout until none is wider. Returns the widest found, and whether that is proved.
pub(super) fn widest(map: &Map, mut best: Vec<usize>) -> (Vec<usize>, bool) {
    let mut points = map.usable().to_vec();
    // Taken in a sweep across the map, near points fall into the same huddle.
    points.sort_by(|&a, &b| map.places()[a].x.total_cmp(&map.places()[b].x));
    let mut search = Search {
        map,
        spacing: 0.0,
        work: 0,
    };
    loop {
        let mut chosen = Vec::new();
        search.spacing = map.gaps(&best).0;
        match search.extend(&mut chosen, &points, best.len()) {
            Some(true) => best = chosen,
            outcome => return (best, outcome.is_some()),
        }
    }
}
