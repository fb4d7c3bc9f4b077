//! What a log says before its first game.

mod check;
mod encoding;
mod entries;

use rebattle_engine::fields::TABLES;
use rebattle_engine::{PHYSICS_VERSION, RULES, Rule, RuleError, Rules};
use serde::{Deserialize, Serialize};

pub use self::entries::{
    ArenaEntry, FieldEntry, NamedFile, PlayerEntry, ProgramEntry, RobotEntry, RuleEntry, TournamentEntry,
};
use super::origin::{Origin, Provenance};
use super::restarts::Restarts;
use crate::Fingerprint;

/// A header holds all that a log needs to stand alone. It holds no time of day, host name or path.
// The order of the members is part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// This is the version of the program that wrote the log.
    pub program_version: String,
    /// This says what a tick computed in that program. It is 0 in a log made from the original's text log.
    pub physics_version: u32,
    /// The games were played under these rules.
    pub rules: Vec<RuleEntry>,
    /// For each table of the state, this lists the fields of a row.
    pub fields: [Vec<FieldEntry>; 5],
    /// Games cycle through these arenas, in order.
    pub arenas: Vec<ArenaEntry>,
    /// This is the roster.
    pub robots: Vec<RobotEntry>,
    /// This is the seed of the whole run.
    pub seed: u64,
    /// This is the sequence's number in its tournament, or 1.
    pub sequence: u32,
    /// The log begins with this game.
    pub first_game: u32,
    /// This is the last game that was to be played.
    pub last_game: u32,
    /// Whether every tick's state and messages are stored.
    pub full_detail: bool,
    /// Whether it was played on the real-time clock.
    pub realtime: bool,
    /// Whether CPU allowances applied.
    pub competition: bool,
    /// The log is a sequence of this tournament.
    pub tournament: Option<TournamentEntry>,
    /// This says where the log comes from. It is stored after the members that format 1 had.
    #[serde(skip)]
    pub origin: Origin,
    /// This says how often programs were started afresh. It too is stored after those members.
    #[serde(skip)]
    pub restarts: Restarts,
}

impl Header {
    /// Returns the header of a single compact game played by this program.
    pub fn new(rules: &Rules, arenas: Vec<ArenaEntry>, robots: Vec<RobotEntry>, seed: u64) -> Header {
        Header {
            program_version: PROGRAM_VERSION.into(),
            physics_version: PHYSICS_VERSION,
            rules: rule_entries(rules),
            fields: field_entries(),
            arenas,
            robots,
            seed,
            sequence: 1,
            first_game: 1,
            last_game: 1,
            full_detail: false,
            realtime: false,
            competition: false,
            tournament: None,
            origin: Origin::default(),
            restarts: Restarts::Never,
        }
    }

    /// Returns the same header for a log that this program simulates afresh under `rules`.
    pub fn renewed(&self, rules: &Rules) -> Header {
        Header {
            program_version: PROGRAM_VERSION.into(),
            physics_version: PHYSICS_VERSION,
            rules: rule_entries(rules),
            fields: field_entries(),
            ..self.clone()
        }
    }

    /// Makes it the header of a log that has just one of its games.
    pub fn narrow_to(&mut self, game: u32) {
        // Only a log's first game can have started as a scenario did.
        if self.origin.kind == Provenance::PlayedFromScenario && game != self.first_game {
            self.origin.kind = Provenance::Played;
        }
        self.first_game = game;
        self.last_game = game;
        self.tournament = None;
    }

    /// Returns a hash of what all the sequences of a tournament have alike: the seed, the rules, the arenas and the
    /// numbers of games, robots and sequences.
    pub fn shared_terms(&self) -> u64 {
        let mut terms = Fingerprint::default();
        terms.add(&self.seed);
        terms.add(&self.rules);
        terms.add(&self.arenas);
        terms.add(&self.last_game);
        terms.add(&self.robots.len());
        terms.add(&self.tournament);
        terms.finish()
    }

    /// Whether the log was made from the original's text log, and so holds no commands.
    pub fn is_from_text(&self) -> bool {
        self.physics_version == 0
    }

    /// Gives each robot's team as the engine counts them: by its first member, from 1, and 0 for none.
    pub fn team_numbers(robots: &[RobotEntry]) -> impl Iterator<Item = u32> {
        robots.iter().map(|robot| team_number(robot, robots))
    }

    /// Whether a reader of this header would get these rules.
    pub fn has_rules(&self, rules: &Rules) -> bool {
        self.read_rules().is_ok_and(|own| own == *rules)
    }

    /// Returns the rules, matched by key. Those that the log lacks keep their defaults. Another physics version may
    /// have other rules and ranges, which are passed over.
    pub(crate) fn read_rules(&self) -> Result<Rules, RuleError> {
        let mut rules = Rules::default();
        for (index, entry) in self.rules.iter().enumerate() {
            let Some(rule) = find_rule(&entry.key, index) else {
                continue;
            };
            if let Err(error) = rule.set(&mut rules, entry.value)
                && self.physics_version == PHYSICS_VERSION
            {
                return Err(error);
            }
        }
        Ok(rules)
    }
}

const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

fn rule_entries(rules: &Rules) -> Vec<RuleEntry> {
    let entry_of = |rule: &Rule| RuleEntry {
        key: rule.key.into(),
        value: rule.get(rules),
    };
    RULES.iter().map(entry_of).collect()
}

fn field_entries() -> [Vec<FieldEntry>; 5] {
    TABLES
        .each_ref()
        .map(|table| table.fields.iter().map(FieldEntry::of).collect())
}

/// Returns the rule with this key. A log nearly always lists them in this program's order, so `index` is tried first.
fn find_rule(key: &str, index: usize) -> Option<&'static Rule> {
    match RULES.get(index) {
        Some(rule) if rule.key == key => Some(rule),
        _ => Rule::named(key).ok(),
    }
}

fn team_number(robot: &RobotEntry, roster: &[RobotEntry]) -> u32 {
    if robot.team.is_none() {
        return 0;
    }
    let first_member = roster.iter().position(|other| other.team == robot.team);
    first_member.map_or(0, |index| index as u32 + 1)
}
