//! This module plays a tournament's sequences. A log gets its name only if nothing but the robots' own acts decided
//! its games.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rebattle_log::{Closing, TournamentEntry};
use rebattle_robots::Identity;

use super::incidents::{TournamentIncident, TournamentIncidents};
use super::suspect_logs::SuspectLogs;
use super::{Shard, Tournament};
use crate::live::KillPolicy;
use crate::sequence::{Attempt, Fixture, KnownRobot, SequencePlan, Version, roll_call};
use crate::{Error, Outputs, Replace, Result};

/// A sequence is played again at most this often because a robot's file was written to, though it ended up the same.
const RETRIES_FOR_A_TOUCHED_FILE: u32 = 3;

/// This says how one of a tournament's sequences was dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceProgress {
    /// Its finished log was in the folder already.
    Kept,
    /// It has been played, to its end or until a stop.
    Played,
}

impl Tournament {
    /// Plays the shard's sequences that the folder lacks, on rayon's threads, until `stop` is set. Calls `progress`
    /// after each sequence. Returns each robot's first incident of each kind, the earliest first.
    pub fn play(
        &self,
        folder: &Path,
        outputs: &Outputs,
        shard: Shard,
        stop: &AtomicBool,
        progress: impl Fn(SequenceProgress) + Sync,
    ) -> Result<Vec<TournamentIncident>> {
        self.check_folder(folder)?;
        self.check_arenas_have_room()?;
        outputs.claim_folder(folder)?;
        let identities = match roll_call(&self.entrants, &self.setup, &mut || !stop.load(Ordering::Relaxed)) {
            Ok(identities) => identities,
            Err(Error::Stopped) => return Ok(Vec::new()),
            Err(error) => return Err(error),
        };
        let run = TournamentRun {
            tournament: self,
            outputs,
            stop,
            identities,
            first_sequences: self.draw.first_sequences(),
            findings: Mutex::default(),
        };
        let outcome = run.play_shard(folder, shard, progress);
        let findings = run.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Suspect logs must go even if play ended in an error.
        if stop.load(Ordering::Relaxed) {
            findings.suspect_logs.remove_files()?;
        }
        outcome?;
        // Another tournament may have been started in the folder at the same time as this one.
        self.check_folder(folder)?;
        Ok(findings.incidents.into_sorted())
    }

    /// Tries each arena that will be played on, so that one with no room is found before any robot is started.
    fn check_arenas_have_room(&self) -> Result<()> {
        for venue in self.setup.venues.iter().take(self.setup.games as usize) {
            venue.place(self.schedule.per_sequence, self.setup.seed)?;
        }
        Ok(())
    }
}

/// This is what all the sequences of one call to [`Tournament::play`] share.
struct TournamentRun<'a> {
    tournament: &'a Tournament,
    outputs: &'a Outputs,
    stop: &'a AtomicBool,
    /// There is one for each entrant.
    identities: Vec<Identity>,
    /// This holds the number of each entrant's first sequence.
    first_sequences: Vec<u32>,
    findings: Mutex<Findings>,
}

/// This is what the sequences leave to be dealt with when all have ended.
#[derive(Default)]
struct Findings {
    incidents: TournamentIncidents,
    suspect_logs: SuspectLogs,
}

impl TournamentRun<'_> {
    fn keep_going(&self) -> bool {
        !self.stop.load(Ordering::Relaxed)
    }

    fn play_shard(&self, folder: &Path, shard: Shard, progress: impl Fn(SequenceProgress) + Sync) -> Result<()> {
        let numbers = self.tournament.sequences(shard).take_while(|_| self.keep_going());
        numbers.par_bridge().try_for_each(|number| {
            let path = self.tournament.log_path(folder, number);
            if self.tournament.is_finished(&path, number)? {
                progress(SequenceProgress::Kept);
            } else {
                self.play_sequence(number, &path)?;
                progress(SequenceProgress::Played);
            }
            Ok(())
        })
    }

    /// Plays a sequence until its log can be trusted, or until there is a stop or an error.
    fn play_sequence(&self, number: u32, path: &Path) -> Result<()> {
        let tournament = self.tournament;
        let robots = tournament.draw.robots_of(number);
        let sequence = self.sequence(number, &robots);
        let versions = Vec::from_iter(robots.iter().map(|&robot| tournament.versions[robot].clone()));
        // A robot that dies of a signal is given the benefit of the doubt once. If it dies so again, that is its habit.
        let mut killed_before = Vec::new();
        let mut retries_left = RETRIES_FOR_A_TOUCHED_FILE;
        loop {
            let versions = versions.iter().map(Version::confirm).collect::<Result<Vec<_>>>()?;
            let output = self.outputs.claim_recording(path, Replace::Anything)?;
            let policy = KillPolicy::HaltUnless(killed_before.clone());
            let mut attempt = sequence.attempt(&versions, policy, output, &mut || self.keep_going(), &|_| {});

            match (find_touched(&versions), &attempt.outcome) {
                (Err(changed), _) => {
                    attempt.concluded.discard_log()?;
                    return Err(changed);
                }
                // Any game may have been played by another version, even if the file is now as it was.
                (Ok(Some(path)), _) => {
                    attempt.concluded.discard_log()?;
                    if retries_left == 0 {
                        return Err(Error::RobotChanged { path });
                    }
                    retries_left -= 1;
                }
                (Ok(None), Err(Error::RobotKilled { robot })) => {
                    attempt.concluded.discard_log()?;
                    killed_before.push(*robot);
                }
                (Ok(None), _) => return self.accept(attempt, number, path),
            }
        }
    }

    /// Makes the sequence between the entrants with these indexes.
    fn sequence(&self, number: u32, robots: &[usize]) -> SequencePlan<'_> {
        let tournament = self.tournament;
        let mut fixture = Fixture {
            tournament: TournamentEntry {
                id: tournament.id,
                sequences: tournament.schedule.sequences,
            },
            robots: Vec::new(),
        };
        for &robot in robots {
            fixture.robots.push(KnownRobot {
                identity: self.identities[robot].clone(),
                is_first_sequence: self.first_sequences[robot] == number,
            });
        }
        let entrants = robots.iter().map(|&robot| &tournament.entrants[robot]);
        SequencePlan {
            number,
            fixture: Some(fixture),
            ..SequencePlan::new(&tournament.setup, entrants)
        }
    }

    /// Closes a finished sequence's log. An unfinished one stays a `.part`, and is played again the next time.
    fn accept(&self, attempt: Attempt, number: u32, path: &Path) -> Result<()> {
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
        for incident in incidents {
            findings.incidents.add(number, incident);
        }
        if is_finished && has_exit {
            findings.suspect_logs.add(path);
        }
        Ok(())
    }
}

/// Returns the first of the robots' files that has been written to since they were confirmed, though its contents are
/// the same. If any file's contents have changed, that is an error.
fn find_touched(versions: &[Version]) -> Result<Option<PathBuf>> {
    let touched = versions.iter().map(Version::find_touched).collect::<Result<Vec<_>>>()?;
    Ok(touched.into_iter().flatten().next())
}
