//! What a log's header promises of its games, and holding each chunk to that. No tick is simulated here.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rebattle_engine::{HostAct, Phase, Starts, State};
use rebattle_log::{Chunk, Closing, Dealer, Header, Log, Provenance};

use super::{Flaw, are_identical};
use crate::Result;
use crate::compare::Comparer;

/// Whether a game's start must be the one that the seed deals.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seeding {
    Required,
    /// The log doesn't say where it comes from, and could be a scenario's.
    Possible,
    /// A scenario laid the start down.
    None,
}

/// How the first chunk of a game stands with the seed.
pub(super) enum StartCheck {
    Seeded,
    /// The seed did not deal it, and the log's origin allows that.
    Unseeded,
    Wrong(Flaw),
}

/// What must be true of a log, going by its header.
pub(super) struct Expectations<'a> {
    pub log: &'a Log,
    dealer: Dealer,
    /// There is one for each arena.
    starts: Vec<Starts>,
    teams: Vec<u32>,
    /// Whether every game must run from tick 0 to its end, short of a stop.
    has_whole_games: bool,
    /// A tick after tick 0 must be this many microseconds long.
    tick_lengths: RangeInclusive<u32>,
    /// The largest error in a start that passes, if any does.
    tolerance: Option<f64>,
}

/// Format 1 doesn't record a log's origin, but much follows from its header. A scenario's log has one arena and no
/// layouts. So has a run that is like one, and only the first game of such a run starts as the scenario did.
fn seeding(header: &Header, game: u32) -> Seeding {
    let is_first = game == header.first_game;
    let has_a_scenarios_arena = matches!(&header.arenas[..], [arena] if arena.layouts.is_empty());
    match header.origin.kind {
        Provenance::Scenario | Provenance::Shrunk => Seeding::None,
        Provenance::PlayedFromScenario if is_first => Seeding::None,
        Provenance::Unrecorded if is_first && has_a_scenarios_arena && header.tournament.is_none() => Seeding::Possible,
        _ => Seeding::Required,
    }
}

