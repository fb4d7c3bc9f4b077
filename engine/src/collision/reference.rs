//! This module finds contacts with no index and no cache. Every query that a test makes is held against it.

use super::contact::Contact;
use super::discs::Discs;
use super::object_ref::ObjectRef;
use super::walls::Walls;
use crate::arena::Course;
use crate::math::Vec2;
use crate::message::Object;

/// Returns whether a disc placed here overlaps a robot, a shot, a cookie or a mine.
pub(super) fn is_occupied(discs: Discs, centre: Vec2, radius: f64) -> bool {
    every_disc(discs).any(|object| discs.overlaps_object(object, centre, radius))
}

/// Returns the first contact that a disc on this course makes within `duration`.
pub(super) fn first_contact(
    discs: Discs,
    walls: &Walls,
    course: Course,
    radius: f64,
    duration: f64,
    except: ObjectRef,
) -> Contact {
    let mut contacts = Vec::new();
    for object in every_disc(discs).filter(|&object| object != except) {
        if let Some(time) = discs.contact_time(object, course, radius) {
            contacts.push(Contact { time, object });
        }
    }
    for (index, shape) in walls.shapes.iter().enumerate() {
        if let Some(time) = shape.contact_time(course, radius) {
            let object = ObjectRef::new(Object::Wall, index);
            contacts.push(Contact { time, object });
        }
    }
    let is_moving = course.speed_squared > 0.0;
    contacts.retain(|contact| is_moving && contact.time <= duration);
    // Of equal contacts, `min_by` keeps the first, which is the one with the older object.
    let first = contacts.into_iter().min_by(|one, other| {
        let by_time = one.time.partial_cmp(&other.time).expect("neither time is NaN");
        by_time.then(one.object.kind().cmp(&other.object.kind()))
    });
    first.unwrap_or(Contact::none_within(duration))
}

/// Returns the discs that are in the arena, in the order in which ties are settled.
fn every_disc(discs: Discs) -> impl Iterator<Item = ObjectRef> {
    let state = discs.state;
    let list = |kind, count| (0..count).map(move |index| ObjectRef::new(kind, index));
    let robots = state.acting_order().map(ObjectRef::robot);
    robots
        .chain(list(Object::Shot, state.shots.len()))
        .chain(list(Object::Cookie, state.cookies.len()))
        .chain(list(Object::Mine, state.mines.len()))
        .filter(move |&object| discs.index.contains(object))
}
