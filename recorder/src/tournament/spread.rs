//! This module chooses groups of robots so that as many pairs as possible meet, and none much more often than another.

use rebattle_engine::random::Stream;

/// Each place in a group goes to the best of this many robots.
const CANDIDATES: usize = 64;
/// The table of meetings has at most this many cells. In a larger field some pairs share one, which only costs a little
/// of the spread.
const MOST_CELLS: usize = 1 << 22;
/// Choosing may look at the table about this often, and so may improving. That keeps the start quick.
const MOST_LOOKUPS: usize = 10_000_000;
/// This many swaps are tried for each place in a group, as far as the lookups allow.
const SWAPS_PER_PLACE: usize = 200;

/// Returns how many groups of this size can be chosen quickly.
pub(super) fn most_groups(size: usize) -> usize {
    MOST_LOOKUPS / (size * (CANDIDATES + 2 * size))
}

/// Returns groups of robots' indexes. No robot is in more than one group more than any other.
pub(super) fn spread_groups(robots: usize, size: usize, count: usize, random: &mut Stream) -> Vec<Vec<usize>> {
    let mut meetings = Meetings {
        robots,
        counts: vec![0; (robots * robots).min(MOST_CELLS)],
    };
    let mut waiting = Vec::new();
    let mut groups = Vec::new();
    for _ in 0..count {
        let group = next_group(size, &mut waiting, &meetings, random);
        for (place, &robot) in group.iter().enumerate() {
            meetings.change(robot, &group[..place], 1);
        }
        groups.push(group);
    }
    for _ in 0..(SWAPS_PER_PLACE * count * size).min(MOST_LOOKUPS / (8 * size)) {
        try_a_swap(&mut groups, &mut meetings, random);
    }
    groups
}

/// Takes a group from the robots that are `waiting` for their turn. When all have had one, all wait again.
fn next_group(size: usize, waiting: &mut Vec<usize>, meetings: &Meetings, random: &mut Stream) -> Vec<usize> {
    let mut group = Vec::new();
    let mut already_in_group = Vec::new();
    if waiting.len() < size {
        group = std::mem::take(waiting);
        already_in_group = group.clone();
        waiting.extend((0..meetings.robots).filter(|robot| !group.contains(robot)));
        random.shuffle(waiting);
    }
    let first_candidate = waiting.len().saturating_sub(CANDIDATES + size);
    let mut candidates = Vec::new();
    for robot in waiting.drain(first_candidate..) {
        candidates.push((meetings.with(robot, &group), robot));
    }
    while group.len() < size {
        let best = (0..candidates.len()).min_by_key(|&index| candidates[index].0);
        let (_, chosen) = candidates.swap_remove(best.expect("a group is no larger than the field"));
        group.push(chosen);
        for (met, robot) in &mut candidates {
            *met += meetings.with(*robot, &[chosen]);
        }
    }
    waiting.extend(candidates.into_iter().map(|(_, robot)| robot));
    waiting.append(&mut already_in_group);
    group
}

/// Swaps two robots of different groups, unless they would then meet more opponents again than before.
fn try_a_swap(groups: &mut [Vec<usize>], meetings: &mut Meetings, random: &mut Stream) {
    let indexes = [random.below(groups.len()), random.below(groups.len())];
    let Ok([first, second]) = groups.get_disjoint_mut(indexes) else {
        return;
    };
    let mut one = first.swap_remove(random.below(first.len()));
    let mut other = second.swap_remove(random.below(second.len()));
    if !second.contains(&one) && !first.contains(&other) {
        meetings.change(one, first, -1);
        meetings.change(other, second, -1);
        let if_kept = meetings.with(one, first) + meetings.with(other, second);
        let if_swapped = meetings.with(other, first) + meetings.with(one, second);
        if if_swapped <= if_kept {
            std::mem::swap(&mut one, &mut other);
        }
        meetings.change(one, first, 1);
        meetings.change(other, second, 1);
    }
    first.push(one);
    second.push(other);
}

/// This counts how often each pair of robots has met.
struct Meetings {
    robots: usize,
    counts: Vec<i32>,
}

impl Meetings {
    fn cell(&self, robot: usize, other: usize) -> usize {
        (robot.min(other) * self.robots + robot.max(other)) % MOST_CELLS
    }

    /// Returns how often a robot has met some others, in all.
    fn with(&self, robot: usize, others: &[usize]) -> i32 {
        others.iter().map(|&other| self.counts[self.cell(robot, other)]).sum()
    }

    fn change(&mut self, robot: usize, others: &[usize], by: i32) {
        for &other in others {
            let cell = self.cell(robot, other);
            self.counts[cell] += by;
        }
    }
}
