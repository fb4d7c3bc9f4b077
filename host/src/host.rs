//! This module runs the robots of a sequence: it starts them, gives them their turns, and ends them.

use std::time::{Duration, Instant};

use rebattle_engine::math::min;
use rebattle_engine::{Command, HostAct, Input, Message, RobotId, Rules, limits};
use rebattle_robots::{MakeRobot, Note, NoteKind, Robot};

use crate::answers::{Answers, Exit};
use crate::error::HostError;
use crate::hosting::{Clock, Hosting, Player};
use crate::pdb::Console;
use crate::process::TurnLimits;
use crate::program_player::{ProgramPlayer, Terms};
use crate::programs::Programs;
use crate::remark::RobotRemark;

const MICROS_PER_SECOND: f64 = 1e6;

/// A greeting is what a robot is told when it is started.
#[derive(Clone, Debug, PartialEq)]
pub struct Greeting {
    /// This is the robot to start.
    pub robot: RobotId,
    /// All its randomness comes from this seed.
    pub seed: u64,
    /// These messages wait for it.
    pub messages: Vec<Message>,
}

/// This is what came of telling the robots to exit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LastWords {
    /// Robots have printed these since the last tick.
    pub farewells: Vec<Note>,
    /// These remarks have not been taken.
    pub remarks: Vec<RobotRemark>,
}

/// A host runs the robots of a sequence. Dropping it kills their processes.
///
/// The methods that wait call `keep_going` about once a millisecond, and give up when it returns false. After
/// that, or after an error, the batches are incomplete, and no tick may be played with them.
///
/// A host may be moved to another thread at any time, and its robots outlive the thread that started them.
pub struct Host {
    rules: Rules,
    clock: Clock,
    /// This has an entry for each robot, which is `None` unless Rust code in this process plays it.
    makers: Vec<Option<MakeRobot>>,
    /// These are the robots that the makers have made.
    rust_robots: Vec<Option<Box<dyn Robot + Send>>>,
    programs: Programs,
    answers: Answers,
    /// A Rust robot answers into this, which is then emptied into its batch.
    commands: Vec<Command>,
    last_tick: Instant,
    /// This is the length that `take_turns` last gave for a tick.
    tick_micros: u32,
}

impl Host {
    /// Makes a host of players. None is started yet.
    pub fn new(players: &[Player], rules: &Rules, mut hosting: Hosting) -> Host {
        let mut makers = vec![None; players.len()];
        let mut program_players = Vec::new();
        for (index, player) in players.iter().enumerate() {
            match player {
                Player::Rust(make_robot) => makers[index] = Some(make_robot.clone()),
                Player::External => {}
                Player::Program(program) => {
                    program_players.push(ProgramPlayer::new(RobotId::at(index), program.clone()));
                    hosting.confinement.hidden.extend(program.belongings());
                }
            }
        }
        let limits = TurnLimits {
            tick: Duration::from_micros(rules.tick_micros().into()),
            startup: Duration::from_secs_f64(rules.startup_time),
            competition: hosting.competition,
            unlimited: false,
        };
        Host {
            rules: rules.clone(),
            clock: hosting.clock,
            makers,
            rust_robots: players.iter().map(|_| None).collect(),
            programs: Programs::new(program_players, Terms { hosting, limits }),
            answers: Answers::new(players.len()),
            commands: Vec::new(),
            last_tick: Instant::now(),
            tick_micros: rules.tick_micros(),
        }
    }

    /// Starts robots, each with the messages that greet it, and waits for their start-up.
    pub fn start(&mut self, greetings: &[Greeting], keep_going: &mut dyn FnMut() -> bool) -> Result<(), HostError> {
        for greeting in greetings {
            self.answers.add_act(greeting.robot, HostAct::Started);
            self.make_rust_robot(greeting.robot, greeting.seed);
            for message in &greeting.messages {
                self.tell(greeting.robot, message);
            }
        }
        for greeting in greetings {
            self.programs.start(greeting.robot, greeting.seed)?;
        }
        self.programs.wait_for_turns_to_end(&mut self.answers, keep_going)
    }

