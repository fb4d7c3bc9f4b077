//! This module holds the start of each game against the start that the log's seed deals.

use rebattle_engine::{HostAct, Starts, State};
use rebattle_log::{Chunk, Dealer, Log};

use super::flaw::Flaw;
use super::provenance::{Seeding, opens_a_run};
use crate::Result;
use crate::compare::{Comparer, Difference, are_identical};

/// This says how the first chunk of a game stands with the seed.
pub(super) enum StartCheck {
    /// The seed dealt its start.
    Seeded,
    /// The seed did not deal its start, and the log's origin allows that.
    Unseeded,
    /// The start contradicts the header.
    Wrong(Flaw),
}

/// This deals a log's games again, to check the chunks that open them.
pub(super) struct StartChecker<'a> {
    log: &'a Log,
    dealer: Dealer,
    /// There is one of these for each arena.
    starts: Vec<Starts>,
    /// An error in a start passes if it is no larger than this.
    tolerance: Option<f64>,
}

impl<'a> StartChecker<'a> {
    pub fn new(log: &'a Log, tolerance: Option<f64>) -> StartChecker<'a> {
        StartChecker {
            log,
            dealer: Dealer::of(&log.header),
            starts: log.header.arenas.iter().map(|arena| arena.starts()).collect(),
            tolerance,
        }
    }

    /// Checks the chunk that opens a game.
    pub fn check(&self, chunk: &Chunk, keyframe: &State) -> Result<StartCheck> {
        let seeding = Seeding::of(&self.log.header, chunk.game());
        if seeding == Seeding::FromScenario {
            return Ok(check_unseeded(chunk));
        }
        Ok(match self.compare_with_deal(chunk, keyframe)? {
            None => StartCheck::Seeded,
            Some(flaw) if seeding == Seeding::Required => StartCheck::Wrong(flaw),
            Some(_) => check_unseeded(chunk),
        })
    }

    /// Whether the chunk that opens a game also opens a run, and yet lacks the robots' start-up.
    pub fn lacks_start_up(&self, chunk: &Chunk) -> Result<bool> {
        let header = &self.log.header;
        if !opens_a_run(header) || chunk.game() != header.first_game {
            return Ok(false);
        }
        let inputs = chunk.inputs()?;
        let batches = inputs.at(chunk.ticks().start);
        Ok((0..header.robots.len()).any(|robot| HostAct::start_up_in(batches(robot)).is_none()))
    }

    /// Returns the first way in which a chunk's start is not the one that the seed deals.
    fn compare_with_deal(&self, chunk: &Chunk, keyframe: &State) -> Result<Option<Flaw>> {
        let game = chunk.game();
        let arena = self.dealer.arena(game);
        let world = self.log.world(arena)?;
        let Ok(rebattle_log::DealtGame {
            state: dealt, label, ..
        }) = self.dealer.deal(game, world, &self.starts[arena as usize])
        else {
            let difference = "the arena has no room".into();
            return Ok(Some(Flaw::Start { game, difference }));
        };
        let expected = if keyframe.game.next_tick() > 0 {
            expected_in_mid_game(&dealt, keyframe)
        } else {
            self.expected_at_start(game, dealt, keyframe)
        };
        if let Some(first) = self.first_intolerable_difference(keyframe, &expected) {
            let difference = format!("{} {} is {}, not {}", first.thing, first.field, first.old, first.new);
            return Ok(Some(Flaw::Start { game, difference }));
        }
        if *chunk.label() != label {
            let tick = chunk.ticks().start;
            return Ok(Some(Flaw::Arena { game, tick }));
        }
        Ok(None)
    }

    /// Returns what a keyframe before tick 0 must be. Whatever the deal doesn't decide is taken from the keyframe.
    fn expected_at_start(&self, game: u32, mut dealt: State, keyframe: &State) -> State {
        let header = &self.log.header;
        let may_follow_a_game = game > header.first_game || !opens_a_run(header);
        for (robot, recorded) in dealt.robots.iter_mut().zip(&keyframe.robots) {
            robot.team = recorded.team;
            if may_follow_a_game {
                robot.rotation_reports = recorded.rotation_reports;
            }
        }
        dealt
    }

    fn first_intolerable_difference(&self, keyframe: &State, expected: &State) -> Option<Difference> {
        if are_identical(expected, keyframe) {
            return None;
        }
        // The comparer passes over the fields that a log of another physics version lacks.
        Comparer::within(self.log)
            .states(keyframe, expected)
            .into_iter()
            .find(|difference| self.tolerance.is_none_or(|tolerance| difference.error > tolerance))
    }
}

/// Checks a start that the seed did not deal. Only a deal chooses a layout, so the chunk must name none.
fn check_unseeded(chunk: &Chunk) -> StartCheck {
    match chunk.label().layout {
        None => StartCheck::Unseeded,
        Some(_) => StartCheck::Wrong(Flaw::Arena {
            game: chunk.game(),
            tick: chunk.ticks().start,
        }),
    }
}

/// Returns what the first keyframe of a clip from the middle of a game must be. Of the deal, it still remembers the
/// seed, the order of the seats and the starts.
fn expected_in_mid_game(dealt: &State, keyframe: &State) -> State {
    let mut expected = keyframe.clone();
    expected.game.seed = dealt.game.seed;
    expected.game.seat_shift = dealt.game.seat_shift;
    for (robot, dealt) in expected.robots.iter_mut().zip(&dealt.robots) {
        robot.start_x = dealt.start_x;
        robot.start_y = dealt.start_y;
        robot.start_heading = dealt.start_heading;
    }
    expected
}
