//! Delta debugging: the smallest game that still fails in the same way.

use std::ffi::OsString;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rebattle_engine::invariants::{self, Invariant};
use rebattle_engine::{Life, RobotId};
use rebattle_log::{Log, Provenance, Selection};
use rebattle_recorder::{Output, Scenario, ScratchFolder};

use crate::cut::scenario_of;
use crate::{Error, Result};

/// The way of failing that is to be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The user's command ends like this.
    Status(ExitStatus),
    /// This invariant is broken.
    Invariant(Invariant),
    /// The engine panics.
    Panic,
}

/// The result of shrinking.
pub struct Shrunk {
    /// The smallest failing game found.
    pub scenario: Scenario,
    /// Its log. If the engine panics on it, that log is unfinished, and ends in the fatal tick's input.
    pub bytes: Vec<u8>,
    /// How it fails.
    pub failure: Failure,
    /// How many candidates were tried.
    pub tries: u64,
}

struct Shrinker<'a> {
    /// A command in which `{}` stands for the log, or none.
    command: &'a [OsString],
    scratch: ScratchFolder,
    /// Is shown the best so far, and says whether to go on.
    keep_going: &'a mut dyn FnMut(Option<&Scenario>) -> bool,
    tries: u64,
}

/// How many ticks a scenario made from a log has, not counting tick 0.
pub fn length(scenario: &Scenario) -> u32 {
    scenario.last_tick.unwrap_or(0).saturating_sub(scenario.start.game.tick)
}

/// Shrinks one game of a log: the one named, or else the first that fails on its own.
pub fn shrink(
    log: &Log,
    game: Option<u32>,
    command: &[OsString],
    keep_going: &mut dyn FnMut(Option<&Scenario>) -> bool,
) -> Result<Shrunk> {
    if !command.is_empty() && !command.iter().any(|word| word.to_string_lossy().contains("{}")) {
        return Err(Error::NoPlaceholder);
    }
    let mut shrinker = Shrinker {
        command,
        scratch: ScratchFolder::new()?,
        keep_going,
        tries: 0,
    };
    let wanted = if command.is_empty() {
        None
    } else {
        shrinker.run(log.path())?
    };
    if !command.is_empty() && wanted.is_none() {
        return Err(Error::CommandSucceeds {
            path: log.path().to_owned(),
        });
    }
    let (mut games, mut last) = (log.chunks(), None);
    while let Some(number) = games
        .next()
        .transpose()?
        .map(|chunk| chunk.game())
        .filter(|_| (shrinker.keep_going)(None))
    {
        if last.replace(number) != Some(number) && game.is_none_or(|game| game == number) {
            let (mut best, _) = scenario_of(log, Selection::game(number))?;
            best.header.origin = Provenance::Shrunk.into();
            if let Some(failure) = shrinker
                .test(&mut best)?
                .filter(|failure| wanted.is_none_or(|wanted| wanted == *failure))
            {
                shrinker.reduce(&mut best, failure)?;
                return Ok(Shrunk {
                    bytes: std::fs::read(shrinker.write(&best)?)?,
                    scenario: best,
                    failure,
                    tries: shrinker.tries,
                });
            }
        }
    }
    let path = log.path().to_owned();
    Err(if command.is_empty() {
        Error::NoGameBreaksInvariant { path }
    } else {
        Error::NoGameFailsCommand { path }
    })
}

