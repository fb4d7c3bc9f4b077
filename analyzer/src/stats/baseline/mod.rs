//! This module tells whether robots place better in new games than in old ones, beyond chance.
//!
//! A robot's games are compared only with those that it played on the same arena against the same, unchanged opponents.
//! Otherwise a change in the field would pass for a change in the robot.

mod change;
mod games;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rebattle_log::{GameRecord, Log, Thousandths};

use super::terms::listed;
use super::{Bounds, Sample};
use crate::table::{TableRow, rounded};
use change::{Change, LikeGames};
use games::{Outcome, RobotGames, Setting, SideGames};

/// A baseline holds two sets of games, an old and a new, by the robots' labels.
#[derive(Debug, Default)]
pub struct Baseline {
    old: SideGames,
    new: SideGames,
}

/// This says which robot of the old games is which of the new.
struct Lineage<'a> {
    /// This gives the old label of each new robot that has one.
    old_labels: BTreeMap<&'a str, &'a str>,
    /// These new robots are known to be other versions than they were.
    changed: BTreeSet<&'a str>,
    /// For each new setting that the old games have too, by its index, this has the old one's index.
    old_settings: BTreeMap<usize, usize>,
    /// For each new setting, by its index, this counts the robots in it that have changed.
    changed_in_setting: BTreeMap<usize, usize>,
}

impl Baseline {
    /// Adds a whole game to the old set.
    pub fn add_old(&mut self, log: &Log, game: &GameRecord) {
        self.old.add(log, game);
    }

    /// Adds a whole game to the new set.
    pub fn add_new(&mut self, log: &Log, game: &GameRecord) {
        self.new.add(log, game);
    }

    /// Returns a sentence for each thing that differs between the two sets: rules, arenas and robots.
    pub fn differences(&self) -> Vec<String> {
        let mut sentences = self.new.rules.changes_from(&self.old.rules);
        let old_arenas = self.old.arenas();
        let new_arenas = self.new.arenas();
        if old_arenas != new_arenas {
            let old_names = listed(old_arenas.iter().map(|arena| &arena.name));
            let new_names = listed(new_arenas.iter().map(|arena| &arena.name));
            sentences.push(if old_names == new_names {
                format!("the walls have changed in the arenas {new_names}")
            } else {
                format!("the arenas were {old_names}, and are {new_names}")
            });
        }
        let lineage = self.lineage();
        let come = self
            .new
            .robots
            .keys()
            .map(String::as_str)
            .filter(|label| !lineage.old_labels.contains_key(label));
        let robots = [
            (
                "robots that have changed",
                Vec::from_iter(lineage.changed.iter().copied()),
            ),
            ("robots that have come", come.collect()),
            ("robots that have gone", self.gone(&lineage)),
        ];
        for (which, labels) in robots.into_iter().filter(|(_, labels)| !labels.is_empty()) {
            sentences.push(format!("{which}: {}", listed(labels)));
        }
        sentences
    }

    /// Makes a row for each robot. If exactly one label has gone and one has come, they are taken as two versions of a
    /// robot.
    pub fn rows(&self) -> Vec<TableRow> {
        let lineage = self.lineage();
        let mut rows = Vec::new();
        for label in self.new.robots.keys() {
            rows.push(self.row(label, lineage.old_labels.get(label.as_str()).copied(), &lineage));
        }
        for label in self.gone(&lineage) {
            rows.push(self.row(label, Some(label), &lineage));
        }
        rows
    }

    fn gone(&self, lineage: &Lineage) -> Vec<&str> {
        let remaining = BTreeSet::from_iter(lineage.old_labels.values().copied());
        let labels = self.old.robots.keys().map(String::as_str);
        labels.filter(|label| !remaining.contains(label)).collect()
    }

    fn lineage(&self) -> Lineage<'_> {
        let new_labels = BTreeSet::from_iter(self.new.robots.keys().map(String::as_str));
        let former_labels = BTreeSet::from_iter(self.old.robots.keys().map(String::as_str));
        let mut old_labels = BTreeMap::from_iter(new_labels.intersection(&former_labels).map(|&label| (label, label)));
        if let [come] = Vec::from_iter(new_labels.difference(&former_labels))[..]
            && let [gone] = Vec::from_iter(former_labels.difference(&new_labels))[..]
        {
            old_labels.insert(come, gone);
        }

        let mut changed = BTreeSet::new();
        for (&label, &old_label) in &old_labels {
            let players = &self.new.robots[label].players;
            let old_players = &self.old.robots[old_label].players;
            // A log of format 1 doesn't say what played, so only another label shows a change there.
            let are_known = !players.is_empty() && !old_players.is_empty();
            if (are_known && players != old_players) || (!are_known && label != old_label) {
                changed.insert(label);
            }
        }

