//! One game that its caller steps.

use rebattle_engine::{Command, Game, Message, RobotId};
use rebattle_log::{Closing, GameLabel, GameTick, RobotEntry, Writer};

use super::incidents::Incident;
use super::lineup::Lineup;
use super::referee::check_for_a_stop;
use super::seat::TickLength;
use crate::{Error, Output, Result};

/// This many ticks go by between looks at the clock and for a stop, when no robot keeps the host waiting.
const TICKS_BETWEEN_CHECKS: u32 = 32;
/// With more shots in flight than this, a tick is slow enough to look after each.
const CROWD_OF_SHOTS: usize = 1000;

/// A live game is a game with its robots in their seats. Each [`step`](LiveGame::step) plays one tick, and then gives
/// the robots their turns. It can be moved to another thread. Dropping it ends the robots' processes.
///
/// ```
/// use rebattle_engine::{Command, RobotId, Rules};
/// use rebattle_recorder::{LiveGame, Seat, Venue};
/// use rebattle_robots::builtin_robot;
///
/// let venue = Venue::find("ring", &[], &Rules::default(), &Default::default())?;
/// let game = venue.place(2, 42)?;
/// let seats = vec![Seat::Caller, Seat::Rust(builtin_robot("hunter").unwrap())];
/// let mut live = LiveGame::start(game, seats)?;
/// while !live.is_over() {
///     live.command(RobotId::at(0), Command::Accelerate(1.0))?;
///     live.step()?;
/// }
/// # Ok::<(), rebattle_recorder::Error>(())
/// ```
pub struct LiveGame {
    game: Game,
    /// This is the game's number in its log.
    number: u32,
    lineup: Lineup,
    roster: Vec<RobotEntry>,
    writer: Option<Writer<Output>>,
    /// Whether the log has a tick of this game, and not yet its last state.
    is_open_in_log: bool,
    /// Whether the log has any tick, to which a note could be added.
    has_recorded_a_tick: bool,
    /// The host's clock makes the next tick this many microseconds long.
    clock_dt_us: u32,
    /// These overrule the clock. They are in the order of their ticks.
    tick_lengths: Vec<TickLength>,
    /// After an error the robots' answers are incomplete, so no more ticks may be played.
    has_failed: bool,
}

/// This is what came of playing.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Played {
    /// This is the log, if it was written to memory.
    pub bytes: Vec<u8>,
    /// Whether play was stopped before its end.
    pub was_stopped: bool,
    /// Whether there is a log. There is none if nothing was recorded.
    pub has_log: bool,
    /// The user should know that robot programs did these things.
    pub incidents: Vec<Incident>,
}

/// This is what is left when the robots have gone. The log is not yet closed.
#[derive(Default)]
pub(crate) struct Concluded {
    pub writer: Option<Writer<Output>>,
    pub incidents: Vec<Incident>,
    /// Whether any robot's process ended before it was told to.
    pub has_exit: bool,
    /// Whether the last game was stopped before it was over.
    pub is_mid_game: bool,
    /// This is the number of the last game that is over, or of the one before the first.
    pub last_finished_game: u32,
}

impl Concluded {
    /// Closes the log, if there is one.
    pub fn close(self, closing: Closing) -> Result<Played> {
        let was_stopped = closing == Closing::Stopped;
        let mut played = Played {
            was_stopped,
            incidents: self.incidents,
            ..Played::default()
        };
        if let Some(writer) = self.writer {
            played.bytes = writer.finish(closing)?;
            played.has_log = true;
        }
        Ok(played)
    }

    /// Removes what has been written of the log.
    pub fn discard_log(&mut self) -> Result<()> {
        match self.writer.take().and_then(Writer::abandon) {
            Some(output) => output.discard(),
            None => Ok(()),
        }
    }
}

