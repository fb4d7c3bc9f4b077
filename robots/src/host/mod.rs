//! Running the robots of a sequence: starting them, giving them their turns, and ending them.

mod error;
mod seat;

use std::time::{Duration, Instant};

use rebattle_engine::math::min;
use rebattle_engine::{Command, Message, Rules, Text, limits};

use crate::process::{Ending, Patience, Program, prepare_host, wait_for_output};
use crate::protocol::message_line;
use crate::robot::{MakeRobot, Robot};
pub use error::HostError;
use seat::ProgramSeat;

/// How long a robot has to obey `ExitRobot`.
const GRACE: Duration = Duration::from_millis(200);
const SHORTEST_WAIT: Duration = Duration::from_micros(20);
const LONGEST_WAIT: Duration = Duration::from_millis(1);

/// What plays a robot.
#[derive(Clone)]
pub enum Player {
    /// Rust code in this process.
    Rust(MakeRobot),
    /// A program on pipes.
    Program(Program),
}

/// When a tick goes ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// As soon as every robot has finished its turn.
    #[default]
    Lockstep,
    /// When it is due, as in the original.
    Realtime,
}

/// How robots are run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hosting {
    /// When a tick goes ahead.
    pub clock: Clock,
    /// Whether CPU allowances apply.
    pub competition: bool,
    /// Whether a robot may compute, or be stopped, for as long as it likes, as under a debugger.
    pub unlimited: bool,
}

/// What a [`Note`] is. Logs hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// What a robot wrote to its standard error.
    StandardError,
    /// Why the host, and not the robot, ended a turn.
    Fallback,
    /// The seconds of CPU time that a robot has used, in competition mode.
    CpuUse,
    /// A limit that was applied.
    Limit,
    /// A `Print` or `Debug` command that a robot sent after its sequence's last tick, when no tick was left to take it.
    Farewell,
}

/// A robot's process has ended, so the robot forfeits if the next tick is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// The robot's place in the roster.
    pub robot: usize,
    /// Whether it died of a signal that someone else may have sent.
    pub may_be_from_outside: bool,
}

/// Something about a robot that depends on timing, and has no effect on the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The robot's place in the roster.
    pub robot: usize,
    /// What kind of note.
    pub kind: NoteKind,
    /// Its text.
    pub text: Text,
}

/// The robots of a sequence. Dropping it kills their processes.
///
/// The methods that wait call `keep_going` about once a millisecond, and give up when it returns false. After
/// that, or after an error, the batches are incomplete, and no tick may be played with them.
pub struct Host {
    rules: Rules,
    hosting: Hosting,
    robots: Vec<Option<Box<dyn Robot>>>,
    programs: Vec<ProgramSeat>,
    batches: Vec<Vec<Command>>,
    notes: Vec<Note>,
    exits: Vec<Exit>,
    last_tick: Instant,
    dt_us: u32,
}