impl Shrinker<'_> {
    /// Runs the command on a log. A run that is cut short counts as no failure.
    fn run(&mut self, log: &Path) -> Result<Option<Failure>> {
        let fill = |word: &OsString| {
            word.to_str()
                .map_or(word.clone(), |word| word.replace("{}", &log.to_string_lossy()).into())
        };
        let mut command = Command::new(fill(&self.command[0]));
        command
            .args(self.command[1..].iter().map(fill))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let command = std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command
            .spawn()
            .map_err(rebattle_recorder::Error::io(self.command[0].as_ref()))?;
        let mut pause = Duration::from_micros(200);
        while (self.keep_going)(None) {
            if let Some(status) = child.try_wait()? {
                return Ok((!status.success()).then_some(Failure::Status(status)));
            }
            std::thread::sleep(pause);
            pause = (pause * 5 / 4).min(Duration::from_millis(20));
        }
        _ = rebattle_host::kill_process_group(child.id() as i32);
        child.wait()?;
        Ok(None)
    }

    /// Simulates a candidate afresh into a file.
    fn write(&self, candidate: &Scenario) -> Result<std::path::PathBuf> {
        let path = self.scratch.path().join("candidate.rbl");
        _ = std::fs::remove_file(&path);
        match catch_unwind(AssertUnwindSafe(|| {
            candidate.record(Output::file(&path, true)?, |_| true)
        })) {
            Ok(recorded) => _ = recorded?,
            Err(_) => std::fs::rename(path.with_added_extension("part"), &path)?,
        }
        Ok(path)
    }

    /// How a candidate fails, if it does. Its last tick becomes the one on which it is seen to end.
    fn test(&mut self, candidate: &mut Scenario) -> Result<Option<Failure>> {
        self.tries += 1;
        let (mut last, own_check) = (0, self.command.is_empty());
        let played = catch_unwind(AssertUnwindSafe(|| {
            let mut live = candidate.live_game()?;
            while candidate.goes_on(live.game()) && live.game().state().check_limits().is_ok() {
                last = live.game().state().game.next_tick();
                let before = own_check.then(|| live.game().state().clone());
                live.step()?;
                if let Some(Err(violation)) = before.map(|before| invariants::check(&before, live.game())) {
                    return Ok(Some(violation));
                }
            }
            Ok::<_, Error>(None)
        }));
        candidate.last_tick = Some(last);
        candidate.script.retain(|order| order.tick <= last);
        Ok(match played {
            _ if !own_check => self.run(&self.write(candidate)?)?,
            Ok(outcome) => outcome?.map(|violation| Failure::Invariant(violation.invariant)),
            Err(_) => Some(Failure::Panic),
        })
    }

    fn reduce(&mut self, best: &mut Scenario, failure: Failure) -> Result<()> {
        let size = |it: &Scenario| {
            (
                length(it),
                it.start.robots.len(),
                it.script.len(),
                it.start.shots.len() + it.start.cookies.len() + it.start.mines.len(),
            )
        };
        loop {
            let before = size(best);
            self.trim(best, failure, |it, ticks| {
                Some(Scenario {
                    last_tick: Some(it.last_tick? - ticks),
                    ..it.clone()
                })
            })?;
            self.trim(best, failure, start_later)?;
            self.drop_some(best, failure, |it| it.start.robots.len(), without_robots)?;
            self.drop_some(
                best,
                failure,
                |it| it.script.len(),
                |it, range| _ = it.script.drain(range),
            )?;
            self.drop_some(
                best,
                failure,
                |it| it.start.shots.len(),
                |it, range| _ = it.start.shots.drain(range),
            )?;
            self.drop_some(
                best,
                failure,
                |it| it.start.cookies.len(),
                |it, range| _ = it.start.cookies.drain(range),
            )?;
            self.drop_some(
                best,
                failure,
                |it| it.start.mines.len(),
                |it, range| _ = it.start.mines.drain(range),
            )?;
            if size(best) == before {
                return Ok(());
            }
        }
    }

    /// Makes the candidate the best so far if it still fails.
    fn offer(&mut self, best: &mut Scenario, mut candidate: Scenario, failure: Failure) -> Result<bool> {
        let is_better = !candidate.start.robots.is_empty() && self.test(&mut candidate)? == Some(failure);
        if is_better {
            *best = candidate;
        }
        Ok(is_better)
    }

    /// Takes off as many ticks as it can: all but one, then half as many, and so on.
    fn trim(
        &mut self,
        best: &mut Scenario,
        failure: Failure,
        shorter: fn(&Scenario, u32) -> Option<Scenario>,
    ) -> Result<()> {
        let mut ticks = length(best).saturating_sub(1);
        while ticks > 0 && (self.keep_going)(Some(best)) {
            let is_better = shorter(best, ticks).map_or(Ok(false), |candidate| self.offer(best, candidate, failure))?;
            ticks = if is_better { ticks } else { ticks / 2 }.min(length(best).saturating_sub(1));
        }
        Ok(())
    }

    /// Drops runs of a list's items: all of them, then each half, and so on down to each one.
    fn drop_some(
        &mut self,
        best: &mut Scenario,
        failure: Failure,
        count: fn(&Scenario) -> usize,
        remove: fn(&mut Scenario, Range<usize>),
    ) -> Result<()> {
        let mut run = count(best);
        while run > 0 {
            let mut start = 0;
            while start < count(best) && (self.keep_going)(Some(best)) {
                let mut candidate = best.clone();
                remove(&mut candidate, start..count(best).min(start + run));
                start += if self.offer(best, candidate, failure)? { 0 } else { run };
            }
            run = if run == 1 { 0 } else { run.div_ceil(2) };
        }
        Ok(())
    }
}

/// The same game, taken up so many ticks later.
fn start_later(scenario: &Scenario, ticks: u32) -> Option<Scenario> {
    let skipped = Scenario {
        last_tick: Some(scenario.start.game.tick + ticks),
        ..scenario.clone()
    };
    let mut live = skipped.live_game().ok()?;
    while skipped.goes_on(live.game()) {
        live.step().ok()?;
    }
    if live.is_over() {
        return None;
    }
    let start = live.game().state().clone();
    let orders = scenario
        .script
        .iter()
        .filter(|order| order.tick > start.game.tick)
        .cloned()
        .collect();
    Some(Scenario {
        start,
        script: orders,
        last_tick: scenario.last_tick,
        ..skipped
    })
}

fn without_robots(scenario: &mut Scenario, dropped: Range<usize>) {
    let shift = |robot: usize| robot + dropped.start - robot.clamp(dropped.start, dropped.end);
    let renumber = |robot: &mut Option<RobotId>| {
        *robot = robot
            .filter(|it| !dropped.contains(&it.index()))
            .map(|it| RobotId::at(shift(it.index())))
    };
    let state = &mut scenario.start;
    state.robots.drain(dropped.clone());
    scenario.header.robots.drain(dropped.clone());
    state.robots.iter_mut().for_each(|robot| renumber(&mut robot.killer));
    state.shots.iter_mut().for_each(|shot| renumber(&mut shot.owner));
    state.game.seat_shift = (shift(state.game.seat_shift as usize) % state.robots.len().max(1)) as u32;
    state
        .robots
        .iter_mut()
        .zip(rebattle_log::Header::team_numbers(&scenario.header.robots))
        .for_each(|(robot, team)| robot.team = team);
    scenario.script.retain(|order| !dropped.contains(&order.robot.index()));
    scenario
        .script
        .iter_mut()
        .for_each(|order| order.robot = RobotId::at(shift(order.robot.index())));
    if state.robots.iter().all(|robot| robot.life == Life::Gone) {
        state.robots.clear();
    }
}
