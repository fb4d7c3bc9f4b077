//! These tests play the games that are hardest on the indexes and caches. [`step`] and the queries do the checking.

use super::chaos::Chaos;
use super::checked_play::{play, step};
use crate::math::{Vec2, dir, vec2};
use crate::{CANNON, Command, Game, Input, Item, RADAR, Robot, Rules, Shape, Shot, State, Wall, World};

/// A skimming disc misses or meets its wall by one of these.
const TINY_OFFSETS: [f64; 7] = [0.0, 1e-13, -1e-13, 1e-7, -1e-7, 1e-3, -1e-3];

fn shot(centre: Vec2, velocity: Vec2) -> Shot {
    Shot {
        x: centre.x,
        y: centre.y,
        vx: velocity.x,
        vy: velocity.y,
        energy: 1.0,
        ..Shot::default()
    }
}

struct Motion {
    from: Vec2,
    velocity: Vec2,
}

/// Returns a motion on which a disc grazes a random wall after half a second, unless there is no wall.
fn skimming_motion(chaos: &mut Chaos, walls: &[Wall], disc_radius: f64, speed: f64) -> Option<Motion> {
    let spoke = dir(chaos.0.between(0.0, 7.0));
    let shape = &walls.get(chaos.0.below(walls.len()))?.shape;
    let on_face = match shape {
        Shape::InnerCircle { centre, radius } | Shape::Disc { centre, radius } => *centre + spoke * *radius,
        Shape::Line(line) => line.start + line.along.perp() * line.half_width,
        Shape::Arc(arc) => arc.centre + dir(arc.start) * arc.outer,
    };
    let normal = match shape {
        Shape::InnerCircle { .. } => -spoke,
        Shape::Disc { .. } => spoke,
        Shape::Line(line) => line.along.perp(),
        Shape::Arc(arc) => dir(arc.start),
    };
    let velocity = (normal.perp() + normal * chaos.pick(&TINY_OFFSETS)) * speed;
    let nearest_point = on_face + normal * (disc_radius + chaos.pick(&TINY_OFFSETS));
    Some(Motion {
        from: nearest_point - velocity * 0.5,
        velocity,
    })
}

/// Returns a game in which a robot and a shot skim walls, unless the seed's arena has none.
fn skimming_game(seed: u64) -> Option<Game> {
    let mut chaos = Chaos::new(seed);
    let world = World::new(Rules::default(), &chaos.arena()).unwrap();
    let walls = &world.arena().walls;
    let robot_motion = skimming_motion(&mut chaos, walls, world.rules().robot_radius, 2.0)?;
    let shot_motion = skimming_motion(&mut chaos, walls, world.rules().shot_radius, -10.0)?;
    let skimmer = Robot {
        vx: robot_motion.velocity.x,
        vy: robot_motion.velocity.y,
        ..Robot::new(robot_motion.from, robot_motion.velocity.bearing(), 1e3)
    };
    let state = State {
        robots: vec![skimmer, Robot::new(vec2(1e3, 1e3), 0.0, 100.0)],
        shots: vec![shot(shot_motion.from, shot_motion.velocity)],
        ..State::default()
    };
    Some(Game::unchecked(world, state))
}

#[test]
fn things_that_skim_the_walls_agree_with_the_plain_loop() {
    // The wall caches are at their tightest on a path that passes within a rounding error of a wall, or of its end.
    let mut hits = 0;
    let mut misses = 0;
    for mut game in (0..400).filter_map(skimming_game) {
        for _ in 0..20 {
            step(&mut game, 50_000, &[vec![], vec![]]);
        }
        if game.state().shots.is_empty() {
            hits += 1;
        } else {
            misses += 1;
        }
    }
    assert!(hits > 50 && misses > 20, "{hits} hits and {misses} misses");
}

