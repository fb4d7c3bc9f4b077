//! Choosing, among many good layouts, a few that are unlike each other.

use rayon::prelude::*;

use super::search::Pool;
use super::{Families, Layout, Map};
use crate::{Error, Result};

/// How far below the best a layout's merit may be. This allows, say, a third less spacing and a third less evenness.
const SLACK: f64 = 0.75;

/// The layouts for one number of players.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The widest that was found comes first.
    pub layouts: Vec<Layout>,
    /// Whether it is proved that none is wider.
    pub is_proved: bool,
}

fn merit(layout: &Layout) -> f64 {
    libm::log(layout.spacing / layout.evenness) - 0.5 * libm::log(layout.territory)
}

/// Up to `count` layouts for each number of players.
pub fn choose_layouts(map: &Map, families: &Families, players: &[usize], count: usize) -> Result<Vec<Choice>> {
    if let Some(players) = players
        .iter()
        .find(|players| !(2..=map.usable().len()).contains(players))
    {
        return Err(Error::Other(format!(
            "no layout for {players} players: expected 2 to {}, the number of usable points",
            map.usable().len()
        )));
    }
    players
        .par_iter()
        .with_max_len(1)
        .map(|&players| choose(map, families, players, count))
        .collect()
}

fn choose(map: &Map, families: &Families, players: usize, count: usize) -> Result<Choice> {
    let pool = Pool::search(map, families, players);
    let front: Vec<Layout> = pool.front.iter().map(|(points, ..)| map.judge(points)).collect();
    let others: Vec<Layout> = pool.best.keys().map(|points| map.judge(points)).collect();
    let widest = front.first().ok_or_else(|| {
        Error::Other(format!(
            "the points are too near each other for {players} robots to start on them"
        ))
    })?;
    let least_merit = front
        .iter()
        .chain(&others)
        .map(merit)
        .fold(f64::MIN, rebattle_engine::math::max)
        - SLACK;
    // Two layouts must differ in a third of the starts in which they could.
    let least_change = players.min(map.usable().len() - players).div_ceil(3).max(1);
    let is_fresh = |layout: &Layout, chosen: &[Layout]| {
        chosen
            .iter()
            .all(|old| layout.points.iter().filter(|it| !old.points.contains(it)).count() >= least_change)
    };

    // First come the best trades between spacing and evenness, from the two ends inwards.
    let mut chosen = vec![widest.clone()];
    let trades = (0..front.len()).flat_map(|place| [&front[front.len() - 1 - place], &front[place]]);
    for layout in trades.filter(|layout| merit(layout) >= least_merit) {
        if chosen.len() < count.div_ceil(2) && is_fresh(layout, &chosen) {
            chosen.push(layout.clone());
        }
    }
    // A point in only one layout gives that layout away, and a point in none is wasted.
    while chosen.len() < count {
        let need = |point: &usize| [0.4, 0.6, 0.0][chosen.iter().filter(|it| it.points.contains(point)).count().min(2)];
        let unused = |point: &&usize| chosen.iter().all(|it| !it.points.contains(point));
        let is_late = 2 * (count - chosen.len()) <= count / 2 + 1;
        let worth = |layout: &Layout| {
            let rescued = if is_late {
                layout.points.iter().filter(unused).count().min(1) as f64 * 0.3
            } else {
                0.0
            };
            merit(layout) + layout.points.iter().map(need).sum::<f64>() / players as f64 + rescued
        };
        let allowed = front
            .iter()
            .chain(&others)
            .filter(|layout| merit(layout) >= least_merit && is_fresh(layout, &chosen));
        let Some(next) = allowed.max_by(|a, b| worth(a).total_cmp(&worth(b))) else {
            break;
        };
        chosen.push(next.clone());
    }
    Ok(Choice {
        layouts: chosen,
        is_proved: pool.is_proved,
    })
}
