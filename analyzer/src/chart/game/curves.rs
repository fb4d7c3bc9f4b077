//! Reading each robot's energy, damage and score over time from a game's recorded events.

use rebattle_engine::math::max;
use rebattle_engine::{Event, EventKind, Life, Robot};
use rebattle_log::{Chunk, Damage, GamePart, GameParts, GameRecord, Log, LoggedEvent, Selection, Thousandths};

use crate::Result;
use crate::chart::seconds;
use crate::curve::Curve;

/// This is how one game went.
#[derive(Debug)]
#[non_exhaustive]
pub struct GameCurves {
    /// These are the game's results.
    pub record: GameRecord,
    /// There is one for each robot of the roster.
    pub robots: Vec<RobotCurves>,
    /// This is missing from the game's recording.
    pub damage: Damage,
}

/// These are one robot's figures over game time, in seconds. They end when it dies, or else with the game.
#[derive(Clone, Debug)]
pub struct RobotCurves {
    /// Its energy is never shown below 0.
    pub energy: Curve,
    /// It has dealt its opponents this much damage so far.
    pub dealt: Curve,
    /// It has taken this much damage so far.
    pub taken: Curve,
    /// It has this many points.
    pub score: Curve,
    /// It died at this time, if its death is recorded.
    pub death: Option<f64>,
    /// Whether it has left the game, perhaps before the recording began.
    is_out: bool,
}

impl RobotCurves {
    fn starting_at(time: f64, robot: &Robot) -> RobotCurves {
        RobotCurves {
            energy: Curve::starting_at(time, max(robot.energy, 0.0)),
            dealt: Curve::starting_at(time, 0.0),
            taken: Curve::starting_at(time, 0.0),
            score: Curve::starting_at(time, robot.points),
            death: None,
            is_out: robot.life == Life::Gone,
        }
    }

    /// Follows the robot's energy, score and life through an event of its own.
    fn add_own_event(&mut self, time: f64, event: &Event) {
        match event.kind {
            kind if kind.changes_energy() => self.energy.step(time, max(event.energy, 0.0)),
            EventKind::Points | EventKind::Survival => self.score.step(time, event.value),
            EventKind::Death => {
                self.score.step(time, event.value);
                self.death = Some(time);
                self.is_out = true;
            }
            _ => {}
        }
    }

    /// Holds every curve until the robot's death, or else until the game's end.
    fn finish(&mut self, game_end: f64) {
        let end = self.death.unwrap_or(game_end);
        for curve in [&mut self.energy, &mut self.dealt, &mut self.taken, &mut self.score] {
            curve.hold_until(max(end, curve.last_time()));
        }
    }
}

/// Reads the curves of the selected game. They need no engine, so they are right for any version of the physics.
pub fn read_curves(log: &Log, selection: Selection) -> Result<GameCurves> {
    let mut record = None;
    let mut robots = Vec::new();
    let mut parts = GameParts::new(selection.chunks(log));
    for part in parts.by_ref() {
        match part? {
            GamePart::Chunk { chunk, events } => {
                if robots.is_empty() {
                    robots = starting_curves(&chunk)?;
                }
                for event in &events {
                    add_event(&mut robots, seconds(chunk.time_us(event.tick)), event);
                }
            }
            GamePart::End(game) => record = Some(game),
        }
    }

    let damage = parts.damage().clone();
    let record = record.ok_or_else(|| selection.nothing_in(log, &damage))?;
    for robot in &mut robots {
        robot.finish(seconds(record.time_us.end));
    }
    Ok(GameCurves { record, robots, damage })
}

fn starting_curves(chunk: &Chunk) -> Result<Vec<RobotCurves>> {
    let time = seconds(chunk.start_us());
    let robots = chunk.keyframe()?.robots;
    Ok(robots
        .iter()
        .map(|robot| RobotCurves::starting_at(time, robot))
        .collect())
}

fn add_event(robots: &mut [RobotCurves], time: f64, logged: &LoggedEvent) {
    let event = logged.event();
    let Some(robot) = event.robot else {
        // Points that name no robot are those of every robot that is still in the game.
        if event.kind == EventKind::Points {
            for survivor in robots.iter_mut().filter(|robot| !robot.is_out) {
                survivor.score.step(time, event.value);
            }
        }
        return;
    };
    if let Some(loss) = logged.loss() {
        raise(&mut robots[robot.index()].taken, time, loss);
        if let Some(dealer) = logged.opponent() {
            raise(&mut robots[dealer.index()].dealt, time, loss);
        }
    }
    robots[robot.index()].add_own_event(time, &event);
}

fn raise(total: &mut Curve, time: f64, amount: Thousandths) {
    total.step(time, total.last_value() + amount.to_f64());
}
