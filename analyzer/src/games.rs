//! What happened in each game, from its recorded events alone, so that it is right for any version of the physics.

use std::collections::BTreeMap;
use std::ops::Range;

use rebattle_engine::EventKind;
use rebattle_recorder::{Chunk, Chunks, Damage, GameLabel, Log, LoggedEvent};

use crate::Result;

/// What a robot lost energy to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// Other robots' shots.
    Shots,
    /// Collisions with robots.
    Ramming,
    /// Collisions with walls.
    Walls,
    /// Mines.
    Mines,
    /// The penalty for shooting, and its own shots.
    Firing,
    /// A forfeit, a shot of nobody's, or whatever a text log doesn't explain.
    Other,
}

impl Harm {
    /// Their names, in order.
    pub const NAMES: [&str; 6] = ["shots", "ramming", "walls", "mines", "firing", "other"];

    /// What an event cost its robot, in thousandths, and why.
    pub fn of(event: &LoggedEvent) -> Option<(Harm, i64)> {
        let harm = match event.kind {
            EventKind::ShotHit if event.by == event.robot => Harm::Firing,
            EventKind::ShotHit if event.by.is_some() => Harm::Shots,
            EventKind::RobotCollision => Harm::Ramming,
            EventKind::WallCollision => Harm::Walls,
            EventKind::MineHit => Harm::Mines,
            EventKind::ShotFired => Harm::Firing,
            _ => Harm::Other,
        };
        (event.change < 0).then_some((harm, -event.change))
    }

    /// The place in the roster of the other robot that dealt an event's harm.
    pub fn dealer(event: &LoggedEvent) -> Option<usize> {
        event.by.filter(|_| event.by != event.robot && event.change < 0).map(|robot| robot.index())
    }
}

/// How one robot did in one game. Energy and points are in thousandths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Its points.
    pub points: i64,
    /// Its place, from 1; 0 while it has none.
    pub position: u32,
    /// How long it lived, in microseconds.
    pub survival_us: u64,
    /// Its fatal blows.
    pub kills: u32,
    /// The shots that it fired.
    pub shots: u32,
    /// Those that hit another robot.
    pub hits: u32,
    /// The energy that it took from others.
    pub dealt: i64,
    /// The energy that it lost, by [`Harm`].
    pub taken: [i64; 6],
    /// The cookies that it ate.
    pub cookies: u32,
    /// Its late turns.
    pub late_turns: u32,
}

/// One game of a log.
#[derive(Clone, Debug, Default)]
pub struct GameRecord {
    /// Its number.
    pub number: u32,
    /// Its arena and layout.
    pub label: GameLabel,
    /// The ticks from its first recorded one to its last.
    pub ticks: Range<u32>,
    /// Game time before the first and after the last, in microseconds.
    pub time_us: Range<u64>,
    /// Whether ticks in between are lost.
    pub has_gaps: bool,
    /// Whether its end is recorded.
    pub is_over: bool,
    /// For each robot of the roster.
    pub robots: Vec<Tally>,
    /// For each dealer and victim: the damage, and the kills.
    pub blows: BTreeMap<(usize, usize), (i64, u32)>,
    standing: usize,
}

impl GameRecord {
    /// Whether all of it is recorded, so that it can count in statistics.
    pub fn is_whole(&self) -> bool {
        self.ticks.start == 0 && !self.has_gaps && self.is_over
    }

    /// How many ticks it spans, not counting tick 0.
    pub fn played(&self) -> u32 {
        self.ticks.end.saturating_sub(self.ticks.start.max(1))
    }

    /// Whether the robot was alone in first position.
    pub fn is_won_by(&self, robot: usize) -> bool {
        self.robots[robot].position == 1 && self.robots.iter().filter(|tally| tally.position == 1).count() == 1
    }

    fn add(&mut self, chunk: &Chunk, events: &[LoggedEvent]) -> Result<()> {
        if self.ticks.end != chunk.ticks().start || self.robots.is_empty() {
            self.has_gaps = !self.robots.is_empty();
            self.take_up(chunk)?;
        }
        self.ticks.end = chunk.ticks().end;
        self.time_us.end = chunk.ticks().last().map_or(chunk.start_us(), |last| chunk.time_us(last));
        for tick in events.chunk_by(|a, b| a.tick == b.tick) {
            self.standing =
                self.standing.saturating_sub(tick.iter().filter(|event| event.kind == EventKind::Death).count());
            tick.iter().for_each(|event| self.count(chunk, event));
        }
        self.is_over |= self.standing == 0;
        Ok(())
    }