impl Host {
    /// Takes players, each with its seed. No process is started yet.
    pub fn new<'a>(players: impl IntoIterator<Item = (&'a Player, u64)>, rules: &Rules, hosting: Hosting) -> Host {
        let (mut robots, mut programs) = (Vec::new(), Vec::new());
        for (robot, (player, seed)) in players.into_iter().enumerate() {
            robots.push(match player {
                Player::Rust(make) => Some(make(seed)),
                Player::Program(program) => {
                    programs.push(ProgramSeat::new(robot, program.clone(), seed));
                    None
                }
            });
        }
        if !programs.is_empty() {
            prepare_host();
        }
        let batches = vec![Vec::new(); robots.len()];
        Host {
            rules: rules.clone(),
            hosting,
            robots,
            programs,
            batches,
            notes: Vec::new(),
            exits: Vec::new(),
            last_tick: Instant::now(),
            dt_us: rules.tick_micros(),
        }
    }

    /// Starts robots, each with the messages that greet it, and waits for their start-up.
    pub fn start(
        &mut self,
        greetings: &[(usize, Vec<Message>)],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), HostError> {
        for (robot, greeting) in greetings {
            self.batches[*robot].push(Command::Started);
            greeting.iter().for_each(|message| self.tell(*robot, message));
        }
        for seat in &mut self.programs {
            if greetings.iter().any(|(robot, _)| *robot == seat.robot) {
                seat.start()?;
            }
        }
        self.wait_in_lockstep(keep_going)
    }

    /// Readies the host for a new game.
    pub fn begin_game(&mut self) {
        self.programs.iter_mut().for_each(ProgramSeat::begin_game);
        self.last_tick = Instant::now();
    }

    /// Sends a robot a message of the host's own, with its next batch.
    pub fn tell(&mut self, robot: usize, message: &Message) {
        self.batches[robot].push(Command::Sent(message_line(message).into()));
        match self.programs.iter_mut().find(|seat| seat.robot == robot) {
            Some(seat) => seat.queue(message),
            None => self.robots[robot]
                .iter_mut()
                .for_each(|it| it.take_turn(std::slice::from_ref(message), &mut self.batches[robot])),
        }
    }

    /// Forgets the commands that the last tick has used.
    pub fn clear_batches(&mut self) {
        self.batches.iter_mut().for_each(Vec::clear);
        self.exits.clear();
    }

    /// Gives each robot its messages, and gathers the answers. Returns the next tick's length in microseconds.
    pub fn take_turns<'a>(
        &mut self,
        messages: impl Fn(usize) -> &'a [Message],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<u32, HostError> {
        if self.hosting.competition {
            self.charge_allowances(&messages);
        }
        for seat in &mut self.programs {
            seat.begin_turn(messages(seat.robot));
        }
        for (index, (robot, batch)) in self.robots.iter_mut().zip(&mut self.batches).enumerate() {
            if let (Some(robot), messages @ [_, ..]) = (robot, messages(index)) {
                robot.take_turn(messages, batch);
            }
        }
        if self.hosting.clock == Clock::Realtime {
            self.dt_us = self.wait_in_real_time(keep_going)?;
        } else if !self.programs.is_empty() {
            self.wait_in_lockstep(keep_going)?;
        }
        Ok(self.dt_us)
    }

    /// Charges the robots that are about to have a turn for the tick just played.
    fn charge_allowances<'a>(&mut self, messages: impl Fn(usize) -> &'a [Message]) {
        for place in 0..self.programs.len() {
            let (seat, dt) = (&mut self.programs[place], f64::from(self.dt_us) / 1e6);
            let robot = seat.robot;
            if !messages(robot).is_empty()
                && let Some(warning) = seat.charge(dt, &self.rules, &mut self.batches[robot], &mut self.notes)
            {
                self.tell(robot, &warning);
            }
        }
    }

    fn patience(&self) -> Patience {
        let (tick, startup) =
            (Duration::from_secs_f64(self.rules.update_interval), Duration::from_secs_f64(self.rules.startup_time));
        Patience { tick, startup, competition: self.hosting.competition, unlimited: self.hosting.unlimited }
    }

    fn end_turn(&mut self, place: usize, ending: Ending) -> Result<(), HostError> {
        let seat = &mut self.programs[place];
        let exit = seat.end_turn(ending, &mut self.batches[seat.robot], &mut self.notes)?;
        self.exits.extend(exit);
        Ok(())
    }

    /// Ends the turns that are over, and says whether any is left.
    fn poll(&mut self, patience: &Patience) -> Result<bool, HostError> {
        for place in 0..self.programs.len() {
            let seat = &mut self.programs[place];
            if seat.is_in_turn()
                && let Some(ending) = seat.poll(patience)?
            {
                self.end_turn(place, ending)?;
            }
        }
        Ok(self.programs.iter().any(ProgramSeat::is_in_turn))
    }

    fn wait_in_lockstep(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<(), HostError> {
        let patience = self.patience();
        let mut pause = SHORTEST_WAIT;
        while self.poll(&patience)? && (pause < LONGEST_WAIT || keep_going()) {
            wait_for_output(
                self.programs.iter().filter(|seat| seat.is_in_turn()).flat_map(ProgramSeat::outputs),
                pause,
            );
            pause = (pause * 5 / 4).min(LONGEST_WAIT);
        }
        Ok(())
    }

    fn wait_in_real_time(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<u32, HostError> {
        let Rules { update_interval, max_timestep, timescale, .. } = self.rules;
        let due = self.last_tick + Duration::from_secs_f64(update_interval / timescale);
        while let Some(left) = due.checked_duration_since(Instant::now()).filter(|_| keep_going()) {
            wait_for_output(self.programs.iter().flat_map(ProgramSeat::outputs), left.min(20 * LONGEST_WAIT));
            self.programs.iter_mut().for_each(ProgramSeat::drain);
        }
        let patience = self.patience();
        for place in 0..self.programs.len() {
            let seat = &mut self.programs[place];
            if seat.is_in_turn() {
                let ending = seat.poll(&patience)?.unwrap_or_else(|| seat.ending_on_the_clock());
                self.end_turn(place, ending)?;
            }
        }
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_tick, now);
        Ok(((min(elapsed.as_secs_f64() * timescale, max_timestep) * 1e6) as u32).clamp(1, limits::TICK_MICROS))
    }

    /// For each robot, what it and the host have said since [`Host::clear_batches`]: the next tick's input.
    pub fn batches(&self) -> &[Vec<Command>] {
        &self.batches
    }

    /// Lists the exits that are in the batches.
    pub fn exits(&self) -> &[Exit] {
        &self.exits
    }

    /// The notes made since the last call.
    pub fn take_notes(&mut self) -> std::vec::Drain<'_, Note> {
        self.notes.drain(..)
    }

    /// The robots that are programs and have no process.
    pub fn stopped(&self) -> impl Iterator<Item = usize> {
        self.programs.iter().filter(|seat| seat.process_id().is_none()).map(|seat| seat.robot)
    }

    /// Kills a robot's process.
    pub fn stop(&mut self, robot: usize) {
        self.programs.iter_mut().filter(|seat| seat.robot == robot).for_each(ProgramSeat::stop);
    }

    /// The id of a robot's process, if it has one.
    pub fn process_id(&self, robot: usize) -> Option<i32> {
        self.programs.iter().find(|seat| seat.robot == robot)?.process_id()
    }

    /// Sends `ExitRobot`, allows a short grace, and kills what is left. Returns what robots have printed since the last
    /// tick.
    pub fn finish(mut self) -> Vec<Note> {
        for (robot, batch) in self.robots.iter_mut().zip(&mut self.batches) {
            if let Some(robot) = robot {
                robot.take_turn(&[Message::ExitRobot], batch);
            }
        }
        self.programs.iter_mut().for_each(|seat| seat.begin_turn(&[Message::ExitRobot]));
        let asked = Instant::now();
        while self.programs.iter_mut().fold(false, |any, seat| seat.lingers() | any) && asked.elapsed() < GRACE {
            std::thread::sleep(LONGEST_WAIT / 4);
        }
        for seat in &mut self.programs {
            seat.take_last_words(&mut self.batches[seat.robot]);
        }
        let mut farewells = Vec::new();
        for (robot, batch) in self.batches.iter().enumerate() {
            for command in batch {
                if matches!(command, Command::Print(_) | Command::Debug(_)) {
                    farewells.push(Note { robot, kind: NoteKind::Farewell, text: command.to_string().into() });
                }
            }
        }
        farewells
    }
}
