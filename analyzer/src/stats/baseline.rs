//! This module tells whether robots do better in new games than in old ones, beyond chance.

use std::collections::BTreeMap;
use std::fmt;

use rebattle_engine::RobotId;
use rebattle_log::{GameRecord, Log, Thousandths};

use super::by_name::ByName;
use super::rows::rounded;
use super::sample::Sample;
use crate::info::arena_name;
use crate::table::TableRow;

/// A few games that all went one way have no spread, and yet may be chance. Of five, that happens 2 times in 2^5, which
/// is above 5%.
const FEWEST_GAMES_WITHOUT_SPREAD: u64 = 6;

/// A baseline holds the points of two sets of games, an old and a new, by the robots' labels.
#[derive(Debug, Default)]
pub struct Baseline {
    old: ByName<Scores>,
    new: ByName<Scores>,
}

impl Baseline {
    /// Adds a whole game to the old set.
    pub fn add_old(&mut self, log: &Log, game: &GameRecord) {
        add_game(&mut self.old, log, game);
    }

    /// Adds a whole game to the new set.
    pub fn add_new(&mut self, log: &Log, game: &GameRecord) {
        add_game(&mut self.new, log, game);
    }

    /// Makes a row for each robot. If exactly one label has gone and one has come, they are taken as two versions of a
    /// robot.
    pub fn rows(&self) -> Vec<TableRow> {
        let come = labels_only_in(&self.new, &self.old);
        let mut gone = labels_only_in(&self.old, &self.new);
        let is_renamed = come.len() == 1 && gone.len() == 1;
        let former_label = if is_renamed { gone.pop() } else { None };

        let mut rows = Vec::new();
        for label in self.new.keys() {
            let old_label = if self.old.contains_key(label) {
                Some(label.as_str())
            } else {
                former_label
            };
            rows.push(self.row(label, old_label));
        }
        for label in gone {
            rows.push(self.row(label, Some(label)));
        }
        rows
    }

    fn row(&self, label: &str, old_label: Option<&str>) -> TableRow {
        let new = self.new.get(label);
        let old = old_label.map(|old_label| &self.old[old_label]);
        let change = new.zip(old).map(|(new, old)| PointsChange::between(old, new));
        let verdict = match change {
            Some(change) => change.verdict(),
            None if new.is_some() => ChangeVerdict::OnlyNew,
            None => ChangeVerdict::OnlyOld,
        };
        let mean_change = change.map(|change| change.mean);
        let interval = change.and_then(|change| change.interval);

        let mut row = TableRow::default();
        row.push("robot", label);
        row.push("baseline_robot", old_label);
        row.push("games", new.map_or(0, Scores::games));
        row.push("baseline_games", old.map_or(0, Scores::games));
        row.push("paired_games", change.map_or(0, |change| change.paired_games));
        row.push("points_mean", new.map(|new| rounded(new.all.mean())));
        row.push("baseline_points_mean", old.map(|old| rounded(old.all.mean())));
        row.push_mean("change", mean_change.map(rounded), interval.map(rounded));
        row.push("verdict", verdict.to_string());
        row
    }
}

fn labels_only_in<'a>(set: &'a ByName<Scores>, other_set: &ByName<Scores>) -> Vec<&'a str> {
    let labels = set.keys().map(String::as_str);
    labels.filter(|label| !other_set.contains_key(*label)).collect()
}

fn add_game(set: &mut ByName<Scores>, log: &Log, game: &GameRecord) {
    let header = &log.header;
    for (index, (robot, result)) in header.robots.iter().zip(&game.robots).enumerate() {
        let scores = set.get_or_add(&robot.label);
        scores.all.add(result.points);
        // A text log has no seed to go by.
        if !header.is_from_text() {
            let key = PairingKey {
                seed: header.seed,
                sequence: header.sequence,
                game: game.number,
                robot: RobotId::at(index),
                arena: arena_name(log, game).to_owned(),
            };
            scores.by_key.entry(key).or_default().push(result.points);
        }
    }
}

/// Two games with the same key were dealt alike for a robot, so its points in them can be compared directly.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PairingKey {
    seed: u64,
    sequence: u32,
    game: u32,
    robot: RobotId,
    arena: String,
}

/// These are one robot's points in each game of a set.
#[derive(Debug, Default)]
struct Scores {
    all: Sample,
    /// A set may hold the same deal more than once.
    by_key: BTreeMap<PairingKey, Vec<Thousandths>>,
}

impl Scores {
    fn games(&self) -> u64 {
        self.all.count()
    }
}

/// This is how a robot's points in a game have changed.
#[derive(Clone, Copy)]
struct PointsChange {
    mean: f64,
    /// The mean's 95% interval reaches this far to each side.
    interval: Option<f64>,
    /// The mean is taken over this many pairs of games, or is that of all games if this is 0.
    paired_games: u64,
    /// The smaller of the two sets has this many games.
    fewest_games: u64,
}

impl PointsChange {
    fn between(old: &Scores, new: &Scores) -> PointsChange {
        let fewest_games = new.games().min(old.games());
        let differences = paired_differences(old, new);
        // Pairing leaves out the games that have no partner, so it is used only where most have one.
        if differences.count() > 0 && 2 * differences.count() >= fewest_games {
            PointsChange {
                mean: differences.mean(),
                interval: differences.interval(),
                paired_games: differences.count(),
                fewest_games,
            }
        } else {
            PointsChange {
                mean: new.all.mean() - old.all.mean(),
                interval: new.all.interval_against(&old.all),
                paired_games: 0,
                fewest_games,
            }
        }
    }

    fn verdict(self) -> ChangeVerdict {
        match self.interval {
            None | Some(0.0) if self.mean == 0.0 => ChangeVerdict::Unchanged,
            None => ChangeVerdict::TooFewGames,
            Some(0.0) if self.fewest_games < FEWEST_GAMES_WITHOUT_SPREAD => ChangeVerdict::TooFewGames,
            Some(interval) if self.mean.abs() <= interval => ChangeVerdict::WithinChance,
            Some(_) if self.mean > 0.0 => ChangeVerdict::Better,
            Some(_) => ChangeVerdict::Worse,
        }
    }
}

/// Returns the new points less the old, for each game that has a partner.
fn paired_differences(old: &Scores, new: &Scores) -> Sample {
    let mut differences = Sample::default();
    for (key, new_points) in &new.by_key {
        let Some(old_points) = old.by_key.get(key) else {
            continue;
        };
        for (after, before) in new_points.iter().zip(old_points) {
            differences.add(after.saturating_sub(*before));
        }
    }
    differences
}

/// This is what can be said of a robot's change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ChangeVerdict {
    OnlyNew,
    OnlyOld,
    Unchanged,
    TooFewGames,
    WithinChance,
    Better,
    Worse,
}

impl fmt::Display for ChangeVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ChangeVerdict::OnlyNew => "not in the baseline",
            ChangeVerdict::OnlyOld => "only in the baseline",
            ChangeVerdict::Unchanged => "no difference",
            ChangeVerdict::TooFewGames => "too few games to tell",
            ChangeVerdict::WithinChance => "no difference that can be told from chance",
            ChangeVerdict::Better => "better, beyond chance",
            ChangeVerdict::Worse => "worse, beyond chance",
        })
    }
}
