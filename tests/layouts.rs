//! The search for start layouts agrees with brute force, and games start from the layouts that it finds.

use std::collections::{BTreeMap, BTreeSet};

use rebattle_engine::math::{Vec2, max, min, vec2};
use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{BUILTIN_ARENAS, Game, Rules, Starts, World};
use rebattle_layouts::{Families, Map, choose_layouts};
use rebattle_recorder::Venue;

use crate::test_dir::TestDir;

fn map_of(points: Vec<Vec2>, world: Option<std::sync::Arc<World>>) -> Map {
    let starts = Starts {
        points,
        ..Starts::default()
    };
    Map::new(&starts, world).unwrap()
}

fn random_map(seed: u64, point_count: usize) -> Map {
    let mut random = Stream::new(seed, Purpose::Search);
    let points = (0..point_count)
        .map(|_| vec2(random.between(0.0, 100.0), random.between(0.0, 60.0)))
        .collect();
    map_of(points, None)
}

/// Returns twelve random maps. The larger ones have too many layouts for the search to try them all.
fn maps_to_search() -> Vec<Map> {
    let point_counts = [9, 14, 21, 22].into_iter().cycle();
    (0..12)
        .zip(point_counts)
        .map(|(seed, point_count)| random_map(seed, point_count))
        .collect()
}

/// Tries every way to extend `chosen`, whose nearest points are `spacing` apart, to `size` points. Returns the widest
/// spacing that any has.
fn widest_spacing(map: &Map, size: usize, chosen: &mut Vec<usize>, spacing: f64) -> f64 {
    if chosen.len() == size {
        return spacing;
    }
    let first_candidate = chosen.last().map_or(0, |last| last + 1);
    let mut widest = 0.0;
    for point in first_candidate..map.places().len() {
        let narrowed = chosen
            .iter()
            .map(|&other| map.distance(point, other))
            .fold(spacing, min);
        chosen.push(point);
        widest = max(widest, widest_spacing(map, size, chosen, narrowed));
        chosen.pop();
    }
    widest
}

#[test]
fn the_first_layout_is_as_wide_as_brute_force_finds() {
    for (seed, map) in maps_to_search().iter().enumerate() {
        for choice in choose_layouts(map, &Families::of(map), &[3, 7, 9], 8).unwrap() {
            let first = &choice.layouts[0];
            let widest = widest_spacing(map, first.points.len(), &mut Vec::new(), f64::MAX);
            assert!(choice.is_proved, "seed {seed}");
            assert_eq!(first.spacing, widest, "seed {seed}");
        }
    }
}

#[test]
fn no_layout_is_chosen_twice() {
    for (seed, map) in maps_to_search().iter().enumerate() {
        for choice in choose_layouts(map, &Families::of(map), &[3, 7, 9], 8).unwrap() {
            let distinct: BTreeSet<_> = choice.layouts.iter().map(|layout| &layout.points).collect();
            assert_eq!(distinct.len(), choice.layouts.len(), "seed {seed}");
        }
    }
}

fn are_neighbours(map: &Map, point: usize, other: usize) -> bool {
    map.neighbours().contains(&[point.min(other), point.max(other)])
}

/// Counts, by trying every set of points, those in which all pairs are `compatible` and which no other point can join.
fn count_maximal_sets(map: &Map, compatible: impl Fn(usize, usize) -> bool) -> usize {
    let points = 0..map.places().len();
    let mut count = 0;
    for mask in 0..1_u32 << points.len() {
        let is_member = |point: &usize| mask & (1 << point) != 0;
        let (members, outsiders): (Vec<usize>, Vec<usize>) = points.clone().partition(is_member);
        let fits = |&point: &usize| {
            members
                .iter()
                .all(|&member| member == point || compatible(member, point))
        };
        if members.iter().all(fits) && !outsiders.iter().any(fits) {
            count += 1;
        }
    }
    count
}

#[test]
fn the_independent_sets_are_those_of_brute_force() {
    for seed in 0..10 {
        let map = random_map(seed, 11);
        let expected = count_maximal_sets(&map, |point, other| !are_neighbours(&map, point, other));
        assert_eq!(
            Families::of(&map).independent_sets.unwrap().len(),
            expected,
            "seed {seed}"
        );
    }
}

#[test]
fn the_cliques_are_those_of_brute_force() {
    for seed in 0..10 {
        let map = random_map(seed, 11);
        let expected = count_maximal_sets(&map, |point, other| are_neighbours(&map, point, other));
        assert_eq!(Families::of(&map).cliques.unwrap().len(), expected, "seed {seed}");
    }
}

