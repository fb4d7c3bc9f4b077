//! The maximal independent sets and the cliques of a map's graph.

use std::collections::BTreeMap;

use petgraph::graph::UnGraph;

use super::Map;

/// A graph of n points can have 3^(n/3) maximal sets, so past this many they are not enumerated.
const ENUMERABLE: usize = 36;
/// A clique lies among one point's neighbours, so with no more of those than this, cliques are few in any graph.
const ENUMERABLE_DEGREE: usize = 12;

/// Sets of points from the graph. `None` where there could be too many to list.
#[derive(Clone, Debug)]
pub struct Families {
    /// Sets of which no two are neighbours, and to which no point can be added: natural layouts.
    pub independent_sets: Option<Vec<Vec<usize>>>,
    /// Sets of which all are neighbours, and to which no point can be added: points that can stand in for each other.
    pub cliques: Option<Vec<Vec<usize>>>,
}

fn maximal_cliques(count: usize, are_joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut graph = UnGraph::<(), ()>::default();
    let nodes: Vec<_> = (0..count).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(
        (0..count)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| are_joined(a, b))
            .map(|(a, b)| (nodes[a], nodes[b])),
    );
    let mut cliques: Vec<Vec<usize>> = petgraph::algo::maximal_cliques(&graph)
        .into_iter()
        .map(|set| set.into_iter().map(|it| it.index()).collect())
        .collect();
    // They come in a hash table's order.
    cliques.iter_mut().for_each(|clique| clique.sort_unstable());
    cliques.sort_unstable();
    cliques
}

impl Families {
    /// Enumerates them, over all of the map's points.
    pub fn of(map: &Map) -> Families {
        let count = map.places().len();
        let mut joined = vec![vec![false; count]; count];
        map.neighbours()
            .iter()
            .for_each(|&[a, b]| (joined[a][b], joined[b][a]) = (true, true));
        let degree = joined
            .iter()
            .map(|row| row.iter().filter(|it| **it).count())
            .max()
            .unwrap_or(0);
        Families {
            independent_sets: (count <= ENUMERABLE).then(|| maximal_cliques(count, |a, b| !joined[a][b])),
            cliques: (count <= ENUMERABLE || degree <= ENUMERABLE_DEGREE)
                .then(|| maximal_cliques(count, |a, b| joined[a][b])),
        }
    }

    /// How many of some sets have each size.
    pub fn sizes(sets: &[Vec<usize>]) -> BTreeMap<usize, usize> {
        let mut sizes = BTreeMap::new();
        sets.iter().for_each(|set| *sizes.entry(set.len()).or_default() += 1);
        sizes
    }
}
