//! Playing a series of games between the same robots into one log.

use std::collections::BTreeMap;

use rebattle_engine::random::derive_seed;
use rebattle_engine::{Game, Message, Rules, State, Warning};
use rebattle_robots::{Clock, Host, Hosting, Identity, Introduction, Player, settle_identities};

use crate::format::{Closing, GameLabel, Header, RobotEntry, TournamentEntry, limits};
use crate::incidents::{Incident, Incidents};
use crate::{Entrant, Error, Log, Output, Result, Venue, Writer};

/// How many ticks go by between looks at the clock, when no robot keeps the host waiting.
const TICKS_BETWEEN_CHECKS: u32 = 32;

/// All that a run or a tournament is, apart from its robots.
#[derive(Clone)]
pub struct Setup {
    /// The arenas that a sequence cycles through, read under `rules`.
    pub venues: Vec<Venue>,
    /// The rules.
    pub rules: Rules,
    /// The seed from which every game's and every robot's derives.
    pub seed: u64,
    /// Games in a sequence.
    pub games: u32,
    /// How robots are run.
    pub hosting: Hosting,
    /// Whether every tick's state and messages are stored.
    pub full_detail: bool,
}

impl Setup {
    /// One game on each arena, in lockstep, recorded compactly.
    pub fn new(venues: Vec<Venue>, rules: Rules, seed: u64) -> Setup {
        Setup { games: venues.len() as u32, venues, rules, seed, hosting: Hosting::default(), full_detail: false }
    }

    /// The seed of the robot at a place in the roster of a sequence.
    pub fn robot_seed(seed: u64, sequence: u32, robot: usize) -> u64 {
        derive_seed(seed, &[sequence.into(), 0, robot as u64])
    }

    /// The place in `venues` of a game's arena.
    fn arena_of(&self, game: u32) -> u32 {
        (game - 1) % self.venues.len() as u32
    }

    /// A game before its tick 0.
    fn place(&self, sequence: u32, game: u32, robots: usize) -> Result<(State, GameLabel)> {
        let arena = self.arena_of(game);
        let venue = &self.venues[arena as usize];
        let (placed, deal) = venue.place(robots, derive_seed(self.seed, &[sequence.into(), game.into()]))?;
        let mut state = placed.state().clone();
        state.game.seat_shift = (sequence - 1 + game - 1) % robots as u32;
        Ok((state, GameLabel { arena, layout: deal.map(|deal| deal.layout as u32) }))
    }

    /// Refuses what can't be played, before anything is started or written.
    pub(crate) fn check(&self, robots: usize, programs: usize) -> Result<()> {
        let counts = [
            ("robots in a game", robots, rebattle_engine::limits::ROBOTS),
            ("robot programs at once (see the rule max_robots)", programs.max(1), self.rules.max_robots as usize),
            ("arenas", self.venues.len(), limits::ARENAS),
            ("games in a sequence", self.games as usize, limits::GAMES as usize),
        ];
        if let Some((what, count, most)) = counts.into_iter().find(|(_, count, most)| !(1..=*most).contains(count)) {
            return Err(Error::Request(format!("{count} {what}, past the limits of 1 to {most}")));
        }
        self.rules.check().map_err(Error::Request)
    }
}

/// A series of games between the same robot processes.
pub struct Sequence<'a> {
    setup: &'a Setup,
    entrants: Vec<&'a Entrant>,
    number: u32,
    first_game: u32,
    /// Starts that don't come from the seed, by game.
    openings: BTreeMap<u32, State>,
    /// In a tournament: who each robot is, and whether this is its first sequence.
    known: Option<(Vec<(Identity, bool)>, TournamentEntry)>,
    on_game: &'a dyn Fn(u32),
}

/// What came of a sequence.
#[derive(Debug)]
pub struct Played {
    /// The log, if it was written to memory.
    pub bytes: Vec<u8>,
    /// Whether it was stopped before its end.
    pub was_stopped: bool,
    /// What robot programs did that the user should know.
    pub incidents: Vec<Incident>,
}

/// A sequence under way.
struct Table<'a> {
    host: Host,
    writer: Writer,
    /// For each robot that is a program: its place in the roster, and its incidents.
    programs: Vec<(usize, Incidents)>,
    keep_going: &'a mut dyn FnMut() -> bool,
    was_stopped: bool,
}

