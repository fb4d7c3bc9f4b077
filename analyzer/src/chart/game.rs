//! The charts of one game.

use plotters::prelude::*;
use rebattle_engine::math::{Vec2, max};
use rebattle_engine::{Arena, EventKind};
use rebattle_log::{Damage, GamePart, GameParts, GameRecord, Log, LoggedEvent, Replay, Selection, StateSource};

use super::Picture;
use super::canvas::{Area, Drawn, Heading, axes, panel, pixel, sheet, short, up_to};
use super::cast::{Look, back_to_front, cast, legend};
use super::floor::Floor;
use crate::Result;
use crate::curve::Curve;
use crate::words::{counted, listed};

/// The most points of a path, and hits, that are drawn for one robot.
const TRAIL_POINTS: usize = 4000;

/// Which chart of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameChart {
    /// All of them.
    Sheet,
    /// Energy over time.
    Energy,
    /// Damage dealt and taken over time.
    Damage,
    /// Points over time.
    Score,
    /// The arena, with paths and hits.
    Arena,
}

/// One robot's figures over time, from the recorded events.
#[derive(Clone, Debug, Default)]
pub struct Curves {
    pub energy: Curve,
    pub dealt: Curve,
    pub taken: Curve,
    pub score: Curve,
    pub death: Option<f64>,
    is_out: bool,
}

fn add_event(robots: &mut [Curves], time: f64, logged: &LoggedEvent) {
    let (event, grow) = (logged.event(), |curve: &mut Curve, by: rebattle_log::Thousandths| {
        curve.step(time, curve.last().map_or(0.0, |it| it.1) + by.to_f64())
    });
    let Some(robot) = event.robot.map(|robot| robot.index()) else {
        let living = robots
            .iter_mut()
            .filter(|curves| event.kind == EventKind::Points && !curves.is_out);
        return living.for_each(|curves| curves.score.step(time, event.value));
    };
    if let Some(amount) = logged.loss() {
        grow(&mut robots[robot].taken, amount);
        logged
            .opponent()
            .into_iter()
            .for_each(|dealer| grow(&mut robots[dealer.index()].dealt, amount));
    }
    let curves = &mut robots[robot];
    match event.kind {
        kind if kind.changes_energy() => curves.energy.step(time, max(event.energy, 0.0)),
        EventKind::Points | EventKind::Survival => curves.score.step(time, event.value),
        EventKind::Death => {
            curves.score.step(time, event.value);
            (curves.death, curves.is_out) = (Some(time), true);
        }
        _ => {}
    }
}

/// A game's record and each robot's curves. They need no engine, so they are right for any version of the physics.
pub fn read_curves(log: &Log, selection: Selection) -> Result<(GameRecord, Vec<Curves>, Damage)> {
    let (mut record, mut robots) = (None, Vec::new());
    let mut parts = GameParts::new(selection.chunks(log));
    for part in parts.by_ref() {
        match part? {
            GamePart::End(game) => record = Some(game),
            GamePart::Chunk { chunk, events } => {
                if robots.is_empty() {
                    let from = |value| Curve::from_iter([(chunk.start_us() as f64 / 1e6, value)]);
                    let start = |it: &rebattle_engine::Robot| Curves {
                        energy: from(max(it.energy, 0.0)),
                        dealt: from(0.0),
                        taken: from(0.0),
                        score: from(it.points),
                        death: None,
                        is_out: it.life == rebattle_engine::Life::Gone,
                    };
                    robots = chunk.keyframe()?.robots.iter().map(start).collect();
                }
                events
                    .iter()
                    .for_each(|event| add_event(&mut robots, chunk.time_us(event.tick) as f64 / 1e6, event));
            }
        }
    }
    let damage = parts.damage().clone();
    let record = record.ok_or_else(|| selection.nothing_in(log, &damage))?;
    for Curves {
        energy,
        dealt,
        taken,
        score,
        death,
        ..
    } in &mut robots
    {
        let end = death.unwrap_or(record.time_us.end as f64 / 1e6);
        [energy, dealt, taken, score]
            .into_iter()
            .for_each(|curve| curve.hold_until(max(end, curve.last().map_or(0.0, |it| it.0))));
    }
    Ok((record, robots, damage))
}

/// Where one robot went, and where it was hit.
#[derive(Clone, Default)]
struct Trail {
    path: Vec<Vec2>,
    hits: Vec<Vec2>,
}

