//! A map holds start points, the distances between them, and which of them are neighbours.

use std::sync::Arc;

use rayon::prelude::*;
use rebattle_engine::math::{Vec2, min};
use rebattle_engine::{Starts, World};

use crate::terrain::Terrain;
use crate::{Error, Result};

/// Layouts are searched among at most this many points.
pub(crate) const MOST_POINTS: usize = 256;
/// Two points that are nearer than this are in the same place.
const LEAST_DISTANCE: f64 = 1e-9;

/// A map is a set of start points, in an arena or on an open plain. A point is known by its index.
#[derive(Debug)]
pub struct Map {
    world: Option<Arc<World>>,
    places: Vec<Vec2>,
    usable: Vec<usize>,
    neighbours: Vec<[usize; 2]>,
    distances: Distances,
}

impl Map {
    /// Measures the distances between start points. In a world, they are the ways that a robot must drive round the
    /// walls.
    pub fn new(starts: &Starts, world: Option<Arc<World>>) -> Result<Map> {
        let count = starts.points.len();
        if !(2..=MOST_POINTS).contains(&count) {
            return Err(Error::PointsToSearch {
                count,
                most: MOST_POINTS,
            });
        }
        let scale = world.as_ref().map_or(1.0, |world| world.arena().scale);
        let places: Vec<Vec2> = starts.points.iter().map(|&point| point * scale).collect();
        let distances = match &world {
            Some(world) => Distances::in_arena(world, &places),
            None => Distances::on_plain(&places),
        };
        let mut map = Map {
            world,
            places,
            usable: (0..count).filter(|point| !starts.exclude.contains(point)).collect(),
            neighbours: Vec::new(),
            distances,
        };
        map.check_distances()?;
        map.neighbours = match &starts.neighbours {
            Some(neighbours) => neighbours.clone(),
            None => map.gabriel_graph(),
        };
        Ok(map)
    }

    /// Refuses two usable points whose distance is zero or infinite, since layouts are judged by ratios of distances.
    fn check_distances(&self) -> Result<()> {
        for (index, &first) in self.usable.iter().enumerate() {
            for &second in &self.usable[index + 1..] {
                let distance = self.distance(first, second);
                if distance < LEAST_DISTANCE {
                    return Err(Error::CoincidentPoints { first, second });
                }
                if !distance.is_finite() {
                    return Err(Error::DisconnectedPoints { first, second });
                }
            }
        }
        Ok(())
    }

    fn gabriel_graph(&self) -> Vec<[usize; 2]> {
        let count = self.places.len();
        let mut edges = Vec::new();
        for first in 0..count {
            for second in first + 1..count {
                if self.are_gabriel_neighbours(first, second) {
                    edges.push([first, second]);
                }
            }
        }
        edges
    }

    /// Whether no third point is in or on the circle that has these two as its diameter.
    fn are_gabriel_neighbours(&self, first: usize, second: usize) -> bool {
        let squared = |from, to| self.distance(from, to) * self.distance(from, to);
        // The margin keeps rounding from moving a point that is on the circle out of it.
        let diameter_squared = squared(first, second) * (1.0 + 1e-12);
        (0..self.places.len())
            .filter(|&third| third != first && third != second)
            .all(|third| squared(first, third) + squared(third, second) > diameter_squared)
    }

    /// Returns its arena, if it has one.
    pub fn world(&self) -> Option<&World> {
        self.world.as_deref()
    }

    /// Returns where its points are, with the arena's scale applied.
    pub fn places(&self) -> &[Vec2] {
        &self.places
    }

    /// Returns the points that are not excluded, in rising order.
    pub fn usable(&self) -> &[usize] {
        &self.usable
    }

    /// Returns the edges of its graph.
    pub fn neighbours(&self) -> &[[usize; 2]] {
        &self.neighbours
    }

    /// Returns the distance between two points.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.distances.between_points[from * self.places.len() + to]
    }

    /// Returns the distance from a point to each point.
    #[inline]
    pub(crate) fn distances_from(&self, point: usize) -> &[f64] {
        let count = self.places.len();
        let start = point * count;
        &self.distances.between_points[start..start + count]
    }

    /// Returns the distance from a point to each piece of the territory that players share out.
    pub(crate) fn territory_distances(&self, point: usize) -> &[f32] {
        &self.distances.to_territory[point]
    }

    /// Whether robots can start on all these points at once.
    pub(crate) fn has_room_for(&self, points: &[usize]) -> bool {
        let least_gap = match self.world() {
            Some(world) => (world.start_radius() + world.rules().robot_radius) * 1.001,
            None => 0.0,
        };
        let are_apart = |point: usize, other: usize| (self.places[point] - self.places[other]).length() > least_gap;
        points
            .iter()
            .enumerate()
            .all(|(index, &point)| points[..index].iter().all(|&earlier| are_apart(point, earlier)))
    }
}

/// These are all the distances that a search looks up.
#[derive(Debug)]
struct Distances {
    /// This is a square matrix, row by row.
    between_points: Vec<f64>,
    /// For each point, these lead to each piece of territory: an arena's floor spots, or else the points themselves.
    to_territory: Vec<Vec<f32>>,
}

impl Distances {
    fn on_plain(places: &[Vec2]) -> Distances {
        let between_points = symmetric_matrix(places.len(), |from, to| (places[from] - places[to]).length());
        Distances {
            to_territory: between_points.chunks(places.len()).map(single_precision).collect(),
            between_points,
        }
    }

    fn in_arena(world: &World, places: &[Vec2]) -> Distances {
        let terrain = Terrain::new(world);
        let to_spots: Vec<Vec<f64>> = places.par_iter().map(|&place| terrain.distances_from(place)).collect();
        let between_points = symmetric_matrix(places.len(), |from, to| {
            terrain
                .straight_distance(places[from], places[to])
                .unwrap_or_else(|| shortest_detour(&to_spots[from], &to_spots[to]))
        });
        Distances {
            between_points,
            to_territory: to_spots.iter().map(|row| single_precision(row)).collect(),
        }
    }
}

/// Fills a square matrix, row by row. The lower index is always given first, so that rounding can't make it lopsided.
fn symmetric_matrix(size: usize, element: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut matrix = Vec::with_capacity(size * size);
    for row in 0..size {
        for column in 0..size {
            matrix.push(element(row.min(column), row.max(column)));
        }
    }
    matrix
}

/// Returns the shortest way between two points through any floor spot, given each point's distances to the spots.
fn shortest_detour(from_start: &[f64], from_end: &[f64]) -> f64 {
    let detours = from_start.iter().zip(from_end).map(|(out, back)| out + back);
    detours.fold(f64::INFINITY, min)
}

fn single_precision(distances: &[f64]) -> Vec<f32> {
    distances.iter().map(|&distance| distance as f32).collect()
}
