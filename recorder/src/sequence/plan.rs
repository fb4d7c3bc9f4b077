//! How each game of a sequence starts, and playing its games one after another as one live game.

use std::ops::RangeInclusive;
use std::path::Path;

use rebattle_engine::{Game, RobotId, State};
use rebattle_host::paths::resolve_folders;
use rebattle_host::{Clock, Hosting};
use rebattle_log::{
    Closing, Dealer, DealtGame, GameLabel, Header, Provenance, Restarts, RobotEntry, TournamentEntry, Writer,
};
use rebattle_robots::{Identity, Introduction};

use super::roll_call::identify;
use super::setup::Setup;
use super::version::Version;
use crate::live::{Concluded, KillPolicy, Lineup, check_for_a_stop};
use crate::{Entrant, Error, LiveGame, Output, Played, Result};

/// A plan is all that decides a sequence's log. Several threads may play from it at once.
pub(crate) struct SequencePlan<'a> {
    pub setup: &'a Setup,
    pub entrants: Vec<&'a Entrant>,
    pub number: u32,
    pub first_game: u32,
    /// The first game starts like this, if a scenario laid that down. All other starts come from the seed.
    pub scenario_start: Option<State>,
    pub restarts: Restarts,
    pub fixture: Option<Fixture>,
}

/// A fixture is what a tournament has settled for one of its sequences.
pub(crate) struct Fixture {
    pub tournament: TournamentEntry,
    /// There is one for each robot of the roster.
    pub robots: Vec<KnownRobot>,
}

/// This is a robot whose identity a tournament has settled.
pub(crate) struct KnownRobot {
    pub identity: Identity,
    pub is_first_sequence: bool,
}

/// This is what came of one attempt to play a sequence.
pub(crate) struct Attempt {
    /// This says why play ended before the last game did, if it did.
    pub outcome: Result<()>,
    pub concluded: Concluded,
}

impl Attempt {
    /// Makes an attempt that failed before it had a log.
    pub fn failed(error: Error) -> Attempt {
        Attempt {
            outcome: Err(error),
            concluded: Concluded::default(),
        }
    }

