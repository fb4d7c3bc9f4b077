//! This module sets up a run that is like a recorded one.

use rebattle_engine::Rules;
use rebattle_log::Log;

use super::play::Sequence;
use super::scenario_start::scenario_start;
use super::setup::Setup;
use crate::{Entrant, Result, StartsChoice, Venue};

/// A rematch has any robots play a log's games afresh, with its seed, rules, arenas and starts. To depart from the
/// log, change a field before asking for the [`setup`](Rematch::setup).
///
/// ```
/// use rebattle_engine::Rules;
/// use rebattle_recorder::{Entrant, Log, Output, Rematch, Sequence, Setup, Venue};
///
/// # let rules = Rules::default();
/// # let setup = Setup::new(vec![Venue::find("yard", &[], &rules, &Default::default())?], rules, 42);
/// # let entrants = [Entrant::find("hunter", &[])?, Entrant::find("spinner", &[])?];
/// # let log = Log::from_bytes("first", Sequence::new(&setup, &entrants).play(Output::memory(), &mut || true)?.bytes)?;
/// let rematch = Rematch::of(&log);
/// let setup = rematch.setup()?;
/// let entrants = [Entrant::find("sniper", &[])?, Entrant::find("spinner", &[])?];
/// let played = rematch.sequence(&setup, &entrants)?.play(Output::memory(), &mut || true)?;
///
/// let again = Log::from_bytes("again", played.bytes)?;
/// assert_eq!(again.header.seed, log.header.seed);
/// assert_eq!(again.header.arenas, log.header.arenas);
/// # Ok::<(), rebattle_recorder::Error>(())
/// ```
pub struct Rematch<'a> {
    log: &'a Log,
    /// The games are played under these rules, which at first are the log's.
    pub rules: Rules,
    /// If there are arenas here, they are played in place of the log's. They must have been read under `rules`.
    pub other_venues: Option<Vec<Venue>>,
    /// This says where robots start on the log's arenas. Their own starts are those in the log.
    pub starts: StartsChoice,
}

impl<'a> Rematch<'a> {
    /// Begins a rematch that is like the log in every way.
    pub fn of(log: &'a Log) -> Rematch<'a> {
        Rematch {
            log,
            rules: log.rules.clone(),
            other_venues: None,
            starts: StartsChoice::Own,
        }
    }

    /// Returns a setup with the log's seed and games. The clock and the detail are those of [`Setup::new`].
    pub fn setup(&self) -> Result<Setup> {
        let venues = match &self.other_venues {
            Some(venues) => venues.clone(),
            None => self.recorded_venues()?,
        };
        let mut setup = Setup::new(venues, self.rules.clone(), self.log.header.seed);
        setup.games = self.log.header.last_game;
        Ok(setup)
    }

    /// Returns the sequence to play, which has the log's number and restarts, and begins with its first game. If a
    /// scenario laid down that game's start, the start is kept as long as the arenas, the starts and the number of
    /// robots are.
    ///
    /// The entrants sit in the order given. [`take_seats`](crate::take_seats) puts them in the log's.
    pub fn sequence<'s>(&self, setup: &'s Setup, entrants: &'s [Entrant]) -> Result<Sequence<'s>> {
        let header = &self.log.header;
        let mut sequence = Sequence::new(setup, entrants).restarts(header.restarts);
        let plan = &mut sequence.plan;
        plan.number = header.sequence;
        plan.first_game = header.first_game.min(setup.games).max(1);
        let keeps_starts = self.other_venues.is_none() && matches!(self.starts, StartsChoice::Own);
        if keeps_starts && entrants.len() == self.recorded_robots() {
            plan.scenario_start = scenario_start(self.log, plan.first_game, setup)?;
        }
        Ok(sequence)
    }

    /// Returns how many robots the log has. With any other number, the starts can't be the same.
    pub fn recorded_robots(&self) -> usize {
        self.log.header.robots.len()
    }

    fn recorded_venues(&self) -> Result<Vec<Venue>> {
        let venues = Venue::all_of(self.log, &self.rules)?;
        venues
            .into_iter()
            .map(|venue| venue.with_starts(&self.starts))
            .collect()
    }
}
