//! Playing a sequence's games, one after another, as one live game.

use rebattle_engine::{Game, RobotId, State};
use rebattle_host::paths::resolve_folders;
use rebattle_host::{Clock, Hosting};
use rebattle_log::{
    Closing, Dealer, DealtGame, GameLabel, Header, Log, Provenance, RobotEntry, TournamentEntry, Writer,
};
use rebattle_robots::{Applicant, Identity, Introduction, settle_identities};

use super::setup::Setup;
use super::version::Version;
use crate::live::{Concluded, KillPolicy, Lineup};
use crate::{Entrant, Error, LiveGame, Output, Played, Result};

/// A sequence is a series of games between the same robot processes.
pub struct Sequence<'a> {
    setup: &'a Setup,
    entrants: Vec<&'a Entrant>,
    number: u32,
    first_game: u32,
    /// The first game starts like this, if a scenario laid that down. All other starts come from the seed.
    scenario_start: Option<State>,
    fixture: Option<Fixture>,
    on_game: &'a dyn Fn(u32),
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

impl<'a> Sequence<'a> {
    /// Makes the only sequence of a run.
    pub fn new(setup: &'a Setup, entrants: impl IntoIterator<Item = &'a Entrant>) -> Sequence<'a> {
        Sequence {
            setup,
            entrants: entrants.into_iter().collect(),
            number: 1,
            first_game: 1,
            scenario_start: None,
            fixture: None,
            on_game: &|_| {},
        }
    }

    /// Has `on_game` called with the number of each game that has been played.
    pub fn on_game(self, on_game: &'a dyn Fn(u32)) -> Sequence<'a> {
        Sequence { on_game, ..self }
    }

    /// Makes it a sequence of a tournament.
    pub(crate) fn in_tournament(self, number: u32, fixture: Fixture) -> Sequence<'a> {
        Sequence {
            number,
            fixture: Some(fixture),
            ..self
        }
    }

    /// Gives it the number and the games of a log and, `with_starts` and as many robots, any that a scenario laid down.
    pub(super) fn like(mut self, log: &Log, with_starts: bool) -> Result<Sequence<'a>> {
        self.number = log.header.sequence;
        self.first_game = log.header.first_game.min(self.setup.games).max(1);
        if with_starts && log.header.robots.len() == self.entrants.len() {
            self.scenario_start = unseeded_start(log, self.first_game)?;
        }
        Ok(self)
    }

    /// Plays and records it. `keep_going` is called often; when it returns false, the log is closed where it stands.
    /// The log is also closed when robots can't be run any more, and then an error says why.
    pub fn play(&self, output: Output, keep_going: &mut dyn FnMut() -> bool) -> Result<Played> {
        self.check_games()?;
        let attempt = self.attempt(&self.versions()?, KillPolicy::Forfeit, output, keep_going);
        match attempt.outcome {
            Ok(()) => attempt.concluded.close(Closing::Complete),
            Err(Error::Stopped) => attempt.concluded.close(Closing::Stopped),
            Err(error @ (Error::Host(_) | Error::RobotChanged { .. })) => {
                attempt.concluded.close(Closing::Stopped)?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// Refuses what can't be played, as [`Sequence::play`] would. Call it before a file is given up for the new log.
    pub fn check(&self) -> Result<()> {
        self.check_games()?;
        self.versions()?;
        Ok(())
    }

    fn versions(&self) -> Result<Vec<Version>> {
        self.entrants.iter().map(|entrant| Version::of(entrant)).collect()
    }

    /// An arena with no room is found now, and not after the first games.
    fn check_games(&self) -> Result<()> {
        let programs = self.entrants.iter().filter(|entrant| entrant.file().is_some()).count();
        self.setup.check(self.entrants.len(), programs)?;
        for game in (self.first_game..=self.setup.games).take(self.setup.venues.len()) {
            self.deal(game)?;
        }
        Ok(())
    }

    /// Starts the robots, plays the games and ends the robots. What becomes of the log is left to the caller.
    pub(crate) fn attempt(
        &self,
        versions: &[Version],
        policy: KillPolicy,
        output: Output,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Attempt {
        match self.start(versions, policy, output, keep_going) {
            Ok(mut live) => {
                let outcome = self.play_games(&mut live, versions, keep_going);
                Attempt {
                    outcome,
                    concluded: live.conclude(),
                }
            }
            Err(error) => Attempt {
                outcome: Err(error),
                concluded: Concluded::default(),
            },
        }
    }

    /// Starts the robots, and then the log, whose header holds what they call themselves.
    fn start(
        &self,
        versions: &[Version],
        policy: KillPolicy,
        output: Output,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<LiveGame> {
        let setup = self.setup;
        let seats = self
            .entrants
            .iter()
            .map(|entrant| entrant.player.clone().into())
            .collect();
        let seed_of = |robot| Setup::robot_seed(setup.seed, self.number, robot);
        let mut lineup = Lineup::new(seats, seed_of, &setup.rules, self.hosting(&output), policy);
        let mut check_for_a_stop = || if keep_going() { Ok(()) } else { Err(Error::Stopped) };
        let introductions = lineup.start_up(|robot| self.returning(robot), &mut check_for_a_stop)?;

        let header = self.header(self.roster(introductions, versions));
        let writer = Writer::new(output, &header)?;
        let (game, label) = self.opening(self.first_game, &header.robots, None)?;
        let mut live = LiveGame::new(game, lineup, header.robots);
        live.record_with(writer, self.first_game, label)?;
        Ok(live)
    }

    /// Returns how the robots are run. They must not read the log, which has their opponents' every move.
    fn hosting(&self, output: &Output) -> Hosting {
        let mut hosting = self.setup.hosting.clone();
        let hidden = &mut hosting.confinement.hidden;
        for file in output.files().iter().filter_map(|file| resolve_folders(file).ok()) {
            if self.fixture.is_some() {
                hidden.extend(file.parent().map(Into::into));
            }
            hidden.push(file);
        }
        hosting
    }

    fn play_games(
        &self,
        live: &mut LiveGame,
        versions: &[Version],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<()> {
        for number in self.first_game..=self.setup.games {
            if number > self.first_game {
                let (game, label) = self.opening(number, live.roster(), Some(live.game().state()))?;
                // A robot is started again only if its file is still the one on record.
                for robot in live.stopped_robots() {
                    versions[robot.index()].confirm()?;
                }
                live.begin_next_game(game, label, keep_going)?;
            }
            while !live.is_over() {
                live.step_or_stop(keep_going)?;
            }
            (self.on_game)(number);
        }
        Ok(())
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

/// Returns the start of a log's game, if it has one whose robots stand elsewhere than the seed puts them.
fn unseeded_start(log: &Log, game: u32) -> Result<Option<State>> {
    let Some(chunk) = log.chunks().of(game, 0..=0).next().transpose()? else {
        return Ok(None);
    };
    let recorded = chunk.keyframe()?;
    let dealer = Dealer::of(&log.header);
    let arena = dealer.arena(game);
    let seeded = dealer.deal(game, log.world(arena)?, &log.header.arenas[arena as usize].starts());
    let positions = |state: &State| Vec::from_iter(state.robots.iter().map(|robot| robot.centre()));
    let is_seeded = seeded.is_ok_and(|seeded| positions(&seeded.state) == positions(&recorded));
    Ok(if is_seeded { None } else { Some(recorded) })
}

/// Settles who the entrants are, from their labels and from what they said of themselves.
pub(crate) fn identify<'a>(
    entrants: impl Iterator<Item = &'a Entrant>,
    introductions: Vec<Introduction>,
) -> Vec<Identity> {
    let mut applicants = Vec::new();
    for (entrant, introduction) in entrants.zip(introductions) {
        applicants.push(Applicant {
            introduction,
            label: entrant.label.as_deref(),
            default_name: &entrant.stem,
        });
    }
    settle_identities(applicants)
}
