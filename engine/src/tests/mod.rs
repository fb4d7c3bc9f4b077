//! Seeded property tests. In this build every query of the indexes is also held against a plain loop.

mod chaos;
mod reading;

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use crate::fields::{Kind, TABLES};
use crate::invariants::{self, Invariant};
use crate::math::vec2;
use crate::*;
use chaos::Chaos;

/// Plays a random game, and shows `check` the state before each tick, its input, the game after it, and its digest.
fn play(seed: u64, most_robots: usize, ticks: u32, mut check: impl FnMut(&State, &[Vec<Command>], &Game, u64)) {
    let mut chaos = Chaos::new(seed);
    let (world, _, state) = chaos.game(most_robots);
    let (dt_us, mut game) = (world.rules().tick_micros(), Game::new(world, state));
    while !game.is_over() && game.state().game.tick < ticks {
        let (before, batches) = (game.state().clone(), chaos.batches(game.state().robots.len()));
        let digest = game.step(dt_us, |robot| &batches[robot]);
        check(&before, &batches, &game, digest);
    }
}

#[test]
fn numbers_stay_finite_and_energy_and_points_add_up() {
    for seed in 0..150 {
        let mut ledger: Vec<f64> = Vec::new();
        play(seed, 10, 200, |before, _, game, _| {
            // Walls without end caps, strewn at random, do let robots in.
            let outcome = invariants::check(before, game);
            assert!(
                outcome.clone().err().is_none_or(|it| it.invariant == Invariant::Walls),
                "seed {seed}: {outcome:?}"
            );
            ledger.resize(before.robots.len(), game.world().rules().start_energy);
            game.events()
                .iter()
                .filter(|it| it.kind.changes_energy())
                .for_each(|it| ledger[it.robot.unwrap().index()] += it.change);
            for (robot, sum) in game.state().robots.iter().zip(&ledger) {
                assert!((robot.energy - sum).abs() <= 1e-9 * (1e4 + sum.abs()), "seed {seed}");
            }
        });
    }
}

#[test]
fn a_restored_state_plays_on_the_same_with_any_vector_instructions() {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Simd::level));
    for seed in 0..40 {
        play(seed, if seed % 4 == 0 { 90 } else { 6 }, 80, |before, batches, game, digest| {
            let rules = game.world().rules().clone();
            let mut world = World::from_arena(rules.clone(), game.world().arena().clone());
            world.level = levels[before.game.tick as usize % levels.len()];
            let mut restored = Game::new(Arc::new(world), State::from_snapshot(&before.snapshot()).unwrap());
            assert_eq!(restored.step(rules.tick_micros(), |robot| &batches[robot]), digest, "seed {seed}");
            assert_eq!((restored.state().snapshot(), restored.events()), (game.state().snapshot(), game.events()));
        });
    }
}

#[test]
fn crowds_agree_with_the_plain_loop() {
    let mut most = 0;
    for seed in 1000..1030 {
        play(seed, 150, 60, |_, _, game, _| most = most.max(game.state().shots.len()));
    }
    assert!(most > 200, "the grid was not put to the test: {most} shots");
}

#[test]
fn ties_agree_with_the_plain_loop() {
    // On a lattice, with walls and things on top of each other, equal times are the rule.
    let walls =
        "boundary -9 -9 9 9\ncircle 1 1 4 0 0.5\ncircle 0.5 1 4 0 0.5\nline 1 1 1 -9 4 9 4\ninner_circle 1 1 0 0 8.5";
    let rules = Rules { shot_radius: 0.5, cookie_radius: 0.5, mine_radius: 0.5, shot_speed: 8.0, ..Rules::default() };
    let (world, mut hits) = (World::new(rules, walls).unwrap(), 0);
    for seed in 0..60 {
        let (mut chaos, count) = (Chaos::new(seed), [3, 40][seed as usize % 2]);
        let mut spot = || [(); 4].map(|()| chaos.0.below(9) as f64 - 4.0);
        let robots = (0..count)
            .map(|_| spot())
            .map(|[x, y, vx, _]| Robot { vx, ..Robot::new(vec2(x, y), 0.0, 100.0) })
            .collect();
        let shots = (0..count)
            .map(|_| spot())
            .map(|[x, y, _, vy]| Shot { x, y, vy: 4.0 * vy, energy: 1.0, ..Shot::default() })
            .collect();
        let [cookies, mines] =
            [(); 2].map(|()| (0..count).map(|_| spot()).map(|[x, y, ..]| Item { x, y, energy: 1.0, id: 0 }).collect());
        let mut game = Game::new(
            world.clone(),
            State {
                game: Progress { seat_shift: seed as u32 % 3, ..Progress::default() },
                robots,
                shots,
                cookies,
                mines,
            },
        );
        for _ in 0..4 {
            game.step(250_000, |_| &[]);
            hits += game.events().len();
        }
    }
    assert!(hits > 1000);
}

