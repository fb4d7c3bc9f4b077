//! Playing on from some tick of a recorded game, with live robots.

mod moment;

use rebattle_engine::{Game, RULES, RobotId};
use rebattle_host::Clock;
use rebattle_log::{
    Branch, GameTick, Header, Log, Moment, Replay, Restarts, RobotEntry, Selection, StateSource, Writer,
};

use super::plan::Attempt;
use super::setup::Setup;
use super::version::Version;
use crate::live::{KillPolicy, Lineup, Rehearsal, check_for_a_stop};
use crate::{Entrant, Error, LiveGame, Output, Played, Result, Script, Seat, TickLength};
use moment::{History, find_branch};

/// The rules from this one on only limit robot programs, so they may differ from those of the recorded game.
const FIRST_FREE_RULE: &str = "startup_time";

/// A takeover has live robots play on from some tick of a recorded game, which is called the *branch*.
///
/// Each robot is first fed all that its seat received, in earlier games too, and its answers are dropped. So unchanged
/// robots play the recorded game to its end. The new log holds that one game, with the recorded ticks before the branch.
///
/// ```
/// use rebattle_engine::Rules;
/// use rebattle_log::Moment;
/// use rebattle_recorder::{Entrant, Log, Output, Rematch, Sequence, Setup, Takeover, Venue};
///
/// # let rules = Rules::default();
/// # let setup = Setup::new(vec![Venue::find("yard", &[], &rules, &Default::default())?], rules, 42);
/// # let entrants = [Entrant::find("hunter", &[])?, Entrant::find("spinner", &[])?];
/// # let log = Log::from_bytes("first", Sequence::new(&setup, &entrants).play(Output::memory(), &mut || true)?.bytes)?;
/// let takeover = Takeover::of(&log, 1, Some(Moment::Tick(40)))?;
/// let setup = Rematch::of(&log).setup()?;
/// let entrants = [Entrant::find("sniper", &[])?, Entrant::recorded()];
/// let played = takeover.play(&setup, &entrants, Output::memory(), &mut || true)?;
///
/// let again = Log::from_bytes("again", played.bytes)?;
/// assert_eq!(again.header.origin.taken_over.unwrap().tick, 40);
/// # Ok::<(), rebattle_recorder::Error>(())
/// ```
pub struct Takeover<'a> {
    log: &'a Log,
    branch: GameTick,
    history: History,
}

