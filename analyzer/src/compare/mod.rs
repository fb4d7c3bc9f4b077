//! Saying exactly how two runs of a game differ: a log and this engine, two sets of rules, or two logs.

mod difference;
mod examine;
mod one_step;
mod report;

use std::collections::VecDeque;

use rebattle_engine::math::max;
use rebattle_engine::{Event, Game, State};
use rebattle_log::{Frame, Header, Log};
use serde::Serialize;

pub use difference::Difference;
pub(crate) use difference::{Comparer, Outcome, describe_event};
pub(crate) use examine::{examine_compact, examine_states};
pub use one_step::{FieldErrors, OneStep, ROUNDING};

use crate::curve::Curve;

/// How many ticks before a departure are shown with it.
const CONTEXT_TICKS: usize = 2;

/// How two runs differ.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// What the two sides are called, such as "recorded" and "now".
    pub sides: [&'static str; 2],
    /// Where they first differ.
    pub departure: Option<Departure>,
    /// What differs when every tick is played afresh from the first side's state, if that is known.
    pub one_step: Option<OneStep>,
    /// The curves of the game that departs.
    #[serde(skip)]
    pub overlay: Overlay,
}

/// The first tick on which two runs differ.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Departure {
    /// Its game.
    pub game: u32,
    /// Its number.
    pub tick: u32,
    /// Game time at its end, in seconds.
    pub time: f64,
    /// What is known to differ on that very tick.
    pub differences: Vec<Difference>,
    /// The commands and events of that tick and the two before, on the first side.
    pub context: Vec<String>,
    /// The tick of the next keyframe, where only those are known.
    pub keyframe_tick: Option<u32>,
    /// What differs there.
    pub keyframe_differences: Vec<Difference>,
}

/// Both sides of one game, for a chart.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// The game.
    pub game: u32,
    /// The roster.
    pub robots: Vec<rebattle_log::RobotEntry>,
    /// For each robot, its energy on each side.
    pub energy: Vec<[Curve; 2]>,
    /// The largest difference between the two sides in any robot's energy.
    pub energy_error: Curve,
    /// The largest distance between a robot's two positions, where both are known.
    pub position_error: Curve,
}

impl Overlay {
    pub(crate) fn new(header: &Header, game: u32) -> Overlay {
        Overlay {
            game,
            robots: header.robots.clone(),
            energy: vec![Default::default(); header.robots.len()],
            ..Overlay::default()
        }
    }

    pub(crate) fn add_energies(&mut self, time: f64, energies: impl Iterator<Item = [f64; 2]>) {
        let mut error = 0.0;
        for (curves, pair) in self.energy.iter_mut().zip(energies) {
            curves
                .iter_mut()
                .zip(pair)
                .for_each(|(curve, energy)| curve.step(time, max(energy, 0.0)));
            error = max(error, (pair[0] - pair[1]).abs());
        }
        self.energy_error.push(time, error);
    }

    pub(crate) fn add_states(&mut self, time: f64, old: &State, new: &State) {
        let pairs = || old.robots.iter().zip(&new.robots);
        self.add_energies(time, pairs().map(|(old, new)| [old.energy, new.energy]));
        self.position_error.push(
            time,
            pairs()
                .map(|(old, new)| (old.centre() - new.centre()).length())
                .fold(0.0, max),
        );
    }
}

/// The commands and events of the last few ticks.
#[derive(Default)]
pub(crate) struct Context(VecDeque<Vec<String>>);

impl Context {
    pub fn add<'a>(
        &mut self,
        log: &Log,
        tick: u32,
        batch: impl Fn(usize) -> &'a [rebattle_engine::Input],
        events: impl Iterator<Item = Event>,
    ) {
        let robots = log
            .header
            .robots
            .iter()
            .enumerate()
            .filter(|(robot, _)| !batch(*robot).is_empty());
        let commands = robots.map(|(robot, it)| {
            format!(
                "{}: {}",
                it.label,
                Vec::from_iter(batch(robot).iter().map(ToString::to_string)).join("; ")
            )
        });
        let lines = commands.chain(events.map(|event| describe_event(&log.header, &event)));
        self.0.truncate(CONTEXT_TICKS);
        self.0
            .push_front(lines.map(|line| format!("tick {tick}  {line}")).collect());
    }

    pub fn add_frame(&mut self, log: &Log, frame: &Frame) {
        self.add(
            log,
            frame.tick,
            frame.batches(),
            frame.events.iter().map(|event| event.event()),
        );
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().rev().flatten().cloned().collect()
    }
}

impl Departure {
    pub(crate) fn at(frame: &Frame, differences: Vec<Difference>, context: &Context) -> Departure {
        let (game, tick, time) = (frame.chunk.game(), frame.tick, frame.seconds());
        Departure {
            game,
            tick,
            time,
            differences,
            context: context.lines(),
            ..Departure::default()
        }
    }
}

impl<'a> Outcome<'a> {
    /// A frame's. Its events are the engine's own if it was simulated, and so exact.
    pub(crate) fn of_frame(frame: &Frame<'a>) -> Outcome<'a> {
        frame.engine.map(Outcome::of_game).unwrap_or_else(|| Outcome {
            state: frame.state,
            received: (0..frame.state.robots.len())
                .map(|robot| frame.received(rebattle_engine::RobotId::at(robot)))
                .collect(),
            events: frame.events.iter().map(|event| event.event()).collect(),
        })
    }

    pub(crate) fn of_game(game: &'a Game) -> Outcome<'a> {
        let received = (0..game.state().robots.len())
            .map(|robot| rebattle_log::lines_sent_by(game, rebattle_engine::RobotId::at(robot)))
            .collect();
        Outcome {
            state: game.state(),
            received,
            events: game.events().to_vec(),
        }
    }
}
