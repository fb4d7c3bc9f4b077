//! The robots of a live game, and what they have said for its next tick.

use rebattle_engine::{Command, Game, Input, Message, RobotId, Rules, Warning};
use rebattle_host::{Greeting, Host, Hosting, Player, RobotRemark};
use rebattle_log::{GameTick, RobotEntry};
use rebattle_robots::{Introduction, Note};

use super::following::{RecordedTurn, announcements, follow_turn, seed_in_game};
use super::incidents::{Incident, Incidents};
use super::referee::{KeepGoing, KillPolicy, Referee};
use super::seat::{Script, Seat};
use crate::{Error, Result};

/// This is a [`Seat`], less what has been handed to the host.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SeatKind {
    Hosted,
    Recorded,
    Caller,
}

/// A lineup outlasts a game, since the same robots play all the games of a sequence.
pub(crate) struct Lineup {
    referee: Referee,
    seats: Vec<SeatKind>,
    /// This holds each robot's seed for game 1.
    first_seeds: Vec<u64>,
    scripts: Vec<(RobotId, Script)>,
    /// There is one for each robot that is a program.
    incidents: Vec<(RobotId, Incidents)>,
    /// These warnings go to their robots with their first turn.
    reminders: Vec<(RobotId, Message)>,
    /// This tick was played last.
    last_tick: GameTick,
}

impl Lineup {
    /// Takes seats, and a function that gives each robot's seed for game 1. No process is started yet.
    pub fn new(
        seats: Vec<Seat>,
        seed_of: impl Fn(RobotId) -> u64,
        rules: &Rules,
        hosting: Hosting,
        policy: KillPolicy,
    ) -> Lineup {
        let mut players = Vec::new();
        let mut kinds = Vec::new();
        let mut scripts = Vec::new();
        let mut incidents = Vec::new();
        for (index, seat) in seats.into_iter().enumerate() {
            let robot = RobotId::at(index);
            let (player, kind) = match seat {
                Seat::Rust(make) => (Player::Rust(make), SeatKind::Hosted),
                Seat::Program(program) => {
                    incidents.push((robot, Incidents::default()));
                    (Player::Program(program), SeatKind::Hosted)
                }
                Seat::Recorded(script) => {
                    scripts.push((robot, script));
                    (Player::External, SeatKind::Recorded)
                }
                Seat::Caller => (Player::External, SeatKind::Caller),
            };
            players.push(player);
            kinds.push(kind);
        }
        Lineup {
            referee: Referee::new(Host::new(&players, rules, hosting), policy),
            first_seeds: (0..players.len()).map(RobotId::at).map(seed_of).collect(),
            seats: kinds,
            scripts,
            incidents,
            reminders: Vec::new(),
            last_tick: GameTick::default(),
        }
    }

    /// Starts the robots for a game, and returns what each says of itself. `known` says who a robot is if it has played
    /// before.
    pub fn start_up(
        &mut self,
        game: u32,
        known: impl Fn(RobotId) -> Option<RobotEntry>,
        keep_going: KeepGoing,
    ) -> Result<Vec<Introduction>> {
        let mut greetings = Vec::new();
        for robot in self.robots() {
            // A script has its own start-up in it.
            if self.seats[robot.index()] != SeatKind::Recorded {
                greetings.push(self.greeting(robot, game, known(robot).as_ref()));
            }
        }
        self.start(&greetings, keep_going)?;
        self.add_scripted_input(0);
        let introductions = Vec::from_iter(self.batches().iter().map(|batch| Introduction::of(batch)));
        let stopped = self.stopped();
        for (robot, introduction) in self.robots().zip(&introductions) {
            let is_running = self.seats[robot.index()] == SeatKind::Hosted && !stopped.contains(&robot);
            if is_running && known(robot).is_none() {
                self.remind(robot, introduction);
            }
        }
        Ok(introductions)
    }

    fn remind(&mut self, robot: RobotId, introduction: &Introduction) {
        if introduction.name.is_none() {
            self.reminders.push((
                robot,
                Message::Warning {
                    kind: Warning::NoName,
                    text: "no Name given".into(),
                },
            ));
        }
        if introduction.colours.is_none() {
            self.reminders.push((
                robot,
                Message::Warning {
                    kind: Warning::NoColour,
                    text: "no Colour given".into(),
                },
            ));
        }
    }

