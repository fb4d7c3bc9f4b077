//! This module keeps one side of a comparison: each robot's results, with the company and the arena that it had them in.

use std::collections::{BTreeMap, BTreeSet};

use rebattle_engine::RobotId;
use rebattle_log::{Fingerprint, GameRecord, Log, PlayerEntry, Thousandths};

use crate::stats::by_name::{ByName, get_or_add};
use crate::stats::terms::RuleValues;
use crate::stats::totals::Extremes;

/// A setting is where a game was played, and by whom.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Setting {
    pub arena: Arena,
    pub labels: BTreeSet<String>,
}

/// Two arenas of one name may have other walls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arena {
    pub name: String,
    /// This is a hash of its text.
    walls: u64,
}

/// Two games of one setting with the same deal began alike for a robot, so its results can be compared directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deal {
    seed: u64,
    sequence: u32,
    game: u32,
    seat: RobotId,
}

/// This is how one robot did in one game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    /// This is an index into its side's settings.
    pub setting: usize,
    /// A text log has no seed to go by.
    pub deal: Option<Deal>,
    pub placing: Thousandths,
    pub points: Thousandths,
    pub is_win: bool,
}

/// This is all that one side has of a robot.
#[derive(Debug, Default)]
pub(super) struct RobotGames {
    pub outcomes: Vec<Outcome>,
    /// This has a hash of each thing that is known to have played it.
    pub players: BTreeSet<u64>,
    pub extremes: Extremes,
}

/// These are the games of one side.
#[derive(Debug, Default)]
pub(super) struct SideGames {
    pub robots: ByName<RobotGames>,
    /// Each setting has the index that outcomes know it by.
    pub settings: BTreeMap<Setting, usize>,
    pub rules: RuleValues,
}

impl SideGames {
    pub fn add(&mut self, log: &Log, game: &GameRecord) {
        let header = &log.header;
        self.rules.add(log);
        let setting = self.index_of_setting(log, game);
        let winner = game.winner();
        for (index, (robot, placing)) in header.robots.iter().zip(game.placings()).enumerate() {
            let seat = RobotId::at(index);
            let games = get_or_add(&mut self.robots, &robot.label);
            games.players.extend(robot.player.as_ref().map(hash_of_player));
            games.extremes.add(log, 1);
            games.outcomes.push(Outcome {
                setting,
                deal: (!header.is_from_text()).then_some(Deal {
                    seed: header.seed,
                    sequence: header.sequence,
                    game: game.number,
                    seat,
                }),
                placing: Thousandths((1000.0 * placing).round() as i64),
                points: game.robots[index].points,
                is_win: winner == Some(seat),
            });
        }
    }

    pub fn arenas(&self) -> BTreeSet<&Arena> {
        self.settings.keys().map(|setting| &setting.arena).collect()
    }

    fn index_of_setting(&mut self, log: &Log, game: &GameRecord) -> usize {
        let arena = &log.header.arenas[game.label.arena as usize];
        let mut walls = Fingerprint::default();
        walls.add(&arena.text);
        let setting = Setting {
            arena: Arena {
                name: arena.name.clone(),
                walls: walls.finish(),
            },
            labels: log.header.robots.iter().map(|robot| robot.label.clone()).collect(),
        };
        let next_index = self.settings.len();
        *self.settings.entry(setting).or_insert(next_index)
    }
}

fn hash_of_player(player: &PlayerEntry) -> u64 {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(player);
    fingerprint.finish()
}