#[test]
fn one_bit_of_any_field_changes_the_digest() {
    let mut flips = [0; 5];
    for seed in 0..12 {
        play(seed, 4, 40, |_, _, game, _| {
            let (snapshot, digest) = (game.state().snapshot(), game.state().digest());
            for (table, words) in snapshot.iter().enumerate().filter(|_| game.state().game.tick == 40) {
                for (place, bit) in (0..words.len().min(80)).flat_map(|place| (0..64).map(move |bit| (place, bit))) {
                    let mut changed = snapshot.clone();
                    changed[table][place] ^= 1 << bit;
                    let field = &TABLES[table].fields[place % TABLES[table].fields.len()];
                    match State::from_snapshot(&changed) {
                        Ok(state) => assert_ne!(state.digest(), digest, "{} bit {bit}", field.name),
                        Err(_) => assert!(field.kind != Kind::Real || bit >= 52),
                    }
                    flips[table] += 1;
                }
            }
        });
    }
    assert!(flips.iter().all(|count| *count > 0), "{flips:?}");
}

#[test]
fn each_invariant_can_be_seen_to_break() {
    let world =
        World::new(Rules::default(), "boundary -9 -9 9 9\ninner_circle 1 1 0 0 9\nline 1 1 0.2 0 -3 0 3").unwrap();
    let before = State { robots: vec![Robot::new(vec2(-2.0, 0.0), 0.0, 100.0); 2], ..State::default() };
    type Spoiling = fn(&mut Robot);
    let cases: [(Spoiling, &str); 6] = [
        (|_| {}, ""),
        (|robot| robot.vy = f64::NAN, "robot 2 has vy = NaN"),
        (|robot| robot.x = 0.0, "robot 2 is inside a wall, at (0.000, 0.000)"),
        (|robot| robot.x = 2.0, "robot 2 went through a wall, at (2.000, 0.000)"),
        (|robot| robot.energy = 99.0, "robot 2 has energy 99, but its events add up to 100"),
        (|robot| robot.points = 2.0, "the points add up to 3, not 2"),
    ];
    for (spoil, expected) in cases {
        let mut after = before.clone();
        spoil(&mut after.robots[1]);
        let outcome = invariants::check(&before, &Game::new(world.clone(), after));
        assert_eq!(outcome.err().map_or(String::new(), |violation| violation.detail), expected);
    }
}

#[test]
fn layouts_are_drawn_and_dealt_evenly() {
    let world = World::new(Rules::default(), "scale 2 boundary -9 -9 9 9").unwrap();
    let points = vec![vec2(-4.0, 0.0), vec2(0.0, 4.0), vec2(4.0, 0.0), vec2(0.0, -4.0)];
    let starts = Starts { points, layouts: [(3, vec![vec![0, 1, 2], vec![1, 2, 3]])].into(), ..Starts::default() };
    let mut counts = std::collections::BTreeMap::new();
    for seed in 0..6000 {
        let (game, deal) = Game::place(world.clone(), 3, seed, Some(&starts)).unwrap();
        let deal = deal.unwrap();
        assert!(
            game.state()
                .robots
                .iter()
                .zip(&deal.points)
                .all(|(robot, &point)| robot.centre() == starts.points[point] * 2.0)
        );
        *counts.entry((deal.layout, deal.points)).or_insert(0) += 1;
    }
    assert!(counts.len() == 12 && counts.values().all(|count| (420..580).contains(count)), "{counts:?}");
    assert_eq!(Game::place(world, 2, 0, Some(&starts)).unwrap().1, None);
}
