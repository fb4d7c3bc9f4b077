//! What can play a robot in a live game.

use std::collections::VecDeque;

use rebattle_engine::{Input, RobotId};
use rebattle_host::{Player, Program};
use rebattle_log::{Log, Selection};
use rebattle_robots::MakeRobot;

use crate::Result;

/// A seat says what plays one robot of a [`LiveGame`](crate::LiveGame).
#[derive(Clone)]
#[non_exhaustive]
pub enum Seat {
    /// Rust code in this process plays it.
    Rust(MakeRobot),
    /// A program plays it, through pipes.
    Program(Program),
    /// It repeats input that was recorded or written down, whatever it is told.
    Recorded(Script),
    /// The caller plays it, through [`LiveGame::command`](crate::LiveGame::command).
    Caller,
}

impl From<Player> for Seat {
    fn from(player: Player) -> Seat {
        match player {
            Player::Rust(make) => Seat::Rust(make),
            Player::Program(program) => Seat::Program(program),
            Player::External => Seat::Caller,
        }
    }
}

/// This is one input of a [`Script`].
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    /// The input takes effect at the start of this tick.
    pub tick: u32,
    /// This is the command, or the act of the host.
    pub input: Input,
}

/// A script is one robot's input for one game.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// These are in the order of their ticks.
    lines: VecDeque<ScriptLine>,
}

impl Script {
    /// Makes a script. Lines of the same tick keep their order.
    pub fn new(mut lines: Vec<ScriptLine>) -> Script {
        lines.sort_by_key(|line| line.tick);
        Script { lines: lines.into() }
    }

    /// Reads what a robot said in one game of a log, and what its host did to it.
    pub fn from_log(log: &Log, game: u32, robot: RobotId) -> Result<Script> {
        let robots = log.header.robots.len();
        if robot.index() >= robots {
            return Err(rebattle_engine::StateError::NoSuchRobot { robot, robots }.into());
        }
        let selection = Selection::game(game);
        let mut chunks = selection.chunks(log);
        let mut lines = VecDeque::new();
        let mut has_found_the_game = false;
        for chunk in chunks.by_ref() {
            let chunk = chunk?;
            let inputs = chunk.inputs()?;
            has_found_the_game = true;
            for tick in chunk.ticks() {
                for input in inputs.at(tick)(robot.index()) {
                    lines.push_back(ScriptLine {
                        tick,
                        input: input.clone(),
                    });
                }
            }
        }
        // A script with a gap would play on as if the robot had been silent.
        if !has_found_the_game || !chunks.damage().losses.is_empty() {
            return Err(selection.nothing_in(log, chunks.damage()).into());
        }
        Ok(Script { lines })
    }

    /// Takes out the next input for a tick. Lines of earlier ticks are dropped.
    pub(super) fn take_input(&mut self, tick: u32) -> Option<Input> {
        while let Some(line) = self.lines.pop_front_if(|line| line.tick <= tick) {
            if line.tick == tick {
                return Some(line.input);
            }
        }
        None
    }
}

/// This sets the length of ticks, in place of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickLength {
    /// The length holds from this tick on, until another is set.
    pub from_tick: u32,
    /// This is the length in microseconds.
    pub micros: u32,
}
