//! This module lays a grid over an arena's floor, and finds the way round its walls.

use petgraph::graph::{NodeIndex, UnGraph};
use rebattle_engine::math::{Vec2, vec2};
use rebattle_engine::{Boundary, World};

/// About this many squares cover the boundary.
const SQUARES: f64 = 2500.0;

/// A move goes this many squares along each axis.
struct GridMove {
    x: i64,
    y: i64,
}

/// These are the king's and the knight's moves, each one way. A way made of them is at most 3% longer than a straight
/// one.
const MOVES: [GridMove; 8] = [
    GridMove { x: 1, y: 0 },
    GridMove { x: 0, y: 1 },
    GridMove { x: 1, y: 1 },
    GridMove { x: -1, y: 1 },
    GridMove { x: 2, y: 1 },
    GridMove { x: 1, y: 2 },
    GridMove { x: -1, y: 2 },
    GridMove { x: -2, y: 1 },
];

/// The grid divides a boundary into cells that are as nearly square as they can be.
struct FloorGrid {
    boundary: Boundary,
    columns: i64,
    rows: i64,
}

impl FloorGrid {
    fn over(boundary: Boundary) -> FloorGrid {
        let size = boundary.size();
        let columns = (SQUARES * size.x / size.y).sqrt().clamp(1.0, SQUARES) as i64;
        FloorGrid {
            boundary,
            columns,
            rows: SQUARES as i64 / columns,
        }
    }

    fn middle_of(&self, column: i64, row: i64) -> Vec2 {
        let size = self.boundary.size();
        let share_across = (column as f64 + 0.5) / self.columns as f64;
        let share_up = (row as f64 + 0.5) / self.rows as f64;
        self.boundary.low + vec2(share_across * size.x, share_up * size.y)
    }

    /// Returns a square's index, counted row by row, unless it is off the grid.
    fn index_of(&self, column: i64, row: i64) -> Option<usize> {
        if (0..self.columns).contains(&column) && (0..self.rows).contains(&row) {
            Some((row * self.columns + column) as usize)
        } else {
            None
        }
    }
}

/// A terrain is a graph of *spots*, the middles of the squares on which a robot fits. Two spots are joined where a
/// robot can drive straight from one to the other in a move.
pub(crate) struct Terrain<'a> {
    world: &'a World,
    spots: Vec<Vec2>,
    /// A node has the index of its spot, and an edge has its length.
    paths: UnGraph<(), f64>,
}

impl<'a> Terrain<'a> {
    pub fn new(world: &'a World) -> Terrain<'a> {
        let grid = FloorGrid::over(world.arena().boundary);
        let mut terrain = Terrain {
            world,
            spots: Vec::new(),
            paths: UnGraph::default(),
        };
        let mut node_of_square: Vec<Option<NodeIndex>> = Vec::new();
        for row in 0..grid.rows {
            for column in 0..grid.columns {
                let node = terrain.add_spot(grid.middle_of(column, row));
                node_of_square.push(node);
                let Some(node) = node else { continue };
                // Each move, taken backwards, leads to a square that has been visited.
                for step in &MOVES {
                    if let Some(square) = grid.index_of(column - step.x, row - step.y)
                        && let Some(earlier) = node_of_square[square]
                    {
                        terrain.join(node, earlier);
                    }
                }
            }
        }
        terrain
    }

    /// Adds a spot, if a robot fits there.
    fn add_spot(&mut self, place: Vec2) -> Option<NodeIndex> {
        if !self.world.has_room(place, self.world.rules().robot_radius) {
            return None;
        }
        self.spots.push(place);
        Some(self.paths.add_node(()))
    }

    /// Joins two spots, if no wall is in the way.
    fn join(&mut self, from: NodeIndex, to: NodeIndex) {
        if let Some(distance) = self.straight_distance(self.spots[from.index()], self.spots[to.index()]) {
            self.paths.add_edge(from, to, distance);
        }
    }

    /// Returns where each spot is.
    pub fn spots(&self) -> &[Vec2] {
        &self.spots
    }

    /// Returns the distance from one place to another, if a robot can drive straight there.
    pub fn straight_distance(&self, from: Vec2, to: Vec2) -> Option<f64> {
        if self.world.is_clear(from, to, self.world.rules().robot_radius) {
            Some((to - from).length())
        } else {
            None
        }
    }

    /// Returns how far a robot must drive from a place to each spot. That is infinity where it can't get there.
    pub fn distances_from(&self, place: Vec2) -> Vec<f64> {
        let mut paths = self.paths.clone();
        let start = paths.add_node(());
        for (node, &spot) in self.paths.node_indices().zip(&self.spots) {
            if let Some(distance) = self.straight_distance(place, spot) {
                paths.add_edge(start, node, distance);
            }
        }
        let reached = petgraph::algo::dijkstra(&paths, start, None, |path| *path.weight());
        self.paths
            .node_indices()
            .map(|node| reached.get(&node).copied().unwrap_or(f64::INFINITY))
            .collect()
    }

    /// Returns the spots of the largest connected part of the floor, in rising order.
    pub fn largest_component(&self) -> Vec<usize> {
        let components = petgraph::algo::kosaraju_scc(&self.paths);
        let mut largest = components.into_iter().max_by_key(Vec::len).unwrap_or_default();
        largest.sort_unstable();
        largest.into_iter().map(NodeIndex::index).collect()
    }
}
