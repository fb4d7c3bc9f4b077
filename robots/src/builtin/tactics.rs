//! What each built-in robot does with a tick.

use std::f64::consts::PI;

use rebattle_engine::math::wrap;
use rebattle_engine::{Command, Object};

use super::pilot::Pilot;

fn enemies(object: Object) -> u8 {
    u8::from(object == Object::Robot)
}

fn roam(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let angle = pilot.wander();
    pilot.drive(angle, 1.6, say);
}

/// Circles, and fires at what it sees.
pub fn spinner(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let angle = 0.25 + pilot.wander() / 2.0;
    pilot.drive(angle, 1.3, say);
    pilot.swing_turret(say);
    if let Some((Object::Robot, distance)) = pilot.now.sight {
        pilot.fire(if distance < 6.0 { 5.0 } else { 2.0 }, say);
    }
}

/// Closes in, and leads its shots.
pub fn hunter(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let Some((distance, angle)) = pilot.follow(enemies, say) else { return roam(pilot, say) };
    pilot.drive(angle, if distance > 4.5 { 2.0 } else { 0.0 }, say);
    if distance < 12.0 {
        pilot.fire_at_target(distance, 3.0, say);
    }
}

/// Keeps its distance, and saves up for heavy shots.
pub fn sniper(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let Some((distance, angle)) = pilot.follow(enemies, say) else { return roam(pilot, say) };
    match distance {
        ..8.0 => pilot.drive(wrap(angle + PI), 1.8, say),
        ..16.0 => pilot.drive(wrap(angle + PI / 2.0), 0.8, say),
        _ => pilot.drive(angle, 1.5, say),
    }
    pilot.fire_at_target(distance, 20.0, say);
}

/// Charges with its hard front, and fires only when it can't miss.
pub fn rammer(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let Some((distance, angle)) = pilot.follow(enemies, say) else { return roam(pilot, say) };
    pilot.drive(angle, if angle.abs() < 0.3 { 5.0 } else { 1.2 }, say);
    if distance < 5.0 {
        pilot.fire_at_target(distance, 6.0, say);
    }
}

/// Eats cookies and shoots mines, and defends itself in between.
pub fn forager(pilot: &mut Pilot, say: &mut Vec<Command>) {
    let is_near = pilot.now.sight.is_some_and(|(_, distance)| distance < 9.0);
    let appeal = |object| match object {
        Object::Cookie => 3,
        Object::Mine => 2,
        Object::Robot => u8::from(is_near),
        Object::Shot | Object::Wall => 0,
    };
    match pilot.follow(appeal, say).zip(pilot.now.target) {
        Some(((distance, angle), (Object::Cookie, _))) => {
            pilot.drive(angle, if angle.abs() > 0.3 * distance { 0.4 } else { 2.0 }, say);
        }
        Some(((distance, _), (object, _))) => {
            roam(pilot, say);
            pilot.fire_at_target(distance, if object == Object::Mine { 1.0 } else { 4.0 }, say);
        }
        None => roam(pilot, say),
    }
}