impl<'a> Expectations<'a> {
    pub fn new(log: &'a Log, tolerance: Option<f64>) -> Expectations<'a> {
        let header = &log.header;
        // Only a run has several games, or is part of a tournament.
        let is_surely_a_run = header.first_game < header.last_game || header.tournament.is_some();
        let is_a_run = match header.origin.kind {
            Provenance::Played | Provenance::PlayedFromScenario => true,
            Provenance::Scenario | Provenance::Shrunk => false,
            Provenance::Unrecorded => is_surely_a_run,
        };
        let was_played = is_a_run || seeding(header, header.first_game) == Seeding::Required;
        let tick_lengths = if !was_played {
            0..=u32::MAX
        } else if header.realtime {
            1..=(log.rules.max_timestep * 1e6) as u32
        } else {
            log.rules.tick_micros()..=log.rules.tick_micros()
        };
        Expectations {
            log,
            dealer: Dealer::of(header),
            starts: header.arenas.iter().map(|arena| arena.starts()).collect(),
            teams: Header::team_numbers(&header.robots).collect(),
            has_whole_games: is_a_run && !header.origin.clip,
            tick_lengths,
            tolerance,
        }
    }

    /// Checks the header against itself.
    pub fn check_header(&self) -> Result<(), Flaw> {
        let header = &self.log.header;
        let is_one_game = header.first_game == header.last_game && header.arenas.len() == 1;
        let could_be_a_sequence =
            self.has_whole_games && header.first_game == 1 && seeding(header, 1) == Seeding::Required;
        if (matches!(header.origin.kind, Provenance::Scenario | Provenance::Shrunk) && !is_one_game)
            || (header.origin.clip && header.first_game != header.last_game)
            || (header.tournament.is_some() && !could_be_a_sequence)
        {
            return Err(Flaw::Origin);
        }
        let mut labels = BTreeSet::new();
        match header.robots.iter().find(|robot| !labels.insert(&robot.label)) {
            Some(robot) => Err(Flaw::RepeatedLabel {
                label: robot.label.clone(),
            }),
            None => Ok(()),
        }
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
        if !keyframe
            .robots
            .iter()
            .map(|robot| robot.team)
            .eq(self.teams.iter().copied())
        {
            return Err(Flaw::Teams { game });
        }
        for rebattle_log::StepRun { ticks, micros } in chunk.step_runs() {
            // Tick 0 takes no time.
            if ticks.contains(&0) && micros != 0 {
                return Err(Flaw::TickLength { game, tick: 0, micros });
            }
            let first_timed = ticks.start.max(1);
            if ticks.contains(&first_timed) && !self.tick_lengths.contains(&micros) {
                return Err(Flaw::TickLength {
                    game,
                    tick: first_timed,
                    micros,
                });
            }
        }
        Ok(())
    }

    /// Holds the first chunk of a game against the start that the seed deals.
    pub fn check_start(&self, chunk: &Chunk, keyframe: &State) -> Result<StartCheck> {
        let game = chunk.game();
        let seeding = seeding(&self.log.header, game);
        if seeding != Seeding::None {
            match self.compare_with_the_deal(chunk, keyframe)? {
                None => return Ok(StartCheck::Seeded),
                Some(flaw) if seeding == Seeding::Required => return Ok(StartCheck::Wrong(flaw)),
                Some(_) => {}
            }
        }
        Ok(match chunk.label().layout {
            None => StartCheck::Unseeded,
            Some(_) => StartCheck::Wrong(Flaw::Arena {
                game,
                tick: chunk.ticks().start,
            }),
        })
    }

    /// Whether a chunk opens a run, and yet lacks the robots' start-up.
    pub fn lacks_start_up(&self, chunk: &Chunk) -> Result<bool> {
        if !self.has_whole_games || chunk.game() != self.log.header.first_game {
            return Ok(false);
        }
        let inputs = chunk.inputs()?;
        let batches = inputs.at(chunk.ticks().start);
        Ok((0..self.teams.len()).any(|robot| !batches(robot).contains(&HostAct::Started.into())))
    }

    fn compare_with_the_deal(&self, chunk: &Chunk, keyframe: &State) -> Result<Option<Flaw>> {
        let game = chunk.game();
        let arena = self.dealer.arena(game);
        let Ok(rebattle_log::DealtGame { state: dealt, label }) =
            self.dealer
                .deal(game, self.log.world(arena)?, &self.starts[arena as usize])
        else {
            return Ok(Some(Flaw::Start {
                game,
                difference: "the arena has no room".into(),
            }));
        };
        let expected = self.expected_keyframe(game, dealt, keyframe);
        if !are_identical(&expected, keyframe) {
            // The comparer passes over the fields that a log of another physics version lacks.
            let differences = Comparer { logs: [self.log; 2] }.states(keyframe, &expected);
            let too_large = differences
                .iter()
                .find(|it| self.tolerance.is_none_or(|tolerance| it.error > tolerance));
            if let Some(first) = too_large {
                let difference = format!("{} {} is {}, not {}", first.thing, first.field, first.old, first.new);
                return Ok(Some(Flaw::Start { game, difference }));
            }
        }
        Ok((*chunk.label() != label).then_some(Flaw::Arena {
            game,
            tick: chunk.ticks().start,
        }))
    }

    /// Returns what a game's first keyframe must be, taking from the keyframe itself whatever the deal doesn't decide.
    fn expected_keyframe(&self, game: u32, mut dealt: State, keyframe: &State) -> State {
        if keyframe.game.next_tick() > 0 {
            // A clip from the middle of a game still remembers the seed, the order of the seats and the starts.
            let mut expected = keyframe.clone();
            expected.game.seed = dealt.game.seed;
            expected.game.seat_shift = dealt.game.seat_shift;
            for (robot, dealt) in expected.robots.iter_mut().zip(&dealt.robots) {
                robot.start_x = dealt.start_x;
                robot.start_y = dealt.start_y;
                robot.start_heading = dealt.start_heading;
            }
            return expected;
        }
        let follows_a_game = game > self.log.header.first_game || !self.has_whole_games;
        for (robot, recorded) in dealt.robots.iter_mut().zip(&keyframe.robots) {
            robot.team = recorded.team;
            if follows_a_game {
                robot.rotation_reports = recorded.rotation_reports;
            }
        }
        dealt
    }

    /// Checks that the next chunk may follow a chunk, which ends in `last_state` if it is its game's last.
    pub fn check_join(
        &self,
        chunk: &Chunk,
        last_state: Option<&State>,
        next: &Chunk,
        next_keyframe: &State,
    ) -> Result<(), Flaw> {
        let game = chunk.game();
        if let Some(tick) = chunk.fatal_tick() {
            return Err(Flaw::MissingOutcome { game, tick });
        }
        if next.game() == game && next.label() != chunk.label() {
            return Err(Flaw::Arena {
                game,
                tick: next.ticks().start,
            });
        }
        let Some(last_state) = last_state else { return Ok(()) };
        self.check_is_over(game, last_state)?;
        let reports = |state: &State| Vec::from_iter(state.robots.iter().map(|robot| robot.rotation_reports));
        let is_the_next_start = next.game() == game + 1 && next.ticks().start == 0;
        if self.has_whole_games && is_the_next_start && reports(last_state) != reports(next_keyframe) {
            let difference = "the robots' rotation_reports are not those of the game before".into();
            return Err(Flaw::Start {
                game: next.game(),
                difference,
            });
        }
        Ok(())
    }

    /// Checks the log's last chunk against what its end record, if it has one, says of the recording.
    pub fn check_end(&self, last: &Chunk, last_state: Option<&State>, closing: Option<Closing>) -> Result<(), Flaw> {
        let game = last.game();
        match (closing, last.fatal_tick(), last_state) {
            (Some(Closing::Complete | Closing::Stopped), Some(tick), _) => Err(Flaw::MissingOutcome { game, tick }),
            (Some(Closing::Stopped), ..) if self.log.header.tournament.is_some() => Err(Flaw::StoppedSequence),
            (Some(Closing::Complete), _, Some(last_state)) => self.check_is_over(game, last_state),
            _ => Ok(()),
        }
    }

    fn check_is_over(&self, game: u32, last_state: &State) -> Result<(), Flaw> {
        if self.has_whole_games && last_state.game.phase != Phase::Over {
            return Err(Flaw::CutShort {
                game,
                tick: last_state.game.tick,
            });
        }
        Ok(())
    }
}