impl LiveGame {
    /// Puts a game together with robots that are ready for its next tick.
    pub(crate) fn new(game: Game, mut lineup: Lineup, roster: Vec<RobotEntry>) -> LiveGame {
        lineup.begin_game();
        LiveGame {
            clock_dt_us: game.world().rules().tick_micros(),
            game,
            number: 1,
            lineup,
            roster,
            writer: None,
            is_open_in_log: false,
            has_recorded_a_tick: false,
            tick_lengths: Vec::new(),
            has_failed: false,
        }
    }

    /// Records from the next tick on, as the game with this number and label.
    pub(crate) fn record_with(&mut self, mut writer: Writer<Output>, number: u32, label: GameLabel) -> Result<()> {
        if self.writer.is_some() {
            return Err(Error::AlreadyRecording);
        }
        writer.begin_game(number, label)?;
        self.go_on_recording(writer, number);
        Ok(())
    }

    /// Records from the next tick on, with a writer that has begun the game with this number.
    pub(crate) fn go_on_recording(&mut self, writer: Writer<Output>, number: u32) {
        self.writer = Some(writer);
        self.number = number;
    }

    /// Returns the game's number in its log.
    pub(crate) fn number(&self) -> u32 {
        self.number
    }

    /// Returns the game, as it stands after the last tick.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns each robot's label, name, team and colour.
    pub fn roster(&self) -> &[RobotEntry] {
        &self.roster
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Returns what the last tick sent a robot.
    pub fn messages(&self, robot: RobotId) -> &[Message] {
        self.game.messages(robot.index())
    }

    /// Gives a command for a robot that the caller plays. It takes effect at the start of the next tick.
    pub fn command(&mut self, robot: RobotId, command: Command) -> Result<()> {
        self.lineup.add_command(robot, command)
    }

    /// Sets the lengths of ticks, which otherwise come from the clock. Tick 0 takes no time in any case.
    pub fn set_tick_lengths(&mut self, mut lengths: Vec<TickLength>) {
        lengths.sort_by_key(|length| length.from_tick);
        for length in &mut lengths {
            length.micros = length.micros.min(rebattle_engine::limits::TICK_MICROS);
        }
        self.tick_lengths = lengths;
    }

    /// Plays the next tick, and then waits for the robots' answers to it.
    pub fn step(&mut self) -> Result<()> {
        self.step_or_stop(&mut || true)
    }

    /// Does as [`LiveGame::step`], but calls `keep_going` now and then, and often while a robot keeps it waiting. If
    /// that returns false, it fails with [`Error::Stopped`]. After any error, the game can only be finished.
    #[inline]
    pub fn step_or_stop(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<()> {
        if self.has_failed {
            return Err(Error::Stopped);
        }
        if self.is_over() {
            return Err(Error::GameIsOver);
        }
        // The flag stays set if either half fails.
        self.has_failed = true;
        let at = GameTick {
            game: self.number,
            tick: self.game.state().game.next_tick(),
        };
        self.play_tick(at)?;
        self.gather_answers(at, keep_going)?;
        self.has_failed = false;
        if self.is_over() {
            self.end_game_in_log();
        }
        Ok(())
    }

    /// Steps until the game is over.
    pub(crate) fn play_to_the_end(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Result<()> {
        while !self.is_over() {
            self.step_or_stop(keep_going)?;
        }
        Ok(())
    }

    /// Ends the robots, and closes the log if there is one.
    pub fn finish(self) -> Result<Played> {
        let closing = if self.is_over() {
            Closing::Complete
        } else {
            Closing::Stopped
        };
        let has_recorded_a_tick = self.has_recorded_a_tick;
        let mut concluded = self.conclude();
        if !has_recorded_a_tick {
            concluded.discard_log()?;
        }
        concluded.close(closing)
    }

    /// Lists the robots whose processes have ended, and which the next game would start again.
    pub(crate) fn stopped_robots(&self) -> Vec<RobotId> {
        self.lineup.stopped()
    }

    /// Goes on to the next game of a sequence, with the same robots and the same log.
    pub(crate) fn begin_next_game(
        &mut self,
        game: Game,
        label: GameLabel,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<()> {
        self.has_failed = true;
        self.lineup.restart_stopped(self.number + 1, &self.roster, &mut || {
            attend(&mut self.writer, keep_going)
        })?;
        self.game = game;
        self.number += 1;
        if let Some(writer) = &mut self.writer {
            writer.begin_game(self.number, label)?;
        }
        self.lineup.begin_game();
        self.has_failed = false;
        Ok(())
    }

    /// Ends the robots, and leaves it to the caller what becomes of the log.
    pub(crate) fn conclude(mut self) -> Concluded {
        self.end_game_in_log();
        let dismissed = self.lineup.dismiss(&self.roster);
        if let Some(writer) = &mut self.writer
            && self.has_recorded_a_tick
            && !self.has_failed
        {
            for farewell in &dismissed.farewells {
                writer.note(farewell);
            }
        }
        let is_mid_game = !self.game.is_over();
        Concluded {
            writer: self.writer,
            incidents: dismissed.incidents,
            has_exit: dismissed.has_exit,
            is_mid_game,
            last_finished_game: self.number - u32::from(is_mid_game),
        }
    }

    #[inline]
    fn play_tick(&mut self, at: GameTick) -> Result<()> {
        let dt_us = self.length_of(at.tick);
        self.lineup.add_scripted_input(at.tick);
        let batches = self.lineup.batches();
        if let Some(writer) = &mut self.writer {
            writer.step(&mut self.game, dt_us, |robot| &batches[robot])?;
            self.is_open_in_log = true;
            self.has_recorded_a_tick = true;
        } else {
            self.game.state().check_limits()?;
            self.game.step_with_acts(dt_us, |robot| &batches[robot]);
        }
        // Notes from start-up have had no tick to go with until now.
        self.record_notes(at);
        self.lineup.end_tick(at, &self.game);
        Ok(())
    }

    #[inline]
    fn length_of(&self, tick: u32) -> u32 {
        if tick == 0 {
            return 0;
        }
        let begun = self.tick_lengths.partition_point(|length| length.from_tick <= tick);
        self.tick_lengths[..begun]
            .last()
            .map_or(self.clock_dt_us, |length| length.micros)
    }

    #[inline]
    fn gather_answers(&mut self, at: GameTick, keep_going: &mut dyn FnMut() -> bool) -> Result<()> {
        let is_time_to_check = at.tick.is_multiple_of(TICKS_BETWEEN_CHECKS)
            || self.lineup.has_programs()
            || self.game.state().shots.len() > CROWD_OF_SHOTS;
        if is_time_to_check {
            attend(&mut self.writer, keep_going)?;
        }
        let messages = |robot| self.game.messages(robot);
        self.clock_dt_us = self
            .lineup
            .take_turns(messages, &mut || attend(&mut self.writer, keep_going))?;
        self.record_notes(at);
        Ok(())
    }

    #[inline]
    fn record_notes(&mut self, at: GameTick) {
        // Only programs give rise to notes.
        if !self.lineup.has_programs() {
            return;
        }
        for note in self.lineup.take_notes(at) {
            if let Some(writer) = &mut self.writer {
                writer.note(&note);
            }
        }
    }

    fn end_game_in_log(&mut self) {
        if let Some(writer) = &mut self.writer
            && self.is_open_in_log
        {
            writer.end_game(self.game.state());
            self.is_open_in_log = false;
        }
    }
}

/// Does what can't wait for the robots: saving the log, and noticing a request to stop.
fn attend(writer: &mut Option<Writer<Output>>, keep_going: &mut dyn FnMut() -> bool) -> Result<()> {
    if let Some(writer) = writer {
        writer.save_if_due()?;
    }
    check_for_a_stop(keep_going)
}
