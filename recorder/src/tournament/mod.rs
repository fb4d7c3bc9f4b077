//! A tournament is many sequences, which are played in parallel into a folder. It can be taken up again after an
//! interruption, because any sequence can be played from its number alone.

mod comparison;
mod difference;
mod folder;
mod incidents;
mod playing;
mod schedule;
mod spread;
mod suspect_logs;

use std::path::{Path, PathBuf};

use rebattle_log::{Fingerprint, Header, PlayerEntry};

pub use difference::{TournamentDifference, TournamentSetting};
pub use incidents::TournamentIncident;
pub use playing::SequenceProgress;
pub use schedule::Schedule;

use crate::sequence::Version;
use crate::{Entrant, Error, Quantity, Result, Setup, limits};
use schedule::Draw;

/// A log's name has at least this many digits.
const MIN_SEQUENCE_DIGITS: usize = 3;

/// A shard is a fixed share of a tournament's sequences: sequence `number`, and every `count`th after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// This says which share it is, counted from 1.
    pub number: u32,
    /// There are this many shares.
    pub count: u32,
}

impl Shard {
    /// This shard is the whole tournament.
    pub const ALL: Shard = Shard { number: 1, count: 1 };
}

/// This is a tournament that is ready to play.
pub struct Tournament {
    setup: Setup,
    entrants: Vec<Entrant>,
    /// There is one for each entrant.
    versions: Vec<Version>,
    schedule: Schedule,
    draw: Draw,
    /// Each of its logs carries this, which tells them from those of any other tournament.
    id: u64,
}

impl Tournament {
    /// Checks that it can be played, and works out its id. Without a number of `sequences`, every combination of
    /// `per_sequence` robots plays once.
    pub fn new(
        mut setup: Setup,
        entrants: Vec<Entrant>,
        per_sequence: usize,
        sequences: Option<u32>,
    ) -> Result<Tournament> {
        let robots = entrants.len();
        if !(1..=robots).contains(&per_sequence) {
            return Err(Error::RobotsPerSequence { per_sequence, robots });
        }
        setup.check(&entrants, per_sequence)?;
        let schedule = Schedule {
            robots,
            per_sequence,
            sequences: count_sequences(robots, per_sequence, sequences)?,
        };
        let versions = setup.versions(&entrants)?;
        // A robot must not read its rivals of other sequences either.
        for program in entrants.iter().filter_map(Entrant::as_program) {
            setup.hosting.confinement.hidden.extend(program.belongings());
        }
        Ok(Tournament {
            id: tournament_id(&setup, schedule, &entrants, &versions),
            draw: Draw::new(schedule, setup.seed),
            setup,
            entrants,
            versions,
            schedule,
        })
    }

    /// Lists the files of its robots and arenas.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let programs = self.entrants.iter().flat_map(Entrant::files);
        programs.chain(self.setup.files().map(Path::to_owned))
    }

    /// Returns who meets whom.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// Returns its seed.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// Lists the numbers of a shard's sequences.
    pub fn sequences(&self, shard: Shard) -> impl Iterator<Item = u32> + Clone + Send + use<> {
        (shard.number..=self.schedule.sequences).step_by(shard.count as usize)
    }

    /// Returns where a sequence's log goes. All the numbers have the same width, so the names sort in their order.
    pub fn log_path(&self, folder: &Path, sequence: u32) -> PathBuf {
        let width = self.schedule.sequences.to_string().len().max(MIN_SEQUENCE_DIGITS);
        folder.join(format!("sequence-{sequence:0width$}.rbl"))
    }
}

/// Returns the number of sequences that is `wanted`, or else one for each combination, if that is within the limit.
fn count_sequences(robots: usize, per_sequence: usize, wanted: Option<u32>) -> Result<u32> {
    if let Some(sequences) = wanted {
        Quantity::Sequences.check(sequences as usize, limits::GAMES as usize)?;
        return Ok(sequences);
    }
    let combinations = schedule::binomial(robots, per_sequence);
    match u32::try_from(combinations) {
        Ok(sequences) if sequences <= limits::GAMES => Ok(sequences),
        _ => Err(Error::TooManyCombinations { combinations }),
    }
}

/// Hashes all that decides a tournament's logs. Folders on people's disks hold these ids, so neither the values, nor
/// their types, nor their order may change.
fn tournament_id(setup: &Setup, schedule: Schedule, entrants: &[Entrant], versions: &[Version]) -> u64 {
    let arenas = setup.venues.iter().map(|venue| venue.entry(schedule.per_sequence));
    let header = Header::new(&setup.rules, arenas.collect(), Vec::new(), setup.seed);
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(&header.physics_version);
    fingerprint.add(&header.rules);
    fingerprint.add(&header.arenas);
    fingerprint.add(&header.seed);
    fingerprint.add(&setup.games);
    fingerprint.add(&schedule.per_sequence);
    fingerprint.add(&schedule.sequences);
    fingerprint.add(&setup.full_detail);
    fingerprint.add(&setup.hosting.competition);
    fingerprint.add(&(setup.hosting.clock as u8));
    for (entrant, version) in entrants.iter().zip(versions) {
        fingerprint.add(&entrant.label);
        fingerprint.add(&entrant.stem);
        add_player(&mut fingerprint, &version.entry);
    }
    // Release 0.1.0 drew these sequences otherwise, and two draws in one folder would be unfair.
    if schedule.leftovers() > 0 {
        fingerprint.add(&"spread");
    }
    fingerprint.finish()
}

/// A confined program with no arguments adds only its hash, as in the folders of release 0.1.0.
fn add_player(fingerprint: &mut Fingerprint, player: &PlayerEntry) {
    let PlayerEntry::Program(program) = player else {
        fingerprint.add(&None::<u64>);
        return;
    };
    fingerprint.add(&program.executable.hash);
    if !program.is_confined {
        fingerprint.add(&"trusted");
    }
    if !program.arguments.is_empty() {
        fingerprint.add(&program.arguments);
        fingerprint.add(&program.files);
    }
}
