//! This module has the tactics, which decide what each built-in robot does with a turn.

use std::f64::consts::PI;

use rebattle_engine::math::wrap;
use rebattle_engine::{Command, Object};

use super::pilot::{Appeal, Fix, Pilot, Sighting};

fn only_robots(object: Object) -> Appeal {
    if object == Object::Robot {
        Appeal::Low
    } else {
        Appeal::None
    }
}

fn roam(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const SPEED: f64 = 1.6;

    let angle = pilot.wander();
    pilot.drive(angle, SPEED, commands);
}

/// Circles, and fires at what it sees.
pub fn spinner(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const CIRCLING_ANGLE: f64 = 0.25;
    const SPEED: f64 = 1.3;
    const CLOSE_RANGE: f64 = 6.0;
    const CLOSE_SHOT: f64 = 5.0;
    const FAR_SHOT: f64 = 2.0;

    let angle = CIRCLING_ANGLE + pilot.wander() / 2.0;
    pilot.drive(angle, SPEED, commands);
    pilot.swing_turret(commands);
    if let Some(Sighting {
        object: Object::Robot,
        distance,
    }) = pilot.sighting()
    {
        let energy = if distance < CLOSE_RANGE { CLOSE_SHOT } else { FAR_SHOT };
        pilot.fire(energy, commands);
    }
}

/// Closes in, and leads its shots.
pub fn hunter(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const STOPPING_DISTANCE: f64 = 4.5;
    const SPEED: f64 = 2.0;
    const FIRING_RANGE: f64 = 12.0;
    const SHOT: f64 = 3.0;

    let Some(Fix { distance, angle }) = pilot.follow(only_robots, commands) else {
        roam(pilot, commands);
        return;
    };
    let speed = if distance > STOPPING_DISTANCE { SPEED } else { 0.0 };
    pilot.drive(angle, speed, commands);
    if distance < FIRING_RANGE {
        pilot.fire_at_target(distance, SHOT, commands);
    }
}

/// Keeps its distance, and saves up for heavy shots.
pub fn sniper(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const TOO_NEAR: f64 = 8.0;
    const TOO_FAR: f64 = 16.0;
    const RETREAT_SPEED: f64 = 1.8;
    const CIRCLING_SPEED: f64 = 0.8;
    const APPROACH_SPEED: f64 = 1.5;
    const SHOT: f64 = 20.0;

    let Some(Fix { distance, angle }) = pilot.follow(only_robots, commands) else {
        roam(pilot, commands);
        return;
    };
    if distance < TOO_NEAR {
        pilot.drive(wrap(angle + PI), RETREAT_SPEED, commands);
    } else if distance < TOO_FAR {
        pilot.drive(wrap(angle + PI / 2.0), CIRCLING_SPEED, commands);
    } else {
        pilot.drive(angle, APPROACH_SPEED, commands);
    }
    pilot.fire_at_target(distance, SHOT, commands);
}

/// Charges with its hard front, and fires only when it can't miss.
pub fn rammer(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const LINED_UP_ANGLE: f64 = 0.3;
    const CHARGING_SPEED: f64 = 5.0;
    const LINING_UP_SPEED: f64 = 1.2;
    const FIRING_RANGE: f64 = 5.0;
    const SHOT: f64 = 6.0;

    let Some(Fix { distance, angle }) = pilot.follow(only_robots, commands) else {
        roam(pilot, commands);
        return;
    };
    let speed = if angle.abs() < LINED_UP_ANGLE {
        CHARGING_SPEED
    } else {
        LINING_UP_SPEED
    };
    pilot.drive(angle, speed, commands);
    if distance < FIRING_RANGE {
        pilot.fire_at_target(distance, SHOT, commands);
    }
}

/// Eats cookies and shoots mines, and defends itself in between.
pub fn forager(pilot: &mut Pilot, commands: &mut Vec<Command>) {
    const THREAT_RANGE: f64 = 9.0;
    const MINE_SHOT: f64 = 1.0;
    const ROBOT_SHOT: f64 = 4.0;

    let is_near = pilot
        .sighting()
        .is_some_and(|sighting| sighting.distance < THREAT_RANGE);
    let appeal = |object| match object {
        Object::Cookie => Appeal::High,
        Object::Mine => Appeal::Medium,
        Object::Robot if is_near => Appeal::Low,
        Object::Robot | Object::Shot | Object::Wall => Appeal::None,
    };
    let Some(fix) = pilot.follow(appeal, commands) else {
        roam(pilot, commands);
        return;
    };
    let energy = match pilot.target_object() {
        Some(Object::Cookie) => {
            fetch_cookie(pilot, fix, commands);
            return;
        }
        Some(Object::Mine) => MINE_SHOT,
        _ => ROBOT_SHOT,
    };
    roam(pilot, commands);
    pilot.fire_at_target(fix.distance, energy, commands);
}

/// Drives to a cookie, and slows down if the bend is too tight to take at speed.
fn fetch_cookie(pilot: &mut Pilot, cookie: Fix, commands: &mut Vec<Command>) {
    /// A bend is tight if it takes more than this many radians for each unit of distance.
    const TIGHT_BEND: f64 = 0.3;
    const BEND_SPEED: f64 = 0.4;
    const SPEED: f64 = 2.0;

    let speed = if cookie.angle.abs() > TIGHT_BEND * cookie.distance {
        BEND_SPEED
    } else {
        SPEED
    };
    pilot.drive(cookie.angle, speed, commands);
}

/// Does nothing.
pub fn idle(_pilot: &mut Pilot, _commands: &mut Vec<Command>) {}
