//! This module decides who meets whom. Any sequence's robots are worked out from its number alone.

use rebattle_engine::random::{Purpose, Stream, derive_seed};

/// A schedule has as many whole rounds of every combination of robots as fit. The sequences that are left over keep
/// the robots' numbers of sequences within one of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The tournament has this many robots.
    pub robots: usize,
    /// This many of them play in a sequence, from 1 to all.
    pub per_sequence: usize,
    /// There are this many sequences.
    pub sequences: u32,
}

/// Returns the number of ways to pick `k` things of `n`, or `u64::MAX` if there are more.
pub(super) fn binomial(n: usize, k: usize) -> u64 {
    if k > n {
        return 0;
    }
    let mut ways: u64 = 1;
    // Picking `k` is the same as leaving `n - k`. Up to the smaller of the two, every step gives more ways.
    for picked in 0..k.min(n - k) {
        let next = u128::from(ways) * (n - picked) as u128 / (picked as u128 + 1);
        match u64::try_from(next) {
            Ok(next) => ways = next,
            Err(_) => return u64::MAX,
        }
    }
    ways
}

impl Schedule {
    /// Returns how many different sequences there can be, or `u64::MAX` if there are more.
    pub fn combinations(&self) -> u64 {
        binomial(self.robots, self.per_sequence)
    }

    /// Every robot plays equally often when the number of sequences is a multiple of this.
    pub fn period(&self) -> u32 {
        let is_fair = |sequences: &usize| (sequences * self.per_sequence).is_multiple_of(self.robots);
        (1..=self.robots).find(is_fair).unwrap_or(1) as u32
    }

    /// If robots don't all play equally often, returns the nearest number of sequences with which they would.
    pub fn nearest_fair(&self) -> Option<u32> {
        let period = self.period();
        if self.sequences.is_multiple_of(period) {
            return None;
        }
        let nearest_periods = (self.sequences + period / 2) / period;
        Some(nearest_periods.max(1) * period)
    }

    /// Returns the indexes of a sequence's robots, in ascending order. Sequences are counted from 1.
    pub fn robots_of(&self, sequence: u32, seed: u64) -> Vec<usize> {
        let index = u64::from(sequence - 1);
        let round_length = self.combinations();
        let in_whole_rounds = u64::from(self.sequences) / round_length * round_length;
        if index < in_whole_rounds {
            self.combination(index % round_length)
        } else {
            self.leftover((index - in_whole_rounds) as usize, seed)
        }
    }

    /// Returns the number of each robot's first sequence, or 0 for a robot that never plays.
    pub(super) fn first_sequences(&self, seed: u64) -> Vec<u32> {
        // Every robot has had one by the time that there have been as many sequences as robots.
        let last_to_look_at = self.sequences.min(self.robots as u32);
        let mut first_sequences = vec![0; self.robots];
        for sequence in 1..=last_to_look_at {
            for robot in self.robots_of(sequence, seed) {
                if first_sequences[robot] == 0 {
                    first_sequences[robot] = sequence;
                }
            }
        }
        first_sequences
    }

    /// Returns the combination with this index in dictionary order, without listing those before it.
    fn combination(&self, index: u64) -> Vec<usize> {
        let mut picked = Vec::with_capacity(self.per_sequence);
        let mut left_to_skip = index;
        for robot in 0..self.robots {
            let still_to_pick = self.per_sequence - picked.len();
            if still_to_pick == 0 {
                break;
            }
            // The combinations that go on with this robot all come before those that go on without it.
            let later_robots = self.robots - robot - 1;
            let with_this_robot = binomial(later_robots, still_to_pick - 1);
            if left_to_skip < with_this_robot {
                picked.push(robot);
            } else {
                left_to_skip -= with_this_robot;
            }
        }
        picked
    }

