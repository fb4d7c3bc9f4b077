//! A game in progress, and the order of a tick.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};

use crate::command::Command;
use crate::digest::fold;
use crate::event::Event;
use crate::index::Bodies;
use crate::input::{Input, InputRef};
use crate::leeway::Room;
use crate::message::{Message, Object};
use crate::random::{Purpose, Stream};
use crate::state::{Life, Phase, State};
use crate::state_check::StateError;
use crate::tick::Outlook;
use crate::world::World;

/// A [`State`] in a [`World`], and what its last tick gave out.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) world: Arc<World>,
    pub(crate) state: State,
    pub(crate) output: Output,
    // The rest follows from the state.
    pub(crate) bodies: Bodies,
    pub(crate) cookie_stream: Stream,
    pub(crate) mine_stream: Stream,
    /// The robots that have not left the arena, in seat order.
    pub(crate) seated: Vec<usize>,
    /// One for each robot of the roster.
    pub(crate) rooms: Vec<Room>,
    /// One for each seat, and perhaps some to spare.
    pub(crate) outlooks: Vec<Outlook>,
}

/// A tick's messages and events.
#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    /// One list for each robot, or none at all if only the digest is wanted.
    inboxes: Vec<Vec<Message>>,
    events: Vec<Event>,
    hash: u64,
}

impl Output {
    #[inline(always)]
    pub fn send(&mut self, robot: usize, message: Message) {
        self.hash = message.fold_into(self.hash, robot);
        if let Some(inbox) = self.inboxes.get_mut(robot) {
            inbox.push(message);
        }
    }

    pub fn record(&mut self, event: Event) {
        self.hash = event.fold_into(self.hash);
        self.events.push(event);
    }
}

impl Game {
    /// Takes up a game from any state, or says why the engine can't play that state.
    pub fn new(world: Arc<World>, state: State) -> Result<Game, StateError> {
        state.check()?;
        Ok(Game::unchecked(world, state))
    }

    pub(crate) fn unchecked(world: Arc<World>, state: State) -> Game {
        let (rules, progress) = (world.rules(), &state.game);
        let radii = [
            rules.robot_radius,
            rules.shot_radius,
            0.0,
            rules.cookie_radius,
            rules.mine_radius,
        ];
        let bodies = (state.robots.iter())
            .map(|robot| (Object::Robot, (robot.life != Life::Gone).then(|| robot.centre())))
            .chain(state.shots.iter().map(|shot| (Object::Shot, Some(shot.centre()))))
            .chain(
                state
                    .cookies
                    .iter()
                    .map(|cookie| (Object::Cookie, Some(cookie.centre()))),
            )
            .chain(state.mines.iter().map(|mine| (Object::Mine, Some(mine.centre()))));
        Game {
            output: Output {
                inboxes: vec![Vec::new(); state.robots.len()],
                ..Output::default()
            },
            bodies: Bodies::new(radii, bodies),
            cookie_stream: Stream::after(progress.seed, Purpose::Cookies, progress.cookie_draws),
            mine_stream: Stream::after(progress.seed, Purpose::Mines, progress.mine_draws),
            seated: state
                .seats()
                .filter(|&robot| state.robots[robot].life != Life::Gone)
                .collect(),
            rooms: vec![Room::UNKNOWN; state.robots.len()],
            outlooks: vec![Outlook::UNKNOWN; state.robots.len()],
            world,
            state,
        }
    }

    /// Stops keeping messages, which is faster. The digest still covers them.
    pub fn without_messages(mut self) -> Game {
        self.output.inboxes.clear();
        self
    }

    /// Plays the next tick, `dt_us` microseconds long, and returns the digest of its state, messages and events.
    ///
    /// `commands` gives the commands of the robot at an index in the roster. Tick 0 takes no time: it obeys start-up
    /// commands and announces the game. Once the game is over, nothing more happens.
    pub fn step<'a>(&mut self, dt_us: u32, commands: impl Fn(usize) -> &'a [Command]) -> u64 {
        self.step_with(dt_us, commands)
    }

    /// Plays the next tick as [`Game::step`] does, from batches that hold the host's acts as well as commands.
    #[inline]
    pub fn step_with_acts<'a>(&mut self, dt_us: u32, batches: impl Fn(usize) -> &'a [Input]) -> u64 {
        self.step_with(dt_us, batches)
    }

    fn step_with<'a, T: 'a>(&mut self, dt_us: u32, batches: impl Fn(usize) -> &'a [T]) -> u64
    where
        InputRef<'a>: From<&'a T>,
    {
        self.output.inboxes.iter_mut().for_each(Vec::clear);
        self.output.events.clear();
        self.output.hash = 0;
        // The division is done by the time that the commands are.
        let dt = f64::from(dt_us) / 1e6;
        if self.state.game.phase != Phase::Over {
            for seat in 0..self.seated.len() {
                let robot = self.seated[seat];
                let batch = batches(robot);
                if !batch.is_empty() {
                    self.obey(robot, batch.iter().map(InputRef::from));
                }
            }
        }
        self.play_and_digest(dt_us, dt)
    }

    /// The rest of a tick, after the commands. All that is hot is inlined here, once for each kind of CPU.
    fn play_and_digest(&mut self, dt_us: u32, dt: f64) -> u64 {
        dispatch!(self.world.level, simd => {
            match self.state.game.phase {
                Phase::Ready => self.announce(),
                Phase::Playing => self.play(simd, dt_us, dt),
                Phase::Over => {}
            }
            fold(self.state.digest_with(simd), self.output.hash)
        })
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, dt_us: u32, dt: f64) {
        let progress = &mut self.state.game;
        progress.tick = progress.next_tick();
        let start_us = progress.time_us;
        progress.time_us += u64::from(dt_us);
        self.fly_shots(simd, start_us, dt);
        self.update_robots(simd, dt);
        self.count_the_dead();
        if !self.finish_if_decided() {
            self.scatter_items(dt);
        }
        self.bodies.close_up(Object::Shot, &mut self.state.shots);
        self.bodies.close_up(Object::Cookie, &mut self.state.cookies);
        self.bodies.close_up(Object::Mine, &mut self.state.mines);
        self.bodies.follow_time(self.state.game.tick);
    }

    #[cold]
    fn announce(&mut self) {
        self.state.game.phase = Phase::Playing;
        for &robot in &self.seated {
            for message in self.announcement() {
                self.output.send(robot, message);
            }
        }
    }

    /// Returns the messages that announce the game to a robot. Tick 0 sends them; a robot that joins later needs them too.
    pub fn announcement(&self) -> impl Iterator<Item = Message> + use<> {
        let opening = [Message::GameStarts, Message::RobotsLeft(self.seated.len() as u32)];
        let options = (0..).zip(self.world.rules().game_options());
        opening
            .into_iter()
            .chain(options.map(|(option, value)| Message::GameOption { option, value }))
    }

    /// The rules and the arena.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// The state after the last tick.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What the last tick sent the robot at this place in the roster.
    pub fn messages(&self, robot: usize) -> &[Message] {
        self.output.inboxes.get(robot).map_or(&[], Vec::as_slice)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.output.events
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.state.game.phase == Phase::Over
    }
}
