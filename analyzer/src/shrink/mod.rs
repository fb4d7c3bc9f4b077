//! Delta debugging: finding the smallest game that still fails in the same way.
//!
//! [`shrink`] makes a scenario of a game that fails. It then tries smaller candidates, each with ticks, robots, commands
//! or objects taken away, and keeps every one that fails as the first did.

mod command;
mod edits;
mod reducer;
mod tester;

use std::ffi::OsString;
use std::process::ExitStatus;

use rebattle_engine::invariants::Invariant;
use rebattle_log::{Log, Provenance, Selection};
use rebattle_recorder::Scenario;

pub use self::edits::ScenarioSize;
use self::reducer::reduce;
use self::tester::Tester;
use crate::cut::scenario_of;
use crate::{Error, Result};

/// This says how to tell that a game fails.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Criterion<'a> {
    /// It breaks an invariant, or the engine panics on it.
    Invariants,
    /// This program, with its arguments, doesn't succeed on it. `{}` in a word stands for the game's log.
    Command(&'a [OsString]),
}

/// This is a way of failing, which every smaller game must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The user's command ends like this.
    Status(ExitStatus),
    /// This invariant is broken.
    Invariant(Invariant),
    /// The engine panics.
    Panic,
}

/// An observer follows a shrink, and can stop it.
pub trait ShrinkObserver {
    /// Takes note of the smallest failing game so far. It is called before each candidate is made.
    fn show_best(&mut self, best: &Scenario);

    /// Says whether to go on. It is asked often, even while the command runs.
    fn keep_going(&mut self) -> bool;
}

/// This is the result of shrinking.
#[non_exhaustive]
pub struct Shrunk {
    /// This is the smallest failing game that was found.
    pub scenario: Scenario,
    /// This is its log. If the engine panics on it, that log is unfinished, and ends in the fatal tick's input.
    pub bytes: Vec<u8>,
    /// It fails in this way.
    pub failure: Failure,
    /// This many candidates were tried.
    pub tries: u64,
}

/// This is a game with the way in which it fails.
struct FailingGame {
    scenario: Scenario,
    failure: Failure,
}

/// Shrinks one game of a log: the one named, or else the first that fails on its own.
///
/// If the observer stops it once a failing game has been found, the result is the best so far.
pub fn shrink(log: &Log, game: Option<u32>, criterion: Criterion, observer: &mut dyn ShrinkObserver) -> Result<Shrunk> {
    if let Criterion::Command(words) = criterion
        && !command::has_placeholder(words)
    {
        return Err(Error::NoPlaceholder);
    }
    let mut tester = Tester::new(criterion, observer)?;
    let wanted = failure_of_whole_log(log, criterion, tester.observer)?;
    let Some(failing) = find_failing_game(log, game, wanted, &mut tester)? else {
        let path = log.path().to_owned();
        return Err(match criterion {
            Criterion::Invariants => Error::NoGameBreaksInvariant { path },
            Criterion::Command(_) => Error::NoGameFailsCommand { path },
        });
    };
    let scenario = reduce(failing.scenario, failing.failure, &mut tester)?;
    let file = tester.record(&scenario)?;
    Ok(Shrunk {
        scenario,
        bytes: std::fs::read(file)?,
        failure: failing.failure,
        tries: tester.tries(),
    })
}

/// Returns how the command fails on the log as it was given. With no command, any failure will do, so there is none.
fn failure_of_whole_log(log: &Log, criterion: Criterion, observer: &mut dyn ShrinkObserver) -> Result<Option<Failure>> {
    let Criterion::Command(words) = criterion else {
        return Ok(None);
    };
    match command::run_on(log.path(), words, observer)? {
        Some(failure) => Ok(Some(failure)),
        None => Err(Error::CommandSucceeds {
            path: log.path().to_owned(),
        }),
    }
}

/// Returns the first game that fails when it is simulated afresh and alone. `only_game` and `wanted` narrow the search
/// to one game and to one way of failing.
fn find_failing_game(
    log: &Log,
    only_game: Option<u32>,
    wanted: Option<Failure>,
    tester: &mut Tester,
) -> Result<Option<FailingGame>> {
    let mut previous_game = None;
    for chunk in log.chunks() {
        let game = chunk?.game();
        if !tester.observer.keep_going() {
            break;
        }
        let is_new_game = previous_game != Some(game);
        previous_game = Some(game);
        if !is_new_game || only_game.is_some_and(|only| only != game) {
            continue;
        }
        let (mut scenario, _damage) = scenario_of(log, Selection::game(game))?;
        scenario.header.origin = Provenance::Shrunk.into();
        if let Some(failure) = tester.test(&mut scenario)?
            && wanted.is_none_or(|wanted| wanted == failure)
        {
            return Ok(Some(FailingGame { scenario, failure }));
        }
    }
    Ok(None)
}
