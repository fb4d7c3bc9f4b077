//! Playing a series of games between the same robots into one log.

mod referee;
mod session;
mod setup;
mod version;

use rebattle_engine::{Game, Message, State, Warning};
use rebattle_robots::{Clock, Host, Identity, Introduction, settle_identities};

pub(crate) use referee::{Halt, OnKill, Referee};
pub use setup::Setup;
pub(crate) use version::Version;

use crate::format::{Closing, GameLabel, Header, Provenance, RobotEntry, TournamentEntry};
use crate::incidents::{Incident, Incidents};
use crate::{Dealer, Entrant, Error, Log, Output, Result, Writer};
use session::Session;

/// A series of games between the same robot processes.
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

/// What a tournament has settled for one of its sequences.
pub(crate) struct Fixture {
    pub tournament: TournamentEntry,
    /// For each robot of the roster: who it is, and whether this is its first sequence.
    pub identities: Vec<(Identity, bool)>,
}

/// What came of a sequence.
#[derive(Debug)]
pub struct Played {
    /// The log, if it was written to memory.
    pub bytes: Vec<u8>,
    /// Whether it was stopped before its end.
    pub was_stopped: bool,
    /// Whether there is a log. There is none if it was stopped while the robots were starting.
    pub has_log: bool,
    /// What robot programs did that the user should know.
    pub incidents: Vec<Incident>,
}

/// A sequence whose robots have gone, and whose log is not yet closed.
pub(crate) struct Recorded {
    /// Play may have halted before there was a log.
    pub writer: Option<Writer>,
    pub outcome: Result<(), Halt>,
    pub incidents: Vec<Incident>,
    /// Whether any robot's process ended before it was told to.
    pub has_exit: bool,
}

impl<'a> Sequence<'a> {
    /// The only sequence of a run.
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
        Sequence { number, fixture: Some(fixture), ..self }
    }

    /// Gives it the number and the games of a log and, `with_starts` and as many robots, any that a scenario laid down.
    pub fn like(mut self, log: &Log, with_starts: bool) -> Result<Sequence<'a>> {
        self.number = log.header.sequence;
        self.first_game = log.header.first_game.min(self.setup.games).max(1);
        if with_starts && log.header.robots.len() == self.entrants.len() {
            self.scenario_start = unseeded_start(log, self.first_game)?;
        }
        Ok(self)
    }

    /// Plays and records it. `keep_going` is called often; when it returns false, the log is closed where it stands.
    /// So it is when robots can't be run any more, and then an error says why.
    pub fn play(&self, output: Output, keep_going: &mut dyn FnMut() -> bool) -> Result<Played> {
        self.check_games()?;
        let versions = self.versions()?;
        let referee = Referee::new(self.host(), OnKill::Forfeit, &[], keep_going);
        let Recorded { writer, outcome, incidents, .. } = self.record(referee, &versions, output);
        let closing = match outcome {
            Ok(()) => Closing::Complete,
            Err(Halt::Stopped | Halt::Killed(_)) => Closing::Stopped,
            Err(Halt::Failed(error)) => {
                if let (Some(writer), Error::Host(_) | Error::RobotChanged { .. }) = (writer, &error) {
                    writer.finish(Closing::Stopped)?;
                }
                return Err(error);
            }
        };
        let has_log = writer.is_some();
        let bytes = writer.map_or(Ok(Vec::new()), |writer| writer.finish(closing))?;
        Ok(Played { bytes, was_stopped: closing == Closing::Stopped, has_log, incidents })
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
        self.setup.check(self.entrants.len(), self.programs().count())?;
        for game in (self.first_game..=self.setup.games).take(self.setup.venues.len()) {
            self.opening(game)?;
        }
        Ok(())
    }

    /// Gives the places in the roster of the robots that are programs.
    fn programs(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&robot| self.entrants[robot].file().is_some())
    }

    /// Returns a host of its robots. No process is started yet.
    pub(crate) fn host(&self) -> Host {
        let seeds = (0..).map(|robot| Setup::robot_seed(self.setup.seed, self.number, robot));
        let players = self.entrants.iter().map(|entrant| &entrant.player);
        Host::new(players.zip(seeds), &self.setup.rules, self.setup.hosting)
    }

    /// Starts the robots, plays the games and ends the robots. What becomes of the log is left to the caller.
    pub(crate) fn record(&self, mut referee: Referee, versions: &[Version], output: Output) -> Recorded {
        let begun =
            self.start_up(&mut referee, versions).and_then(|header| Ok((Writer::new(output, &header)?, header)));
        let (writer, header) = match begun {
            Ok(begun) => begun,
            Err(halt) => return Recorded { writer: None, outcome: Err(halt), incidents: Vec::new(), has_exit: false },
        };
        let reminders = self.reminders(&referee.host);
        let programs = self.programs().map(|robot| (robot, Incidents::default())).collect();
        let mut session = Session { referee, writer, programs, reminders };
        let outcome = self.play_games(&mut session, &header, versions);

        let Session { referee, mut writer, programs, .. } = session;
        let farewells = referee.host.finish();
        if outcome.is_ok() {
            farewells.iter().for_each(|note| writer.note(note));
        }
        let incidents =
            programs.into_iter().flat_map(|(robot, incidents)| incidents.of_robot(&header.robots[robot].label));
        Recorded { writer: Some(writer), outcome, incidents: incidents.collect(), has_exit: referee.has_seen_an_exit }
    }

    /// Returns who a robot is, if it has played an earlier sequence of the tournament.
    fn returning(&self, robot: usize) -> Option<RobotEntry> {
        let (identity, is_first_sequence) = &self.fixture.as_ref()?.identities[robot];
        if *is_first_sequence { None } else { Some(identity.clone().into()) }
    }

    /// Starts every robot, and returns the header, which holds what they call themselves.
    fn start_up(&self, referee: &mut Referee, versions: &[Version]) -> Result<Header, Halt> {
        let robots = 0..self.entrants.len();
        let greetings: Vec<_> = robots.map(|robot| (robot, greeting(self.returning(robot).as_ref()))).collect();
        referee.wait(None, |host, keep_going| host.start(&greetings, keep_going))?;
        let identities = match &self.fixture {
            Some(fixture) => fixture.identities.iter().map(|(identity, _)| identity.clone()).collect(),
            None => identify(&self.entrants, referee.host.batches().iter().map(|batch| Introduction::of(batch))),
        };
        let entry = |(identity, version): (Identity, &Version)| RobotEntry {
            player: Some(version.entry.clone()),
            ..identity.into()
        };
        Ok(self.header(identities.into_iter().zip(versions).map(entry).collect()))
    }

    /// Returns the warnings for new robots that have just started without giving a name or a colour.
    fn reminders(&self, host: &Host) -> Vec<(usize, Message)> {
        let mut reminders = Vec::new();
        for (robot, batch) in host.batches().iter().enumerate() {
            if self.returning(robot).is_some() || host.stopped().any(|stopped| stopped == robot) {
                continue;
            }
            let introduction = Introduction::of(batch);
            if introduction.name.is_none() {
                reminders.push((robot, Message::Warning { kind: Warning::NoName, text: "no Name given".into() }));
            }
            if introduction.colours.is_none() {
                reminders.push((robot, Message::Warning { kind: Warning::NoColour, text: "no Colour given".into() }));
            }
        }
        reminders
    }

    fn header(&self, roster: Vec<RobotEntry>) -> Header {
        let setup = self.setup;
        let arenas = setup.venues.iter().map(|venue| venue.entry(roster.len())).collect();
        let provenance =
            if self.scenario_start.is_some() { Provenance::PlayedFromScenario } else { Provenance::Played };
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

    /// Returns a game's state before its tick 0.
    fn opening(&self, game: u32) -> Result<(State, GameLabel)> {
        let venues = &self.setup.venues;
        let dealer =
            Dealer { seed: self.setup.seed, sequence: self.number, robots: self.entrants.len(), arenas: venues.len() };
        let arena = dealer.arena(game);
        match &self.scenario_start {
            Some(start) if game == self.first_game => Ok((start.clone(), GameLabel { arena, layout: None })),
            _ => {
                let venue = &venues[arena as usize];
                dealer.deal(game, venue.world().clone(), &venue.starts).map_err(|no_room| venue.blame(no_room))
            }
        }
    }

    fn play_games(&self, session: &mut Session, header: &Header, versions: &[Version]) -> Result<(), Halt> {
        let teams: Vec<u32> = Header::team_numbers(&header.robots).collect();
        // A robot asks for these once, at start-up, so they carry over from game to game.
        let mut rotation_reports = vec![0; teams.len()];
        for number in self.first_game..=self.setup.games {
            let (mut state, label) = self.opening(number)?;
            for (place, robot) in state.robots.iter_mut().enumerate() {
                robot.team = teams[place];
                robot.rotation_reports = rotation_reports[place];
            }
            if number > self.first_game {
                restart_stopped_robots(session, header, versions)?;
            }
            let mut game = Game::new(self.setup.venues[label.arena as usize].world().clone(), state);
            session.writer.begin_game(number, label)?;
            session.play(number, &mut game)?;
            (self.on_game)(number);
            rotation_reports = game.state().robots.iter().map(|robot| robot.rotation_reports).collect();
        }
        Ok(())
    }
}

