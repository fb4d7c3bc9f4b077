//! Seeded property tests. In this build every query of the indexes is also held against a plain loop, and [`step`]
//! holds the moves that make no query against those that do.

mod chaos;
mod reading;

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use crate::Input;
use crate::fields::{Kind, TABLES};
use crate::invariants::{self, Invariant};
use crate::math::{Vec2, dir, vec2};
use crate::*;
use chaos::Chaos;

/// Plays a tick. A game that is restored from the state before it has no leeways, and so looks at every move with care;
/// it must come to the same, with any vector instructions.
fn step(game: &mut Game, dt_us: u32, batches: &[Vec<Input>]) {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Simd::level));
    let mut world = World::from_arena(game.world().rules().clone(), game.world().arena().clone());
    world.level = levels[game.state().game.tick as usize % levels.len()];
    let mut restored = Game::unchecked(Arc::new(world), State::from_snapshot(&game.state().snapshot()).unwrap());
    let digests = [&mut *game, &mut restored].map(|game| game.step_with_acts(dt_us, |robot| &batches[robot]));
    assert_eq!(
        (game.state().snapshot(), game.events()),
        (restored.state().snapshot(), restored.events())
    );
    assert_eq!(digests[0], digests[1]);
}

/// Plays a random game, and shows `check` the state before each tick and the game after it.
fn play(seed: u64, most_robots: usize, ticks: u32, mut check: impl FnMut(&State, &Game)) {
    let mut chaos = Chaos::new(seed);
    let (world, _, state) = chaos.game(most_robots);
    let (dt_us, mut game) = (world.rules().tick_micros(), Game::unchecked(world, state));
    while !game.is_over() && game.state().game.tick < ticks {
        let (before, batches) = (game.state().clone(), chaos.batches(game.state().robots.len()));
        step(&mut game, dt_us, &batches);
        check(&before, &game);
    }
}

