//! This module runs all of a host's programs side by side, and does the waiting for them.
//!
//! One rule ends a turn in lockstep. When every thread of every robot is waiting, the clock jumps to the earliest sleep,
//! timeout or timer that falls due within the tick. When none does, the tick goes ahead.

use std::time::{Duration, Instant};

use rebattle_engine::{Message, RobotId, Rules};

use crate::answers::Answers;
use crate::error::HostError;
use crate::process::{Process, Step, raise_open_file_limit, shorten_timer_slack, wait_for_any};
use crate::program_player::{ProgramPlayer, Terms};
use crate::sandbox::Supervision;

/// In lockstep, the host asks this often whether to keep going.
const ATTENTION_INTERVAL: Duration = Duration::from_millis(1);
/// On the real-time clock, the host asks at least this often whether to keep going.
const LONGEST_REAL_TIME_PAUSE: Duration = Duration::from_millis(20);
/// Robots that compute for longer than this between two calls gain more from other cores than it costs to wake those.
const THINKING: Duration = Duration::from_micros(40);
/// The choice of cores is made anew once this much time has been spent on turns.
const SAMPLE_LENGTH: Duration = Duration::from_millis(4);

/// These are the robots of a host that programs play.
pub(crate) struct Programs {
    players: Vec<ProgramPlayer>,
    pub terms: Terms,
    /// Turns have taken this long since the choice of cores was last made.
    sampled_time: Duration,
    /// The robots had made this many calls by then.
    calls_before_sample: u64,
}

