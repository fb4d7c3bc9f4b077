//! An arena's floor, and the way round its walls.

use petgraph::graph::{NodeIndex, UnGraph};
use rebattle_engine::World;
use rebattle_engine::math::{Vec2, vec2};

/// About this many squares cover the boundary.
const SQUARES: f64 = 2500.0;
/// King's and knight's moves, each one way. A way made of them is at most 3% longer than a straight one.
const MOVES: [(i64, i64); 8] = [(1, 0), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-1, 2), (-2, 1)];

/// The middles of the squares on which a robot fits, joined where it can drive straight from one to the next.
pub(super) struct Terrain<'a> {
    world: &'a World,
    pub spots: Vec<Vec2>,
    paths: UnGraph<(), f64>,
}

impl<'a> Terrain<'a> {
    pub fn new(world: &'a World) -> Terrain<'a> {
        let (boundary, radius) = (world.arena().boundary, world.rules().robot_radius);
        let columns = (SQUARES * boundary.size().x / boundary.size().y)
            .sqrt()
            .clamp(1.0, SQUARES) as i64;
        let rows = SQUARES as i64 / columns;
        let (mut terrain, mut nodes) = (
            Terrain {
                world,
                spots: Vec::new(),
                paths: UnGraph::default(),
            },
            Vec::new(),
        );
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let share = vec2((column as f64 + 0.5) / columns as f64, (row as f64 + 0.5) / rows as f64);
            let spot = boundary.low + vec2(share.x * boundary.size().x, share.y * boundary.size().y);
            let node: Option<NodeIndex> = world.has_room(spot, radius).then(|| terrain.paths.add_node(()));
            nodes.push(node);
            terrain.spots.extend(node.map(|_| spot));
            let earlier = MOVES
                .iter()
                .map(|(x, y)| (column - x, row - y))
                .filter(|(x, y)| (0..columns).contains(x) && *y >= 0);
            for (node, other) in earlier.filter_map(|(x, y)| node.zip(nodes[(y * columns + x) as usize])) {
                let there = terrain.spots[other.index()];
                if world.is_clear(spot, there, radius) {
                    terrain.paths.add_edge(node, other, (there - spot).length());
                }
            }
        }
        terrain
    }

    /// The distance from one point to another, if a robot can drive straight there.
    pub fn straight(&self, from: Vec2, to: Vec2) -> Option<f64> {
        self.world
            .is_clear(from, to, self.world.rules().robot_radius)
            .then(|| (to - from).length())
    }

    /// How far a robot must drive from a point to each spot; infinity where it can't.
    pub fn distances_from(&self, point: Vec2) -> Vec<f64> {
        let mut paths = self.paths.clone();
        let start = paths.add_node(());
        for (spot, distance) in self
            .spots
            .iter()
            .enumerate()
            .filter_map(|(spot, there)| Some((spot, self.straight(point, *there)?)))
        {
            paths.add_edge(start, NodeIndex::new(spot), distance);
        }
        let found = petgraph::algo::dijkstra(&paths, start, None, |path| *path.weight());
        (0..self.spots.len())
            .map(|spot| found.get(&NodeIndex::new(spot)).copied().unwrap_or(f64::INFINITY))
            .collect()
    }

    /// The spots of the largest part of the floor that hangs together.
    pub fn mainland(&self) -> Vec<usize> {
        let mut part = petgraph::algo::kosaraju_scc(&self.paths)
            .into_iter()
            .max_by_key(Vec::len)
            .unwrap_or_default();
        part.sort_unstable();
        part.into_iter().map(NodeIndex::index).collect()
    }
}
