//! Tournaments: many sequences, played in parallel into a folder, and taken up again after an interruption.

mod schedule;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rebattle_engine::Message;
use rebattle_robots::{Host, Identity, Introduction, Player};
use xxhash_rust::xxh3::xxh3_64;

pub use schedule::Schedule;

use crate::format::{Closing, Header, TournamentEntry, encode, limits};
use crate::sequence::identify;
use crate::{Entrant, Error, Incident, Log, Output, Result, Sequence, Setup};

/// A fixed share of a tournament's sequences: those whose number leaves `number` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which share, from 1.
    pub number: u32,
    /// How many there are.
    pub count: u32,
}

impl Shard {
    /// The whole tournament.
    pub const ALL: Shard = Shard { number: 1, count: 1 };
}

/// A tournament that is ready to play.
pub struct Tournament {
    setup: Setup,
    entrants: Vec<Entrant>,
    schedule: Schedule,
    id: u64,
}

impl Tournament {
    /// Checks that it can be played, and works out its id.
    pub fn new(
        setup: Setup,
        entrants: Vec<Entrant>,
        per_sequence: usize,
        sequences: Option<u32>,
    ) -> Result<Tournament> {
        let robots = entrants.len();
        if !(1..=robots).contains(&per_sequence) {
            return Err(Error::Request(format!("{per_sequence} robots a sequence, but the tournament has {robots}")));
        }
        let programs = entrants.iter().filter(|entrant| matches!(entrant.player, Player::Program(_))).count();
        setup.check(per_sequence, programs.min(per_sequence))?;
        let all = Schedule { robots, per_sequence, sequences: 1 }.combinations();
        let Some(sequences) = sequences.or(all.try_into().ok()).filter(|count| (1..=limits::GAMES).contains(count))
        else {
            let count = sequences.map_or(format!("every combination makes {all} or more"), |count| count.to_string());
            return Err(Error::Request(format!("{count} sequences, past the limits of 1 to {}", limits::GAMES)));
        };

        let mut facts = Vec::new();
        let arenas = setup.venues.iter().map(|venue| venue.entry(per_sequence)).collect();
        let Header { physics_version, rules, arenas, seed, .. } =
            Header::new(&setup.rules, arenas, Vec::new(), setup.seed);
        let manner = (setup.full_detail, setup.hosting.competition, setup.hosting.clock as u8);
        encode(&(physics_version, rules, arenas, seed, setup.games, per_sequence, sequences, manner), &mut facts);
        for entrant in &entrants {
            encode(&(&entrant.label, &entrant.stem, entrant.fingerprint()?), &mut facts);
        }
        Ok(Tournament { setup, entrants, schedule: Schedule { robots, per_sequence, sequences }, id: xxh3_64(&facts) })
    }

    /// Who meets whom.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The numbers of a shard's sequences.
    pub fn sequences(&self, shard: Shard) -> impl Iterator<Item = u32> + Clone + Send + use<> {
        (shard.number..=self.schedule.sequences).step_by(shard.count as usize)
    }

    /// Where a sequence's log goes.
    pub fn log_path(&self, folder: &Path, sequence: u32) -> PathBuf {
        let width = self.schedule.sequences.to_string().len().max(3);
        folder.join(format!("sequence-{sequence:0width$}.rbl"))
    }

