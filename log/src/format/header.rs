//! What a log says before its first game.

use compact_str::CompactString;
use rebattle_engine::fields::{Kind, TABLES};
use rebattle_engine::math::vec2;
use rebattle_engine::{PHYSICS_VERSION, RULES, Rule, Rules, Starts};
use rebattle_robots::Identity;
use serde::{Deserialize, Serialize};

use super::bytes::{Cursor, Decoded, decode, encode};
use super::{Origin, limits};
use crate::Fingerprint;

/// All that a log needs to stand alone. It holds no time of day, host name or path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The version of the program that wrote the log.
    pub program_version: String,
    /// What a tick computed in that program; 0 for a log made from the original's text log.
    pub physics_version: u32,
    /// Each rule's key and value. Names are kept inline: allocating them all would take as long as twenty ticks.
    pub rules: Vec<(CompactString, f64)>,
    /// For each table of the state, each field's name and whether it is a real.
    pub fields: [Vec<(CompactString, bool)>; 5],
    /// The arenas, in the order in which games cycle through them.
    pub arenas: Vec<ArenaEntry>,
    /// The roster.
    pub robots: Vec<RobotEntry>,
    /// The seed of the run.
    pub seed: u64,
    /// The sequence's number in its tournament, or 1.
    pub sequence: u32,
    /// The first game in the log.
    pub first_game: u32,
    /// The last game that was to be played.
    pub last_game: u32,
    /// Whether every tick's state and messages are stored.
    pub full_detail: bool,
    /// Whether it was played on the real-time clock.
    pub realtime: bool,
    /// Whether CPU allowances applied.
    pub competition: bool,
    /// The tournament that it is a sequence of.
    pub tournament: Option<TournamentEntry>,
    /// Where it comes from.
    #[serde(skip)]
    pub origin: Origin,
}

/// An arena in a header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArenaEntry {
    /// Its built-in name, or its file's name without the folder and `.arena`.
    pub name: String,
    /// Its file's words.
    pub text: String,
    /// Its start points, if it has layouts for the roster.
    pub points: Vec<[f64; 2]>,
    /// Those layouts, with points counted from 0.
    pub layouts: Vec<Vec<u16>>,
}

/// A robot in a header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RobotEntry {
    /// What tables and charts call it.
    pub label: String,
    /// What it calls itself.
    pub name: String,
    /// Its team, if any.
    pub team: Option<String>,
    /// Its colour, as `0xRRGGBB`.
    pub colour: u32,
    /// What played it, if the log says.
    #[serde(skip)]
    pub player: Option<PlayerEntry>,
}

/// What played a robot. This only describes it: nothing is ever run because a log names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerEntry {
    /// Rust code inside the host played it.
    BuiltIn {
        /// The name that it was entered by.
        name: String,
    },
    /// A program played it.
    Program {
        /// Its file's name, without the folder.
        file: String,
        /// The XXH3 hash of that file, unless it could be run but not read.
        hash: Option<u64>,
    },
}

/// What format 2 adds after the members of format 1.
#[derive(Serialize, Deserialize)]
struct Additions {
    origin: Origin,
    /// There is one for each robot.
    players: Vec<Option<PlayerEntry>>,
}

/// A tournament in a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentEntry {
    /// A hash of all that decides its games.
    pub id: u64,
    /// How many sequences it has.
    pub sequences: u32,
}

impl From<Identity> for RobotEntry {
    fn from(
        Identity {
            label,
            name,
            team,
            colour,
        }: Identity,
    ) -> RobotEntry {
        RobotEntry {
            label,
            name,
            team,
            colour,
            player: None,
        }
    }
}

impl ArenaEntry {
    /// Its start layouts.
    pub fn starts(&self) -> Starts {
        let layouts: Vec<Vec<usize>> = self
            .layouts
            .iter()
            .map(|layout| layout.iter().map(|&point| point.into()).collect())
            .collect();
        let points = self.points.iter().map(|&[x, y]| vec2(x, y)).collect();
        Starts {
            points,
            layouts: layouts.first().map(Vec::len).zip(Some(layouts)).into_iter().collect(),
            ..Starts::default()
        }
    }
}

impl Header {
    /// The header of a single compact game played by this program.
    pub fn new(rules: &Rules, arenas: Vec<ArenaEntry>, robots: Vec<RobotEntry>, seed: u64) -> Header {
        Header {
            program_version: env!("CARGO_PKG_VERSION").into(),
            physics_version: PHYSICS_VERSION,
            rules: RULES.iter().map(|rule| (rule.key.into(), rule.get(rules))).collect(),
            fields: TABLES.each_ref().map(|table| {
                table
                    .fields
                    .iter()
                    .map(|it| (it.name.as_str().into(), it.kind == Kind::Real))
                    .collect()
            }),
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
        }
    }