    /// Lists the robots that are programs and have no process.
    pub fn stopped(&self) -> Vec<RobotId> {
        self.referee.host.stopped().collect()
    }

    /// Starts a new process, for this game, for each robot that has none.
    pub fn restart_stopped(&mut self, game: u32, roster: &[RobotEntry], keep_going: KeepGoing) -> Result<()> {
        let mut greetings = Vec::new();
        for robot in self.stopped() {
            greetings.push(self.greeting(robot, game, Some(&roster[robot.index()])));
        }
        self.start(&greetings, keep_going)
    }

    /// Starts the robots for a game that follows others of the same log. A built-in robot plays the same whenever it is
    /// started, so its start is left out of the log.
    pub fn start_up_again(
        &mut self,
        game: u32,
        roster: &[RobotEntry],
        is_built_in: impl Fn(RobotId) -> bool,
        keep_going: KeepGoing,
    ) -> Result<()> {
        let mut greetings = Vec::new();
        for robot in self.robots() {
            let greeting = self.greeting(robot, game, Some(&roster[robot.index()]));
            if is_built_in(robot) {
                self.referee.host.make_rust_robot(robot, greeting.seed);
            } else {
                greetings.push(greeting);
            }
        }
        self.start(&greetings, keep_going)
    }

    fn start(&mut self, greetings: &[Greeting], keep_going: KeepGoing) -> Result<()> {
        self.referee
            .wait(keep_going, |host, keep_going| host.start(greetings, keep_going))
    }

    /// Takes the hosted robots through a recorded turn, in place of what is in their batches. Then starts those that
    /// `needs_a_start` chooses, unless the recorded turn did.
    pub(super) fn follow<'a, 'b>(
        &mut self,
        game: u32,
        messages: impl Fn(usize) -> &'a [Message],
        recorded: impl Fn(usize) -> &'b [Input],
        needs_a_start: impl Fn(RobotId) -> bool,
        keep_going: KeepGoing,
    ) -> Result<()> {
        let mut turns = Vec::new();
        for robot in self.robots().filter(|&robot| self.is_hosted(robot)) {
            let mut turn = RecordedTurn::of(robot, recorded(robot.index()), self.first_seeds[robot.index()], game);
            if turn.greeting.is_none() && needs_a_start(robot) {
                turn.greeting = Some(self.greeting(robot, game, None));
            }
            turns.push(turn);
        }
        self.referee.wait(keep_going, |host, keep_going| {
            follow_turn(host, turns, messages, keep_going)
        })
    }

    /// Replaces a robot's input for the next tick.
    pub(super) fn replace_batch(&mut self, robot: RobotId, batch: Vec<Input>) {
        self.referee.host.replace_batch(robot, batch);
    }

    /// Returns the incidents of a robot, if it is a program.
    pub(super) fn incidents_of(&mut self, robot: RobotId) -> Option<&mut Incidents> {
        let (_, incidents) = self.incidents.iter_mut().find(|(owner, _)| *owner == robot)?;
        Some(incidents)
    }

    /// Tells robots that have just started up of a game that is under way. Their start-up commands are dropped, since
    /// the engine takes those only on tick 0.
    pub fn join(&mut self, game: &Game, keep_going: KeepGoing) -> Result<()> {
        let batches = self.batches().to_vec();
        self.clear_batches();
        for (robot, batch) in self.robots().zip(batches) {
            let has_exited = self.stopped().contains(&robot);
            for input in batch {
                if has_exited && input.act().is_some() {
                    self.referee.host.add_input(robot, input);
                }
            }
        }
        let announcements = announcements(game);
        self.take_turns(|index| &announcements[index], keep_going)?;
        Ok(())
    }

    pub fn begin_game(&mut self) {
        self.referee.host.begin_game();
    }

    /// Whether the robot is played by the host, and so starts afresh whatever the game's state says of it.
    pub fn is_hosted(&self, robot: RobotId) -> bool {
        self.seats[robot.index()] == SeatKind::Hosted
    }

    pub fn is_program(&self, robot: RobotId) -> bool {
        self.incidents.iter().any(|(owner, _)| *owner == robot)
    }

    pub fn has_programs(&self) -> bool {
        !self.incidents.is_empty()
    }

    /// Adds a command of the caller's to the next tick.
    pub fn add_command(&mut self, robot: RobotId, command: Command) -> Result<()> {
        if self.seats.get(robot.index()) != Some(&SeatKind::Caller) {
            return Err(Error::NotCallersSeat { robot });
        }
        self.referee.host.add_input(robot, command.into());
        Ok(())
    }