impl Programs {
    pub fn new(players: Vec<ProgramPlayer>, terms: Terms) -> Programs {
        if !players.is_empty() {
            raise_open_file_limit();
        }
        Programs {
            players,
            terms,
            sampled_time: Duration::ZERO,
            calls_before_sample: 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    pub fn player_mut(&mut self, robot: RobotId) -> Option<&mut ProgramPlayer> {
        self.players.iter_mut().find(|player| player.robot() == robot)
    }

    /// Lists the robots that have no process.
    pub fn stopped(&self) -> impl Iterator<Item = RobotId> {
        self.players
            .iter()
            .filter(|player| player.process().is_none())
            .map(ProgramPlayer::robot)
    }

    /// Starts a process for a robot, if a program plays it.
    pub fn start(&mut self, robot: RobotId, seed: u64) -> Result<(), HostError> {
        match self.players.iter_mut().find(|player| player.robot() == robot) {
            Some(player) => player.start(seed, &self.terms),
            None => Ok(()),
        }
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

    /// Gives each robot its messages, and begins its turn.
    #[inline]
    pub fn begin_turns<'a>(&mut self, messages_of: impl Fn(RobotId) -> &'a [Message]) {
        if self.is_empty() {
            return;
        }
        let now = Instant::now();
        for player in &mut self.players {
            player.begin_turn(messages_of(player.robot()), &self.terms.limits, now);
        }
    }

    /// Waits until every turn is over, or `keep_going` returns false.
    pub fn wait_for_turns_to_end(
        &mut self,
        answers: &mut Answers,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), HostError> {
        self.prepare_to_wait();
        let began = Instant::now();
        let mut now = began;
        let mut last_attention = began;
        loop {
            // Robots can reach each other only through an allowed path. Without one, each keeps its own time.
            let may_talk = !self.terms.hosting.confinement.allowed.is_empty();
            let circle_size = if may_talk { self.players.len().max(1) } else { 1 };
            for circle in self.players.chunks_mut(circle_size) {
                advance_circle(circle, now, &self.terms, answers)?;
            }
            let in_turn = self.players.iter().filter(|player| player.is_in_turn());
            let Some(patience) = in_turn.filter_map(ProgramPlayer::process).map(Process::patience).min() else {
                self.choose_cores(now - began);
                return Ok(());
            };
            self.await_news(patience, ProgramPlayer::is_in_turn)?;
            now = Instant::now();
            if now - last_attention >= ATTENTION_INTERVAL {
                last_attention = now;
                if !keep_going() {
                    return Ok(());
                }
            }
        }
    }

    /// Attends to the robots until the time is `due`, or `keep_going` returns false.
    pub fn attend_until(&mut self, due: Instant, keep_going: &mut dyn FnMut() -> bool) -> Result<(), HostError> {
        self.prepare_to_wait();
        while let Some(time_left) = due.checked_duration_since(Instant::now())
            && keep_going()
        {
            self.await_news(time_left.min(LONGEST_REAL_TIME_PAUSE), |_| true)?;
            for process in self.players.iter_mut().filter_map(ProgramPlayer::process_mut) {
                process.attend().map_err(HostError::Shortage)?;
            }
        }
        Ok(())
    }

    /// Ends every turn, finished or not, because the real-time clock says that the tick is due.
    pub fn end_turns_now(&mut self, answers: &mut Answers) -> Result<(), HostError> {
        let now = Instant::now();
        for player in self.players.iter_mut().filter(|player| player.is_in_turn()) {
            if player.step(now, &self.terms, answers)? == Step::Busy
                && let Some(ending) = player.process_mut().map(Process::ending_on_the_clock)
            {
                player.end_turn(ending, answers)?;
            }
        }
        Ok(())
    }

    /// Sends `ExitRobot`, gives the robots a short while to obey, adds their last commands to the batches, and kills
    /// what is left.
    pub fn ask_to_exit(&mut self, answers: &mut Answers) {
        let was_unlimited = std::mem::take(&mut self.terms.limits.unlimited);
        self.begin_turns(|_| &[Message::ExitRobot]);
        // They are about to be killed in any case.
        _ = self.wait_for_turns_to_end(answers, &mut || true);
        for player in &mut self.players {
            player.stop();
        }
        self.terms.limits.unlimited = was_unlimited;
    }

    /// Readies the calling thread for short waits. The host may have been on another thread when it last waited.
    fn prepare_to_wait(&self) {
        if !self.is_empty() {
            shorten_timer_slack();
        }
    }

    /// Sleeps until there is something to do for one of the chosen robots, or the time is up.
    fn await_news(&mut self, timeout: Duration, is_chosen: fn(&ProgramPlayer) -> bool) -> Result<(), HostError> {
        let mut files = Vec::new();
        let mut file_counts = Vec::new();
        for process in self
            .players
            .iter()
            .filter(|player| is_chosen(player))
            .filter_map(ProgramPlayer::process)
        {
            let own_files = process.wake_files();
            file_counts.push(own_files.len());
            files.extend(own_files);
        }
        let is_ready = wait_for_any(&files, timeout);

        let chosen = self.players.iter_mut().filter(|player| is_chosen(player));
        let mut rest = &is_ready[..];
        for (process, count) in chosen.filter_map(ProgramPlayer::process_mut).zip(file_counts) {
            let (own, later) = rest.split_at(count);
            process.take_news(own).map_err(HostError::Shortage)?;
            rest = later;
        }
        Ok(())
    }

    /// Keeps quick robots on the host's core, and spreads thinking ones over all cores. No game depends on this.
    fn choose_cores(&mut self, turn_time: Duration) {
        self.sampled_time += turn_time;
        if self.sampled_time < SAMPLE_LENGTH {
            return;
        }
        let calls = supervisions(&mut self.players)
            .map(|supervision| supervision.calls())
            .sum();
        let sampled_calls = u32::try_from(u64::saturating_sub(calls, self.calls_before_sample)).unwrap_or(u32::MAX);
        let is_thinking = self.players.len() > 1 && self.sampled_time > THINKING * sampled_calls;
        for supervision in supervisions(&mut self.players) {
            supervision.share_core(!is_thinking);
        }
        self.sampled_time = Duration::ZERO;
        self.calls_before_sample = calls;
    }
}

/// Takes robots that may talk to each other as far as they can go without the host's waiting.
///
/// Those on the game's clock run one at a time, in the order of their seats, so that they talk in the same order on
/// every run.
fn advance_circle(
    circle: &mut [ProgramPlayer],
    now: Instant,
    terms: &Terms,
    answers: &mut Answers,
) -> Result<(), HostError> {
    let is_on_game_clock = |player: &ProgramPlayer| player.process().is_some_and(Process::is_on_game_clock);
    let mut awaits_real_clock = false;
    for player in circle
        .iter_mut()
        .filter(|player| player.is_in_turn() && !is_on_game_clock(player))
    {
        awaits_real_clock |= player.step(now, terms, answers)? == Step::Busy;
    }
    loop {
        if run_one_robot(circle, now, terms, answers)? == Step::Busy || awaits_real_clock {
            return Ok(());
        }
        let Some(due) = supervisions_in_turn(circle)
            .filter_map(|supervision| supervision.next_due())
            .min()
        else {
            break;
        };
        for supervision in supervisions_in_turn(circle) {
            supervision.skip_to(due);
        }
    }
    for player in circle.iter_mut().filter(|player| player.is_in_turn()) {
        if let Some(ending) = player
            .process_mut()
            .and_then(|process| process.conclude(now, &terms.limits))
        {
            player.end_turn(ending, answers)?;
        }
    }
    Ok(())
}

/// Lets the robot that is busy go on, or else the first that can. Returns `Idle` if none can.
fn run_one_robot(
    circle: &mut [ProgramPlayer],
    now: Instant,
    terms: &Terms,
    answers: &mut Answers,
) -> Result<Step, HostError> {
    let may_talk = !terms.hosting.confinement.allowed.is_empty();
    let busy_one = circle
        .iter()
        .position(|player| player.is_in_turn() && player.process().is_some_and(Process::was_busy));
    for index in busy_one.into_iter().chain(0..circle.len()) {
        let player = &mut circle[index];
        if !player.is_in_turn() || !player.process().is_some_and(Process::is_on_game_clock) {
            continue;
        }
        if may_talk && let Some(supervision) = player.process_mut().and_then(Process::supervision) {
            supervision.notice_change();
        }
        if player.step(now, terms, answers)? == Step::Busy {
            return Ok(Step::Busy);
        }
    }
    Ok(Step::Idle)
}

fn supervisions(players: &mut [ProgramPlayer]) -> impl Iterator<Item = &mut (dyn Supervision + Send + 'static)> {
    players
        .iter_mut()
        .filter_map(|player| player.process_mut()?.supervision())
}

fn supervisions_in_turn(
    players: &mut [ProgramPlayer],
) -> impl Iterator<Item = &mut (dyn Supervision + Send + 'static)> {
    players
        .iter_mut()
        .filter(|player| player.is_in_turn())
        .filter_map(|player| player.process_mut()?.supervision())
}