    /// Encodes it in the present format.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let players = self.robots.iter().map(|robot| robot.player.clone()).collect();
        encode(self, &mut bytes);
        encode(
            &Additions {
                origin: self.origin,
                players,
            },
            &mut bytes,
        );
        bytes
    }

    /// Decodes a header of this format version.
    pub(crate) fn from_bytes(bytes: &[u8], format_version: u16) -> Decoded<Header> {
        let (mut header, rest) = decode::<Header>(bytes)?;
        if format_version == 1 {
            Cursor(rest).expect_end()?;
            return Ok(header);
        }
        let (additions, rest) = decode::<Additions>(rest)?;
        Cursor(rest).expect_end()?;
        if additions.players.len() != header.robots.len() {
            return Err(format!(
                "{} players for {} robots",
                additions.players.len(),
                header.robots.len()
            ));
        }
        header.origin = additions.origin;
        for (robot, player) in header.robots.iter_mut().zip(additions.players) {
            robot.player = player;
        }
        Ok(header)
    }

    /// The same header for a log that this program simulates afresh under `rules`.
    pub fn renewed(&self, rules: &Rules) -> Header {
        let Header {
            program_version,
            physics_version,
            rules,
            fields,
            ..
        } = Header::new(rules, Vec::new(), Vec::new(), 0);
        Header {
            program_version,
            physics_version,
            rules,
            fields,
            ..self.clone()
        }
    }

    /// Returns a hash of what all the sequences of a tournament have alike: the seed, the rules, the arenas and the
    /// numbers of games, robots and sequences.
    pub fn shared_terms(&self) -> u64 {
        let mut terms = Fingerprint::default();
        terms.add(&(
            self.seed,
            &self.rules,
            &self.arenas,
            self.last_game,
            self.robots.len(),
            self.tournament,
        ));
        terms.finish()
    }

    /// Whether the log was made from the original's text log, and so holds no commands.
    pub fn is_from_text(&self) -> bool {
        self.physics_version == 0
    }

    /// Each robot's team as the engine counts them: by its first member, from 1, and 0 for none.
    pub fn team_numbers(robots: &[RobotEntry]) -> impl Iterator<Item = u32> {
        let first_member = |team| robots.iter().position(|robot| robot.team.as_ref() == Some(team));
        robots.iter().map(move |robot| {
            robot
                .team
                .as_ref()
                .and_then(first_member)
                .map_or(0, |place| place as u32 + 1)
        })
    }

    /// Whether a reader of this header would get these rules.
    pub fn has_rules(&self, rules: &Rules) -> bool {
        self.read_rules().is_ok_and(|own| own == *rules)
    }

    /// The rules, matched by key. Those that the log lacks keep their defaults. Another physics version may have
    /// other rules and ranges, which are passed over.
    pub(crate) fn read_rules(&self) -> Result<Rules, String> {
        let mut rules = Rules::default();
        for (place, (key, value)) in self.rules.iter().enumerate() {
            let usual = RULES.get(place).filter(|rule| rule.key == key);
            if let Some(rule) = usual.or_else(|| Rule::named(key).ok())
                && let Err(problem) = rule.set(&mut rules, *value)
                && self.physics_version == PHYSICS_VERSION
            {
                return Err(problem.to_string());
            }
        }
        Ok(rules)
    }

    /// Says what is absurd in a header, apart from its rules and arenas.
    pub(crate) fn check(&self) -> Result<(), String> {
        let names = self
            .robots
            .iter()
            .flat_map(|robot| [&robot.label, &robot.name].into_iter().chain(&robot.team));
        let counts = [
            ("robots", self.robots.len(), 1, rebattle_engine::limits::ROBOTS),
            ("arenas", self.arenas.len(), 1, limits::ARENAS),
            (
                "games",
                self.last_game as usize,
                self.first_game.max(1) as usize,
                limits::GAMES as usize,
            ),
            ("as the first game", self.first_game as usize, 1, limits::GAMES as usize),
            (
                "as the sequence",
                self.sequence as usize,
                1,
                self.tournament
                    .map_or(limits::GAMES, |it| it.sequences.min(limits::GAMES)) as usize,
            ),
            ("rules", self.rules.len(), 0, 1000),
            (
                "fields in a table",
                self.fields.iter().map(Vec::len).max().unwrap_or(0),
                1,
                256,
            ),
            (
                "bytes in a name",
                names.map(String::len).max().unwrap_or(0),
                0,
                limits::NAME_BYTES,
            ),
        ];
        if let Some((what, count, least, most)) = counts
            .into_iter()
            .find(|(_, count, least, most)| count < least || count > most)
        {
            return Err(format!("{count} {what}, past the limits of {least} to {most}"));
        }
        for arena in &self.arenas {
            let is_sound = |layout: &Vec<u16>| {
                layout.len() == self.robots.len() && layout.iter().all(|&it| usize::from(it) < arena.points.len())
            };
            if !arena.layouts.iter().all(is_sound) || !arena.points.as_flattened().iter().all(|it| it.is_finite()) {
                return Err("a start layout that doesn't fit its points or the roster".into());
            }
        }
        Ok(())
    }
}
