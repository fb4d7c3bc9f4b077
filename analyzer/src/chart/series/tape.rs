//! What the charts of many games need, gathered in one pass and in memory that doesn't grow with the games.

use std::collections::BTreeMap;

use rebattle_engine::math::max;
use rebattle_log::{GamePart, GameRecord, Log, Thousandths};

use crate::Result;
use crate::curve::Curve;
use crate::stats::{Sample, Stats};

/// Energy is sampled at this many times. When a game outlasts them, every other one goes, and the step doubles.
const SAMPLES: usize = 256;
const FIRST_STEP_US: u64 = 12_500;

/// One robot over all its games.
pub struct Career {
    pub colour: u32,
    /// Its total points after each game of the series.
    pub race: Curve,
    /// Its energy at each sampled time, and then at the end, which it keeps once a game is over.
    pub energy: Vec<Sample>,
    /// The damage that it dealt each other robot, in thousandths.
    pub hurt: BTreeMap<String, i64>,
}

#[derive(Default)]
pub struct Tape {
    pub stats: Stats,
    pub careers: BTreeMap<String, Career>,
    pub games: u64,
    pub longest_us: u64,
    doublings: u32,
    /// The game being read: for each robot, its energy at the sampled times so far, and now.
    current: Vec<(Vec<i64>, i64)>,
}

impl Tape {
    pub fn step_us(&self) -> u64 {
        FIRST_STEP_US << self.doublings
    }

    pub fn add(&mut self, log: &Log, progress: GamePart) -> Result<()> {
        match progress {
            GamePart::Chunk { chunk, events } => {
                if chunk.ticks().start == 0 {
                    self.current = chunk
                        .keyframe()?
                        .robots
                        .iter()
                        .map(|robot| (Vec::new(), (robot.energy * 1000.0) as i64))
                        .collect();
                }
                for (event, robot) in events
                    .iter()
                    .filter(|it| it.kind.changes_energy())
                    .filter_map(|it| Some((it, it.robot?.index())))
                {
                    let due = self.samples_before(chunk.time_us(event.tick));
                    if let Some((samples, energy)) = self.current.get_mut(robot) {
                        samples.resize(due.max(samples.len()), *energy);
                        *energy = event.energy.0.max(0);
                    }
                }
            }
            GamePart::End(game) => self.add_game(log, &game),
        }
        Ok(())
    }

    /// How many of the sampled times are before this one.
    fn samples_before(&mut self, time_us: u64) -> usize {
        while time_us.div_ceil(self.step_us()) >= SAMPLES as u64 {
            self.doublings += 1;
            self.current
                .iter_mut()
                .for_each(|(samples, _)| *samples = samples.iter().copied().step_by(2).collect());
            for Career { energy, .. } in self.careers.values_mut() {
                *energy = (0..=SAMPLES).map(|sample| energy[(2 * sample).min(SAMPLES)]).collect();
            }
        }
        time_us.div_ceil(self.step_us()) as usize
    }

    fn add_game(&mut self, log: &Log, game: &GameRecord) {
        self.samples_before(game.time_us.end);
        self.stats.add(log, game);
        (self.games, self.longest_us) = (self.games + 1, self.longest_us.max(game.time_us.end));
        for (place, ((robot, tally), (samples, last))) in log
            .header
            .robots
            .iter()
            .zip(&game.robots)
            .zip(&self.current)
            .enumerate()
        {
            let debut = || Career {
                colour: robot.colour,
                race: Curve::from_iter([(0.0, 0.0)]),
                energy: vec![Sample::default(); SAMPLES + 1],
                hurt: BTreeMap::new(),
            };
            let career = self.careers.entry(robot.label.clone()).or_insert_with(debut);
            let (after, total) = career.race.last().unwrap_or_default();
            career.race.push(max(after, self.games as f64 - 1.0), total);
            career.race.push(self.games as f64, total + tally.points.to_f64());
            career
                .energy
                .iter_mut()
                .zip(samples.iter().chain(std::iter::repeat(last)))
                .for_each(|(sample, energy)| sample.add(Thousandths(*energy)));
            for (victim, blows) in game.victims_of(rebattle_engine::RobotId::at(place)) {
                let sum = career
                    .hurt
                    .entry(log.header.robots[victim.index()].label.clone())
                    .or_default();
                *sum = sum.saturating_add(blows.damage.0);
            }
        }
    }
}
