//! Branch and bound finds the layout of the widest possible spacing.

use crate::layout::Gaps;
use crate::map::Map;

/// The search may look at this many pairs of points for one number of players. It counts work and not time, so that
/// the answer is the same on every machine.
const BUDGET: u64 = 60_000_000;
/// Each branch costs as much as this many pairs, besides those that it looks at.
const BRANCH_COST: usize = 20;

/// This is the widest layout that was found.
pub(crate) struct Widest {
    pub points: Vec<usize>,
    /// Whether none is wider. If not, the budget ran out first.
    pub is_proved: bool,
}

/// Improves on a layout until none is wider, or the budget runs out.
pub(crate) fn find_widest(map: &Map, mut points: Vec<usize>) -> Widest {
    let mut candidates = map.usable().to_vec();
    // Taken in a sweep across the map, near points fall into the same cluster.
    candidates.sort_by(|&left, &right| map.places()[left].x.total_cmp(&map.places()[right].x));
    let mut search = BranchAndBound {
        map,
        spacing_to_beat: 0.0,
        work_done: 0,
    };
    loop {
        search.spacing_to_beat = Gaps::of(map, &points).spacing;
        let mut chosen = Vec::new();
        let is_proved = match search.extend(&mut chosen, &candidates, points.len()) {
            BranchOutcome::Found => {
                points = chosen;
                continue;
            }
            BranchOutcome::Impossible => true,
            BranchOutcome::OutOfBudget => false,
        };
        return Widest { points, is_proved };
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BranchOutcome {
    Found,
    Impossible,
    OutOfBudget,
}

/// A cluster is a set of points that are all too near each other, so a layout has at most one point of each.
struct Clusters {
    /// These are all the points, cluster after cluster.
    points: Vec<usize>,
    /// Each cluster begins at one of these indexes of `points`.
    starts: Vec<usize>,
}

struct BranchAndBound<'a> {
    map: &'a Map,
    spacing_to_beat: f64,
    work_done: u64,
}

impl BranchAndBound<'_> {
    /// Tries to add `wanted` of the candidates to `chosen`, all far enough apart. Each candidate is already far enough
    /// from the chosen points.
    fn extend(&mut self, chosen: &mut Vec<usize>, candidates: &[usize], wanted: usize) -> BranchOutcome {
        if wanted == 0 {
            return BranchOutcome::Found;
        }
        let pairs = candidates.len() * candidates.len() / 2;
        self.work_done += (pairs + BRANCH_COST) as u64;
        if self.work_done > BUDGET {
            return BranchOutcome::OutOfBudget;
        }

        // The first `wanted - 1` clusters alone can't give enough points, so a point of a later one must be chosen.
        let clusters = self.cluster(candidates);
        let Some(&first_later) = clusters.starts.get(wanted - 1) else {
            return BranchOutcome::Impossible;
        };
        for index in (first_later..clusters.points.len()).rev() {
            let point = clusters.points[index];
            let earlier = clusters.points[..index].iter().copied();
            let compatible: Vec<usize> = earlier.filter(|&other| self.are_apart(point, other)).collect();
            chosen.push(point);
            let outcome = self.extend(chosen, &compatible, wanted - 1);
            if outcome != BranchOutcome::Impossible {
                return outcome;
            }
            chosen.pop();
        }
        BranchOutcome::Impossible
    }

    /// Splits the candidates into clusters, each of which takes every remaining point that it can, in order.
    fn cluster(&self, candidates: &[usize]) -> Clusters {
        let mut points = Vec::with_capacity(candidates.len());
        let mut starts = Vec::new();
        let mut remaining = candidates.to_vec();
        while !remaining.is_empty() {
            let start = points.len();
            starts.push(start);
            remaining.retain(|&point| {
                let stays_out = points[start..].iter().any(|&member| self.are_apart(point, member));
                if !stays_out {
                    points.push(point);
                }
                stays_out
            });
        }
        Clusters { points, starts }
    }

    #[inline]
    fn are_apart(&self, point: usize, other: usize) -> bool {
        self.map.distance(point, other) > self.spacing_to_beat
    }
}
