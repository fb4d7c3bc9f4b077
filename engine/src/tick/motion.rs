//! Moving a robot, and what it runs into.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::out_of_line;
use crate::event::{Event, EventKind};
use crate::game::Game;
use crate::index::Body;
use crate::leeway::Room;
use crate::math::{Vec2, max, wrap};
use crate::message::{Message, Object};
use crate::state::RobotId;
use crate::sweep::Sweep;

/// After this many sweeps in a tick, a robot advances a little whatever is in the way, to get out of a corner.
const PATIENT_SWEEPS: u32 = 10;
/// After this many, it stays where it is.
const MOST_SWEEPS: u32 = 65;
/// Walls with a bounce above 1 would otherwise speed a robot up without bound.
const TOP_BOUNCE_SPEED: f64 = 1000.0;

/// The side of a robot that meets something.
pub(super) struct Material {
    bounce: f64,
    hardness: f64,
    protection: f64,
}

impl Game {
    #[inline(always)]
    pub(super) fn move_robot<S: Simd>(&mut self, simd: S, index: usize, dt: f64) {
        let (body, sweep) = (Body::new(Object::Robot, index), self.drift(index, dt));
        let room = &self.rooms[index];
        if room
            .first_wall(&self.world, sweep)
            .is_some_and(|wall| wall.body == Body::NONE)
            && self
                .bodies
                .glide(simd, body, room.area(sweep.from, sweep.velocity * dt), sweep.end())
        {
            self.state.robots[index].set_centre(sweep.end());
        } else {
            out_of_line(
                simd,
                #[inline(always)]
                move || self.move_with_care(simd, index, dt),
            );
        }
    }

    #[inline(always)]
    fn drift(&self, index: usize, within: f64) -> Sweep {
        let robot = &self.state.robots[index];
        Sweep {
            from: robot.centre(),
            velocity: robot.velocity(),
            size: self.world.rules().robot_radius,
            within,
        }
    }

    #[inline(always)]
    fn move_with_care<S: Simd>(&mut self, simd: S, index: usize, dt: f64) {
        let (body, epsilon, mut left) = (Body::new(Object::Robot, index), dt / 50.0, dt);
        for sweeps in 0..MOST_SWEEPS {
            let sweep = self.drift(index, left);
            let wall;
            match self.rooms[index].first_wall(&self.world, sweep) {
                Some(contact) => wall = contact,
                None => (wall, self.rooms[index]) = Room::survey(simd, &self.world, sweep),
            }
            let Some(contact) = self.sweep(simd, sweep, wall, body) else {
                self.state.robots[index].set_centre(sweep.end());
                break;
            };
            let time = if sweeps < PATIENT_SWEEPS {
                contact.time
            } else {
                max(contact.time, epsilon)
            };
            self.state.robots[index].set_centre(Sweep { within: time, ..sweep }.end());
            left -= time;
            self.run_into(index, contact.body, epsilon);
            if contact.body.kind() == Object::Robot || !self.state.robots[index].is_alive() || left <= 0.0 {
                break;
            }
        }
        // Nothing else has looked for it meanwhile.
        self.bodies.move_to(simd, body, self.state.robots[index].centre());
    }

    #[inline(always)]
    fn run_into(&mut self, index: usize, other: Body, nudge: f64) {
        let (kind, change) = match other.kind() {
            Object::Wall => return self.bounce_off_wall(index, other.index(), nudge),
            Object::Robot => return self.bounce_off_robot(index, other.index()),
            Object::Shot => {
                self.bodies.remove(other);
                return self.strike(&{ self.state.shots[other.index()] }, Body::new(Object::Robot, index));
            }
            Object::Cookie => (EventKind::CookieEaten, self.state.cookies[other.index()].energy),
            Object::Mine => (EventKind::MineHit, -self.state.mines[other.index()].energy),
        };
        self.bodies.remove(other);
        self.report_collision(
            index,
            other.kind(),
            self.centre(other) - self.state.robots[index].centre(),
        );
        self.change_energy(Event::of(kind, index), change);
    }

    #[inline(always)]
    fn bounce_off_wall(&mut self, index: usize, wall: usize, nudge: f64) {
        let (wall, robot) = (&self.world.arena().walls[wall], &self.state.robots[index]);
        let (centre, velocity, wall_bounce, wall_hardness) =
            (robot.centre(), robot.velocity(), wall.bounce, wall.hardness);
        let normal = wall.shape.normal(centre);
        let material = self.report_collision(index, Object::Wall, -normal);
        let bounce = material.bounce * wall_bounce;
        let kick = normal * (-(1.0 + bounce) * velocity.dot(normal));
        let (mut after, robot) = (velocity + kick, &mut self.state.robots[index]);
        if after.dot(after) > TOP_BOUNCE_SPEED * TOP_BOUNCE_SPEED {
            after = after * (TOP_BOUNCE_SPEED / after.length());
        }
        robot.set_velocity(after);
        robot.set_centre(centre + normal * nudge);
        let injury = self.injury(kick, bounce, &material, wall_hardness);
        self.change_energy(Event::of(EventKind::WallCollision, index), -injury);
    }

    fn bounce_off_robot(&mut self, mover: usize, struck: usize) {
        let (a, b) = (&self.state.robots[mover], &self.state.robots[struck]);
        let (line, closing) = ((b.centre() - a.centre()).unit(), b.velocity() - a.velocity());
        let sides = [
            self.report_collision(mover, Object::Robot, line),
            self.report_collision(struck, Object::Robot, -line),
        ];
        let bounce = sides[0].bounce * sides[1].bounce;
        let kick = line * ((1.0 + bounce) / 2.0 * closing.dot(line));
        for (index, other, kick, own, met) in [
            (mover, struck, kick, &sides[0], &sides[1]),
            (struck, mover, -kick, &sides[1], &sides[0]),
        ] {
            let robot = &mut self.state.robots[index];
            robot.set_velocity(robot.velocity() + kick);
            let event = Event {
                by: Some(RobotId::at(other)),
                ..Event::of(EventKind::RobotCollision, index)
            };
            self.change_energy(event, -self.injury(kick, bounce, own, met.hardness));
        }
    }

    /// The energy that a change of velocity costs. It is negative for a bounce above 1.
    fn injury(&self, kick: Vec2, bounce: f64, own: &Material, other_hardness: f64) -> f64 {
        let kinetic = 0.5 * self.world.rules().robot_mass * kick.dot(kick);
        kinetic * 0.5 * (own.hardness + other_hardness) * (1.0 - bounce) * (1.0 - own.protection)
    }

    /// Tells a robot that it has met something that lies `towards`, and returns the side that met it.
    #[inline(always)]
    pub(super) fn report_collision(&mut self, index: usize, object: Object, towards: Vec2) -> Material {
        let (rules, angle) = (self.world.rules(), towards.bearing() - self.state.robots[index].heading);
        self.output.send(index, Message::Collision { object, angle });
        // A wrong guess at this would only be found out after the long wait for the angle.
        select_unpredictable(
            wrap(angle).abs() < rules.front_size / 2.0,
            Material {
                bounce: rules.front_bounce,
                hardness: rules.front_hardness,
                protection: rules.front_protection,
            },
            Material {
                bounce: rules.robot_bounce,
                hardness: rules.robot_hardness,
                protection: rules.robot_protection,
            },
        )
    }
}
