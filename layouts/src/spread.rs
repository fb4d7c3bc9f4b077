//! Spreading candidate start points over an arena's floor.

use rayon::prelude::*;
use rebattle_engine::World;
use rebattle_engine::math::{Vec2, min, vec2};

use super::MOST_POINTS;
use super::terrain::Terrain;
use crate::{Error, Result};

const RELAXATIONS: usize = 12;

/// So many points, in the units of the arena's file, each in the middle of about as much floor as the others.
pub fn spread_points(world: &World, count: usize) -> Result<Vec<Vec2>> {
    let (terrain, scale) = (Terrain::new(world), world.arena().scale);
    let (floor, digits) = (terrain.mainland(), if scale > 10.0 { 1e4 } else { 100.0 });
    let in_file = |spot: usize| {
        vec2(
            (terrain.spots[spot].x / scale * digits).round() / digits,
            (terrain.spots[spot].y / scale * digits).round() / digits,
        )
    };
    let roomy: Vec<usize> = floor
        .iter()
        .copied()
        .filter(|&spot| world.has_room(in_file(spot) * scale, 1.5 * world.start_size()))
        .collect();
    if !(2..=MOST_POINTS.min(roomy.len())).contains(&count) {
        return Err(Error::Other(format!(
            "{count} points, past the limits of 2 to {} for this floor",
            MOST_POINTS.min(roomy.len())
        )));
    }

    // Each point goes as far as it can from those before it.
    let (mut points, mut nearest) = (Vec::new(), vec![f64::INFINITY; terrain.spots.len()]);
    while points.len() < count {
        let farthest = roomy
            .iter()
            .copied()
            .max_by(|a, b| nearest[*a].total_cmp(&nearest[*b]))
            .unwrap_or_default();
        nearest
            .iter_mut()
            .zip(terrain.distances_from(terrain.spots[farthest]))
            .for_each(|(old, new)| *old = min(*old, new));
        points.push(farthest);
    }
    // That crowds the walls, so each then moves to the middle of the floor that it is nearest to.
    for _ in 0..RELAXATIONS {
        let distances: Vec<Vec<f64>> = points
            .par_iter()
            .map(|&point| terrain.distances_from(terrain.spots[point]))
            .collect();
        let mut regions = vec![Vec::new(); count];
        for &spot in &floor {
            regions[(0..count)
                .min_by(|a, b| distances[*a][spot].total_cmp(&distances[*b][spot]))
                .unwrap_or_default()]
            .push(spot);
        }
        for (point, region) in points.iter_mut().zip(regions) {
            let middle = region
                .iter()
                .fold(Vec2::default(), |sum, &spot| sum + terrain.spots[spot])
                * (1.0 / region.len() as f64);
            let off_middle = |spot: &usize| (terrain.spots[*spot] - middle).length();
            let allowed = region.into_iter().filter(|spot| roomy.binary_search(spot).is_ok());
            *point = allowed
                .min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))
                .unwrap_or(*point);
        }
    }
    points.sort_unstable();
    Ok(points.into_iter().map(in_file).collect())
}