/// Starts a new process for each robot that has none, provided that its file is still the one on record.
fn restart_stopped_robots(session: &mut Session, header: &Header, versions: &[Version]) -> Result<(), Halt> {
    let mut greetings = Vec::new();
    for robot in session.referee.host.stopped() {
        versions[robot].confirm()?;
        greetings.push((robot, greeting(Some(&header.robots[robot]))));
    }
    session.referee.wait(Some(&mut session.writer), |host, keep_going| host.start(&greetings, keep_going))
}

/// Returns the start of a log's game, if it has one whose robots stand elsewhere than the seed puts them.
fn unseeded_start(log: &Log, game: u32) -> Result<Option<State>> {
    let Some(chunk) = log.chunks().of(game, 0..=0).next().transpose()? else { return Ok(None) };
    let recorded = chunk.keyframe()?;
    let dealer = Dealer::of(&log.header);
    let arena = dealer.arena(game);
    let seeded = dealer.deal(game, log.world(arena)?, &log.header.arenas[arena as usize].starts());
    let places = |state: &State| Vec::from_iter(state.robots.iter().map(|robot| robot.centre()));
    let is_seeded = seeded.is_ok_and(|(seeded, _)| places(&seeded) == places(&recorded));
    Ok(if is_seeded { None } else { Some(recorded) })
}

/// What a new process is told: to introduce itself, or else who it is.
fn greeting(known: Option<&RobotEntry>) -> Vec<Message> {
    let Some(robot) = known else { return vec![Message::Initialize { first: true }] };
    // In the original, the team is part of the name.
    let name = match &robot.team {
        Some(team) => format!("{} Team: {team}", robot.name),
        None => robot.name.clone(),
    };
    vec![Message::Initialize { first: false }, Message::YourName(name.into()), Message::YourColour(robot.colour)]
}

pub(crate) fn identify(entrants: &[&Entrant], introductions: impl Iterator<Item = Introduction>) -> Vec<Identity> {
    settle_identities(
        introductions.zip(entrants).map(|(it, entrant)| (it, entrant.label.as_deref(), entrant.stem.as_str())),
    )
}