#[test]
fn crowds_agree_with_the_plain_loop() {
    let mut most_shots = 0;
    for seed in 1000..1030 {
        play(seed, 150, 60, |_, game| {
            most_shots = most_shots.max(game.state().shots.len())
        });
    }
    assert!(most_shots > 200, "the grid was not put to the test: {most_shots} shots");
}

#[test]
fn shots_far_beyond_an_open_arena_agree_with_the_plain_loop() {
    let rules = Rules {
        shot_recharge: 1e3,
        ..Rules::default()
    };
    let world = World::new(rules, "boundary -9 -9 9 9").unwrap();
    let headings = (0..6).map(f64::from);
    let state = State {
        robots: headings
            .map(|angle| Robot::new(dir(angle) * 4.0, angle, 100.0))
            .collect(),
        shots: [1e6, -1e17].map(|x| shot(vec2(x, 0.0), vec2(0.0, 10.0))).into(),
        ..State::default()
    };
    let mut game = Game::unchecked(world, state);
    let rotate = Command::Rotate {
        parts: CANNON | RADAR,
        speed: 1.0,
    };
    let firing: Vec<Vec<Input>> = vec![vec![rotate.into(), Command::Shoot(0.5).into()]; 6];
    let silent = vec![Vec::new(); 6];
    // The robots stop firing half way, and the shots leave the grid that was chosen for them.
    for tick in 0..280 {
        let is_firing = tick < 130 && tick % 3 == 1;
        step(&mut game, 50_000, if is_firing { &firing } else { &silent });
    }
    let shots = game.state().shots.iter();
    let far_shots = shots.filter(|shot| shot.centre().length() > 50.0).count();
    assert!(far_shots > 150, "{far_shots}");
}

/// Returns a position and a velocity whose components are whole numbers from -4 to 4.
fn lattice_motion(chaos: &mut Chaos) -> Motion {
    let mut whole = || chaos.0.below(9) as f64 - 4.0;
    Motion {
        from: vec2(whole(), whole()),
        velocity: vec2(whole(), whole()),
    }
}

/// Returns a state with `count` objects of each kind on a lattice. Robots move along x, and shots along y.
fn lattice_state(seed: u64, count: usize) -> State {
    let mut chaos = Chaos::new(seed);
    let mut state = State::default();
    state.game.seat_shift = seed as u32 % 3;
    for _ in 0..count {
        let motion = lattice_motion(&mut chaos);
        state.robots.push(Robot {
            vx: motion.velocity.x,
            ..Robot::new(motion.from, 0.0, 100.0)
        });
    }
    for _ in 0..count {
        let motion = lattice_motion(&mut chaos);
        state.shots.push(shot(motion.from, vec2(0.0, 4.0 * motion.velocity.y)));
    }
    for items in [&mut state.cookies, &mut state.mines] {
        for _ in 0..count {
            let Vec2 { x, y } = lattice_motion(&mut chaos).from;
            items.push(Item {
                x,
                y,
                energy: 1.0,
                id: 0,
            });
        }
    }
    state
}

#[test]
fn ties_agree_with_the_plain_loop() {
    // On a lattice, with walls and objects on top of each other, equal times are the rule.
    let arena =
        "boundary -9 -9 9 9\ncircle 1 1 4 0 0.5\ncircle 0.5 1 4 0 0.5\nline 1 1 1 -9 4 9 4\ninner_circle 1 1 0 0 8.5";
    let rules = Rules {
        shot_radius: 0.5,
        cookie_radius: 0.5,
        mine_radius: 0.5,
        shot_speed: 8.0,
        ..Rules::default()
    };
    let world = World::new(rules, arena).unwrap();
    let mut events = 0;
    for seed in 0..60 {
        let count = if seed % 2 == 0 { 3 } else { 40 };
        let mut game = Game::unchecked(world.clone(), lattice_state(seed, count));
        for _ in 0..4 {
            step(&mut game, 250_000, &vec![Vec::new(); count]);
            events += game.events().len();
        }
    }
    assert!(events > 1000);
}
