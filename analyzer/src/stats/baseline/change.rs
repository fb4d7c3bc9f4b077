//! This module measures how one figure of a robot has changed between games of like settings.

use std::collections::BTreeMap;

use rebattle_log::Thousandths;

use super::games::{Deal, Outcome};
use crate::stats::{Bounds, Estimate, Sample};

/// These are a robot's old and new games in one setting. It has some of each.
#[derive(Default)]
pub(super) struct LikeGames {
    pub old: Vec<Outcome>,
    pub new: Vec<Outcome>,
}

/// This is how a figure has changed, in the mean.
pub(super) struct Change {
    pub estimate: Estimate,
    /// The mean is taken over this many pairs of games, or is that of all like games if this is 0.
    pub paired_games: u64,
    /// Whether every game gave what its partner did or, with no pairs, what all the others did.
    pub is_nil: bool,
}

type Figure = fn(&Outcome) -> Thousandths;

impl Change {
    /// Measures it, unless there are no like games. `bounds` are those of the change in one game.
    pub fn of(settings: &[LikeGames], figure: Figure, bounds: Bounds) -> Option<Change> {
        if settings.is_empty() {
            return None;
        }
        let old = sample_of(settings.iter().flat_map(|games| &games.old), figure);
        let new = sample_of(settings.iter().flat_map(|games| &games.new), figure);
        let fewest_games = new.count().min(old.count());
        let differences = paired_differences(settings, figure);

        // Pairing leaves out the games that have no partner, so it is used only where most have one.
        if 2 * differences.count() >= fewest_games {
            let mut change = Change::new(differences.mean(), differences.interval(), differences.count(), bounds);
            change.paired_games = differences.count();
            return Some(change);
        }
        let weighted = WeightedMeans::of(settings, figure);
        let reach = new.interval_against(weighted.new_games, &old, weighted.old_games);
        Some(Change::new(weighted.change, reach, fewest_games, bounds))
    }

    fn new(mean: f64, reach: Option<f64>, games: u64, bounds: Bounds) -> Change {
        let mut estimate = Estimate::new(mean, reach, games, bounds);
        // A verdict hangs on this interval, and Student's alone is too narrow for a few games that went much alike.
        estimate.allow_for_unseen_games(games, bounds);
        Change {
            estimate,
            paired_games: 0,
            is_nil: mean == 0.0 && reach.is_none_or(|reach| reach == 0.0),
        }
    }
}

fn sample_of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>, figure: Figure) -> Sample {
    let mut sample = Sample::default();
    for outcome in outcomes {
        sample.add(figure(outcome));
    }
    sample
}

/// Returns the new figure less the old, for each game that has a partner.
fn paired_differences(settings: &[LikeGames], figure: Figure) -> Sample {
    let mut differences = Sample::default();
    for games in settings {
        // A side may hold the same deal more than once.
        let mut old_by_deal: BTreeMap<Deal, Vec<Thousandths>> = BTreeMap::new();
        for old in games.old.iter().rev() {
            if let Some(deal) = old.deal {
                old_by_deal.entry(deal).or_default().push(figure(old));
            }
        }
        for new in &games.new {
            if let Some(before) = new.deal.and_then(|deal| old_by_deal.get_mut(&deal)?.pop()) {
                differences.add(figure(new).saturating_sub(before));
            }
        }
    }
    differences
}

/// Each setting has the same weight on both sides, so that playing an easy one more often is no gain.
struct WeightedMeans {
    change: f64,
    /// The old mean is as sure as a plain mean of this many games.
    old_games: f64,
    new_games: f64,
}

impl WeightedMeans {
    fn of(settings: &[LikeGames], figure: Figure) -> WeightedMeans {
        let mut total_weight = 0.0;
        let mut weighted_change = 0.0;
        let mut old_variance = 0.0;
        let mut new_variance = 0.0;
        for games in settings {
            let old_count = games.old.len() as f64;
            let new_count = games.new.len() as f64;
            let weight = old_count * new_count / (old_count + new_count);
            total_weight += weight;
            weighted_change += weight * (sample_of(&games.new, figure).mean() - sample_of(&games.old, figure).mean());
            old_variance += weight * weight / old_count;
            new_variance += weight * weight / new_count;
        }
        WeightedMeans {
            change: weighted_change / total_weight,
            old_games: total_weight * total_weight / old_variance,
            new_games: total_weight * total_weight / new_variance,
        }
    }
}