#[test]
fn a_layout_is_judged_as_on_paper() {
    let dir = TestDir::new();
    dir.write(
        "row.starts.toml",
        "points = [[0, 0], [1, 0], [2, 0], [6, 0], [7, 0]]\n[layouts]\n3 = [[1, 3, 4]]",
    );
    let printed = dir.run("rebattle layouts row.starts.toml --check");
    printed.assert_printed("4 edges");
    // Nearest opponents are 2, 2 and 4 away; the shares of the points are 1½, 1½ and 2.
    let row: Vec<&str> = printed.stdout.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(row, ["3", "1", "2", "2", "1.33", "1", "3", "4"]);
}

#[test]
fn distances_go_round_the_walls() {
    let world = World::new(Rules::default(), "boundary -10 -10 10 10\npolygon 1 1 0 2 0 -11 0 6").unwrap();
    let map = map_of(vec![vec2(-3.0, 2.0), vec2(3.0, 2.0)], Some(world));
    // Two legs of 5 to the wall's end, and a robot's radius round it, make 10.98.
    let distance = map.distance(0, 1);
    assert!((10.9..11.5).contains(&distance), "{distance}");
}

fn built_in_venue(name: &str) -> Venue {
    Venue::find(name, &[], &Rules::default(), &Default::default()).unwrap()
}

#[test]
fn built_in_arenas_have_layouts_for_2_to_16_robots() {
    for arena in BUILTIN_ARENAS {
        let venue = built_in_venue(arena.name);
        for robots in 2..=16 {
            assert!(
                !venue.starts.layouts[&robots].is_empty(),
                "{}, {robots} robots",
                arena.name
            );
        }
    }
}

/// Twelve robots crowd the yard, which has 16 start points.
const CROWD: usize = 12;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PointOfLayout {
    layout: usize,
    point: usize,
}

/// Deals the starts of 20,000 games, and counts how often each robot gets each point of each layout.
fn count_deals(venue: &Venue) -> BTreeMap<PointOfLayout, [f64; CROWD]> {
    let mut counts = BTreeMap::new();
    for seed in 0..20_000 {
        let (_, deal) = Game::place(venue.world().clone(), CROWD, seed, Some(&venue.starts)).unwrap();
        let deal = deal.unwrap();
        for (robot, &point) in deal.points.iter().enumerate() {
            let key = PointOfLayout {
                layout: deal.layout,
                point,
            };
            counts.entry(key).or_insert([0.0; CROWD])[robot] += 1.0;
        }
    }
    counts
}

#[test]
fn the_layouts_of_a_crowded_floor_use_every_point() {
    let yard = built_in_venue("yard");
    let used: BTreeSet<usize> = count_deals(&yard).keys().map(|key| key.point).collect();
    assert_eq!(yard.starts.points.len(), 16);
    assert_eq!(used.len(), 16);
}

#[test]
fn every_robot_is_dealt_each_point_equally_often() {
    for counts in count_deals(&built_in_venue("yard")).values() {
        let mean = counts.iter().sum::<f64>() / CROWD as f64;
        for count in counts {
            assert!((count - mean).abs() < 4.5 * mean.sqrt(), "{counts:?}");
        }
    }
}

/// Makes `own.arena`, and beside it `own.starts.toml`, which has two layouts for three robots.
fn dir_with_made_layouts() -> TestDir {
    let dir = TestDir::new();
    dir.write("own.arena", "scale 2 boundary -6 -6 6 6 inner_circle 1 1 0 0 6");
    dir.run("rebattle layouts own.arena --points 12 --players 3 --count 2 --trials 10 --plot a.png -o own.starts.toml")
        .assert_printed("the start explains");
    dir
}

/// Plays a game in `own.arena`, and returns the number of the layout that its log gives.
fn layout_played(dir: &TestDir, options: &str) -> Option<u64> {
    dir.run(&format!(
        "rebattle run idle idle idle --arena own.arena {options} -o a.rbl"
    ));
    dir.run("rebattle info a.rbl --json").json()["games"][0]["layout"].as_u64()
}

#[test]
fn a_game_starts_from_the_layouts_beside_its_arena() {
    assert!(matches!(layout_played(&dir_with_made_layouts(), ""), Some(1 | 2)));
}

#[test]
fn a_game_with_random_starts_has_no_layout() {
    assert_eq!(layout_played(&dir_with_made_layouts(), "--starts random"), None);
}

#[test]
fn a_file_of_layouts_is_not_replaced_without_force() {
    dir_with_made_layouts()
        .run_expecting(2, "rebattle layouts own.arena --points 12 -o own.starts.toml")
        .assert_printed("--force");
}

#[test]
fn one_player_or_point_is_refused_in_the_singular() {
    let dir = TestDir::new();
    dir.write("one.starts.toml", "points = [[0, 0]]");
    dir.run_expecting(2, "rebattle layouts ring --players 1")
        .assert_printed("no layout for 1 player:");
    dir.run_expecting(2, "rebattle layouts ring --points 1")
        .assert_printed("1 point, past");
    dir.run_expecting(2, "rebattle layouts one.starts.toml")
        .assert_printed("1 start point, past");
}