    /// Begins, or carries on after a gap, from what a chunk's keyframe says.
    fn take_up(&mut self, chunk: &Chunk) -> Result<()> {
        if self.robots.is_empty() {
            (self.ticks.start, self.time_us.start) = (chunk.ticks().start, chunk.start_us());
            self.robots = vec![Tally { points: 1000, ..Tally::default() }; chunk.log().header.robots.len()];
        }
        self.standing = self.robots.len();
        if chunk.ticks().start > 0 {
            let state = chunk.keyframe()?;
            self.standing = state.robots.iter().filter(|robot| robot.life != rebattle_engine::Life::Gone).count();
            self.robots
                .iter_mut()
                .zip(&state.robots)
                .for_each(|(tally, robot)| tally.points = (robot.points * 1000.0) as i64);
        }
        Ok(())
    }

    fn count(&mut self, chunk: &Chunk, event: &LoggedEvent) {
        let Some(robot) = event.robot.map(|robot| robot.index()) else { return };
        if let Some((harm, amount)) = Harm::of(event) {
            let taken = &mut self.robots[robot].taken[harm as usize];
            *taken = taken.saturating_add(amount);
            if let Some(dealer) = Harm::dealer(event) {
                for sum in [&mut self.robots[dealer].dealt, &mut self.blows.entry((dealer, robot)).or_default().0] {
                    *sum = sum.saturating_add(amount);
                }
            }
        }
        let (tally, other) = (&mut self.robots[robot], event.by.map(|by| by.index()).filter(|by| *by != robot));
        match (event.kind, other) {
            (EventKind::ShotFired, _) => tally.shots += 1,
            (EventKind::CookieEaten, _) => tally.cookies += 1,
            (EventKind::LateTurn, _) => tally.late_turns += 1,
            (EventKind::Points, _) => tally.points = event.value,
            (EventKind::ShotHit, Some(shooter)) => self.robots[shooter].hits += 1,
            (EventKind::Survival, _) => {
                (tally.points, tally.position, tally.survival_us) = (event.value, 1, chunk.time_us(event.tick));
                self.is_over = true;
            }
            (EventKind::Death, killer) => {
                (tally.points, tally.position, tally.survival_us) =
                    (event.value, self.standing as u32 + 1, chunk.time_us(event.tick));
                if let Some(killer) = killer {
                    self.robots[killer].kills += 1;
                    self.blows.entry((killer, robot)).or_default().1 += 1;
                }
            }
            _ => {}
        }
    }
}

/// What [`read_games`] tells, in order.
pub enum Progress<'a> {
    /// A chunk and its events.
    Chunk(&'a Chunk<'a>, &'a [LoggedEvent]),
    /// The game of the last chunks is complete.
    Game(&'a GameRecord),
}

/// Goes through the games in some chunks, and returns what is missing.
pub fn read_games(mut chunks: Chunks, mut each: impl FnMut(Progress) -> Result<()>) -> Result<Damage> {
    let mut current: Option<GameRecord> = None;
    for chunk in chunks.by_ref() {
        let chunk = chunk?;
        current.take_if(|game| game.number != chunk.game()).map_or(Ok(()), |game| each(Progress::Game(&game)))?;
        let events = chunk.events()?;
        let game = current.get_or_insert_with(|| GameRecord {
            number: chunk.game(),
            label: chunk.label().clone(),
            ..GameRecord::default()
        });
        game.add(&chunk, &events)?;
        each(Progress::Chunk(&chunk, &events))?;
    }
    current.map_or(Ok(()), |game| each(Progress::Game(&game)))?;
    Ok(chunks.damage().clone())
}

/// Goes through a log's games, and returns what is missing.
pub fn each_game(log: &Log, mut each: impl FnMut(&GameRecord) -> Result<()>) -> Result<Damage> {
    read_games(log.chunks(), |progress| if let Progress::Game(game) = progress { each(game) } else { Ok(()) })
}
