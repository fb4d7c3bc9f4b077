//! A game as a start state and its inputs: what a scenario file, a clip and a shrunk case all are.

use std::path::PathBuf;
use std::sync::Arc;

use rebattle_engine::{Command, EventKind, Game, State, World};

use crate::format::{Closing, GameLabel, Header, Provenance};
use crate::{Error, Output, Result, Writer};

/// One command of a scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    /// The tick at whose start it takes effect.
    pub tick: u32,
    /// The robot's place in the roster.
    pub robot: usize,
    /// The command.
    pub command: Command,
}

/// A game that needs no robots, because all that they say is written down.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The header of its log, with one arena and one game.
    pub header: Header,
    /// The rules and that arena.
    pub world: Arc<World>,
    /// The state before its first tick.
    pub start: State,
    /// The commands, by tick.
    pub orders: Vec<Order>,
    /// From each of these ticks on, ticks are so many microseconds long. Before, they are `update_interval`.
    pub steps: Vec<(u32, u32)>,
    /// The tick after which recording stops, if the game is not over by then.
    pub last_tick: Option<u32>,
    /// The events that it is there to show.
    pub expect: Vec<EventKind>,
    /// The files that it was read from: its own, and its arena's.
    pub files: Vec<PathBuf>,
}

impl Scenario {
    /// Goes through its ticks. `play` is given the game, the tick's length and each robot's batch, and is to step
    /// the game; it returns whether to go on.
    pub fn run<E>(&self, mut play: impl FnMut(&mut Game, u32, &[Vec<Command>]) -> Result<bool, E>) -> Result<Game, E> {
        let mut game = Game::new(self.world.clone(), self.start.clone());
        let (mut orders, mut steps) = (self.orders.iter().peekable(), self.steps.iter().peekable());
        let (mut batches, mut dt_us) = (vec![Vec::new(); self.start.robots.len()], self.world.rules().tick_micros());
        while !game.is_over() && self.last_tick.is_none_or(|last| game.state().game.next_tick() <= last) {
            let tick = game.state().game.next_tick();
            batches.iter_mut().for_each(Vec::clear);
            while let Some(order) = orders.next_if(|order| order.tick <= tick) {
                batches[order.robot].extend((order.tick == tick).then(|| order.command.clone()));
            }
            while let Some(step) = steps.next_if(|(from, _)| *from <= tick) {
                dt_us = step.1;
            }
            if !play(&mut game, if tick == 0 { 0 } else { dt_us }, &batches)? {
                break;
            }
        }
        Ok(game)
    }

    /// Returns the header, after making sure that it describes what will be played. It never claims a played game.
    fn header_of_its_log(&self) -> Result<Header> {
        let rules = self.world.rules();
        rules.check().map_err(Error::Request)?;
        if self.header.read_rules().ok().as_ref() != Some(rules) {
            return Err(Error::OtherRules {
                arena: self.header.arenas.first().map(|arena| arena.name.clone()).unwrap_or_default(),
            });
        }
        let mut header = self.header.clone();
        let is_shrunk = header.origin.kind == Provenance::Shrunk;
        header.origin = if is_shrunk { Provenance::Shrunk } else { Provenance::Scenario }.into();
        for robot in &mut header.robots {
            robot.player = None;
        }
        Ok(header)
    }

    /// Plays it into a log, and returns the log's bytes if that is in memory. `keep_going` sees each tick's outcome.
    pub fn record(&self, output: Output, mut keep_going: impl FnMut(&Game) -> bool) -> Result<Vec<u8>> {
        let mut writer = Writer::new(output, &self.header_of_its_log()?)?;
        let mut closing = Closing::Complete;
        writer.begin_game(self.header.first_game, GameLabel::default())?;
        let game = self.run(|game, dt_us, batches| {
            writer.step(game, dt_us, |robot| &batches[robot])?;
            writer.save_if_due()?;
            if !keep_going(game) {
                closing = Closing::Stopped;
            }
            Ok::<_, Error>(closing == Closing::Complete)
        })?;
        writer.end_game(game.state());
        writer.finish(closing)
    }
}
