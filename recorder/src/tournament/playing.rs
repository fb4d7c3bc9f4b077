//! Playing a tournament's sequences. A log gets its name only if nothing but the robots' own acts decided its games.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rebattle_log::{Closing, TournamentEntry};
use rebattle_robots::{Identity, Introduction};

use super::{Shard, Tournament};
use crate::live::{KillPolicy, Lineup};
use crate::sequence::{Attempt, Fixture, KnownRobot, Version, identify};
use crate::{Entrant, Error, Incident, Outputs, Replace, Result, Sequence};

/// A robot may catch a signal that is meant for the whole job, and exit as if by its own will before the signal has
/// reached the host. So a sequence in which a robot exited is played again if it ended this shortly before a stop.
const SUSPECT_BEFORE_A_STOP: Duration = Duration::from_secs(3);
/// How often a sequence is played again because a robot's file was written to, though it ended up the same.
const REPLAYS_FOR_A_TOUCHED_FILE: u32 = 3;

/// What all the sequences of one call to [`Tournament::play`] share.
struct Round<'a> {
    tournament: &'a Tournament,
    outputs: &'a Outputs,
    stop: &'a AtomicBool,
    /// There is one for each entrant.
    identities: Vec<Identity>,
    /// This is the first sequence of each entrant.
    debuts: Vec<u32>,
    findings: Mutex<Findings>,
}

#[derive(Default)]
struct Findings {
    /// Each robot's first incident of each kind, with its sequence.
    incidents: Vec<(u32, Incident)>,
    /// The newest logs in which a robot exited, oldest first, each with the time at which it was finished.
    recent_exits: VecDeque<(Instant, PathBuf)>,
}

impl Tournament {
    /// Plays the shard's sequences that the folder lacks, on rayon's threads, until `stop` is set. Calls `progress`
    /// after each sequence with whether it was already there. Returns each robot's first incident of each kind.
    pub fn play(
        &self,
        folder: &Path,
        outputs: &Outputs,
        shard: Shard,
        stop: &AtomicBool,
        progress: impl Fn(bool) + Sync,
    ) -> Result<Vec<(u32, Incident)>> {
        self.check_folder(folder)?;
        for (venue, _) in self.setup.venues.iter().zip(0..self.setup.games) {
            venue.place(self.schedule.per_sequence, self.setup.seed)?;
        }
        outputs.claim_folder(folder)?;
        let identities = match self.roll_call(stop) {
            Ok(identities) => identities,
            Err(Error::Stopped) => return Ok(Vec::new()),
            Err(error) => return Err(error),
        };
        let round = Round {
            tournament: self,
            outputs,
            stop,
            identities,
            debuts: self.debuts(),
            findings: Mutex::default(),
        };
        let played = self
            .sequences(shard)
            .take_while(|_| round.keep_going())
            .par_bridge()
            .try_for_each(|number| {
                let path = self.log_path(folder, number);
                let is_kept = self.is_finished(&path, number)?;
                if !is_kept {
                    round.play_sequence(number, &path)?;
                }
                progress(is_kept);
                Ok::<_, Error>(())
            });
        let mut findings = round.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
        if stop.load(Ordering::Relaxed) {
            findings.forget_old_exits();
            for (_, path) in &findings.recent_exits {
                fs::remove_file(path).map_err(Error::io(path))?;
            }
        }
        played?;
        // Another tournament may have been started in the folder at the same time as this one.
        self.check_folder(folder)?;
        Ok(findings.incidents)
    }

    /// Starts each robot once to hear its name and colours, so that it has the same ones in every sequence.
    fn roll_call(&self, stop: &AtomicBool) -> Result<Vec<Identity>> {
        const ROBOTS_AT_ONCE: usize = 120;
        let mut introductions = Vec::new();
        for group in self
            .entrants
            .chunks(ROBOTS_AT_ONCE.min(self.setup.rules.max_robots as usize))
        {
            introductions.extend(self.introductions(group, stop)?);
        }
        Ok(identify(self.entrants.iter(), introductions))
    }

    fn introductions(&self, group: &[Entrant], stop: &AtomicBool) -> Result<Vec<Introduction>> {
        let mut check_for_a_stop = || {
            if stop.load(Ordering::Relaxed) {
                Err(Error::Stopped)
            } else {
                Ok(())
            }
        };
        let mut self_killers = Vec::new();
        loop {
            let seats = group.iter().map(|entrant| entrant.player.clone().into()).collect();
            let policy = KillPolicy::HaltUnless(self_killers.clone());
            let mut lineup = Lineup::new(
                seats,
                |_| self.setup.seed,
                &self.setup.rules,
                self.setup.hosting,
                policy,
            );
            match lineup.start_up(|_| None, &mut check_for_a_stop) {
                Ok(introductions) => {
                    lineup.dismiss(&[]);
                    return Ok(introductions);
                }
                Err(Error::RobotKilled { robot }) => self_killers.push(robot),
                Err(error) => return Err(error),
            }
        }
    }

