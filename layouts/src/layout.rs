//! This module says what a layout is, and measures how good one is.

use rebattle_analyzer::table::TableRow;
use rebattle_engine::Starts;
use rebattle_engine::math::{max, min};

use crate::map::Map;

/// A smaller share of the territory counts as this many pieces, so that a ratio of shares stays finite.
const LEAST_SHARE: f64 = 0.5;

/// A layout is a set of start points, one for each player, with the measures of how good it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The points are counted from 0, and are in rising order.
    pub points: Vec<usize>,
    /// This is the least distance between two starts. Larger is better.
    pub spacing: f64,
    /// This is the largest distance to a nearest opponent, over the smallest. The best is 1.
    pub evenness: f64,
    /// Each player is nearest to a share of the floor, or with no arena of the start points. This is the largest share
    /// over the smallest. The best is 1.
    pub territory: f64,
}

impl Layout {
    /// Measures a set of points.
    pub(crate) fn judge(map: &Map, points: &[usize]) -> Layout {
        let gaps = Gaps::of(map, points);
        let mut sorted_points = points.to_vec();
        sorted_points.sort_unstable();
        Layout {
            points: sorted_points,
            spacing: gaps.spacing,
            evenness: gaps.evenness,
            territory: territory_ratio(map, points),
        }
    }
}

/// These are the layouts for one number of players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayoutGroup {
    /// Each layout has this many points.
    pub players: usize,
    /// There is at least one.
    pub layouts: Vec<Layout>,
}

impl LayoutGroup {
    /// Makes a row for each layout. Layouts and points are numbered from 1.
    pub fn rows(&self) -> Vec<TableRow> {
        let mut rows = Vec::new();
        for (index, layout) in self.layouts.iter().enumerate() {
            let point_numbers: Vec<String> = layout.points.iter().map(|point| (point + 1).to_string()).collect();
            let mut row = TableRow::default();
            row.push("players", self.players);
            row.push("layout", index + 1);
            row.push("spacing", layout.spacing);
            row.push("evenness", layout.evenness);
            row.push("territory", layout.territory);
            row.push("points", point_numbers.join(" "));
            rows.push(row);
        }
        rows
    }

    /// Replaces the layouts that some starts have for this number of players.
    pub fn store_in(&self, starts: &mut Starts) {
        let layouts = self.layouts.iter().map(|layout| layout.points.clone());
        starts.layouts.insert(self.players, layouts.collect());
    }
}

/// Judges the layouts that the starts of a map already have, for each wanted number of players from 2 up.
pub fn judge_layouts(map: &Map, starts: &Starts, is_wanted: impl Fn(usize) -> bool) -> Vec<LayoutGroup> {
    let mut groups = Vec::new();
    for (&players, layouts) in &starts.layouts {
        if players >= 2 && !layouts.is_empty() && is_wanted(players) {
            groups.push(LayoutGroup {
                players,
                layouts: layouts.iter().map(|points| Layout::judge(map, points)).collect(),
            });
        }
    }
    groups
}

/// These are the two measures of a [`Layout`] that are cheap enough to take at every step of a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gaps {
    pub spacing: f64,
    pub evenness: f64,
}

impl Gaps {
    /// Measures the distance from each point to its nearest opponent.
    pub fn of(map: &Map, points: &[usize]) -> Gaps {
        let mut smallest = f64::INFINITY;
        let mut largest = 0.0;
        for (index, &point) in points.iter().enumerate() {
            let distances = map.distances_from(point);
            let nearest_of = |others: &[usize]| others.iter().map(|&other| distances[other]).fold(f64::INFINITY, min);
            let nearest = min(nearest_of(&points[..index]), nearest_of(&points[index + 1..]));
            smallest = min(smallest, nearest);
            largest = max(largest, nearest);
        }
        Gaps {
            spacing: smallest,
            evenness: largest / smallest,
        }
    }

    /// Whether these are at least as wide as the others, and at least as even.
    pub fn is_as_good_as(self, other: Gaps) -> bool {
        self.spacing >= other.spacing && self.evenness <= other.evenness
    }

    /// Returns the spacing over the evenness, as one figure for both. Larger is better.
    pub fn quality(self) -> f64 {
        self.spacing / self.evenness
    }
}

/// Returns the largest share of the territory that a player is nearest to, over the smallest.
fn territory_ratio(map: &Map, points: &[usize]) -> f64 {
    let partition = TerritoryPartition::among(map, points);
    let mut smallest = f64::INFINITY;
    let mut largest = 0.0;
    for &point in points {
        let share = partition.share_of(map.territory_distances(point));
        smallest = min(smallest, share);
        largest = max(largest, share);
    }
    largest / max(smallest, LEAST_SHARE)
}

/// Each piece of territory goes to the nearest player. One that several are equally near to is shared between them.
struct TerritoryPartition {
    /// For each piece, this is the distance to the nearest player. It is finite, so nobody gets what nobody can reach.
    nearest: Vec<f32>,
    /// For each piece, this many players are that near.
    owners: Vec<f32>,
}

impl TerritoryPartition {
    /// Both inner loops store to every element, which lets the compiler vectorise them.
    fn among(map: &Map, points: &[usize]) -> TerritoryPartition {
        let pieces = map.territory_distances(0).len();
        let mut nearest = vec![f32::MAX; pieces];
        for &point in points {
            for (least, &distance) in nearest.iter_mut().zip(map.territory_distances(point)) {
                *least = if distance < *least { distance } else { *least };
            }
        }
        let mut owners = vec![0.0; pieces];
        for &point in points {
            let distances = map.territory_distances(point);
            for ((count, distance), least) in owners.iter_mut().zip(distances).zip(&nearest) {
                *count += if distance == least { 1.0 } else { 0.0 };
            }
        }
        TerritoryPartition { nearest, owners }
    }

    /// Returns how many pieces go to the player who is at these distances from them.
    fn share_of(&self, distances: &[f32]) -> f64 {
        let pieces = distances.iter().zip(&self.nearest).zip(&self.owners);
        pieces
            .filter(|((distance, least), _)| distance == least)
            .map(|(_, &owners)| 1.0 / f64::from(owners))
            .sum()
    }
}
