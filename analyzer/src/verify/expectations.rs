//! This module holds a log's chunks to what its header promises. No tick is simulated here.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rebattle_engine::{Phase, State};
use rebattle_log::{Chunk, Closing, Dealer, Header, Log, Provenance};

use super::flaw::Flaw;
use super::provenance::{Seeding, has_whole_games, was_played};

/// This says what must be true of a log, going by its header.
pub(super) struct Expectations<'a> {
    header: &'a Header,
    dealer: Dealer,
    /// This holds each robot's team number.
    teams: Vec<u32>,
    /// Whether every game must run from tick 0 to its end, short of a stop.
    has_whole_games: bool,
    /// A tick after tick 0 must be this many microseconds long.
    tick_lengths: RangeInclusive<u32>,
}

impl<'a> Expectations<'a> {
    pub fn of(log: &'a Log) -> Expectations<'a> {
        let header = &log.header;
        Expectations {
            header,
            dealer: Dealer::of(header),
            teams: Header::team_numbers(&header.robots).collect(),
            has_whole_games: has_whole_games(header),
            tick_lengths: allowed_tick_lengths(log),
        }
    }

    /// Checks the header against itself.
    pub fn check_header(&self) -> Result<(), Flaw> {
        if !self.fits_origin() {
            return Err(Flaw::Origin);
        }
        let mut labels = BTreeSet::new();
        for robot in &self.header.robots {
            if !labels.insert(&robot.label) {
                let label = robot.label.clone();
                return Err(Flaw::RepeatedLabel { label });
            }
        }
        Ok(())
    }

    /// Whether a log of this origin can have the header's games, arenas and tournament.
    fn fits_origin(&self) -> bool {
        let header = self.header;
        let is_one_game = header.first_game == header.last_game;
        let is_scripted = matches!(header.origin.kind, Provenance::Scenario | Provenance::Shrunk);
        if is_scripted && (!is_one_game || header.arenas.len() != 1) {
            return false;
        }
        if header.origin.clip && !is_one_game {
            return false;
        }
        if let Some(branch) = &header.origin.taken_over
            && (!is_one_game || branch.game != header.first_game || header.tournament.is_some())
        {
            return false;
        }
        let could_be_a_sequence =
            self.has_whole_games && header.first_game == 1 && Seeding::of(header, 1) == Seeding::Required;
        header.tournament.is_none() || could_be_a_sequence
    }

    /// Checks what a chunk says of the moment before its first tick, and the lengths of its ticks.
    pub fn check_chunk(&self, chunk: &Chunk, keyframe: &State) -> Result<(), Flaw> {
        let game = chunk.game();
        let tick = chunk.ticks().start;
        if chunk.opens() && tick > 0 && self.has_whole_games {
            return Err(Flaw::MissingStart { game, tick });
        }
        if chunk.label().arena != self.dealer.arena(game) {
            return Err(Flaw::Arena { game, tick });
        }
        if chunk.start_us() != keyframe.game.time_us {
            return Err(Flaw::Clock { game, tick });
        }
        let teams = keyframe.robots.iter().map(|robot| &robot.team);
        if !teams.eq(&self.teams) {
            return Err(Flaw::Teams { game });
        }
        self.check_tick_lengths(chunk)
    }

    fn check_tick_lengths(&self, chunk: &Chunk) -> Result<(), Flaw> {
        let game = chunk.game();
        for rebattle_log::StepRun { ticks, micros, .. } in chunk.step_runs() {
            // Tick 0 takes no time.
            if ticks.contains(&0) && micros != 0 {
                return Err(Flaw::TickLength { game, tick: 0, micros });
            }
            let tick = ticks.start.max(1);
            if ticks.contains(&tick) && !self.tick_lengths.contains(&micros) {
                return Err(Flaw::TickLength { game, tick, micros });
            }
        }
        Ok(())
    }

    /// Checks that `next` may follow a chunk. The chunk ends in `last_state` if it is its game's last.
    pub fn check_join(
        &self,
        chunk: &Chunk,
        last_state: Option<&State>,
        next: &Chunk,
        next_keyframe: &State,
    ) -> Result<(), Flaw> {
        let game = chunk.game();
        check_has_every_outcome(chunk)?;
        if next.game() == game && next.label() != chunk.label() {
            let tick = next.ticks().start;
            return Err(Flaw::Arena { game, tick });
        }
        let Some(last_state) = last_state else { return Ok(()) };
        self.check_is_over(game, last_state)?;

        let starts_next_game = next.game() == game + 1 && next.ticks().start == 0;
        let has_right_reports = if self.header.restarts.come_before(next.game()) {
            // New processes have yet to ask for any.
            next_keyframe.robots.iter().all(|robot| robot.rotation_reports == 0)
        } else {
            have_same_rotation_reports(last_state, next_keyframe)
        };
        if self.has_whole_games && starts_next_game && !has_right_reports {
            return Err(Flaw::Start {
                game: next.game(),
                difference: "the robots' rotation_reports are not those of the game before".into(),
            });
        }
        Ok(())
    }

    /// Checks the log's last chunk against what its end record, if it has one, says of the recording.
    pub fn check_end(&self, chunk: &Chunk, last_state: Option<&State>, closing: Option<Closing>) -> Result<(), Flaw> {
        if matches!(closing, Some(Closing::Complete | Closing::Stopped)) {
            check_has_every_outcome(chunk)?;
        }
        if closing == Some(Closing::Stopped) && self.header.tournament.is_some() {
            return Err(Flaw::StoppedSequence);
        }
        if closing == Some(Closing::Complete)
            && let Some(last_state) = last_state
        {
            self.check_is_over(chunk.game(), last_state)?;
        }
        Ok(())
    }

    fn check_is_over(&self, game: u32, last_state: &State) -> Result<(), Flaw> {
        if self.has_whole_games && last_state.game.phase != Phase::Over {
            let tick = last_state.game.tick;
            return Err(Flaw::CutShort { game, tick });
        }
        Ok(())
    }
}

/// Returns the lengths, in microseconds, that a tick after tick 0 may have.
fn allowed_tick_lengths(log: &Log) -> RangeInclusive<u32> {
    if !was_played(&log.header) {
        0..=u32::MAX
    } else if log.header.realtime {
        1..=(log.rules.max_timestep * 1e6) as u32
    } else {
        log.rules.tick_micros()..=log.rules.tick_micros()
    }
}

/// Refuses a chunk that ends in a panic of the engine. No recording goes on after one, or ends in good order.
fn check_has_every_outcome(chunk: &Chunk) -> Result<(), Flaw> {
    let game = chunk.game();
    match chunk.fatal_tick() {
        Some(tick) => Err(Flaw::MissingOutcome { game, tick }),
        None => Ok(()),
    }
}

/// A robot keeps its choice of rotation reports from one game to the next.
fn have_same_rotation_reports(first: &State, second: &State) -> bool {
    let in_first = first.robots.iter().map(|robot| robot.rotation_reports);
    let in_second = second.robots.iter().map(|robot| robot.rotation_reports);
    in_first.eq(in_second)
}
