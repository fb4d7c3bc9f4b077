//! This module decides who meets whom. Any sequence's robots are worked out from its number and the seed.

use rebattle_engine::random::{Purpose, Stream, derive_seed};

use super::spread::{most_groups, spread_groups};

/// A schedule has as many whole rounds of every combination of robots as fit. The sequences that are left over keep
/// the robots' numbers of sequences within one of each other, and spread their meetings.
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

    /// Returns how many sequences come after the whole rounds.
    pub(super) fn leftovers(&self) -> u32 {
        (u64::from(self.sequences) % self.combinations()) as u32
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
}

/// A draw gives the robots of each of a schedule's sequences.
///
/// The leftover sequences come in *stages*, in each of which all robots play equally often. Every stage has the same
/// groups, with the robots shuffled anew, so a schedule of any length is drawn quickly.
pub(super) struct Draw {
    schedule: Schedule,
    seed: u64,
    stage_length: usize,
    /// These are the groups of a whole stage. There are none if groups are so large that they need no spreading.
    stage: Vec<Vec<usize>>,
    /// These are the groups of the sequences after the last whole stage.
    last_groups: Vec<Vec<usize>>,
}

impl Draw {
    pub fn new(schedule: Schedule, seed: u64) -> Draw {
        let period = schedule.period() as usize;
        let leftovers = schedule.leftovers() as usize;
        let mut draw = Draw {
            schedule,
            seed,
            stage_length: period,
            stage: Vec::new(),
            last_groups: Vec::new(),
        };
        let most = most_groups(schedule.per_sequence);
        if leftovers > 0 && period.min(leftovers) <= most {
            let mut random = Stream::new(seed, Purpose::Schedule);
            let mut groups = |count| spread_groups(schedule.robots, schedule.per_sequence, count, &mut random);
            draw.stage_length = if leftovers <= most {
                leftovers
            } else {
                most / period * period
            };
            draw.stage = groups(draw.stage_length);
            draw.last_groups = groups(leftovers % draw.stage_length);
        }
        draw
    }

    /// Returns the indexes of a sequence's robots, in ascending order. Sequences are counted from 1.
    pub fn robots_of(&self, sequence: u32) -> Vec<usize> {
        let schedule = self.schedule;
        let index = sequence - 1;
        match index.checked_sub(schedule.sequences - schedule.leftovers()) {
            Some(leftover) => self.leftover(leftover as usize),
            None => schedule.combination(u64::from(index) % schedule.combinations()),
        }
    }

    /// Returns the number of each robot's first sequence, or 0 for a robot that never plays.
    pub fn first_sequences(&self) -> Vec<u32> {
        let mut first_sequences = vec![0; self.schedule.robots];
        let mut yet_to_play = self.schedule.robots;
        for sequence in 1..=self.schedule.sequences {
            for robot in self.robots_of(sequence) {
                if first_sequences[robot] == 0 {
                    first_sequences[robot] = sequence;
                    yet_to_play -= 1;
                }
            }
            if yet_to_play == 0 {
                break;
            }
        }
        first_sequences
    }

    /// Returns the robots of a sequence after the whole rounds, which `index` counts from 0.
    fn leftover(&self, index: usize) -> Vec<usize> {
        let Schedule {
            robots, per_sequence, ..
        } = self.schedule;
        let stage = index / self.stage_length;
        let place = index % self.stage_length;
        let is_whole_stage = stage < self.schedule.leftovers() as usize / self.stage_length;
        let groups = if is_whole_stage { &self.stage } else { &self.last_groups };
        let mut group = match groups.get(place) {
            Some(group) => group.clone(),
            // Robots simply take their turns.
            None => (0..per_sequence)
                .map(|seat| (place * per_sequence + seat) % robots)
                .collect(),
        };
        if stage > 0 || self.stage.is_empty() {
            let mut shuffled = Vec::from_iter(0..robots);
            Stream::new(derive_seed(self.seed, &[stage as u64]), Purpose::Schedule).shuffle(&mut shuffled);
            group = group.into_iter().map(|robot| shuffled[robot]).collect();
        }
        group.sort_unstable();
        group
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
        let draw = Draw::new(schedule, SEED);
        (1..=schedule.sequences).map(move |sequence| draw.robots_of(sequence))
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
    fn schedules_of_several_stages_and_of_very_large_groups_are_fair() {
        for [robots, per_sequence, sequences] in [
            [201, 60, 2_500],
            [1_001, 500, 1_001],
            [1_001, 500, 30],
            [5_000, 2, 2_501],
        ] {
            let schedule = Schedule {
                robots,
                per_sequence,
                sequences: sequences as u32,
            };
            assert_eq!(spread(schedule), usize::from(!can_be_fair(schedule)), "{schedule:?}");
            assert!(all_sequences(schedule).all(|robots| BTreeSet::from_iter(robots).len() == per_sequence));
        }
    }

    #[test]
    fn most_pairs_meet_when_there_are_just_enough_meetings() {
        let schedule = Schedule {
            robots: 49,
            per_sequence: 8,
            sequences: 49,
        };
        let mut pairs = BTreeSet::new();
        for robots in all_sequences(schedule) {
            for (place, &robot) in robots.iter().enumerate() {
                pairs.extend(robots[..place].iter().map(|&other| (other, robot)));
            }
        }
        println!("{} pairs meet", pairs.len());
        assert!(pairs.len() * 100 >= 87 * (49 * 48 / 2), "{} pairs meet", pairs.len());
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