    /// Makes a Rust robot afresh, with no greeting and no trace in its batch. Any other player is left as it is.
    pub fn make_rust_robot(&mut self, robot: RobotId, seed: u64) {
        if let Some(make_robot) = &self.makers[robot.index()] {
            self.rust_robots[robot.index()] = Some(make_robot(seed));
        }
    }

    /// Readies the host for a new game.
    pub fn begin_game(&mut self) {
        self.programs.begin_game();
        self.last_tick = Instant::now();
    }

    /// Sends a robot a message of the host's own. A program gets it with the messages of its next turn.
    pub fn tell(&mut self, robot: RobotId, message: &Message) {
        self.answers.add_sent(robot, message);
        if let Some(rust_robot) = &mut self.rust_robots[robot.index()] {
            let batch = self.answers.batch_mut(robot);
            give_turn(
                rust_robot.as_mut(),
                std::slice::from_ref(message),
                &mut self.commands,
                batch,
            );
        } else if let Some(player) = self.programs.player_mut(robot) {
            player.queue(message);
        }
    }

    /// Adds to a robot's batch for the next tick.
    pub fn add_input(&mut self, robot: RobotId, input: Input) {
        self.answers.batch_mut(robot).push(input);
    }

    /// Replaces a robot's batch for the next tick.
    pub fn replace_batch(&mut self, robot: RobotId, batch: Vec<Input>) {
        *self.answers.batch_mut(robot) = batch;
    }

    /// Forgets the commands that the last tick has used.
    pub fn clear_batches(&mut self) {
        for batch in &mut self.answers.batches {
            batch.clear();
        }
        self.answers.exits.clear();
    }

