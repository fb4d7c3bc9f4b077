//! The search for start layouts, against brute force and in play.

use std::collections::BTreeSet;

use rebattle_engine::math::{max, min, vec2};
use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{BUILTIN_ARENAS, Game, Rules, Starts, World};
use rebattle_layouts::{Families, Map, choose_layouts};
use rebattle_recorder::Venue;

use crate::test_dir::TestDir;

fn random_map(seed: u64, count: usize) -> Map {
    let mut random = Stream::new(seed, Purpose::Search);
    let points = (0..count)
        .map(|_| vec2(random.between(0.0, 100.0), random.between(0.0, 60.0)))
        .collect();
    Map::new(
        &Starts {
            points,
            ..Starts::default()
        },
        None,
    )
    .unwrap()
}

/// The widest spacing of any way to add `wanted` points from `from` on.
fn brute_force(map: &Map, chosen: &mut Vec<usize>, from: usize, wanted: usize, spacing: f64) -> f64 {
    let with = |point: usize| {
        let spacing = chosen
            .iter()
            .map(|&other| map.distance(point, other))
            .fold(spacing, min);
        chosen.push(point);
        let best = if wanted == 1 {
            spacing
        } else {
            brute_force(map, chosen, point + 1, wanted - 1, spacing)
        };
        chosen.pop();
        best
    };
    (from..map.places().len()).map(with).fold(0.0, max)
}

#[test]
fn the_first_layout_is_as_wide_as_brute_force_finds() {
    // The larger of these have too many layouts for the search to try them all.
    for (seed, count) in (0..12).zip([9, 14, 21, 22].into_iter().cycle()) {
        let map = random_map(seed, count);
        for choice in choose_layouts(&map, &Families::of(&map), &[3, 7, 9], 8).unwrap() {
            let first = &choice.layouts[0];
            assert!(
                choice.is_proved
                    && first.spacing == brute_force(&map, &mut Vec::new(), 0, first.points.len(), f64::MAX),
                "seed {seed}"
            );
            assert_eq!(
                BTreeSet::from_iter(choice.layouts.iter().map(|it| &it.points)).len(),
                choice.layouts.len()
            );
        }
    }
}

#[test]
fn the_graphs_families_are_those_of_brute_force() {
    for map in (0..10).map(|seed| random_map(seed, 11)) {
        let joined = |a: usize, b: usize| map.neighbours().contains(&[a.min(b), a.max(b)]);
        let maximal = |wanted: bool| {
            let fits =
                |set: u32| (0..11).all(|a| (0..a).all(|b| set >> a & set >> b & 1 == 0 || joined(a, b) == wanted));
            (0..1 << 11)
                .filter(|&set| fits(set) && (0..11).all(|more| set >> more & 1 == 1 || !fits(set | 1 << more)))
                .count()
        };
        let families = Families::of(&map);
        assert_eq!(
            (
                families.independent_sets.unwrap().len(),
                families.cliques.unwrap().len()
            ),
            (maximal(false), maximal(true))
        );
    }
}

#[test]
fn layouts_are_judged_as_on_paper_and_round_the_walls() {
    let desk = TestDir::new();
    desk.write(
        "row.starts.toml",
        "points = [[0, 0], [1, 0], [2, 0], [6, 0], [7, 0]]\n[layouts]\n3 = [[1, 3, 4]]",
    );
    // Nearest opponents are 2, 2 and 4 away; the shares of the points are 1½, 1½ and 2.
    let printed = desk.run("rebattle layouts row.starts.toml --check");
    assert_eq!(
        Vec::from_iter(
            printed
                .assert_printed("4 edges")
                .stdout
                .lines()
                .last()
                .unwrap()
                .split_whitespace()
        ),
        ["3", "1", "2", "2", "1.33", "1", "3", "4"]
    );

    let world = World::new(Rules::default(), "boundary -10 -10 10 10\npolygon 1 1 0 2 0 -11 0 6").unwrap();
    let map = Map::new(
        &Starts {
            points: vec![vec2(-3.0, 2.0), vec2(3.0, 2.0)],
            ..Starts::default()
        },
        Some(world),
    )
    .unwrap();
    // Two legs of 5 to the wall's end, and a robot's radius round it: 10.98.
    assert!((10.9..11.5).contains(&map.distance(0, 1)), "{}", map.distance(0, 1));
}

#[test]
fn built_in_arenas_have_layouts_that_use_every_point_of_a_crowded_floor() {
    let venue = |name| Venue::find(name, &[], &Rules::default(), &Default::default()).unwrap();
    for arena in BUILTIN_ARENAS {
        assert!(
            (2..=16).all(|robots| !venue(arena.name).starts.layouts[&robots].is_empty()),
            "{}",
            arena.name
        );
    }
    let (yard, mut dealt) = (venue("yard"), std::collections::BTreeMap::new());
    for seed in 0..20_000 {
        let deal = Game::place(yard.world().clone(), 12, seed, Some(&yard.starts))
            .unwrap()
            .1
            .unwrap();
        deal.points
            .into_iter()
            .enumerate()
            .for_each(|(robot, point)| dealt.entry((deal.layout, point)).or_insert([0.0; 12])[robot] += 1.0);
    }
    assert_eq!(
        (
            yard.starts.points.len(),
            BTreeSet::from_iter(dealt.keys().map(|(_, point)| point)).len()
        ),
        (16, 16)
    );
    for counts in dealt.values() {
        let mean = counts.iter().sum::<f64>() / 12.0;
        assert!(
            counts
                .iter()
                .all(|count: &f64| (count - mean).abs() < 4.5 * mean.sqrt()),
            "{counts:?}"
        );
    }
}

#[test]
fn a_made_file_is_played_from_and_the_log_says_which_layout() {
    let desk = TestDir::new();
    desk.write("own.arena", "scale 2 boundary -6 -6 6 6 inner_circle 1 1 0 0 6");
    desk.run(
        "rebattle layouts own.arena --points 12 --players 3 --count 2 --trials 10 --plot a.png -o own.starts.toml",
    )
    .assert_printed("the start explains");
    let layout = |options: &str| {
        desk.run(&format!(
            "rebattle run idle idle idle --arena own.arena {options} -o a.rbl --force >&2; rebattle info a.rbl --json"
        ))
        .json()["games"][0]["layout"]
            .as_u64()
    };
    assert!(matches!((layout(""), layout("--starts random")), (Some(1 | 2), None)));
    desk.run_expecting(2, "rebattle layouts own.arena --points 12 -o own.starts.toml")
        .assert_printed("--force");
}
