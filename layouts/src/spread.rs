//! This module spreads candidate start points over an arena's floor.

use rayon::prelude::*;
use rebattle_engine::World;
use rebattle_engine::math::{Vec2, min, vec2};

use crate::map::MOST_POINTS;
use crate::terrain::Terrain;
use crate::{Error, Result};

/// The points are moved to the middles of their regions this many times.
const RELAXATIONS: usize = 12;
/// A point must have this many times the room that a starting robot needs.
const ROOM_FACTOR: f64 = 1.5;

/// Returns so many points, in the units of the arena's file, each in the middle of about as much floor as the others.
pub fn spread_points(world: &World, count: usize) -> Result<Vec<Vec2>> {
    let floor = StartFloor::of(world);
    let most = MOST_POINTS.min(floor.roomy_spots.len());
    if !(2..=most).contains(&count) {
        return Err(Error::PointsToSpread { count, most });
    }

    let mut points = floor.farthest_spots(count);
    // Those crowd the walls, so each then moves to the middle of the floor that it is nearest to.
    for _ in 0..RELAXATIONS {
        let regions = floor.regions_of(&points);
        for (point, region) in points.iter_mut().zip(&regions) {
            if let Some(middle) = floor.middle_of(region) {
                *point = middle;
            }
        }
    }
    points.sort_unstable();
    let places = points.into_iter().map(|spot| floor.place_of(spot));
    Ok(places.map(|place| in_file_units(world, place)).collect())
}

/// Converts a place to the units of the arena's file, and rounds it as it will be written there.
fn in_file_units(world: &World, place: Vec2) -> Vec2 {
    let scale = world.arena().scale;
    let steps_per_unit = if scale > 10.0 { 1e4 } else { 100.0 };
    let convert = |coordinate: f64| (coordinate / scale * steps_per_unit).round() / steps_per_unit;
    vec2(convert(place.x), convert(place.y))
}

/// This is the part of an arena's floor that points are spread over. While that goes on, a point is a spot's index.
struct StartFloor<'a> {
    terrain: Terrain<'a>,
    /// A robot can drive between any two of these.
    connected_spots: Vec<usize>,
    /// These are the connected spots that have room for a start, even once rounded. They are in rising order.
    roomy_spots: Vec<usize>,
}

impl<'a> StartFloor<'a> {
    fn of(world: &'a World) -> StartFloor<'a> {
        let terrain = Terrain::new(world);
        let connected_spots = terrain.largest_component();
        let is_roomy = |&spot: &usize| {
            let rounded_place = in_file_units(world, terrain.spots()[spot]) * world.arena().scale;
            world.has_room(rounded_place, ROOM_FACTOR * world.start_radius())
        };
        let roomy_spots = connected_spots.iter().copied().filter(is_roomy).collect();
        StartFloor {
            terrain,
            connected_spots,
            roomy_spots,
        }
    }

    fn place_of(&self, spot: usize) -> Vec2 {
        self.terrain.spots()[spot]
    }

    fn distances_from(&self, spot: usize) -> Vec<f64> {
        self.terrain.distances_from(self.place_of(spot))
    }

    /// Picks roomy spots, each as far as it can be from those before it.
    fn farthest_spots(&self, count: usize) -> Vec<usize> {
        let mut points = Vec::new();
        let mut to_nearest_point = vec![f64::INFINITY; self.terrain.spots().len()];
        while points.len() < count {
            let spots = self.roomy_spots.iter().copied();
            let farthest = spots
                .max_by(|&left, &right| to_nearest_point[left].total_cmp(&to_nearest_point[right]))
                .expect("there is a roomy spot for each point");
            for (nearest, distance) in to_nearest_point.iter_mut().zip(self.distances_from(farthest)) {
                *nearest = min(*nearest, distance);
            }
            points.push(farthest);
        }
        points
    }

    /// Returns for each point the connected spots that are nearer to it than to any other.
    fn regions_of(&self, points: &[usize]) -> Vec<Vec<usize>> {
        let distances: Vec<Vec<f64>> = points.par_iter().map(|&point| self.distances_from(point)).collect();
        let mut regions = vec![Vec::new(); points.len()];
        for &spot in &self.connected_spots {
            let nearest = (0..points.len())
                .min_by(|&left, &right| distances[left][spot].total_cmp(&distances[right][spot]))
                .expect("there are at least two points");
            regions[nearest].push(spot);
        }
        regions
    }

    /// Returns the roomy spot of a region that is nearest to its centroid, if it has any.
    fn middle_of(&self, region: &[usize]) -> Option<usize> {
        let places = region.iter().map(|&spot| self.place_of(spot));
        let centroid = places.fold(Vec2::default(), |sum, place| sum + place) * (1.0 / region.len() as f64);
        let offset = |spot: usize| (self.place_of(spot) - centroid).length();
        region
            .iter()
            .copied()
            .filter(|spot| self.roomy_spots.binary_search(spot).is_ok())
            .min_by(|&left, &right| offset(left).total_cmp(&offset(right)))
    }
}