#[test]
fn numbers_stay_finite_and_energy_and_points_add_up() {
    for seed in 0..150 {
        let mut ledger: Vec<f64> = Vec::new();
        play(seed, 10, 200, |before, game| {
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
fn things_that_skim_the_walls_agree_with_the_plain_loop() {
    // Leeways are at their tightest on a way that passes within a rounding error of a wall, or of the end of one.
    let (mut hits, mut misses) = (0, 0);
    for seed in 0..400 {
        let mut chaos = Chaos::new(seed);
        let world = World::new(Rules::default(), &chaos.arena()).unwrap();
        let (
            walls,
            &Rules {
                robot_radius,
                shot_radius,
                ..
            },
        ) = (&world.arena().walls, world.rules());
        let mut skim = |size: f64, speed: f64| {
            let spoke = dir(chaos.0.between(0.0, 7.0));
            let (face, normal) = match &walls.get(chaos.0.below(walls.len()))?.shape {
                Shape::InnerCircle { centre, radius } => (*centre + spoke * *radius, -spoke),
                Shape::Disc { centre, radius } => (*centre + spoke * *radius, spoke),
                Shape::Line(line) => (line.start + line.along.perp() * line.half_width, line.along.perp()),
                Shape::Arc(arc) => (arc.centre + dir(arc.start) * arc.outer, dir(arc.start)),
            };
            let mut hair = || [0.0, 1e-13, -1e-13, 1e-7, -1e-7, 1e-3, -1e-3][chaos.0.below(7)];
            let velocity = (normal.perp() + normal * hair()) * speed;
            Some((face + normal * (size + hair()) - velocity * 0.5, velocity))
        };
        let (Some((robot, velocity)), Some((Vec2 { x, y }, Vec2 { x: vx, y: vy }))) =
            (skim(robot_radius, 2.0), skim(shot_radius, -10.0))
        else {
            continue;
        };
        let skimmer = Robot {
            vx: velocity.x,
            vy: velocity.y,
            ..Robot::new(robot, velocity.bearing(), 1e3)
        };
        let robots = vec![skimmer, Robot::new(vec2(1e3, 1e3), 0.0, 100.0)];
        let shots = vec![Shot {
            x,
            y,
            vx,
            vy,
            energy: 1.0,
            ..Shot::default()
        }];
        let mut game = Game::unchecked(
            world.clone(),
            State {
                robots,
                shots,
                ..State::default()
            },
        );
        (0..20).for_each(|_| step(&mut game, 50_000, &[vec![], vec![]]));
        *(if game.state().shots.is_empty() {
            &mut hits
        } else {
            &mut misses
        }) += 1;
    }
    assert!(hits > 50 && misses > 20, "{hits} hits and {misses} misses");
}

#[test]
fn crowds_agree_with_the_plain_loop() {
    let mut most = 0;
    for seed in 1000..1030 {
        play(seed, 150, 60, |_, game| most = most.max(game.state().shots.len()));
    }
    assert!(most > 200, "the grid was not put to the test: {most} shots");
}

#[test]
fn shots_far_beyond_an_open_arena_agree_with_the_plain_loop() {
    let world = World::new(
        Rules {
            shot_recharge: 1e3,
            ..Rules::default()
        },
        "boundary -9 -9 9 9",
    )
    .unwrap();
    let spokes = (0..6).map(f64::from);
    let robots = spokes.map(|angle| Robot::new(dir(angle) * 4.0, angle, 100.0)).collect();
    let strays = [1e6, -1e17]
        .map(|x| Shot {
            x,
            vy: 10.0,
            energy: 1.0,
            ..Shot::default()
        })
        .into();
    let mut game = Game::unchecked(
        world,
        State {
            robots,
            shots: strays,
            ..State::default()
        },
    );
    let firing = vec![
        Command::Rotate {
            parts: CANNON | RADAR,
            speed: 1.0,
        }
        .into(),
        Command::Shoot(0.5).into(),
    ];
    // They stop firing half way, and the shots leave the grid that was chosen for them.
    for tick in 0..280 {
        step(
            &mut game,
            50_000,
            &vec![
                if tick < 130 && tick % 3 == 1 {
                    firing.clone()
                } else {
                    Vec::new()
                };
                6
            ],
        );
    }
    let far = game
        .state()
        .shots
        .iter()
        .filter(|shot| shot.centre().length() > 50.0)
        .count();
    assert!(far > 150, "{far}");
}

#[test]
fn ties_agree_with_the_plain_loop() {
    // On a lattice, with walls and things on top of each other, equal times are the rule.
    let walls =
        "boundary -9 -9 9 9\ncircle 1 1 4 0 0.5\ncircle 0.5 1 4 0 0.5\nline 1 1 1 -9 4 9 4\ninner_circle 1 1 0 0 8.5";
    let rules = Rules {
        shot_radius: 0.5,
        cookie_radius: 0.5,
        mine_radius: 0.5,
        shot_speed: 8.0,
        ..Rules::default()
    };
    let (world, mut hits) = (World::new(rules, walls).unwrap(), 0);
    for seed in 0..60 {
        let (mut chaos, count) = (Chaos::new(seed), [3, 40][seed as usize % 2]);
        let mut spot = || [(); 4].map(|()| chaos.0.below(9) as f64 - 4.0);
        let robots = (0..count)
            .map(|_| spot())
            .map(|[x, y, vx, _]| Robot {
                vx,
                ..Robot::new(vec2(x, y), 0.0, 100.0)
            })
            .collect();
        let shots = (0..count)
            .map(|_| spot())
            .map(|[x, y, _, vy]| Shot {
                x,
                y,
                vy: 4.0 * vy,
                energy: 1.0,
                ..Shot::default()
            })
            .collect();
        let [cookies, mines] = [(); 2].map(|()| {
            (0..count)
                .map(|_| spot())
                .map(|[x, y, ..]| Item {
                    x,
                    y,
                    energy: 1.0,
                    id: 0,
                })
                .collect()
        });
        let mut game = Game::unchecked(
            world.clone(),
            State {
                game: GameProgress {
                    seat_shift: seed as u32 % 3,
                    ..GameProgress::default()
                },
                robots,
                shots,
                cookies,
                mines,
            },
        );
        for _ in 0..4 {
            step(&mut game, 250_000, &vec![Vec::new(); count]);
            hits += game.events().len();
        }
    }
    assert!(hits > 1000);
}

#[test]
fn one_bit_of_any_field_changes_the_digest() {
    let mut flips = [0; 5];
    for seed in 0..12 {
        play(seed, 4, 40, |_, game| {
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
    let world = World::new(
        Rules::default(),
        "boundary -9 -9 9 9\ninner_circle 1 1 0 0 9\nline 1 1 0.2 0 -3 0 3",
    )
    .unwrap();
    let before = State {
        robots: vec![Robot::new(vec2(-2.0, 0.0), 0.0, 100.0); 2],
        ..State::default()
    };
    type Spoiling = fn(&mut Robot);
    let cases: [(Spoiling, &str); 6] = [
        (|_| {}, ""),
        (|robot| robot.vy = f64::NAN, "robot 2 has vy = NaN"),
        (|robot| robot.x = 0.0, "robot 2 is inside a wall, at (0.000, 0.000)"),
        (|robot| robot.x = 2.0, "robot 2 went through a wall, at (2.000, 0.000)"),
        (
            |robot| robot.energy = 99.0,
            "robot 2 has energy 99, but its events add up to 100",
        ),
        (|robot| robot.points = 2.0, "the points add up to 3, not 2"),
    ];
    for (spoil, expected) in cases {
        let mut after = before.clone();
        spoil(&mut after.robots[1]);
        let outcome = invariants::check(&before, &Game::unchecked(world.clone(), after));
        assert_eq!(
            outcome.err().map_or(String::new(), |violation| violation.detail),
            expected
        );
    }
}

#[test]
fn layouts_are_drawn_and_dealt_evenly() {
    let world = World::new(Rules::default(), "scale 2 boundary -9 -9 9 9").unwrap();
    let points = vec![vec2(-4.0, 0.0), vec2(0.0, 4.0), vec2(4.0, 0.0), vec2(0.0, -4.0)];
    let starts = Starts {
        points,
        layouts: [(3, vec![vec![0, 1, 2], vec![1, 2, 3]])].into(),
        ..Starts::default()
    };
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
    assert!(
        counts.len() == 12 && counts.values().all(|count| (420..580).contains(count)),
        "{counts:?}"
    );
    assert_eq!(Game::place(world, 2, 0, Some(&starts)).unwrap().1, None);
}
