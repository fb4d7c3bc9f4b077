//! Whether robots do better in new games than in old ones, beyond chance.

use std::collections::BTreeMap;

use rebattle_log::{GameRecord, Log};

use super::rows::Columns;
use super::{Row, Sample, entry};

/// What makes two games the same deal for a robot: the seed, the sequence, the game, the seat and the arena.
type Deal = (u64, u32, u32, usize, String);

/// One robot's points in each of its games.
#[derive(Debug, Default)]
struct Scores {
    all: Sample,
    by_deal: BTreeMap<Deal, Vec<rebattle_log::Thousandths>>,
}

/// The points of two sets of games.
#[derive(Debug, Default)]
pub struct Baseline {
    old: BTreeMap<String, Scores>,
    new: BTreeMap<String, Scores>,
}

impl Baseline {
    /// Adds a whole game to the new set, or to the old.
    pub fn add(&mut self, log: &Log, game: &GameRecord, is_new: bool) {
        let (header, side) = (&log.header, if is_new { &mut self.new } else { &mut self.old });
        for (seat, (robot, tally)) in header.robots.iter().zip(&game.robots).enumerate() {
            let scores = entry(side, &robot.label);
            scores.all.add(tally.points);
            // A text log has no seed to go by.
            if !header.is_from_text() {
                let deal = (
                    header.seed,
                    header.sequence,
                    game.number,
                    seat,
                    header.arenas[game.label.arena as usize].name.clone(),
                );
                scores.by_deal.entry(deal).or_default().push(tally.points);
            }
        }
    }

    /// A row for each robot. If exactly one label has gone and one has come, they are taken as two versions of a robot.
    pub fn rows(&self) -> Vec<Row> {
        let only = |these: &'_ BTreeMap<String, Scores>, those: &BTreeMap<String, Scores>| {
            Vec::from_iter(these.keys().filter(|it| !those.contains_key(*it)).cloned())
        };
        let (come, mut gone) = (only(&self.new, &self.old), only(&self.old, &self.new));
        let renamed = if (come.len(), gone.len()) == (1, 1) {
            gone.pop()
        } else {
            None
        };
        let rows = self.new.iter().map(|(label, new)| {
            let old = self
                .old
                .get_key_value(label)
                .or_else(|| self.old.get_key_value(renamed.as_ref()?));
            row(label, Some(new), old)
        });
        rows.chain(gone.iter().map(|label| row(label, None, self.old.get_key_value(label))))
            .collect()
    }
}

fn row(label: &str, new: Option<&Scores>, old: Option<(&String, &Scores)>) -> Row {
    let (old_label, old) = old.unzip();
    let mut paired = Sample::default();
    for (deal, after) in new.iter().flat_map(|new| &new.by_deal) {
        let before = old.and_then(|old| old.by_deal.get(deal)).into_iter().flatten();
        after
            .iter()
            .zip(before)
            .for_each(|(after, before)| paired.add(after.saturating_sub(*before)));
    }
    let games = |scores: Option<&Scores>| scores.map_or(0, |scores| scores.all.count());
    // Pairing leaves out the games that have no partner, so it is used only where most have one.
    let is_paired = paired.count() > 0 && 2 * paired.count() >= games(new).min(games(old));
    let (change, interval) = match new.zip(old) {
        Some(_) if is_paired => (Some(paired.mean()), paired.interval()),
        Some((new, old)) => (
            Some(new.all.mean() - old.all.mean()),
            new.all.interval_against(&old.all),
        ),
        None => (None, None),
    };
    let verdict = match (change, interval) {
        (None, _) => {
            if new.is_some() {
                "not in the baseline"
            } else {
                "only in the baseline"
            }
        }
        (Some(0.0), Some(0.0) | None) => "no difference",
        // A few games that all went one way have no spread, and yet may be chance: 2 in 2^5 is above 5%.
        (_, Some(0.0)) if games(new).min(games(old)) < 6 => "too few games to tell",
        (_, None) => "too few games to tell",
        (Some(change), Some(interval)) if change.abs() <= interval => "no difference that can be told from chance",
        (Some(change), _) => {
            if change > 0.0 {
                "better, beyond chance"
            } else {
                "worse, beyond chance"
            }
        }
    };
    let mean = |scores: Option<&Scores>| scores.map(|scores| scores.all.mean());
    let row = Columns::new()
        .put("robot", label)
        .put("baseline_robot", old_label.map(String::as_str));
    let row = row
        .put("games", games(new))
        .put("baseline_games", games(old))
        .put("paired_games", if is_paired { paired.count() } else { 0 });
    let row = row
        .real("points_mean", mean(new))
        .real("baseline_points_mean", mean(old));
    row.real("change_mean", change)
        .real("change_ci95", interval)
        .put("verdict", verdict)
        .0
}