impl<'a> Sequence<'a> {
    /// The only sequence of a run.
    pub fn new(setup: &'a Setup, entrants: impl IntoIterator<Item = &'a Entrant>) -> Sequence<'a> {
        Sequence {
            setup,
            entrants: entrants.into_iter().collect(),
            number: 1,
            first_game: 1,
            openings: BTreeMap::new(),
            known: None,
            on_game: &|_| {},
        }
    }

    /// Has `on_game` called with the number of each game that has been played.
    pub fn on_game(self, on_game: &'a dyn Fn(u32)) -> Sequence<'a> {
        Sequence { on_game, ..self }
    }

    /// Makes it a sequence of a tournament.
    pub(crate) fn in_tournament(
        self,
        number: u32,
        robots: Vec<(Identity, bool)>,
        tournament: TournamentEntry,
    ) -> Sequence<'a> {
        Sequence { number, known: Some((robots, tournament)), ..self }
    }

    /// Gives it the number and the games of a log and, `with_starts` and as many robots, any that a scenario laid down.
    pub fn like(mut self, log: &Log, with_starts: bool) -> Result<Sequence<'a>> {
        (self.number, self.first_game) = (log.header.sequence, log.header.first_game.min(self.setup.games).max(1));
        if with_starts && log.header.robots.len() == self.entrants.len() {
            let recorded = Setup::new(Venue::all_of(log, &log.rules)?, log.rules.clone(), log.header.seed);
            for chunk in log.chunks() {
                let chunk = chunk?;
                if chunk.ticks().start == 0 {
                    let opening = chunk.keyframe()?;
                    let places = |state: &State| state.robots.iter().map(|robot| robot.centre()).collect::<Vec<_>>();
                    let seeded = recorded.place(self.number, chunk.game(), self.entrants.len());
                    if seeded.is_err() || seeded.is_ok_and(|(seeded, _)| places(&seeded) != places(&opening)) {
                        self.openings.insert(chunk.game(), opening);
                    }
                }
            }
        }
        Ok(self)
    }

    fn opening(&self, game: u32) -> Result<(State, GameLabel)> {
        match self.openings.get(&game) {
            Some(state) => Ok((state.clone(), GameLabel { arena: self.setup.arena_of(game), layout: None })),
            None => self.setup.place(self.number, game, self.entrants.len()),
        }
    }

    /// Plays and records it. `keep_going` is called often; when it returns false, the log is closed where it stands.
    pub fn play(&self, output: Output, keep_going: &mut dyn FnMut() -> bool) -> Result<Played> {
        let (setup, robots) = (self.setup, 0..self.entrants.len());
        let is_program = |robot: &usize| matches!(self.entrants[*robot].player, Player::Program(_));
        let programs: Vec<_> = robots.clone().filter(is_program).map(|robot| (robot, Incidents::default())).collect();
        setup.check(robots.len(), programs.len())?;
        // An arena with no room is found now, rather than after its first games are in the log.
        (self.first_game..=setup.games).take(setup.venues.len()).try_for_each(|game| self.opening(game).map(drop))?;

        let seeds = robots.map(|robot| Setup::robot_seed(setup.seed, self.number, robot));
        let mut host = Host::new(self.entrants.iter().map(|it| &it.player).zip(seeds), &setup.rules, setup.hosting);
        let (roster, reminders) = self.start_up(&mut host, keep_going);
        let header = self.header(roster);
        let mut table = Table { host, writer: Writer::new(output, &header)?, programs, keep_going, was_stopped: false };
        let outcome = self.play_games(&mut table, &header, reminders);

        let Table { host, writer, programs, was_stopped, .. } = table;
        outcome?;
        let bytes = if was_stopped && self.known.is_some() {
            // A tournament plays an unfinished sequence again, so that one stays a `.part`.
            Vec::new()
        } else {
            writer.finish(if was_stopped { Closing::Stopped } else { Closing::Complete })?
        };
        host.finish();
        let incidents =
            programs.into_iter().flat_map(|(robot, incidents)| incidents.of_robot(&header.robots[robot].label));
        Ok(Played { bytes, was_stopped, incidents: incidents.collect() })
    }

    /// Starts every robot. Returns the roster, and the warnings for those that gave no name or colour.
    fn start_up(
        &self,
        host: &mut Host,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> (Vec<RobotEntry>, Vec<(usize, Message)>) {
        let known = |robot: usize| self.known.as_ref().map(|(robots, _)| &robots[robot]);
        let returning =
            |robot| known(robot).filter(|(_, is_first)| !is_first).map(|(it, _)| RobotEntry::from(it.clone()));
        let greetings: Vec<_> =
            (0..self.entrants.len()).map(|robot| (robot, greeting(returning(robot).as_ref()))).collect();
        host.start(&greetings, keep_going);
        let mut reminders = Vec::new();
        for (robot, batch) in host.batches().iter().enumerate().filter(|(robot, _)| returning(*robot).is_none()) {
            let Introduction { name, colours, .. } = Introduction::of(batch);
            let lacks = [(name.is_none(), Warning::NoName, "Name"), (colours.is_none(), Warning::NoColour, "Colour")];
            let lacks =
                lacks.into_iter().filter(|(is_missing, ..)| *is_missing && host.stopped().all(|it| it != robot));
            reminders.extend(lacks.map(|(_, kind, keyword)| {
                (robot, Message::Warning { kind, text: format!("no {keyword} given").into() })
            }));
        }
        let identities = match &self.known {
            Some((robots, _)) => robots.iter().map(|(identity, _)| identity.clone()).collect(),
            None => identify(&self.entrants, host.batches().iter().map(|batch| Introduction::of(batch))),
        };
        (identities.into_iter().map(RobotEntry::from).collect(), reminders)
    }

    fn header(&self, roster: Vec<RobotEntry>) -> Header {
        let setup = self.setup;
        let arenas = setup.venues.iter().map(|venue| venue.entry(roster.len())).collect();
        Header {
            sequence: self.number,
            first_game: self.first_game,
            last_game: setup.games,
            full_detail: setup.full_detail,
            realtime: setup.hosting.clock == Clock::Realtime,
            competition: setup.hosting.competition,
            tournament: self.known.as_ref().map(|(_, tournament)| *tournament),
            ..Header::new(&setup.rules, arenas, roster, setup.seed)
        }
    }

    fn play_games(&self, table: &mut Table, header: &Header, mut reminders: Vec<(usize, Message)>) -> Result<()> {
        let teams: Vec<u32> = Header::team_numbers(&header.robots).collect();
        let mut rotation_reports = vec![0; teams.len()];
        for number in self.first_game..=self.setup.games {
            let (mut state, label) = self.opening(number)?;
            for ((robot, team), reports) in state.robots.iter_mut().zip(&teams).zip(&rotation_reports) {
                (robot.team, robot.rotation_reports) = (*team, *reports);
            }
            if number > self.first_game {
                let greetings: Vec<_> =
                    table.host.stopped().map(|robot| (robot, greeting(Some(&header.robots[robot])))).collect();
                table.wait(|host, keep_going| host.start(&greetings, keep_going))?;
            }
            if table.was_stopped {
                break;
            }
            let mut game = Game::new(self.setup.venues[label.arena as usize].world.clone(), state);
            table.writer.begin_game(number, label)?;
            table.play(number, &mut game, std::mem::take(&mut reminders))?;
            (self.on_game)(number);
            rotation_reports = game.state().robots.iter().map(|robot| robot.rotation_reports).collect();
            if table.was_stopped {
                table.was_stopped = number < self.setup.games || !game.is_over();
                break;
            }
        }
        Ok(())
    }
}