impl<'a> Takeover<'a> {
    /// Takes over a game at a moment, or else at the first tick that the log has of it. That tick's commands are the
    /// first that come from the live robots.
    pub fn of(log: &'a Log, game: u32, at: Option<Moment>) -> Result<Takeover<'a>> {
        let branch = find_branch(log, game, at)?;
        let history = History::before(log, branch)?;
        Ok(Takeover { log, branch, history })
    }

    /// Returns the first tick that is played live.
    pub fn branch(&self) -> GameTick {
        self.branch
    }

    /// Returns the tick with which these entrants' memory begins, if the log lacks something that they could remember.
    pub fn memory_gap(&self, entrants: &[Entrant]) -> Option<GameTick> {
        let first_tick = self.history.first_tick;
        let mut live = entrants.iter().filter(|entrant| !entrant.is_recorded());
        let misses_something = live.any(|entrant| !entrant.is_built_in() || first_tick > self.start_of_game());
        (misses_something && !self.history.is_whole).then_some(first_tick)
    }

    /// Refuses what can't be played, as [`Takeover::play`] would. Call it before a file is given up for the new log.
    pub fn check(&self, setup: &Setup, entrants: &[Entrant]) -> Result<()> {
        self.versions(setup, entrants)?;
        Ok(())
    }

    /// Plays the rest of the game in lockstep, with an entrant in each of the log's seats, and records all of it.
    ///
    /// `setup` gives the hosting, the detail and the limits on programs. Its seed and its arenas are not used.
    pub fn play(
        &self,
        setup: &Setup,
        entrants: &[Entrant],
        output: Output,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Played> {
        let versions = self.versions(setup, entrants)?;
        let header = self.header(setup, entrants, versions);
        let attempt = match self.start(setup, entrants, header, output, keep_going) {
            Ok(mut live) => Attempt {
                outcome: live.play_to_the_end(keep_going),
                concluded: live.conclude(),
            },
            Err(error) => Attempt::failed(error),
        };
        attempt.close()
    }

    fn versions(&self, setup: &Setup, entrants: &[Entrant]) -> Result<Vec<Version>> {
        let log = self.log.path().to_owned();
        let roster = &self.log.header.robots;
        if entrants.len() != roster.len() {
            let labels = roster.iter().map(|robot| robot.label.clone()).collect();
            let robots = entrants.len();
            return Err(Error::OtherSeats { log, labels, robots });
        }
        let mut fixed_rules = RULES.iter().take_while(|rule| rule.key != FIRST_FREE_RULE);
        if let Some(rule) = fixed_rules.find(|rule| rule.get(&setup.rules) != rule.get(&self.log.rules)) {
            return Err(Error::RuleOfRecordedGame { log, key: rule.key });
        }
        setup.check_counts(roster.len(), entrants.iter().filter_map(Entrant::as_program).count())?;
        setup.versions(entrants)
    }

    fn start_of_game(&self) -> GameTick {
        GameTick { tick: 0, ..self.branch }
    }

    /// Returns the tick with which the new log begins.
    fn first_recorded_tick(&self) -> GameTick {
        self.history.first_tick.max(self.start_of_game())
    }

    fn header(&self, setup: &Setup, entrants: &[Entrant], versions: Vec<Version>) -> Header {
        let GameTick { game, tick } = self.branch;
        let file_name = self.log.path().file_name().unwrap_or_default();
        let log = file_name.to_string_lossy().into_owned();

        let mut header = self.log.header.renewed(&setup.rules);
        header.narrow_to(game);
        header.origin.taken_over = Some(Branch { log, game, tick });
        header.origin.clip = self.first_recorded_tick().tick > 0;
        header.origin.recovered = false;
        header.restarts = Restarts::Never;
        header.full_detail = setup.full_detail;
        header.competition |= setup.hosting.competition;
        for (index, (entrant, version)) in entrants.iter().zip(versions).enumerate() {
            header.robots[index].player = Some(version.entry);
            relabel(&mut header.robots, index, entrant);
        }
        header
    }

    /// Readies the robots, records the ticks before the branch, and returns the game as it stands there.
    fn start(
        &self,
        setup: &Setup,
        entrants: &[Entrant],
        header: Header,
        output: Output,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<LiveGame> {
        let mut lineup = self.lineup(setup, entrants, &output)?;
        let needs_earlier_games = entrants
            .iter()
            .any(|entrant| !entrant.is_built_in() && !entrant.is_recorded());
        let first_fed = if needs_earlier_games {
            self.history.first_tick
        } else {
            self.first_recorded_tick()
        };
        Rehearsal::new(&mut lineup, first_fed, self.branch).run(self.log, &mut || check_for_a_stop(keep_going))?;

        let mut writer = Writer::new(output, &header)?;
        let game = self.record_up_to_the_branch(&mut writer, &mut lineup)?;
        let mut live = LiveGame::new(game, lineup, header.robots);
        live.go_on_recording(writer, self.branch.game);
        live.set_tick_lengths(self.recorded_tick_lengths()?);
        Ok(live)
    }

    fn lineup(&self, setup: &Setup, entrants: &[Entrant], output: &Output) -> Result<Lineup> {
        let mut seats = Vec::new();
        for (index, entrant) in entrants.iter().enumerate() {
            seats.push(if entrant.is_recorded() {
                Seat::Recorded(Script::from_log(self.log, self.branch.game, RobotId::at(index))?)
            } else {
                entrant.player.clone().into()
            });
        }
        // The recorded log would show a robot what is to come.
        let mut logs = output.files();
        logs.push(self.log.path().to_owned());
        let mut hosting = setup.hosting_hiding(&logs);
        hosting.clock = Clock::Lockstep;

        let header = &self.log.header;
        let seed_of = |robot| Setup::robot_seed(header.seed, header.sequence, robot);
        Ok(Lineup::new(seats, seed_of, &setup.rules, hosting, KillPolicy::Forfeit))
    }

    /// Copies the game's ticks before the branch to the new log, and returns the game as they leave it.
    fn record_up_to_the_branch(&self, writer: &mut Writer<Output>, lineup: &mut Lineup) -> Result<Game> {
        let selection = Selection::game(self.branch.game);
        let mut replay = Replay::new(self.log, selection, StateSource::Engine);
        replay.seek(self.first_recorded_tick());
        let Some(first) = replay.peek()? else {
            return Err(selection.nothing_in(self.log, replay.damage()).into());
        };
        let world = self.log.world(first.chunk.label().arena)?;
        writer.begin_game(self.branch.game, first.chunk.label().clone())?;

        let mut state = first.state_before.clone();
        for tick in self.first_recorded_tick().tick..self.branch.tick {
            let frame = writer
                .record_next(&mut replay)?
                .expect("the rehearsal has played this tick");
            // The notes of a tick are of the turn that follows it, and the last of those turns was a live one.
            let is_last = tick + 1 == self.branch.tick;
            for note in frame.notes().filter(|note| !is_last || !lineup.is_hosted(note.robot)) {
                writer.note(note);
            }
            if is_last {
                for note in lineup.take_notes(frame.at()) {
                    writer.note(&note);
                }
                state = frame.state.clone();
            }
        }
        Ok(Game::new(world, state)?)
    }

    /// Returns the lengths of the recorded game's ticks, which differ if it was played in real time.
    fn recorded_tick_lengths(&self) -> Result<Vec<TickLength>> {
        let mut lengths = Vec::new();
        for chunk in Selection::game(self.branch.game).chunks(self.log) {
            // Tick 0 takes no time, and says nothing of the others.
            for run in chunk?.step_runs().filter(|run| run.ticks.end > 1) {
                lengths.push(TickLength {
                    from_tick: run.ticks.start,
                    micros: run.micros,
                });
            }
        }
        Ok(lengths)
    }
}

/// A seat keeps its label, unless its entrant has been given one that no other seat has.
fn relabel(roster: &mut [RobotEntry], index: usize, entrant: &Entrant) {
    if let Some(label) = &entrant.label
        && roster.iter().all(|robot| robot.label != *label)
    {
        roster[index].label = label.clone();
    }
}