/// Each robot's trail, and whether they are approximate.
fn read_trails(log: &Log, selection: Selection, arena: &Arena) -> Result<(Vec<Trail>, bool)> {
    let (mut trails, stride) = (
        vec![Trail::default(); log.header.robots.len()],
        arena.boundary.size().length() / 90.0,
    );
    let mut replay = Replay::new(log, selection, StateSource::Approximate).without_messages();
    while let Some(frame) = replay.next_frame()? {
        for (Trail { path, .. }, robot) in trails.iter_mut().zip(&frame.state.robots) {
            // The last point follows the robot until it is far enough from the one before.
            match path[..] {
                [.., before, last] if (last - before).dot(last - before) < stride * stride => _ = path.pop(),
                _ if path.len() == TRAIL_POINTS => *path = path.iter().copied().step_by(2).collect(),
                _ => {}
            }
            path.push(robot.centre());
        }
        let hits = frame
            .events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::ShotHit | EventKind::MineHit));
        for robot in hits.filter_map(|event| event.robot).map(|robot| robot.index()) {
            let hits = &mut trails[robot].hits;
            hits.extend((hits.len() < TRAIL_POINTS).then(|| frame.state.robots[robot].centre()));
        }
    }
    Ok((trails, replay.has_departed()))
}

struct Story<'a> {
    record: &'a GameRecord,
    curves: &'a [Curves],
    looks: &'a [Look],
}

impl Story<'_> {
    /// `spread` draws lines a few pixels apart, for values that many robots share.
    fn over_time(&self, area: &Area, title: &str, unit: &str, curve: fn(&Curves) -> &Curve, spread: i32) -> Drawn {
        let time = self.record.time_us.start as f64 / 1e6..self.record.time_us.end as f64 / 1e6;
        let columns =
            |robot: usize| area.dim_in_pixel().0 as usize / if self.looks[robot].is_highlighted { 2 } else { 12 };
        let lines: Vec<_> = self
            .curves
            .iter()
            .enumerate()
            .map(|(robot, curves)| curve(curves).thinned(columns(robot)))
            .collect();
        let mut range = up_to(lines.iter().flatten().map(|point| point.1));
        range.end *= if spread > 0 { 1.05 } else { 1.0 };
        let plot = axes(area, title, ("time (s)", time), (unit, range))?;
        let floor = pixel(area, &plot, (0.0, 0.0)).1;
        let (mut lane, mut deaths) = (
            -(self.looks.iter().filter(|look| look.is_highlighted).count() as i32) / 2,
            Vec::new(),
        );
        for (robot, look) in back_to_front(self.looks) {
            let shift = if look.is_highlighted { lane * spread } else { 0 };
            lane += i32::from(look.is_highlighted);
            let points: Vec<_> = lines[robot]
                .iter()
                .map(|point| pixel(area, &plot, *point))
                .map(|(x, y)| (x, (y + shift).min(floor)))
                .collect();
            deaths.extend(
                points
                    .last()
                    .filter(|_| self.curves[robot].death.is_some())
                    .map(|end| (look, *end)),
            );
            look.stroke(area, points)?;
        }
        deaths.into_iter().try_for_each(|(look, at)| look.cross(area, at))
    }

    fn energy(&self, area: &Area) -> Drawn {
        self.over_time(area, "Energy", "energy", |it| &it.energy, 0)
    }

    fn damage(&self, dealt: &Area, taken: &Area) -> Drawn {
        self.over_time(dealt, "Damage dealt", "energy, in all", |it| &it.dealt, 0)?;
        self.over_time(taken, "Damage taken", "energy, in all", |it| &it.taken, 0)
    }

    fn score(&self, area: &Area) -> Drawn {
        self.over_time(area, "Score (equal lines drawn apart)", "points", |it| &it.score, 3)
    }

    fn arena(&self, area: &Area, arena: &Arena, (trails, is_approximate): &(Vec<Trail>, bool)) -> Drawn {
        let area = panel(
            area,
            if *is_approximate {
                "Paths and hits (approximate)"
            } else {
                "Paths and hits"
            },
        )?;
        let floor = Floor::draw(&area, arena.boundary, Some(arena))?;
        for (robot, look) in back_to_front(self.looks) {
            let path: Vec<_> = trails[robot].path.iter().map(|point| floor.pixel(*point)).collect();
            // A long path would cover the floor, so it is drawn faint, and shows where the robot was most.
            match path.len() {
                ..400 => look.stroke(&area, path)?,
                length => path.windows(9).step_by(8).try_for_each(|piece| {
                    area.draw(&PathElement::new(piece, look.colour.mix(0.1 + 240.0 / length as f64)))
                })?,
            }
        }
        for (robot, look) in back_to_front(self.looks).filter(|(_, look)| look.is_highlighted) {
            let Trail { path, hits } = &trails[robot];
            let spots = std::collections::BTreeSet::from_iter(hits.iter().map(|hit| floor.pixel(*hit)));
            spots
                .into_iter()
                .try_for_each(|spot| area.draw(&Circle::new(spot, 4, look.colour.mix(0.4).filled())))?;
            if let (Some(start), Some(end)) = (path.first(), path.last()) {
                area.draw(&Circle::new(floor.pixel(*start), 6, WHITE.filled()))?;
                area.draw(&Circle::new(floor.pixel(*start), 6, look.colour.stroke_width(2)))?;
                self.curves[robot]
                    .death
                    .map_or(Ok(()), |_| look.cross(&area, floor.pixel(*end)))?;
            }
        }
        Ok(())
    }
}