/// What a new process is told: to introduce itself, or else who it is.
fn greeting(known: Option<&RobotEntry>) -> Vec<Message> {
    match known {
        None => vec![Message::Initialize { first: true }],
        Some(robot) => vec![
            Message::Initialize { first: false },
            Message::YourName(robot.name.as_str().into()),
            Message::YourColour(robot.colour),
        ],
    }
}

pub(crate) fn identify(entrants: &[&Entrant], introductions: impl Iterator<Item = Introduction>) -> Vec<Identity> {
    settle_identities(
        introductions.zip(entrants).map(|(it, entrant)| (it, entrant.label.as_deref(), entrant.stem.as_str())),
    )
}

impl Table<'_> {
    /// Lets the host wait for robots, and meanwhile keeps the log on disk.
    #[inline]
    fn wait<T>(&mut self, wait: impl FnOnce(&mut Host, &mut dyn FnMut() -> bool) -> T) -> Result<T> {
        let mut saved = Ok(());
        let result = wait(&mut self.host, &mut || {
            if saved.is_ok() {
                saved = self.writer.save_if_due();
            }
            self.was_stopped |= !(self.keep_going)();
            saved.is_ok() && !self.was_stopped
        });
        saved.map(|()| result)
    }

    fn play(&mut self, number: u32, game: &mut Game, mut reminders: Vec<(usize, Message)>) -> Result<()> {
        self.host.begin_game();
        let mut dt_us = 0;
        while !game.is_over() && !self.was_stopped {
            let (batches, when) = (self.host.batches(), (number, game.state().game.next_tick()));
            self.writer.step(game, dt_us, |robot| &batches[robot])?;
            if when.1 == 0 {
                self.take_notes(when);
            }
            for (robot, incidents) in &mut self.programs {
                incidents.see_tick(when, &self.host.batches()[*robot], game.messages(*robot));
            }
            self.host.clear_batches();
            let is_time_to_check =
                when.1 % TICKS_BETWEEN_CHECKS == 0 || !self.programs.is_empty() || game.state().shots.len() > 1000;
            dt_us = self.wait(|host, keep_going| {
                reminders.drain(..).for_each(|(robot, warning)| host.tell(robot, &warning));
                if is_time_to_check {
                    keep_going();
                }
                host.take_turns(|robot| game.messages(robot), keep_going)
            })?;
            self.take_notes(when);
        }
        self.writer.end_game(game.state());
        Ok(())
    }

    /// Puts the host's notes with the last tick.
    #[inline]
    fn take_notes(&mut self, when: (u32, u32)) {
        for note in self.host.take_notes() {
            self.writer.note(&note);
            self.programs
                .iter_mut()
                .filter(|(robot, _)| *robot == note.robot)
                .for_each(|(_, it)| it.see_note(when, &note));
        }
    }
}