    /// Adds the scripts' lines for the tick that is about to be played.
    #[inline]
    pub fn add_scripted_input(&mut self, tick: u32) {
        for (robot, script) in &mut self.scripts {
            while let Some(input) = script.take_input(tick) {
                self.referee.host.add_input(*robot, input);
            }
        }
    }

    /// Returns each robot's input for the next tick.
    #[inline]
    pub fn batches(&self) -> &[Vec<Input>] {
        self.referee.host.batches()
    }

    /// Looks for incidents in the tick that has just used the batches, and then empties them.
    #[inline]
    pub fn end_tick(&mut self, at: GameTick, game: &Game) {
        for (robot, incidents) in &mut self.incidents {
            incidents.see_tick(
                at,
                &self.referee.host.batches()[robot.index()],
                game.messages(robot.index()),
            );
        }
        self.clear_batches();
    }

    #[inline]
    fn clear_batches(&mut self) {
        self.referee.host.clear_batches();
    }

    /// Gives each robot its messages, and gathers the answers. Returns the next tick's length by the host's clock.
    #[inline]
    pub fn take_turns<'a>(&mut self, messages: impl Fn(usize) -> &'a [Message], keep_going: KeepGoing) -> Result<u32> {
        if !self.reminders.is_empty() {
            for (robot, warning) in self.reminders.drain(..) {
                self.referee.host.tell(robot, &warning);
            }
        }
        self.referee
            .wait(keep_going, |host, keep_going| host.take_turns(messages, keep_going))
    }

    /// Returns the notes that the host has made since the last call. They belong to this tick.
    pub fn take_notes(&mut self, at: GameTick) -> Vec<Note> {
        self.last_tick = at;
        see_remarks(&mut self.incidents, at, self.referee.host.take_remarks());
        let notes = Vec::from_iter(self.referee.host.take_notes());
        for note in &notes {
            if let Some(incidents) = self.incidents_of(note.robot) {
                incidents.see_note(at, note);
            }
        }
        notes
    }

    /// Ends the robots. `roster` gives the labels for the incidents.
    pub fn dismiss(mut self, roster: &[RobotEntry]) -> Dismissed {
        let last_words = self.referee.host.finish();
        see_remarks(&mut self.incidents, self.last_tick, last_words.remarks);
        let mut incidents = Vec::new();
        for (robot, of_robot) in self.incidents {
            if let Some(entry) = roster.get(robot.index()) {
                incidents.extend(of_robot.of_robot(&entry.label));
            }
        }
        Dismissed {
            incidents,
            has_exit: self.referee.has_seen_an_exit,
            farewells: last_words.farewells,
        }
    }

    fn greeting(&self, robot: RobotId, game: u32, known: Option<&RobotEntry>) -> Greeting {
        Greeting {
            robot,
            seed: seed_in_game(self.first_seeds[robot.index()], game),
            messages: greeting_messages(known),
        }
    }

    pub fn robots(&self) -> impl Iterator<Item = RobotId> + use<> {
        (0..self.seats.len()).map(RobotId::at)
    }
}

/// This is what is left of a lineup when its robots have gone.
pub(crate) struct Dismissed {
    pub incidents: Vec<Incident>,
    /// Whether any robot's process ended before it was told to.
    pub has_exit: bool,
    /// Robots printed these after the last tick.
    pub farewells: Vec<Note>,
}

fn see_remarks(incidents: &mut [(RobotId, Incidents)], at: GameTick, remarks: impl IntoIterator<Item = RobotRemark>) {
    for RobotRemark { robot, remark } in remarks {
        if let Some((_, of_robot)) = incidents.iter_mut().find(|(owner, _)| *owner == robot) {
            of_robot.see_remark(at, remark);
        }
    }
}

/// Returns what a new process is told: who it is if that is known, and otherwise to introduce itself.
fn greeting_messages(known: Option<&RobotEntry>) -> Vec<Message> {
    let Some(entry) = known else {
        return vec![Message::Initialize { first: true }];
    };
    // In the original, the team is part of the name.
    let name = match &entry.team {
        Some(team) => format!("{} Team: {team}", entry.name),
        None => entry.name.clone(),
    };
    vec![
        Message::Initialize { first: false },
        Message::YourName(name.into()),
        Message::YourColour(entry.colour),
    ]
}
