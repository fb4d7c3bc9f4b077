//! This module lists the maximal independent sets and the maximal cliques of a map's graph.

use std::collections::BTreeMap;

use petgraph::graph::{NodeIndex, UnGraph};

use crate::map::Map;

/// A graph of n points can have 3^(n/3) maximal sets, so past this many points they are not listed.
const MOST_POINTS_TO_LIST: usize = 36;
/// A clique lies among one point's neighbours, so with no more of those than this, cliques are few in any graph.
const MOST_NEIGHBOURS_TO_LIST: usize = 12;

/// These are the two families of point sets that a graph suggests. One is `None` where it could be too large to list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Families {
    /// In each of these no two points are neighbours, and no point can be added. They are natural layouts.
    pub independent_sets: Option<Vec<Vec<usize>>>,
    /// In each of these all points are neighbours, and no point can be added. They can stand in for each other.
    pub cliques: Option<Vec<Vec<usize>>>,
}

impl Families {
    /// Lists them over all of a map's points, even the excluded ones.
    pub fn of(map: &Map) -> Families {
        let count = map.places().len();
        let mut is_edge = vec![vec![false; count]; count];
        for &[first, second] in map.neighbours() {
            is_edge[first][second] = true;
            is_edge[second][first] = true;
        }
        let is_small = count <= MOST_POINTS_TO_LIST;
        let is_sparse = is_edge.iter().all(|row| count_edges(row) <= MOST_NEIGHBOURS_TO_LIST);

        // A graph's independent sets are the cliques of its complement.
        let independent_sets = if is_small {
            Some(maximal_cliques(count, |first, second| !is_edge[first][second]))
        } else {
            None
        };
        let cliques = if is_small || is_sparse {
            Some(maximal_cliques(count, |first, second| is_edge[first][second]))
        } else {
            None
        };
        Families {
            independent_sets,
            cliques,
        }
    }

    /// Counts how many of some sets have each size.
    pub fn count_by_size(sets: &[Vec<usize>]) -> BTreeMap<usize, usize> {
        let mut counts = BTreeMap::new();
        for set in sets {
            *counts.entry(set.len()).or_default() += 1;
        }
        counts
    }
}

fn count_edges(row: &[bool]) -> usize {
    row.iter().filter(|&&is_edge| is_edge).count()
}

fn maximal_cliques(count: usize, are_joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut graph = UnGraph::<(), ()>::default();
    for point in 0..count {
        let node = graph.add_node(());
        for earlier in 0..point {
            if are_joined(point, earlier) {
                graph.add_edge(node, NodeIndex::new(earlier), ());
            }
        }
    }
    // The cliques and their points come in a hash table's order, which differs from run to run.
    let mut cliques = Vec::new();
    for nodes in petgraph::algo::maximal_cliques(&graph) {
        let mut clique: Vec<usize> = nodes.into_iter().map(NodeIndex::index).collect();
        clique.sort_unstable();
        cliques.push(clique);
    }
    cliques.sort_unstable();
    cliques
}
