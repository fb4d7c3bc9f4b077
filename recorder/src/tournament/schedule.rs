//! Who meets whom. Any sequence's robots are worked out from its number alone.

use rebattle_engine::random::{Purpose, Stream, derive_seed};

/// Whole rounds of every combination of robots, and then sequences that keep all robots' counts within one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// How many robots there are.
    pub robots: usize,
    /// How many play in a sequence: from 1 to all.
    pub per_sequence: usize,
    /// How many sequences there are.
    pub sequences: u32,
}

/// The ways to pick `k` of `n`, or `u64::MAX` if they are more.
fn choose(n: usize, k: usize) -> u64 {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    let grow = |ways: u64, step: usize| u64::try_from(u128::from(ways) * (n - step) as u128 / (step as u128 + 1)).ok();
    (0..k.min(rest)).try_fold(1, grow).unwrap_or(u64::MAX)
}

impl Schedule {
    /// How many different sequences there can be, or `u64::MAX` if they are more.
    pub fn combinations(&self) -> u64 {
        choose(self.robots, self.per_sequence)
    }

    /// Every robot plays equally often when the number of sequences is a multiple of this.
    pub fn period(&self) -> u32 {
        (1..=self.robots)
            .find(|count| (count * self.per_sequence).is_multiple_of(self.robots))
            .unwrap_or(1) as u32
    }

    /// If robots don't all play equally often, the nearest number of sequences with which they would.
    pub fn nearest_fair(&self) -> Option<u32> {
        let period = self.period();
        (!self.sequences.is_multiple_of(period)).then(|| ((self.sequences + period / 2) / period).max(1) * period)
    }

    /// The robots of a sequence, which is counted from 1.
    pub fn robots_of(&self, sequence: u32, seed: u64) -> Vec<usize> {
        let (index, round) = (u64::from(sequence - 1), self.combinations());
        match index.checked_sub(u64::from(self.sequences) / round * round) {
            None => self.combination(index % round),
            Some(extra) => self.filler(extra as usize, seed),
        }
    }

    /// The combination at this place in dictionary order.
    fn combination(&self, mut place: u64) -> Vec<usize> {
        let mut picked = Vec::with_capacity(self.per_sequence);
        for robot in 0..self.robots {
            let Some(others) = (self.per_sequence - picked.len()).checked_sub(1) else {
                break;
            };
            match place.checked_sub(choose(self.robots - robot - 1, others)) {
                Some(later) => place = later,
                None => picked.push(robot),
            }
        }
        picked
    }

    /// Robots take their turns round a circle, which is shuffled whenever all have played equally often.
    fn filler(&self, place: usize, seed: u64) -> Vec<usize> {
        let (period, mut circle) = (self.period() as usize, Vec::from_iter(0..self.robots));
        Stream::new(derive_seed(seed, &[(place / period) as u64]), Purpose::Schedule).shuffle(&mut circle);
        let first = place % period * self.per_sequence;
        let mut picked: Vec<usize> = (first..first + self.per_sequence)
            .map(|seat| circle[seat % self.robots])
            .collect();
        picked.sort_unstable();
        picked
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn all(schedule: Schedule) -> impl Iterator<Item = Vec<usize>> {
        (1..=schedule.sequences).map(move |sequence| schedule.robots_of(sequence, 7))
    }

    fn spread(schedule: Schedule) -> usize {
        let mut counts = vec![0; schedule.robots];
        for robots in all(schedule) {
            assert_eq!(BTreeSet::from_iter(&robots).len(), schedule.per_sequence);
            robots.into_iter().for_each(|robot| counts[robot] += 1);
        }
        counts.iter().max().unwrap() - counts.iter().min().unwrap()
    }

    #[test]
    fn every_small_schedule_is_fair() {
        for (robots, per_sequence) in (1..=12).flat_map(|n| (1..=n).map(move |k| (n, k))) {
            let with = |sequences| Schedule {
                robots,
                per_sequence,
                sequences,
            };
            let gcd = (1..=robots)
                .rfind(|d| robots % d == 0 && per_sequence % d == 0)
                .unwrap();
            let (period, round) = ((robots / gcd) as u32, with(1).combinations() as u32);
            for sequences in (1..30).chain([round, round + 1, round + period]) {
                let is_fair = sequences % period == 0;
                assert_eq!(spread(with(sequences)), usize::from(!is_fair), "{:?}", with(sequences));
                assert_eq!(with(sequences).nearest_fair().is_none(), is_fair);
            }
            let masks = (0..1_u32 << robots)
                .filter(|mask| mask.count_ones() as usize == per_sequence)
                .count();
            assert_eq!(
                (BTreeSet::from_iter(all(with(round))).len(), round as usize),
                (masks, masks)
            );
        }
    }

    #[test]
    fn a_huge_field_is_not_enumerated() {
        let schedule = Schedule {
            robots: 200,
            per_sequence: 8,
            sequences: 1000,
        };
        assert_eq!((schedule.combinations(), spread(schedule)), (55_098_996_177_225, 0));
        assert_eq!(
            Schedule {
                per_sequence: 100,
                ..schedule
            }
            .combinations(),
            u64::MAX
        );
        assert_eq!(
            Schedule {
                sequences: 40,
                ..schedule
            }
            .nearest_fair(),
            Some(50)
        );
    }
}
