//! These tests place robots on the layouts of an arena.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::vec2;
use crate::{Game, Rules, Starts, World};

fn world_of_scale_two() -> Arc<World> {
    World::new(Rules::default(), "scale 2 boundary -9 -9 9 9").unwrap()
}

fn two_layouts_for_three_robots() -> Starts {
    Starts {
        points: vec![vec2(-4.0, 0.0), vec2(0.0, 4.0), vec2(4.0, 0.0), vec2(0.0, -4.0)],
        layouts: [(3, vec![vec![0, 1, 2], vec![1, 2, 3]])].into(),
        ..Starts::default()
    }
}

#[test]
fn layouts_are_drawn_and_dealt_evenly() {
    let world = world_of_scale_two();
    let starts = two_layouts_for_three_robots();
    let mut counts = BTreeMap::new();
    for seed in 0..6000 {
        let (game, deal) = Game::place(world.clone(), 3, seed, Some(&starts)).unwrap();
        let deal = deal.unwrap();
        for (robot, &point) in game.state().robots.iter().zip(&deal.points) {
            assert_eq!(robot.centre(), starts.points[point] * 2.0);
        }
        let layout = &starts.layouts[&3][deal.layout];
        assert!(deal.points.iter().all(|point| layout.contains(point)), "{deal:?}");
        *counts.entry(deal.points).or_insert(0) += 1;
    }
    // Each of the two layouts can be dealt in six ways.
    assert_eq!(counts.len(), 12, "{counts:?}");
    assert!(counts.values().all(|count| (420..580).contains(count)), "{counts:?}");
}

#[test]
fn a_number_of_robots_that_has_no_layout_gets_no_deal() {
    let starts = two_layouts_for_three_robots();
    let (_, deal) = Game::place(world_of_scale_two(), 2, 0, Some(&starts)).unwrap();
    assert_eq!(deal, None);
}