    /// Closes the log where it stands, unless something is wrong with the log itself. That leaves it unfinished.
    pub fn close(self) -> Result<Played> {
        match self.outcome {
            Ok(()) => self.concluded.close(Closing::Complete),
            Err(Error::Stopped) => self.concluded.close(Closing::Stopped),
            Err(error @ (Error::Host(_) | Error::RobotChanged { .. })) => {
                self.concluded.close(Closing::Stopped)?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }
}

/// These robots have been started for a sequence's first game.
pub(super) struct Begun {
    pub lineup: Lineup,
    /// This holds what the robots call themselves.
    pub header: Header,
}

impl<'a> SequencePlan<'a> {
    /// Plans the only sequence of a run.
    pub fn new(setup: &'a Setup, entrants: impl IntoIterator<Item = &'a Entrant>) -> SequencePlan<'a> {
        SequencePlan {
            setup,
            entrants: entrants.into_iter().collect(),
            number: 1,
            first_game: 1,
            scenario_start: None,
            restarts: Restarts::Never,
            fixture: None,
        }
    }

    /// Returns the numbers of its games.
    pub fn games(&self) -> RangeInclusive<u32> {
        self.first_game..=self.setup.games
    }

    /// Whether only built-in robots play, so that every game stands alone.
    pub fn are_all_built_in(&self) -> bool {
        self.entrants.iter().all(|entrant| entrant.is_built_in())
    }

    /// Refuses what can't be played, and returns each entrant's version.
    pub fn check(&self) -> Result<Vec<Version>> {
        self.setup.check(self.entrants.iter().copied(), self.entrants.len())?;
        // An arena with no room is found now, and not after the first games.
        for game in self.games().take(self.setup.venues.len()) {
            self.deal(game)?;
        }
        self.setup.versions(self.entrants.iter().copied())
    }

    /// Starts the robots, plays all the games and ends the robots. What becomes of the log is left to the caller.
    pub fn attempt(
        &self,
        versions: &[Version],
        policy: KillPolicy,
        output: Output,
        keep_going: &mut dyn FnMut() -> bool,
        on_game: &dyn Fn(u32),
    ) -> Attempt {
        let lineup = self.lineup(self.hosting(&output), policy);
        let started = self.begin(lineup, versions, keep_going).and_then(|begun| {
            let writer = Writer::new(output, &begun.header)?;
            self.live_game(self.first_game, begun.lineup, begun.header.robots, writer)
        });
        match started {
            Ok(live) => self.play_up_to(self.setup.games, live, versions, keep_going, on_game),
            Err(error) => Attempt::failed(error),
        }
    }

    /// Returns how the robots are run. In a tournament, the logs of other sequences are hidden from them too.
    pub(super) fn hosting(&self, output: &Output) -> Hosting {
        let files = output.files();
        let mut hosting = self.setup.hosting_hiding(&files);
        if self.fixture.is_some() {
            let resolved = files.iter().filter_map(|file| resolve_folders(file).ok());
            let folders = resolved.filter_map(|file| file.parent().map(Path::to_owned));
            hosting.confinement.hidden.extend(folders);
        }
        hosting
    }

    /// Seats the entrants. None is started yet.
    pub(super) fn lineup(&self, hosting: Hosting, policy: KillPolicy) -> Lineup {
        let seats = self.entrants.iter().map(|entrant| entrant.player.clone().into());
        let seed_of = |robot| Setup::robot_seed(self.setup.seed, self.number, robot);
        Lineup::new(seats.collect(), seed_of, &self.setup.rules, hosting, policy)
    }

    /// Starts the robots for the first game.
    pub(super) fn begin(
        &self,
        mut lineup: Lineup,
        versions: &[Version],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Begun> {
        let returning = |robot| self.returning(robot);
        let introductions = lineup.start_up(self.first_game, returning, &mut || check_for_a_stop(keep_going))?;
        let header = self.header(self.roster(introductions, versions));
        Ok(Begun { lineup, header })
    }

    /// Returns a game before its tick 0, with robots that have just been started for it.
    pub(super) fn live_game(
        &self,
        number: u32,
        lineup: Lineup,
        roster: Vec<RobotEntry>,
        writer: Writer<Output>,
    ) -> Result<LiveGame> {
        let (game, label) = self.opening(number, &roster, None)?;
        let mut live = LiveGame::new(game, lineup, roster);
        live.record_with(writer, number, label)?;
        Ok(live)
    }

    /// Plays a live game and those that follow it, and then ends the robots.
    pub(super) fn play_up_to(
        &self,
        last_game: u32,
        mut live: LiveGame,
        versions: &[Version],
        keep_going: &mut dyn FnMut() -> bool,
        on_game: &dyn Fn(u32),
    ) -> Attempt {
        let mut play = || loop {
            live.play_to_the_end(keep_going)?;
            on_game(live.number());
            if live.number() == last_game {
                return Ok(());
            }
            let (game, label) = self.opening(live.number() + 1, live.roster(), Some(live.game().state()))?;
            // A robot is started again only if its files are still the ones on record.
            for robot in live.stopped_robots() {
                versions[robot.index()].confirm()?;
            }
            live.begin_next_game(game, label, keep_going)?;
        };
        Attempt {
            outcome: play(),
            concluded: live.conclude(),
        }
    }

    /// Returns who a robot is, if it has played an earlier sequence of the tournament.
    fn returning(&self, robot: RobotId) -> Option<RobotEntry> {
        let known = &self.fixture.as_ref()?.robots[robot.index()];
        if known.is_first_sequence {
            None
        } else {
            Some(known.identity.clone().into())
        }
    }

    fn roster(&self, introductions: Vec<Introduction>, versions: &[Version]) -> Vec<RobotEntry> {
        let identities = match &self.fixture {
            Some(fixture) => fixture.robots.iter().map(|known| known.identity.clone()).collect(),
            None => identify(self.entrants.iter().copied(), introductions),
        };
        let mut roster = Vec::new();
        for (identity, version) in identities.into_iter().zip(versions) {
            roster.push(RobotEntry {
                player: Some(version.entry.clone()),
                ..identity.into()
            });
        }
        roster
    }

    fn header(&self, roster: Vec<RobotEntry>) -> Header {
        let setup = self.setup;
        let arenas = setup.venues.iter().map(|venue| venue.entry(roster.len())).collect();
        let provenance = if self.scenario_start.is_some() {
            Provenance::PlayedFromScenario
        } else {
            Provenance::Played
        };
        Header {
            sequence: self.number,
            first_game: self.first_game,
            last_game: setup.games,
            full_detail: setup.full_detail,
            realtime: setup.hosting.clock == Clock::Realtime,
            competition: setup.hosting.competition,
            tournament: self.fixture.as_ref().map(|fixture| fixture.tournament),
            origin: provenance.into(),
            restarts: self.restarts,
            ..Header::new(&setup.rules, arenas, roster, setup.seed)
        }
    }

    /// Returns a game before its tick 0. `previous` is the last state of the game before, if there was one.
    fn opening(&self, number: u32, roster: &[RobotEntry], previous: Option<&State>) -> Result<(Game, GameLabel)> {
        let DealtGame { mut state, label } = self.deal(number)?;
        for (index, (robot, team)) in state.robots.iter_mut().zip(Header::team_numbers(roster)).enumerate() {
            robot.team = team;
            // A robot asks for these once, at start-up, so they carry over from game to game.
            robot.rotation_reports = previous.map_or(0, |previous| previous.robots[index].rotation_reports);
        }
        let world = self.setup.venues[label.arena as usize].world().clone();
        Ok((Game::new(world, state)?, label))
    }

    /// Returns where a game's robots start.
    fn deal(&self, game: u32) -> Result<DealtGame> {
        let venues = &self.setup.venues;
        let dealer = Dealer {
            seed: self.setup.seed,
            sequence: self.number,
            robots: self.entrants.len(),
            arenas: venues.len(),
        };
        let arena = dealer.arena(game);
        match &self.scenario_start {
            Some(start) if game == self.first_game => Ok(DealtGame {
                state: start.clone(),
                label: GameLabel { arena, layout: None },
            }),
            _ => {
                let venue = &venues[arena as usize];
                dealer
                    .deal(game, venue.world().clone(), &venue.starts)
                    .map_err(|no_room| venue.blame(no_room))
            }
        }
    }
}