    /// Returns the robots of a sequence after the whole rounds, which `index` counts from 0. Robots take their turns
    /// round a circle, which is shuffled whenever all have played equally often.
    fn leftover(&self, index: usize, seed: u64) -> Vec<usize> {
        let period = self.period() as usize;
        let circle_seed = derive_seed(seed, &[(index / period) as u64]);
        let mut circle = Vec::from_iter(0..self.robots);
        Stream::new(circle_seed, Purpose::Schedule).shuffle(&mut circle);

        let first_turn = index % period * self.per_sequence;
        let turns = first_turn..first_turn + self.per_sequence;
        let mut picked = Vec::from_iter(turns.map(|turn| circle[turn % self.robots]));
        picked.sort_unstable();
        picked
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const SEED: u64 = 7;
    const HUGE: Schedule = Schedule {
        robots: 200,
        per_sequence: 8,
        sequences: 1000,
    };

    /// Lists a schedule of one whole round for every field of up to 12 robots, and every size of sequence.
    fn small_rounds() -> Vec<Schedule> {
        let mut rounds = Vec::new();
        for robots in 1..=12 {
            for per_sequence in 1..=robots {
                rounds.push(Schedule {
                    robots,
                    per_sequence,
                    sequences: binomial(robots, per_sequence) as u32,
                });
            }
        }
        rounds
    }

    /// Lists the small schedules at many lengths: short ones, and those just past a whole round.
    fn small_schedules() -> Vec<Schedule> {
        let mut schedules = Vec::new();
        for round in small_rounds() {
            let whole = round.sequences;
            for sequences in (1..30).chain([whole, whole + 1, whole + period_by_gcd(round)]) {
                schedules.push(Schedule { sequences, ..round });
            }
        }
        schedules
    }

    fn period_by_gcd(schedule: Schedule) -> u32 {
        let divides_both = |divisor: &usize| {
            schedule.robots.is_multiple_of(*divisor) && schedule.per_sequence.is_multiple_of(*divisor)
        };
        let gcd = (1..=schedule.robots).rfind(divides_both).unwrap();
        (schedule.robots / gcd) as u32
    }

    fn can_be_fair(schedule: Schedule) -> bool {
        schedule.sequences.is_multiple_of(period_by_gcd(schedule))
    }

    fn all_sequences(schedule: Schedule) -> impl Iterator<Item = Vec<usize>> {
        (1..=schedule.sequences).map(move |sequence| schedule.robots_of(sequence, SEED))
    }

    /// Returns how many more sequences the busiest robot has than the idlest.
    fn spread(schedule: Schedule) -> usize {
        let mut counts = vec![0; schedule.robots];
        for robot in all_sequences(schedule).flatten() {
            counts[robot] += 1;
        }
        counts.iter().max().unwrap() - counts.iter().min().unwrap()
    }

    #[test]
    fn every_sequence_has_the_right_number_of_different_robots() {
        for schedule in small_schedules().into_iter().chain([HUGE]) {
            for robots in all_sequences(schedule) {
                assert_eq!(BTreeSet::from_iter(robots).len(), schedule.per_sequence, "{schedule:?}");
            }
        }
    }

    #[test]
    fn every_small_schedule_is_as_fair_as_it_can_be() {
        for schedule in small_schedules() {
            let least_spread = if can_be_fair(schedule) { 0 } else { 1 };
            assert_eq!(spread(schedule), least_spread, "{schedule:?}");
        }
    }

    #[test]
    fn only_an_unfair_schedule_has_a_nearest_fair_one() {
        for schedule in small_schedules() {
            assert_eq!(schedule.nearest_fair().is_none(), can_be_fair(schedule), "{schedule:?}");
        }
    }

    #[test]
    fn a_round_has_every_combination_once() {
        for round in small_rounds() {
            let subsets = 0..1_u32 << round.robots;
            let combinations = subsets.filter(|subset| subset.count_ones() as usize == round.per_sequence);
            let expected = combinations.count();
            assert_eq!(round.combinations(), expected as u64);
            assert_eq!(BTreeSet::from_iter(all_sequences(round)).len(), expected);
        }
    }

    #[test]
    fn a_huge_field_is_fair_without_being_enumerated() {
        assert_eq!(HUGE.combinations(), 55_098_996_177_225);
        assert_eq!(spread(HUGE), 0);
    }

    #[test]
    fn the_number_of_combinations_saturates() {
        let schedule = Schedule {
            per_sequence: 100,
            ..HUGE
        };
        assert_eq!(schedule.combinations(), u64::MAX);
    }

    #[test]
    fn the_nearest_fair_number_is_the_nearest_multiple_of_the_period() {
        let schedule = Schedule { sequences: 40, ..HUGE };
        assert_eq!(schedule.nearest_fair(), Some(50));
    }
}