fn outcome(log: &Log, record: &GameRecord) -> String {
    let first: Vec<&str> = log
        .header
        .robots
        .iter()
        .zip(&record.robots)
        .filter(|(_, tally)| tally.position == 1)
        .map(|(it, _)| &*it.label)
        .collect();
    match first[..] {
        _ if !record.is_over => "unfinished".into(),
        [winner] => format!("{winner} wins"),
        [_, _] => format!("{} draw", listed(&first, "and")),
        _ => format!("{} draw", counted(first.len() as u64, "robot")),
    }
}

/// Draws a game, highlighting the robots `named`, or else the best. Also returns what is missing from it.
pub fn game_picture(log: &Log, game: u32, chart: GameChart, named: &[String]) -> Result<(Picture, Damage)> {
    let (record, curves, damage) = read_curves(log, Selection::game(game))?;
    let merit =
        |it: &Curves| it.score.last().map_or(0.0, |last| last.1) + 1e-9 * it.energy.last().map_or(0.0, |last| last.1);
    let robots: Vec<_> = log
        .header
        .robots
        .iter()
        .zip(&curves)
        .map(|(robot, curves)| (&*robot.label, robot.colour, merit(curves)))
        .collect();
    let (looks, world) = (cast(&robots, named)?, log.world(record.label.arena)?);
    let has_arena = matches!(chart, GameChart::Sheet | GameChart::Arena);
    let trails = if has_arena {
        read_trails(log, Selection::game(game), world.arena())?
    } else {
        Default::default()
    };
    let facts = [
        counted(robots.len() as u64, "robot"),
        format!("{} s", short(&(record.time_us.end as f64 / 1e6))),
    ];
    let origin = if log.header.is_from_text() {
        "from a text log, which doesn't say who dealt damage".into()
    } else {
        format!("seed {}", log.header.seed)
    };
    let heading = Heading {
        title: format!(
            "Game {game} on {}: {}",
            log.header.arenas[record.label.arena as usize].name,
            outcome(log, &record)
        ),
        subtitle: format!(
            "{}, {origin}{}",
            facts.join(", "),
            if damage.is_none() { "" } else { "; some ticks are lost" }
        ),
        legend: legend(&looks),
        key: if has_arena {
            "× death    ○ start    ● hit"
        } else {
            "× death"
        },
    };
    let story = Story {
        record: &record,
        curves: &curves,
        looks: &looks,
    };
    let size = match chart {
        GameChart::Sheet => (1400, 780),
        GameChart::Arena => (900, 800),
        _ => (1100, 520),
    };
    let picture = sheet(&heading, size, |area| match chart {
        GameChart::Energy => story.energy(area),
        GameChart::Damage => story.damage(
            &area.split_horizontally(50.percent_width()).0,
            &area.split_horizontally(50.percent_width()).1,
        ),
        GameChart::Score => story.score(area),
        GameChart::Arena => story.arena(area, world.arena(), &trails),
        GameChart::Sheet => {
            let (upper, lower) = area.split_vertically(56.percent_height());
            let ((left, right), thirds) = (upper.split_horizontally(67.percent_width()), lower.split_evenly((1, 3)));
            story.energy(&left).and(story.arena(&right, world.arena(), &trails))?;
            story.damage(&thirds[0], &thirds[1]).and(story.score(&thirds[2]))
        }
    });
    Ok((picture?, damage))
}