    /// The logs in a folder, finished or not. A `.part` that was killed before its header was whole is left out.
    fn logs_in(folder: &Path) -> impl Iterator<Item = Result<Log>> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter_map(|path| match path.to_string_lossy() {
            name if name.ends_with(".rbl") => Some(Log::open(&path)),
            name if name.ends_with(".rbl.part") => Log::open(&path).ok().map(Ok),
            _ => None,
        })
    }

    /// The seed of the tournament in a folder, if it holds one.
    pub fn seed_in(folder: &Path) -> Result<Option<u64>> {
        Ok(Tournament::logs_in(folder).next().transpose()?.map(|log| log.header.seed))
    }

    fn check_folder(&self, folder: &Path) -> Result<()> {
        for log in Tournament::logs_in(folder) {
            let log = log?;
            if log.header.tournament.is_none_or(|theirs| theirs.id != self.id) {
                let problem = "is of a different tournament: its seed, schedule, rules, arenas, robots or physics version \
                               are not these; choose another folder";
                return Err(Error::file(log.path(), problem));
            }
        }
        fs::create_dir_all(folder).map_err(Error::io(folder))
    }

    /// Starts each robot once to hear its name and colours, so that it has the same ones in every sequence.
    fn roll_call(&self, keep_going: &mut dyn FnMut() -> bool) -> Vec<Identity> {
        let mut introductions = Vec::new();
        for group in self.entrants.chunks(self.setup.rules.max_robots as usize) {
            let mut host =
                Host::new(group.iter().map(|it| (&it.player, self.setup.seed)), &self.setup.rules, self.setup.hosting);
            let greetings: Vec<_> =
                (0..group.len()).map(|robot| (robot, vec![Message::Initialize { first: true }])).collect();
            host.start(&greetings, keep_going);
            introductions.extend(host.batches().iter().map(|batch| Introduction::of(batch)));
            host.finish();
        }
        identify(&Vec::from_iter(&self.entrants), introductions.into_iter())
    }

    /// Each robot's first sequence. Every robot has had one by the time that there have been as many as robots.
    fn debuts(&self) -> Vec<u32> {
        let mut debuts = vec![0; self.entrants.len()];
        for sequence in (1..=self.schedule.sequences.min(self.entrants.len() as u32)).rev() {
            self.schedule.robots_of(sequence, self.setup.seed).into_iter().for_each(|robot| debuts[robot] = sequence);
        }
        debuts
    }

    /// Plays the shard's sequences that the folder lacks, on rayon's threads, until `stop` is set. Calls `progress`
    /// after each sequence with whether it was already there. Returns each robot's first incident of each kind.
    pub fn play(
        &self,
        folder: &Path,
        shard: Shard,
        stop: &AtomicBool,
        progress: impl Fn(bool) + Sync,
    ) -> Result<Vec<(u32, Incident)>> {
        self.check_folder(folder)?;
        for (venue, _) in self.setup.venues.iter().zip(0..self.setup.games) {
            venue.place(self.schedule.per_sequence, self.setup.seed)?;
        }
        let keep_going = || !stop.load(Ordering::Relaxed);
        let (identities, debuts) = (self.roll_call(&mut { keep_going }), self.debuts());
        let entry = TournamentEntry { id: self.id, sequences: self.schedule.sequences };
        let incidents = Mutex::new(Vec::new());
        self.sequences(shard).take_while(|_| keep_going()).par_bridge().try_for_each(|number| {
            let path = self.log_path(folder, number);
            let is_kept = is_finished(&path)?;
            if !is_kept {
                let robots = self.schedule.robots_of(number, self.setup.seed);
                let known = robots.iter().map(|&robot| (identities[robot].clone(), debuts[robot] == number)).collect();
                let sequence = Sequence::new(&self.setup, robots.iter().map(|&robot| &self.entrants[robot]));
                let played = sequence
                    .in_tournament(number, known, entry)
                    .play(Output::file(&path, true)?, &mut { keep_going })?;
                merge(&mut incidents.lock().expect("merging does not panic"), number, played.incidents);
            }
            progress(is_kept);
            Ok::<_, Error>(())
        })?;
        Ok(incidents.into_inner().expect("merging does not panic"))
    }
}

/// Whether a sequence has been played. A log that is there but not whole is not overwritten.
fn is_finished(path: &Path) -> Result<bool> {
    if !path.exists() {
        return Ok(false);
    }
    match Log::open(path)?.chunks().into_damage()? {
        damage if damage.is_none() && damage.closing == Some(Closing::Complete) => Ok(true),
        damage => Err(Error::file(path, format!("{damage}. Remove it to have its sequence played again"))),
    }
}

fn merge(all: &mut Vec<(u32, Incident)>, sequence: u32, new: Vec<Incident>) {
    for incident in new {
        match all.iter_mut().find(|(_, old)| (&old.robot, &old.what) == (&incident.robot, &incident.what)) {
            Some(old) => {
                let count = old.1.count + incident.count;
                if sequence < old.0 {
                    *old = (sequence, incident);
                }
                old.1.count = count;
            }
            None => all.push((sequence, incident)),
        }
    }
}
