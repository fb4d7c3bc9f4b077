//! Adding up one game's events into its results.

use std::collections::BTreeMap;
use std::ops::Range;

use rebattle_engine::{EventKind, HostAct, Life, RobotId, fold};

use crate::{Chunk, GameLabel, LoggedEvent, Result, Thousandths};

/// This is how one robot did in one game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RobotResult {
    /// It scored these points.
    pub points: Thousandths,
    /// This is its rank, from 1. It is 0 while the robot has none.
    pub position: u32,
    /// It lived for this many microseconds.
    pub survival_us: u64,
    /// It dealt this many fatal blows.
    pub kills: u32,
    /// It fired this many shots.
    pub shots: u32,
    /// This many of them hit another robot.
    pub hits: u32,
    /// It took this much energy from others.
    pub dealt: Thousandths,
    /// It lost this much energy to each [`Harm`](crate::Harm).
    pub taken: [Thousandths; 6],
    /// It ate this many cookies.
    pub cookies: u32,
    /// It was late with this many turns.
    pub late_turns: u32,
    /// It lost the game in this way, if it forfeited.
    pub forfeit: Option<Forfeit>,
}

/// This says why a robot forfeited a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Forfeit {
    /// Its process ended, by an exit or a signal.
    Crashed,
    /// It overran its CPU allowance.
    Disqualified,
}

/// This is what one robot did to another in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blows {
    /// It took this much energy.
    pub damage: Thousandths,
    /// This is 1 if it dealt the fatal blow.
    pub kills: u32,
}

/// A record holds the results of one game of a log.
#[derive(Clone, Debug, Default)]
pub struct GameRecord {
    /// Games are counted from 1.
    pub number: u32,
    /// This names its arena and its layout.
    pub label: GameLabel,
    /// These are the ticks from its first recorded one to its last.
    pub ticks: Range<u32>,
    /// This is the game time before the first of them and after the last, in microseconds.
    pub time_us: Range<u64>,
    /// Whether ticks in between are lost.
    pub has_gaps: bool,
    /// Whether its end is recorded.
    pub is_over: bool,
    /// This is a hash of its recorded ticks. Copies of a game have the same one, whatever their detail.
    pub fingerprint: u64,
    /// There is one for each robot of the roster.
    pub robots: Vec<RobotResult>,
    /// The key is the dealer's index, and then the victim's.
    blows: BTreeMap<[usize; 2], Blows>,
    robots_left: usize,
}

impl GameRecord {
    /// Whether all of it is recorded, so that it can count in statistics.
    pub fn is_whole(&self) -> bool {
        self.ticks.start == 0 && !self.has_gaps && self.is_over
    }

    /// Returns how many ticks it spans, not counting tick 0.
    pub fn played(&self) -> u32 {
        self.ticks.end.saturating_sub(self.ticks.start.max(1))
    }

    /// Returns the robot that is alone in first position, if one is.
    pub fn winner(&self) -> Option<RobotId> {
        let mut firsts = (0..self.robots.len()).filter(|&index| self.robots[index].position == 1);
        match (firsts.next(), firsts.next()) {
            (Some(index), None) => Some(RobotId::at(index)),
            _ => None,
        }
    }

    /// Returns each robot's placing: the share of its opponents that it outlasted, with a tie counting half. So a win is
    /// 1, last place is 0, and a draw between all is a half.
    pub fn placings(&self) -> Vec<f64> {
        let mut positions = Vec::from_iter(self.robots.iter().map(|robot| robot.position));
        positions.sort_unstable();
        let opponents = positions.len().saturating_sub(1).max(1);
        let placing_of = |robot: &RobotResult| {
            let ahead = positions.partition_point(|&position| position < robot.position);
            let level = positions.partition_point(|&position| position <= robot.position) - ahead - 1;
            1.0 - (ahead as f64 + level as f64 / 2.0) / opponents as f64
        };
        self.robots.iter().map(placing_of).collect()
    }

    /// Returns what one robot did to another.
    pub fn blows(&self, dealer: RobotId, victim: RobotId) -> Blows {
        self.blows
            .get(&[dealer.index(), victim.index()])
            .copied()
            .unwrap_or_default()
    }

    /// Gives each robot that the dealer harmed, and what it did to that robot.
    pub fn victims_of(&self, dealer: RobotId) -> impl Iterator<Item = (RobotId, Blows)> {
        let pairs = [dealer.index(), 0]..[dealer.index() + 1, 0];
        self.blows
            .range(pairs)
            .map(|(&[_, victim], &blows)| (RobotId::at(victim), blows))
    }

    /// Begins the record of the game that a chunk is in, at that chunk.
    pub(super) fn begin(chunk: &Chunk) -> Result<GameRecord> {
        let first_tick = chunk.ticks().start;
        let newcomer = RobotResult {
            points: Thousandths::ONE,
            ..RobotResult::default()
        };
        let mut record = GameRecord {
            number: chunk.game(),
            label: chunk.label().clone(),
            ticks: first_tick..first_tick,
            time_us: chunk.start_us()..chunk.start_us(),
            robots: vec![newcomer; chunk.log().header.robots.len()],
            ..GameRecord::default()
        };
        record.catch_up(chunk)?;
        Ok(record)
    }

