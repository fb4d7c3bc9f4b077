//! Playing one game after another with robots that have been started.

use rebattle_engine::{Game, Message};

use super::referee::{Halt, Referee};
use crate::Writer;
use crate::incidents::Incidents;

/// How many ticks go by between looks at the clock, when no robot keeps the host waiting.
const TICKS_BETWEEN_CHECKS: u32 = 32;
/// With more shots in flight than this, a tick is slow enough to look at the clock after each.
const CROWD_OF_SHOTS: usize = 1000;

/// A sequence under way.
pub(super) struct Session<'a> {
    pub referee: Referee<'a>,
    pub writer: Writer,
    /// For each robot that is a program: its place in the roster, and its incidents.
    pub programs: Vec<(usize, Incidents)>,
    /// These warnings go to their robots after the first game's tick 0.
    pub reminders: Vec<(usize, Message)>,
}

impl Session<'_> {
    /// Plays and records one game, as far as it goes.
    pub fn play(&mut self, number: u32, game: &mut Game) -> Result<(), Halt> {
        self.referee.host.begin_game();
        let mut dt_us = 0;
        while !game.is_over() {
            let tick = game.state().game.next_tick();
            self.play_tick((number, tick), game, dt_us)?;
            let answered = self.gather_answers(tick, game);
            if answered.is_err() {
                self.writer.end_game(game.state());
            }
            dt_us = answered?;
            self.take_notes((number, tick));
        }
        self.writer.end_game(game.state());
        Ok(())
    }

    #[inline]
    fn play_tick(&mut self, when: (u32, u32), game: &mut Game, dt_us: u32) -> Result<(), Halt> {
        let batches = self.referee.host.batches();
        self.writer.step(game, dt_us, |robot| &batches[robot])?;
        if when.1 == 0 {
            self.take_notes(when);
        }
        for (robot, incidents) in &mut self.programs {
            incidents.see_tick(when, &self.referee.host.batches()[*robot], game.messages(*robot));
        }
        self.referee.host.clear_batches();
        Ok(())
    }

    /// Gives the robots a tick's messages, and returns the next tick's length.
    #[inline]
    fn gather_answers(&mut self, tick: u32, game: &Game) -> Result<u32, Halt> {
        let is_time_to_check = tick.is_multiple_of(TICKS_BETWEEN_CHECKS)
            || !self.programs.is_empty()
            || game.state().shots.len() > CROWD_OF_SHOTS;
        self.referee.wait(Some(&mut self.writer), |host, keep_going| {
            for (robot, warning) in self.reminders.drain(..) {
                host.tell(robot, &warning);
            }
            if is_time_to_check {
                keep_going();
            }
            host.take_turns(|robot| game.messages(robot), keep_going)
        })
    }

    /// Puts the host's notes with the last tick.
    #[inline]
    fn take_notes(&mut self, when: (u32, u32)) {
        for note in self.referee.host.take_notes() {
            self.writer.note(&note);
            if let Some((_, incidents)) = self.programs.iter_mut().find(|(robot, _)| *robot == note.robot) {
                incidents.see_note(when, &note);
            }
        }
    }
}
