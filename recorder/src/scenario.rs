//! A game as a start state and its input: what a scenario file, a clip and a shrunk case all are.

use std::path::PathBuf;
use std::sync::Arc;

use rebattle_engine::{EventKind, Game, Input, RobotId, State, StateError, World};
use rebattle_host::Hosting;
use rebattle_log::{Closing, GameLabel, Header, Provenance, Writer};

use crate::live::{KillPolicy, Lineup};
use crate::{Error, LiveGame, Output, Result, Script, ScriptLine, Seat, TickLength};

/// This is one line of a scenario's script.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptedInput {
    /// The input takes effect at the start of this tick.
    pub tick: u32,
    /// It goes into this robot's batch.
    pub robot: RobotId,
    /// This is the command, or the act of the host.
    pub input: Input,
}

/// A scenario is a game that needs no robots, because all that they say is written down.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// This is the header of its log, with one arena and one game.
    pub header: Header,
    /// This holds the rules and that arena.
    pub world: Arc<World>,
    /// This is the state before its first tick.
    pub start: State,
    /// This is every robot's input, in the order of the ticks.
    pub script: Vec<ScriptedInput>,
    /// These change the length of ticks, which is `update_interval` until the first of them.
    pub tick_lengths: Vec<TickLength>,
    /// Recording stops after this tick, if the game is not over by then.
    pub last_tick: Option<u32>,
    /// The scenario is there to show these events.
    pub expect: Vec<EventKind>,
    /// It was read from these files: its own, and its arena's.
    pub files: Vec<PathBuf>,
}

impl Scenario {
    /// Returns it as a live game before its first tick. Step that for as long as [`Scenario::goes_on`] holds.
    pub fn live_game(&self) -> Result<LiveGame> {
        let game = Game::new(self.world.clone(), self.start.clone())?;
        let robots = self.start.robots.len();
        let mut scripts = vec![Vec::new(); robots];
        for ScriptedInput { tick, robot, input } in self.script.iter().cloned() {
            let lines = scripts
                .get_mut(robot.index())
                .ok_or(StateError::NoSuchRobot { robot, robots })?;
            lines.push(ScriptLine { tick, input });
        }
        let seats = scripts.into_iter().map(Script::new).map(Seat::Recorded).collect();
        let lineup = Lineup::new(
            seats,
            |_| 0,
            self.world.rules(),
            Hosting::default(),
            KillPolicy::Forfeit,
        );
        let mut live = LiveGame::new(game, lineup, self.header.robots.clone());
        live.set_tick_lengths(self.tick_lengths.clone());
        Ok(live)
    }

    /// Whether the scenario has another tick for a game that is being played from it.
    pub fn goes_on(&self, game: &Game) -> bool {
        !game.is_over() && self.last_tick.is_none_or(|last| game.state().game.next_tick() <= last)
    }

    /// Plays it into a log, and returns the log's bytes if that is in memory. `keep_going` sees each tick's outcome.
    pub fn record(&self, output: Output, mut keep_going: impl FnMut(&Game) -> bool) -> Result<Vec<u8>> {
        let writer = Writer::new(output, &self.header_of_its_log()?)?;
        let mut live = self.live_game()?;
        live.record_with(writer, self.header.first_game, GameLabel::default())?;
        let mut closing = Closing::Complete;
        while closing == Closing::Complete && self.goes_on(live.game()) {
            live.step()?;
            if !keep_going(live.game()) {
                closing = Closing::Stopped;
            }
        }
        Ok(live.conclude().close(closing)?.bytes)
    }

    /// Returns the header, after making sure that it describes what will be played. It never claims a played game.
    fn header_of_its_log(&self) -> Result<Header> {
        let rules = self.world.rules();
        rules.check()?;
        if !self.header.has_rules(rules) {
            let arena = self
                .header
                .arenas
                .first()
                .map(|arena| arena.name.clone())
                .unwrap_or_default();
            return Err(Error::OtherRules { arena });
        }
        let mut header = self.header.clone();
        let is_shrunk = header.origin.kind == Provenance::Shrunk;
        header.origin = if is_shrunk {
            Provenance::Shrunk
        } else {
            Provenance::Scenario
        }
        .into();
        for robot in &mut header.robots {
            robot.player = None;
        }
        Ok(header)
    }
}
