//! Start points, the distances between them, and how good a layout of them is.

use std::sync::Arc;

use rayon::prelude::*;
use rebattle_engine::math::{Vec2, max, min};
use rebattle_engine::{Starts, World};

use super::terrain::Terrain;
use crate::{Error, Result};

/// The most points that layouts are searched among.
pub const MOST_POINTS: usize = 256;

/// A set of start points, counted from 0, and how good it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// In rising order.
    pub points: Vec<usize>,
    /// The least distance between two starts.
    pub spacing: f64,
    /// The largest distance to a nearest opponent over the smallest.
    pub evenness: f64,
    /// The largest share over the smallest, of the floor or the start points, that each player is nearest to.
    pub territory: f64,
}

/// Start points, in an arena or on an open plain.
#[derive(Debug)]
pub struct Map {
    world: Option<Arc<World>>,
    places: Vec<Vec2>,
    usable: Vec<usize>,
    neighbours: Vec<[usize; 2]>,
    /// From each point to each other, row by row.
    distances: Vec<f64>,
    /// From each point to each thing that players share out.
    resources: Vec<Vec<f32>>,
}

impl Map {
    /// In a world, distance is the way that a robot must drive round the walls.
    pub fn new(starts: &Starts, world: Option<Arc<World>>) -> Result<Map> {
        let count = starts.points.len();
        if !(2..=MOST_POINTS).contains(&count) {
            return Err(Error::Other(format!(
                "{count} start points, past the limits of 2 to {MOST_POINTS} for a search"
            )));
        }
        let places: Vec<Vec2> = starts
            .points
            .iter()
            .map(|point| *point * world.as_ref().map_or(1.0, |world| world.arena().scale))
            .collect();
        let pairs = || (0..count).flat_map(|a| (0..count).map(move |b| (a.min(b), a.max(b))));
        let (distances, resources): (Vec<f64>, Vec<Vec<f64>>) = match world.as_deref().map(Terrain::new) {
            None => {
                let distances: Vec<f64> = pairs().map(|(a, b)| (places[a] - places[b]).length()).collect();
                (
                    distances.clone(),
                    distances.chunks(count).map(<[f64]>::to_vec).collect(),
                )
            }
            Some(terrain) => {
                let floor: Vec<Vec<f64>> = places.par_iter().map(|place| terrain.distances_from(*place)).collect();
                let round = |a: usize, b: usize| {
                    floor[a]
                        .iter()
                        .zip(&floor[b])
                        .map(|(out, back)| out + back)
                        .fold(f64::INFINITY, min)
                };
                (
                    pairs()
                        .map(|(a, b)| terrain.straight(places[a], places[b]).unwrap_or_else(|| round(a, b)))
                        .collect(),
                    floor,
                )
            }
        };
        let usable: Vec<usize> = (0..count).filter(|point| !starts.exclude.contains(point)).collect();
        let mut usable_pairs = pairs().filter(|(a, b)| a < b && usable.contains(a) && usable.contains(b));
        if let Some((a, b)) = usable_pairs.find(|(a, b)| !(1e-9..f64::INFINITY).contains(&distances[a * count + b])) {
            let fault = if distances[a * count + b] < 1.0 {
                "are in the same place"
            } else {
                "have no way between them"
            };
            return Err(Error::Other(format!(
                "points {} and {} {fault}; move or exclude one",
                a + 1,
                b + 1
            )));
        }
        let resources = resources
            .into_iter()
            .map(|row| row.into_iter().map(|distance| distance as f32).collect())
            .collect();
        let mut map = Map {
            world,
            places,
            usable,
            neighbours: Vec::new(),
            distances,
            resources,
        };
        map.neighbours = starts.neighbours.clone().unwrap_or_else(|| map.gabriel_graph());
        Ok(map)
    }

    /// Two points are neighbours if no third is in the circle that has them as its diameter.
    fn gabriel_graph(&self) -> Vec<[usize; 2]> {
        let (count, square) = (self.places.len(), |a, b| self.distance(a, b) * self.distance(a, b));
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        pairs
            .filter(|&[a, b]| {
                (0..count).all(|c| c == a || c == b || square(a, c) + square(c, b) > square(a, b) * (1.0 + 1e-12))
            })
            .collect()
    }

    /// Its arena, if it has one.
    pub fn world(&self) -> Option<&World> {
        self.world.as_deref()
    }

    /// Where its points are, scaled.
    pub fn places(&self) -> &[Vec2] {
        &self.places
    }

    /// The points that are not excluded.
    pub fn usable(&self) -> &[usize] {
        &self.usable
    }

    /// The edges of its graph.
    pub fn neighbours(&self) -> &[[usize; 2]] {
        &self.neighbours
    }

    /// The distance between two points.
    #[inline]
    pub fn distance(&self, a: usize, b: usize) -> f64 {
        self.distances[a * self.places.len() + b]
    }

    /// Whether robots can start on all these points at once.
    pub(super) fn has_room_for(&self, points: &[usize]) -> bool {
        let least = self
            .world()
            .map_or(0.0, |world| (world.start_size() + world.rules().robot_radius) * 1.001);
        points.iter().enumerate().all(|(place, &a)| {
            points[..place]
                .iter()
                .all(|&b| (self.places[a] - self.places[b]).length() > least)
        })
    }

    /// A layout's spacing and evenness.
    pub(super) fn gaps(&self, points: &[usize]) -> (f64, f64) {
        let (mut least, mut most) = (f64::INFINITY, 0.0);
        for (place, &a) in points.iter().enumerate() {
            let row = &self.distances[a * self.places.len()..][..self.places.len()];
            let nearest = |others: &[usize]| others.iter().map(|&b| row[b]).fold(f64::INFINITY, min);
            let nearest = min(nearest(&points[..place]), nearest(&points[place + 1..]));
            (least, most) = (min(least, nearest), max(most, nearest));
        }
        (least, most / least)
    }

    /// Judges a layout. What two players are equally near to is shared between them.
    pub fn judge(&self, points: &[usize]) -> Layout {
        let rows = || points.iter().map(|&point| &self.resources[point]);
        let mut nearest = vec![f32::MAX; self.resources[0].len()];
        rows().for_each(|row| {
            nearest
                .iter_mut()
                .zip(row)
                .for_each(|(least, it)| *least = if *it < *least { *it } else { *least })
        });
        let mut claims = vec![0.0_f32; nearest.len()];
        rows().for_each(|row| {
            claims
                .iter_mut()
                .zip(row.iter().zip(&nearest))
                .for_each(|(count, (it, least))| *count += f32::from(u8::from(it == least)))
        });
        let share = |row: &Vec<f32>| {
            row.iter()
                .zip(&nearest)
                .zip(&claims)
                .filter(|((it, least), _)| it == least)
                .map(|(_, count)| 1.0 / f64::from(*count))
                .sum::<f64>()
        };
        let (smallest, largest) = rows()
            .map(share)
            .fold((f64::INFINITY, 0.0), |(low, high), it| (min(low, it), max(high, it)));
        let ((spacing, evenness), mut points) = (self.gaps(points), points.to_vec());
        points.sort_unstable();
        Layout {
            points,
            spacing,
            evenness,
            territory: largest / max(smallest, 0.5),
        }
    }
}
