//! This module runs all of a host's programs side by side, and does the waiting for them.

use std::time::{Duration, Instant};

use rebattle_engine::{Message, RobotId, Rules};

use crate::answers::Answers;
use crate::error::HostError;
use crate::process::{LazySpawner, TurnLimits, raise_open_file_limit, shorten_timer_slack, wait_for_output};
use crate::program_player::ProgramPlayer;

/// A robot has this long to obey `ExitRobot`.
const EXIT_GRACE: Duration = Duration::from_millis(200);
/// The host pauses for this long between looks at robots that are to exit.
const EXIT_PAUSE: Duration = Duration::from_micros(250);
/// In lockstep, the pause between looks starts at this, and grows by a quarter each time.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
/// In lockstep, the pause stops growing at this.
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// On the real-time clock, the host asks at least this often whether to keep going.
const LONGEST_REAL_TIME_PAUSE: Duration = Duration::from_millis(20);

/// These are the robots of a host that programs play.
pub(crate) struct Programs {
    players: Vec<ProgramPlayer>,
    /// This must be dropped after `players`. The end of its thread kills each robot's first process, and that
    /// process's descendants can only be found while it lives.
    spawner: LazySpawner,
}

impl Programs {
    pub fn new(players: Vec<ProgramPlayer>) -> Programs {
        if !players.is_empty() {
            raise_open_file_limit();
        }
        Programs {
            players,
            spawner: LazySpawner::default(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    pub fn player(&self, robot: RobotId) -> Option<&ProgramPlayer> {
        self.players.iter().find(|player| player.robot() == robot)
    }

    pub fn player_mut(&mut self, robot: RobotId) -> Option<&mut ProgramPlayer> {
        self.players.iter_mut().find(|player| player.robot() == robot)
    }

    /// Lists the robots that have no process.
    pub fn stopped(&self) -> impl Iterator<Item = RobotId> {
        self.players
            .iter()
            .filter(|player| player.process_id().is_none())
            .map(ProgramPlayer::robot)
    }

    /// Starts a process for each robot that is chosen.
    pub fn start(&mut self, is_chosen: impl Fn(RobotId) -> bool) -> Result<(), HostError> {
        for player in &mut self.players {
            if is_chosen(player.robot()) {
                player.start(&mut self.spawner)?;
            }
        }
        Ok(())
    }

    pub fn begin_game(&mut self) {
        for player in &mut self.players {
            player.begin_game();
        }
    }

    /// Charges the robots that are about to have a turn for the tick that was just played.
    pub fn charge_allowances<'a>(
        &mut self,
        messages_of: impl Fn(RobotId) -> &'a [Message],
        tick_seconds: f64,
        rules: &Rules,
        answers: &mut Answers,
    ) {
        for player in &mut self.players {
            if !messages_of(player.robot()).is_empty() {
                player.charge_allowance(tick_seconds, rules, answers);
            }
        }
    }

    /// Begins a turn for each robot that has messages.
    #[inline]
    pub fn begin_turns<'a>(&mut self, messages_of: impl Fn(RobotId) -> &'a [Message]) {
        for player in &mut self.players {
            player.begin_turn(messages_of(player.robot()));
        }
    }

    /// Waits until every turn is over, or `keep_going` returns false.
    pub fn wait_for_turns_to_end(
        &mut self,
        limits: &TurnLimits,
        answers: &mut Answers,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), HostError> {
        self.prepare_to_wait();
        let mut pause = SHORTEST_PAUSE;
        loop {
            self.end_finished_turns(limits, answers)?;
            if !self.players.iter().any(ProgramPlayer::is_in_turn) {
                return Ok(());
            }
            if pause >= LONGEST_PAUSE && !keep_going() {
                return Ok(());
            }
            let players_in_turn = self.players.iter().filter(|player| player.is_in_turn());
            wait_for_output(players_in_turn.flat_map(ProgramPlayer::output_pipes), pause);
            pause = (pause * 5 / 4).min(LONGEST_PAUSE);
        }
    }

    /// Takes in what robots write until the time is `due`, or `keep_going` returns false.
    pub fn drain_until(&mut self, due: Instant, keep_going: &mut dyn FnMut() -> bool) {
        self.prepare_to_wait();
        while let Some(time_left) = due.checked_duration_since(Instant::now()) {
            if !keep_going() {
                return;
            }
            let pipes = self.players.iter().flat_map(ProgramPlayer::output_pipes);
            wait_for_output(pipes, time_left.min(LONGEST_REAL_TIME_PAUSE));
            self.drain();
        }
    }

    /// Ends every turn, finished or not, because the real-time clock says that the tick is due.
    pub fn end_turns_now(&mut self, limits: &TurnLimits, answers: &mut Answers) -> Result<(), HostError> {
        for player in &mut self.players {
            if player.is_in_turn() {
                let ending = match player.poll(limits, &mut self.spawner)? {
                    Some(ending) => ending,
                    None => player.ending_on_the_clock(),
                };
                player.end_turn(ending, answers)?;
            }
        }
        Ok(())
    }

    /// Sends `ExitRobot`, waits a short while for the robots to obey, and adds their last commands to the batches.
    pub fn ask_to_exit(&mut self, answers: &mut Answers) {
        self.prepare_to_wait();
        self.begin_turns(|_| &[Message::ExitRobot]);
        let asked_at = Instant::now();
        while self.drain_and_count_running() > 0 && asked_at.elapsed() < EXIT_GRACE {
            std::thread::sleep(EXIT_PAUSE);
        }
        for player in &mut self.players {
            player.take_last_commands(answers);
        }
    }

    /// Readies the calling thread for short waits. The host may have been on another thread when it last waited.
    fn prepare_to_wait(&self) {
        if !self.is_empty() {
            shorten_timer_slack();
        }
    }

    fn end_finished_turns(&mut self, limits: &TurnLimits, answers: &mut Answers) -> Result<(), HostError> {
        for player in &mut self.players {
            if player.is_in_turn()
                && let Some(ending) = player.poll(limits, &mut self.spawner)?
            {
                player.end_turn(ending, answers)?;
            }
        }
        Ok(())
    }

    fn drain(&mut self) {
        for player in &mut self.players {
            player.drain();
        }
    }

    /// Takes in what each robot has written, and counts those whose process has not exited.
    fn drain_and_count_running(&mut self) -> usize {
        let mut running = 0;
        for player in &mut self.players {
            player.drain();
            if player.is_running() {
                running += 1;
            }
        }
        running
    }
}