        let mut old_settings = BTreeMap::new();
        let mut changed_in_setting = BTreeMap::new();
        for (setting, &index) in &self.new.settings {
            let labels = setting.labels.iter().map(String::as_str);
            changed_in_setting.insert(index, labels.clone().filter(|label| changed.contains(label)).count());
            let as_it_was = Setting {
                arena: setting.arena.clone(),
                labels: labels
                    .map(|label| (*old_labels.get(label).unwrap_or(&label)).to_owned())
                    .collect(),
            };
            old_settings.extend(self.old.settings.get(&as_it_was).map(|&old_index| (index, old_index)));
        }
        Lineage {
            old_labels,
            changed,
            old_settings,
            changed_in_setting,
        }
    }

    fn row(&self, label: &str, old_label: Option<&str>, lineage: &Lineage) -> TableRow {
        let new = self.new.robots.get(label);
        let old = old_label.map(|old_label| &self.old.robots[old_label]);
        let has_changed = lineage.changed.contains(label);
        let mut compared = Vec::new();
        let mut has_like_games = false;
        if let Some((new, old)) = new.zip(old) {
            compared = like_games(old, new, has_changed, lineage);
            has_like_games = !compared.is_empty();
            if !has_like_games {
                // The change is still shown, though nothing can be put down to the robot.
                compared.push(LikeGames {
                    old: old.outcomes.clone(),
                    new: new.outcomes.clone(),
                });
            }
        }
        let placing = Change::of(&compared, |outcome| outcome.placing, Bounds::Between(-1.0, 1.0));
        let points = new.and_then(|new| Change::of(&compared, |outcome| outcome.points, new.extremes.lead()));
        let verdict = match &placing {
            None if old.is_none() => ChangeVerdict::OnlyNew,
            None => ChangeVerdict::OnlyOld,
            Some(_) if !has_like_games => ChangeVerdict::OtherField,
            Some(_) if has_changed && !self.new.rules.changes_from(&self.old.rules).is_empty() => {
                ChangeVerdict::OtherRules
            }
            Some(change) => ChangeVerdict::of(change),
        };

        let games = |robot: Option<&RobotGames>| robot.map_or(0, |robot| robot.outcomes.len());
        let wins = |robot: &RobotGames| robot.outcomes.iter().filter(|outcome| outcome.is_win).count();
        let mut row = TableRow::default();
        row.push("robot", label);
        row.push("baseline_robot", old_label);
        row.push("games", games(new));
        row.push("baseline_games", games(old));
        row.push("paired_games", placing.as_ref().map_or(0, |change| change.paired_games));
        row.push("points_mean", mean_of(new, |outcome| outcome.points));
        row.push("baseline_points_mean", mean_of(old, |outcome| outcome.points));
        row.push_mean("change", points.map(|change| change.estimate));
        row.push("verdict", verdict.to_string());
        row.push("placing_mean", mean_of(new, |outcome| outcome.placing));
        row.push("baseline_placing_mean", mean_of(old, |outcome| outcome.placing));
        row.push_mean("placing_change", placing.map(|change| change.estimate));
        row.push("wins", new.map(wins));
        row.push("baseline_wins", old.map(wins));
        row
    }
}

/// Sorts a robot's games into the settings that both sides have, and in which none of its opponents has changed.
fn like_games(old: &RobotGames, new: &RobotGames, has_changed: bool, lineage: &Lineage) -> Vec<LikeGames> {
    let mut by_old_setting: BTreeMap<usize, LikeGames> = BTreeMap::new();
    for &outcome in &new.outcomes {
        if lineage.changed_in_setting[&outcome.setting] == usize::from(has_changed)
            && let Some(&old_setting) = lineage.old_settings.get(&outcome.setting)
        {
            by_old_setting.entry(old_setting).or_default().new.push(outcome);
        }
    }
    for &outcome in &old.outcomes {
        if let Some(games) = by_old_setting.get_mut(&outcome.setting) {
            games.old.push(outcome);
        }
    }
    by_old_setting
        .into_values()
        .filter(|games| !games.old.is_empty())
        .collect()
}

fn mean_of(robot: Option<&RobotGames>, figure: fn(&Outcome) -> Thousandths) -> Option<f64> {
    let mut sample = Sample::default();
    for outcome in &robot?.outcomes {
        sample.add(figure(outcome));
    }
    Some(rounded(sample.mean()))
}

/// This is what can be said of a robot's change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ChangeVerdict {
    OnlyNew,
    OnlyOld,
    OtherField,
    OtherRules,
    Unchanged,
    TooFewGames,
    WithinChance,
    Better,
    Worse,
}

impl ChangeVerdict {
    fn of(placing: &Change) -> ChangeVerdict {
        match placing.estimate.interval {
            _ if placing.is_nil => ChangeVerdict::Unchanged,
            None => ChangeVerdict::TooFewGames,
            Some(interval) if interval.low > 0.0 => ChangeVerdict::Better,
            Some(interval) if interval.high < 0.0 => ChangeVerdict::Worse,
            Some(_) => ChangeVerdict::WithinChance,
        }
    }
}

impl fmt::Display for ChangeVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ChangeVerdict::OnlyNew => "not in the baseline",
            ChangeVerdict::OnlyOld => "only in the baseline",
            ChangeVerdict::OtherField => "none, as its opponents or arenas differ",
            ChangeVerdict::OtherRules => "none, as the rules have changed too",
            ChangeVerdict::Unchanged => "no difference",
            ChangeVerdict::TooFewGames => "too few games to tell",
            ChangeVerdict::WithinChance => "no difference that can be told from chance",
            ChangeVerdict::Better => "better, beyond chance",
            ChangeVerdict::Worse => "worse, beyond chance",
        })
    }
}
