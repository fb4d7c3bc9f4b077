//! How far robots and shots can go before the walls need another look. Most moves then test no wall at all.

use fearless_simd::Simd;

use crate::index::{Area, padded};
use crate::math::{Vec2, max, min, vec2};
use crate::sweep::{Contact, Sweep};
use crate::world::World;

/// A wall is beside a robot when the gap between them is less than this share of its radius.
const BESIDE: f64 = 0.3;

/// A circle in which a robot's centre can go anywhere without its touching any wall but one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    middle: Vec2,
    radius_squared: f64,
    /// The nearest wall, if it is very near. Robots scrape along walls for seconds, and would have no room at all.
    beside: Option<usize>,
    padded_size: f64,
}

impl Room {
    pub const UNKNOWN: Room = Room {
        middle: vec2(0.0, 0.0),
        radius_squared: 0.0,
        beside: None,
        padded_size: 0.0,
    };

    /// The first wall that a robot touches, and the room that it has round its way.
    #[inline(always)]
    pub fn survey<S: Simd>(simd: S, world: &World, sweep: Sweep) -> (Contact, Room) {
        let (Area { middle, reach }, mut first) = (sweep.area(), Contact::none_within(sweep.within));
        let (mut beside, mut least) = (None, f64::INFINITY);
        let clearance = world.index.near(
            simd,
            Area {
                middle,
                reach: reach + BESIDE * sweep.size,
            },
            #[inline(always)]
            |wall| {
                world.sweep_at(wall, sweep, &mut first);
                let clearance = world.arena().walls[wall].shape.clearance(middle);
                if clearance < least {
                    beside = Some(wall);
                    return std::mem::replace(&mut least, clearance);
                }
                clearance
            },
        );
        // Testing that wall on every move would be a waste once the robot has left it, so this room is kept small.
        let most = if beside.is_some() {
            2.0 * sweep.size + reach
        } else {
            f64::INFINITY
        };
        let radius = max(min(clearance - sweep.size, most), 0.0);
        let padded_size = padded(sweep.size, middle.taxicab() + 2.0 * radius);
        // A room that is too large would seldom be found out by a robot's going to its very edge.
        #[cfg(test)]
        for (_, wall) in world
            .arena()
            .walls
            .iter()
            .enumerate()
            .filter(|(wall, _)| beside != Some(*wall))
        {
            assert!(radius == 0.0 || !wall.shape.overlaps(middle, (sweep.size + radius) * (1.0 - 1e-12)));
        }
        (
            first,
            Room {
                middle,
                radius_squared: radius * radius,
                beside,
                padded_size,
            },
        )
    }

    /// The first wall that a robot touches, if its way is all in the room.
    #[inline(always)]
    pub fn first_wall(&self, world: &World, sweep: Sweep) -> Option<Contact> {
        let holds = |point: Vec2| (point - self.middle).dot(point - self.middle) < self.radius_squared;
        if !(holds(sweep.from) && holds(sweep.end())) {
            return None;
        }
        let mut first = Contact::none_within(sweep.within);
        if let Some(wall) = self.beside {
            world.sweep_at(wall, sweep, &mut first);
        }
        Some(first)
    }

    /// An area that holds a robot on a way in the room.
    #[inline(always)]
    pub fn area(&self, from: Vec2, step: Vec2) -> Area {
        Area::of_step(from, step, step.taxicab(), self.padded_size)
    }
}

/// The stretch of a shot's straight way on which it touches no wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// The game time before which it is on that stretch.
    pub until_us: u64,
    speed: f64,
    padded_size: f64,
}

impl Flight {
    pub const UNKNOWN: Flight = Flight {
        until_us: 0,
        speed: 0.0,
        padded_size: 0.0,
    };

    /// The first wall that a shot touches in a sweep that starts at game time `start_us`, and its flight from then on.
    #[inline(always)]
    pub fn survey<S: Simd>(simd: S, world: &World, sweep: Sweep, start_us: u64) -> (Contact, Flight) {
        let Sweep {
            from,
            velocity,
            size,
            within,
        } = sweep;
        let ((range, slack), speed, direction) = (
            world.index.range_and_slack(from, size),
            velocity.length(),
            velocity.unit(),
        );
        let (mut way, mut first) = (range, Contact::none_within(within));
        world.index.along(
            simd,
            (from, direction, range),
            size,
            usize::MAX,
            #[inline(always)]
            |wall| {
                let free_way = world.arena().walls[wall].shape.free_way(from, direction, size + slack);
                way = min(way, free_way);
                if free_way <= speed * within {
                    world.sweep_at(wall, sweep, &mut first);
                }
            },
        );
        let until_us = start_us + u64::from((way / speed * 1e6) as u32);
        (
            first,
            Flight {
                until_us,
                speed,
                padded_size: padded(size, from.taxicab() + 2.0 * way),
            },
        )
    }

    /// An area that holds a shot on a step of its flight that takes `dt`.
    #[inline(always)]
    pub fn area(&self, from: Vec2, step: Vec2, dt: f64) -> Area {
        Area::of_step(from, step, self.speed * dt, self.padded_size)
    }
}