    /// Each robot's first sequence. Every robot has had one by the time that there have been as many as robots.
    fn debuts(&self) -> Vec<u32> {
        let mut debuts = vec![0; self.entrants.len()];
        for sequence in (1..=self.schedule.sequences.min(self.entrants.len() as u32)).rev() {
            for robot in self.schedule.robots_of(sequence, self.setup.seed) {
                debuts[robot] = sequence;
            }
        }
        debuts
    }
}

impl Round<'_> {
    fn keep_going(&self) -> bool {
        !self.stop.load(Ordering::Relaxed)
    }

    /// Plays a sequence until its log can be trusted, or until there is a stop or an error.
    fn play_sequence(&self, number: u32, path: &Path) -> Result<()> {
        let tournament = self.tournament;
        let robots = tournament.schedule.robots_of(number, tournament.setup.seed);
        let sequence = self.sequence(number, &robots);
        let versions = Vec::from_iter(robots.iter().map(|&robot| tournament.versions[robot].clone()));
        let confirm_versions = || versions.iter().map(Version::confirm).collect::<Result<Vec<_>>>();
        // A robot that dies of a signal is given the benefit of the doubt once. If it dies so again, that is its habit.
        let mut self_killers = Vec::new();
        let mut replays_left = REPLAYS_FOR_A_TOUCHED_FILE;
        loop {
            let stamps_before = confirm_versions()?;
            let output = self.outputs.claim_recording(path, Replace::Anything)?;
            let policy = KillPolicy::HaltUnless(self_killers.clone());
            let mut attempt = sequence.attempt(&versions, policy, output, &mut || self.keep_going());

            // Any game may have been played by another version if a file was written to, even if it is now as it was.
            let stamps_after = confirm_versions();
            if stamps_after.as_ref().ok() != Some(&stamps_before) {
                attempt.concluded.discard_log()?;
                let touched = stamps_after?
                    .iter()
                    .zip(&stamps_before)
                    .position(|(after, before)| after != before);
                if replays_left == 0 {
                    return Err(versions[touched.unwrap_or(0)].has_changed());
                }
                replays_left -= 1;
            } else if let Err(Error::RobotKilled { robot }) = attempt.outcome {
                attempt.concluded.discard_log()?;
                self_killers.push(robot);
            } else {
                return self.put_away(attempt, number, path);
            }
        }
    }

    fn sequence(&self, number: u32, robots: &[usize]) -> Sequence<'_> {
        let tournament = self.tournament;
        let identity = |&robot: &usize| KnownRobot {
            identity: self.identities[robot].clone(),
            is_first_sequence: self.debuts[robot] == number,
        };
        let fixture = Fixture {
            tournament: TournamentEntry {
                id: tournament.id,
                sequences: tournament.schedule.sequences,
            },
            robots: robots.iter().map(identity).collect(),
        };
        let entrants = robots.iter().map(|&robot| &tournament.entrants[robot]);
        Sequence::new(&tournament.setup, entrants).in_tournament(number, fixture)
    }

    /// Closes a finished sequence's log. An unfinished one stays a `.part`, and is played again the next time.
    fn put_away(&self, attempt: Attempt, number: u32, path: &Path) -> Result<()> {
        let Attempt { outcome, mut concluded } = attempt;
        let is_finished = outcome.is_ok() && self.keep_going();
        let has_exit = concluded.has_exit;
        let incidents = std::mem::take(&mut concluded.incidents);
        if is_finished {
            concluded.close(Closing::Complete)?;
        } else if has_exit {
            // Its finished games would count in statistics, and a forfeit in them may not be the robot's own doing.
            concluded.discard_log()?;
        }
        match outcome {
            Ok(()) | Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }
        let mut findings = self.findings.lock().unwrap_or_else(PoisonError::into_inner);
        findings.add_incidents(number, incidents);
        if is_finished && has_exit {
            findings.forget_old_exits();
            findings.recent_exits.push_back((Instant::now(), path.to_owned()));
        }
        Ok(())
    }
}

impl Findings {
    fn add_incidents(&mut self, sequence: u32, incidents: Vec<Incident>) {
        for new in incidents {
            match self
                .incidents
                .iter_mut()
                .find(|(_, old)| old.robot == new.robot && old.what == new.what)
            {
                Some((first_sequence, old)) => {
                    let count = old.count + new.count;
                    if sequence < *first_sequence {
                        *first_sequence = sequence;
                        *old = new;
                    }
                    old.count = count;
                }
                None => self.incidents.push((sequence, new)),
            }
        }
    }

    fn forget_old_exits(&mut self) {
        while self
            .recent_exits
            .front()
            .is_some_and(|(finished, _)| finished.elapsed() > SUSPECT_BEFORE_A_STOP)
        {
            self.recent_exits.pop_front();
        }
    }
}
