//! This module chooses, among many good layouts, a few that are unlike each other.

use rayon::prelude::*;
use rebattle_engine::math::max;

use crate::graph::Families;
use crate::layout::{Layout, LayoutGroup};
use crate::map::Map;
use crate::search::search;
use crate::{Error, Result};

/// A layout's merit may be this far below the best. That allows, say, a third less spacing and a third less evenness.
const MERIT_SLACK: f64 = 0.75;
/// A point that is in no chosen layout is wasted, so using it is worth this much.
const UNUSED_POINT_BONUS: f64 = 0.4;
/// A point that is in only one chosen layout gives that layout away, so using it again is worth this much.
const ONCE_USED_POINT_BONUS: f64 = 0.6;
/// Among the last few to be chosen, a layout is worth this much more if it has any unused point.
const LAST_CHANCE_BONUS: f64 = 0.3;

/// These are the layouts that were chosen for one number of players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// Each layout has this many points.
    pub players: usize,
    /// The widest that was found comes first.
    pub layouts: Vec<Layout>,
    /// Whether it is proved that none is wider.
    pub is_proved: bool,
}

impl From<Choice> for LayoutGroup {
    fn from(choice: Choice) -> LayoutGroup {
        LayoutGroup {
            players: choice.players,
            layouts: choice.layouts,
        }
    }
}

/// Chooses up to `count` layouts for each number of players. The numbers are searched in parallel.
pub fn choose_layouts(map: &Map, families: &Families, player_counts: &[usize], count: usize) -> Result<Vec<Choice>> {
    let usable = map.usable().len();
    for &players in player_counts {
        if !(2..=usable).contains(&players) {
            return Err(Error::PlayerCount { players, usable });
        }
    }
    player_counts
        .par_iter()
        .with_max_len(1)
        .map(|&players| choose(map, families, players, count))
        .collect()
}

fn choose(map: &Map, families: &Families, players: usize, count: usize) -> Result<Choice> {
    let found = search(map, families, players);
    let front: Vec<Layout> = found.pool.front().map(|points| Layout::judge(map, points)).collect();
    let best: Vec<Layout> = found.pool.best().map(|points| Layout::judge(map, points)).collect();
    let Some(widest) = front.first() else {
        return Err(Error::CrowdedPoints { players });
    };
    let candidates: Vec<&Layout> = front.iter().chain(&best).collect();
    let best_merit = candidates.iter().map(|layout| merit(layout)).fold(f64::MIN, max);
    let most_changes = players.min(map.usable().len() - players);

    let mut shortlist = Shortlist {
        chosen: vec![widest.clone()],
        count,
        least_merit: best_merit - MERIT_SLACK,
        fewest_changes: most_changes.div_ceil(3).max(1),
    };
    shortlist.add_trade_offs(&front);
    shortlist.fill_from(&candidates);
    Ok(Choice {
        players,
        layouts: shortlist.chosen,
        is_proved: found.is_proved,
    })
}

/// Combines a layout's three measures, of which territory counts half. Larger is better.
fn merit(layout: &Layout) -> f64 {
    libm::log(layout.spacing / layout.evenness) - 0.5 * libm::log(layout.territory)
}

/// A shortlist holds the layouts chosen so far, and what the next must be like.
struct Shortlist {
    chosen: Vec<Layout>,
    /// This many layouts are wanted.
    count: usize,
    least_merit: f64,
    /// Any two layouts must differ in this many starts, which is a third of those in which they could.
    fewest_changes: usize,
}

impl Shortlist {
    /// Fills up to half of the list with the best trades between spacing and evenness, from the two ends inwards.
    fn add_trade_offs(&mut self, front: &[Layout]) {
        for (more_even, wider) in front.iter().rev().zip(front) {
            for layout in [more_even, wider] {
                if self.chosen.len() < self.count.div_ceil(2) && self.admits(layout) {
                    self.chosen.push(layout.clone());
                }
            }
        }
    }

    /// Fills the rest of the list with good layouts that use points which are in none or only one so far.
    fn fill_from(&mut self, candidates: &[&Layout]) {
        while self.chosen.len() < self.count {
            let admitted = candidates.iter().copied().filter(|layout| self.admits(layout));
            match admitted.max_by(|left, right| self.worth(left).total_cmp(&self.worth(right))) {
                Some(layout) => self.chosen.push(layout.clone()),
                None => break,
            }
        }
    }

    /// Whether a layout is good enough, and unlike all that are chosen.
    fn admits(&self, layout: &Layout) -> bool {
        let is_unlike = |chosen: &Layout| count_changes(chosen, layout) >= self.fewest_changes;
        merit(layout) >= self.least_merit && self.chosen.iter().all(is_unlike)
    }

    /// Returns a layout's merit, with bonuses for the points that the list still needs.
    fn worth(&self, layout: &Layout) -> f64 {
        let point_bonuses: f64 = layout.points.iter().map(|&point| self.point_bonus(point)).sum();
        let worth = merit(layout) + point_bonuses / layout.points.len() as f64;
        if self.is_nearly_full() && layout.points.iter().any(|&point| self.uses_of(point) == 0) {
            worth + LAST_CHANCE_BONUS
        } else {
            worth
        }
    }

    fn point_bonus(&self, point: usize) -> f64 {
        match self.uses_of(point) {
            0 => UNUSED_POINT_BONUS,
            1 => ONCE_USED_POINT_BONUS,
            _ => 0.0,
        }
    }

    /// Counts the chosen layouts that have a point.
    fn uses_of(&self, point: usize) -> usize {
        let users = self.chosen.iter().filter(|layout| layout.points.contains(&point));
        users.count()
    }

    /// Whether only about a quarter of the list is left to fill.
    fn is_nearly_full(&self) -> bool {
        let left = self.count - self.chosen.len();
        2 * left <= self.count / 2 + 1
    }
}

/// Counts the points of a new layout that an old one lacks.
fn count_changes(old: &Layout, new: &Layout) -> usize {
    new.points.iter().filter(|point| !old.points.contains(point)).count()
}