    /// Gives each robot its messages, which `messages` looks up by the robot's index, and gathers the answers.
    /// Returns the next tick's length in microseconds.
    pub fn take_turns<'a>(
        &mut self,
        messages: impl Fn(usize) -> &'a [Message],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<u32, HostError> {
        let messages_of = |robot: RobotId| messages(robot.index());
        if self.programs.terms.limits.competition {
            let tick_seconds = f64::from(self.tick_micros) / MICROS_PER_SECOND;
            self.programs
                .charge_allowances(messages_of, tick_seconds, &self.rules, &mut self.answers);
        }
        // Programs go first, so that those on the real clock work while the Rust robots do.
        self.programs.begin_turns(messages_of);
        self.give_rust_robots_turns(&messages);
        match self.clock {
            Clock::Realtime => self.tick_micros = self.wait_in_real_time(keep_going)?,
            Clock::Lockstep if self.programs.is_empty() => {}
            Clock::Lockstep => self.programs.wait_for_turns_to_end(&mut self.answers, keep_going)?,
        }
        Ok(self.tick_micros)
    }

    /// Returns, for each robot, what it and the host have said since [`Host::clear_batches`]: the next tick's input.
    pub fn batches(&self) -> &[Vec<Input>] {
        &self.answers.batches
    }

    /// Lists the exits that are in the batches.
    pub fn exits(&self) -> &[Exit] {
        &self.answers.exits
    }

    /// Takes the notes that were made since the last call.
    pub fn take_notes(&mut self) -> std::vec::Drain<'_, Note> {
        self.answers.notes.drain(..)
    }

    /// Takes the remarks that were made since the last call.
    pub fn take_remarks(&mut self) -> std::vec::Drain<'_, RobotRemark> {
        self.answers.remarks.drain(..)
    }

    /// Lists the robots that are programs and have no process.
    pub fn stopped(&self) -> impl Iterator<Item = RobotId> {
        self.programs.stopped()
    }

    /// Kills a robot's process.
    pub fn stop(&mut self, robot: RobotId) {
        if let Some(player) = self.programs.player_mut(robot) {
            player.stop();
        }
    }

    /// Returns the id of a robot's process, if it has one. It is also the id of the robot's process group.
    pub fn process_id(&mut self, robot: RobotId) -> Option<i32> {
        Some(self.programs.player_mut(robot)?.process()?.id())
    }

    /// Lets the user talk to pdb in a Python robot that has yet to be started. Every turn may then take as long as it
    /// likes.
    pub fn connect_pdb(&mut self, robot: RobotId, console: Box<dyn Console>) -> Result<(), HostError> {
        if let Some(player) = self.programs.player_mut(robot) {
            player.connect_pdb(console).map_err(HostError::Shortage)?;
            self.programs.terms.limits.unlimited = true;
        }
        Ok(())
    }

    /// Stops a robot in pdb if that is connected, and otherwise until someone sends its processes `SIGCONT`. From then
    /// on every turn may take as long as it likes. Returns whether the robot has a process that could be stopped so.
    pub fn pause(&mut self, robot: RobotId) -> bool {
        let is_paused = self.programs.player_mut(robot).is_some_and(ProgramPlayer::pause);
        self.programs.terms.limits.unlimited |= is_paused;
        is_paused
    }

    /// Sends `ExitRobot`, allows a short grace, and kills what is left. Robots may be started again afterwards.
    pub fn finish(&mut self) -> LastWords {
        self.give_rust_robots_turns(|_| &[Message::ExitRobot]);
        self.programs.ask_to_exit(&mut self.answers);
        let last_words = LastWords {
            farewells: farewells(&self.answers.batches),
            remarks: std::mem::take(&mut self.answers.remarks),
        };
        self.clear_batches();
        last_words
    }

    /// Gives a turn to each Rust robot that has messages.
    #[inline]
    fn give_rust_robots_turns<'a>(&mut self, messages: impl Fn(usize) -> &'a [Message]) {
        let robots_and_batches = self.rust_robots.iter_mut().zip(&mut self.answers.batches);
        for (index, (robot, batch)) in robots_and_batches.enumerate() {
            let messages = messages(index);
            if let Some(robot) = robot
                && !messages.is_empty()
            {
                give_turn(robot.as_mut(), messages, &mut self.commands, batch);
            }
        }
    }

    /// Waits until the next tick is due, and ends all turns. Returns that tick's length in microseconds.
    fn wait_in_real_time(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<u32, HostError> {
        let due = self.last_tick + Duration::from_secs_f64(self.rules.update_interval / self.rules.timescale);
        self.programs.attend_until(due, keep_going)?;
        self.programs.end_turns_now(&mut self.answers)?;

        let now = Instant::now();
        let elapsed = now - self.last_tick;
        self.last_tick = now;
        let tick_seconds = min(elapsed.as_secs_f64() * self.rules.timescale, self.rules.max_timestep);
        let tick_micros = (tick_seconds * MICROS_PER_SECOND) as u32;
        Ok(tick_micros.clamp(1, limits::TICK_MICROS))
    }
}

/// Gives a Rust robot its messages, and adds its answers to its batch. `commands` is empty before and after.
#[inline]
fn give_turn(robot: &mut dyn Robot, messages: &[Message], commands: &mut Vec<Command>, batch: &mut Vec<Input>) {
    robot.take_turn(messages, commands);
    if !commands.is_empty() {
        batch.extend(commands.drain(..).map(Input::Command));
    }
}

/// Makes a note of all that is printed in batches that no tick will use.
fn farewells(batches: &[Vec<Input>]) -> Vec<Note> {
    let mut notes = Vec::new();
    for (index, batch) in batches.iter().enumerate() {
        let robot = RobotId::at(index);
        for command in batch.iter().filter_map(Input::command) {
            if matches!(command, Command::Print(_) | Command::Debug(_)) {
                notes.push(Note {
                    robot,
                    kind: NoteKind::Farewell,
                    text: command.to_string().into(),
                });
            }
        }
    }
    notes
}