    /// Adds the game's next chunk.
    pub(super) fn add(&mut self, chunk: &Chunk, events: &[LoggedEvent]) -> Result<()> {
        if self.ticks.end != chunk.ticks().start {
            self.has_gaps = true;
            self.catch_up(chunk)?;
        }
        self.ticks.end = chunk.ticks().end;
        self.time_us.end = chunk
            .ticks()
            .last()
            .map_or(chunk.start_us(), |last| chunk.time_us(last));
        for events_of_tick in events.chunk_by(|earlier, later| earlier.tick == later.tick) {
            // Robots that die in the same tick share a position, so all of them leave before any is ranked.
            let deaths = events_of_tick
                .iter()
                .filter(|event| event.kind == EventKind::Death)
                .count();
            self.robots_left = self.robots_left.saturating_sub(deaths);
            for event in events_of_tick {
                if let Some(robot) = event.robot {
                    self.count_loss(robot.index(), event);
                    self.count_deed(robot.index(), event, chunk);
                }
            }
        }
        self.is_over |= self.robots_left == 0;
        self.add_to_fingerprint(chunk, events)?;
        self.add_forfeits(chunk, events)
    }

    fn add_to_fingerprint(&mut self, chunk: &Chunk, events: &[LoggedEvent]) -> Result<()> {
        let mut add = |word: u64| self.fingerprint = fold(self.fingerprint, word);
        if !chunk.log().header.is_from_text() {
            chunk.ticks().for_each(|tick| add(chunk.digest(tick).into()));
            return Ok(());
        }
        // A text log has no digests.
        chunk.keyframe()?.snapshot().into_iter().flatten().for_each(&mut add);
        for event in events {
            add(event.tick.into());
            add(event.energy.0 as u64);
        }
        Ok(())
    }

    /// Only the input says why a robot forfeited. It is slow to decode, and so is read only where one did.
    fn add_forfeits(&mut self, chunk: &Chunk, events: &[LoggedEvent]) -> Result<()> {
        let mut forfeits = events
            .iter()
            .filter(|event| event.kind == EventKind::Forfeit)
            .peekable();
        if forfeits.peek().is_none() {
            return Ok(());
        }
        let inputs = chunk.inputs()?;
        for event in forfeits {
            let Some(robot) = event.robot else { continue };
            let batch = inputs.at(event.tick)(robot.index());
            self.robots[robot.index()].forfeit = Some(if batch.contains(&HostAct::Disqualified.into()) {
                Forfeit::Disqualified
            } else {
                Forfeit::Crashed
            });
        }
        Ok(())
    }

    /// Takes from a chunk's keyframe what the ticks before it would have told.
    fn catch_up(&mut self, chunk: &Chunk) -> Result<()> {
        self.robots_left = self.robots.len();
        if chunk.ticks().start == 0 {
            return Ok(());
        }
        let state = chunk.keyframe()?;
        self.robots_left = state.robots.iter().filter(|robot| robot.life != Life::Gone).count();
        for (result, robot) in self.robots.iter_mut().zip(&state.robots) {
            result.points = Thousandths::truncated(robot.points);
        }
        Ok(())
    }

    fn count_loss(&mut self, victim: usize, event: &LoggedEvent) {
        let Some(loss) = event.loss() else { return };
        let taken = &mut self.robots[victim].taken[event.harm() as usize];
        *taken = taken.saturating_add(loss);
        if let Some(dealer) = event.opponent() {
            let result = &mut self.robots[dealer.index()];
            result.dealt = result.dealt.saturating_add(loss);
            let blows = self.blows.entry([dealer.index(), victim]).or_default();
            blows.damage = blows.damage.saturating_add(loss);
        }
    }

    fn count_deed(&mut self, robot: usize, event: &LoggedEvent, chunk: &Chunk) {
        let result = &mut self.robots[robot];
        match event.kind {
            EventKind::ShotFired => result.shots += 1,
            EventKind::CookieEaten => result.cookies += 1,
            EventKind::LateTurn => result.late_turns += 1,
            EventKind::Points => result.points = event.value,
            EventKind::ShotHit => {
                if let Some(shooter) = event.opponent() {
                    self.robots[shooter.index()].hits += 1;
                }
            }
            EventKind::Survival => {
                result.points = event.value;
                result.position = 1;
                result.survival_us = chunk.time_us(event.tick);
                self.is_over = true;
            }
            EventKind::Death => {
                result.points = event.value;
                result.position = self.robots_left as u32 + 1;
                result.survival_us = chunk.time_us(event.tick);
                if let Some(killer) = event.opponent() {
                    self.robots[killer.index()].kills += 1;
                    self.blows.entry([killer.index(), robot]).or_default().kills += 1;
                }
            }
            _ => {}
        }
    }
}
