//! This module cuts or grows a set of points into a layout.

use std::cmp::Ordering;

use rebattle_engine::math::min;

use crate::map::Map;

/// Gives a set one usable point for each player, by removing its most crowded points or adding the most remote ones.
pub(crate) fn resized(map: &Map, mut points: Vec<usize>, players: usize) -> Vec<usize> {
    points.retain(|point| map.usable().contains(point));
    while points.len() > players {
        let crowded = most_crowded(map, &points);
        points.retain(|&point| point != crowded);
    }
    while points.len() < players {
        points.push(most_remote(map, &points));
    }
    points
}

/// Returns the point of a set that is nearest to another.
fn most_crowded(map: &Map, points: &[usize]) -> usize {
    let members = points.iter().copied();
    members
        .min_by(|&left, &right| compare_clearance(map, left, right, points))
        .expect("the set has more points than there are players")
}

/// Returns the usable point outside a set that is farthest from it.
fn most_remote(map: &Map, points: &[usize]) -> usize {
    let outsiders = map.usable().iter().copied().filter(|point| !points.contains(point));
    outsiders
        .max_by(|&left, &right| compare_clearance(map, left, right, points))
        .expect("there is a usable point for each player")
}

fn compare_clearance(map: &Map, left: usize, right: usize, points: &[usize]) -> Ordering {
    clearance(map, left, points).total_cmp(&clearance(map, right, points))
}

/// Returns the distance from a point to the nearest other one in a set.
fn clearance(map: &Map, point: usize, points: &[usize]) -> f64 {
    let others = points.iter().filter(|&&other| other != point);
    others.map(|&other| map.distance(point, other)).fold(f64::INFINITY, min)
}
