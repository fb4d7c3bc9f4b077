//! This module has the rules for moving a robot, and for what it runs into.

use std::hint::select_unpredictable;

use super::simulation::Simulation;
use crate::collision::{Collisions, Contact, ObjectRef};
use crate::event::{Event, EventKind};
use crate::math::{Vec2, max, wrap};
use crate::message::Object;
use crate::rules::Rules;
use crate::state::{Robot, RobotId};

/// After this many contacts in a tick, a robot advances a little whatever is in the way, to get out of a corner.
const CONTACTS_BEFORE_FORCING: u32 = 10;
/// After this many, it stays where it is.
const MOST_CONTACTS: u32 = 65;
/// No bounce leaves a robot faster than this. Walls with a bounce above 1 would otherwise speed it up without bound.
const TOP_BOUNCE_SPEED: f64 = 1000.0;
/// A component of a velocity that is smaller than this becomes zero. A parked robot's speed would otherwise decay into
/// subnormal numbers, on which CPUs are a hundred times slower.
const LEAST_SPEED: f64 = 1e-100;

/// A material describes the side of a robot that meets something.
struct Material {
    bounce: f64,
    hardness: f64,
    protection: f64,
}

impl Material {
    /// Returns the material at an angle from a robot's heading.
    fn at(rules: &Rules, angle: f64) -> Material {
        let front = Material {
            bounce: rules.front_bounce,
            hardness: rules.front_hardness,
            protection: rules.front_protection,
        };
        let elsewhere = Material {
            bounce: rules.robot_bounce,
            hardness: rules.robot_hardness,
            protection: rules.robot_protection,
        };
        let is_front = wrap(angle).abs() < rules.front_size / 2.0;
        // With an `if`, the CPU would find a wrong guess out only after the long wait for the angle.
        select_unpredictable(is_front, front, elsewhere)
    }

    /// Returns the energy that a change of velocity costs a robot on this side. It is negative for a bounce above 1.
    fn injury(&self, rules: &Rules, kick: Vec2, bounce: f64, other_hardness: f64) -> f64 {
        let kinetic = 0.5 * rules.robot_mass * kick.dot(kick);
        kinetic * 0.5 * (self.hardness + other_hardness) * (1.0 - bounce) * (1.0 - self.protection)
    }
}

impl Robot {
    pub(super) fn set_velocity(&mut self, velocity: Vec2) {
        let settled = |speed: f64| if speed.abs() < LEAST_SPEED { 0.0 } else { speed };
        self.vx = settled(velocity.x);
        self.vy = settled(velocity.y);
    }
}

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Moves a robot at its velocity for `dt`.
    #[inline(always)]
    pub(super) fn move_robot(&mut self, index: usize, dt: f64) {
        if let Some(contact) = self.collisions.advance_robot(&mut self.state, index, dt) {
            self.move_through_contacts(index, contact, dt);
        }
    }

    /// Moves a robot from one contact to the next, until the tick is over, it meets another robot, or it dies.
    fn move_through_contacts(&mut self, index: usize, first_contact: Contact, dt: f64) {
        let nudge = dt / 50.0;
        let mut time_left = dt;
        let mut contact = first_contact;
        for contacts in 1..=MOST_CONTACTS {
            let time = if contacts <= CONTACTS_BEFORE_FORCING {
                contact.time
            } else {
                max(contact.time, nudge)
            };
            let robot = &mut self.state.robots[index];
            robot.set_centre(robot.centre() + robot.velocity() * time);
            time_left -= time;
            self.run_into(index, contact.object, nudge);

            let is_stopped = contact.object.kind() == Object::Robot || !self.state.robots[index].is_alive();
            if is_stopped || time_left <= 0.0 || contacts == MOST_CONTACTS {
                break;
            }
            match self.collisions.resume_robot(&mut self.state, index, time_left) {
                Some(next_contact) => contact = next_contact,
                None => return,
            }
        }
        // Nothing else has looked for the robot meanwhile, so once is enough.
        self.collisions.robot_moved(index, self.state.robots[index].centre());
    }

    fn run_into(&mut self, index: usize, other: ObjectRef, nudge: f64) {
        match other.kind() {
            Object::Wall => self.bounce_off_wall(index, other.index(), nudge),
            Object::Robot => self.bounce_off_robot(index, other.index()),
            Object::Shot => {
                self.collisions.remove(other);
                self.strike_robot(self.state.shots[other.index()], index);
            }
            Object::Cookie => {
                self.pick_up(index, other);
                let energy = self.state.cookies[other.index()].energy;
                self.change_energy(Event::of(EventKind::CookieEaten, index), energy);
            }
            Object::Mine => {
                self.pick_up(index, other);
                let energy = self.state.mines[other.index()].energy;
                self.change_energy(Event::of(EventKind::MineHit, index), -energy);
            }
        }
    }

    /// Takes a cookie or a mine out of the arena, and tells the robot that ran into it.
    fn pick_up(&mut self, index: usize, item: ObjectRef) {
        self.collisions.remove(item);
        let towards = item.centre(&self.state) - self.state.robots[index].centre();
        self.report_collision(index, item.kind(), towards);
    }

    /// Bounces a robot off a wall, and moves it away from the wall by `nudge`.
    fn bounce_off_wall(&mut self, index: usize, wall: usize, nudge: f64) {
        let centre = self.state.robots[index].centre();
        let normal = self.world.arena().walls[wall].shape.normal(centre);
        let angle = self.report_collision(index, Object::Wall, -normal);

        let rules = self.world.rules();
        let wall = &self.world.arena().walls[wall];
        let robot = &mut self.state.robots[index];
        let material = Material::at(rules, angle);
        let bounce = material.bounce * wall.bounce;
        let kick = normal * (-(1.0 + bounce) * robot.velocity().dot(normal));
        let mut velocity = robot.velocity() + kick;
        if velocity.dot(velocity) > TOP_BOUNCE_SPEED * TOP_BOUNCE_SPEED {
            velocity = velocity * (TOP_BOUNCE_SPEED / velocity.length());
        }
        robot.set_velocity(velocity);
        robot.set_centre(centre + normal * nudge);
        let injury = material.injury(rules, kick, bounce, wall.hardness);
        self.change_energy(Event::of(EventKind::WallCollision, index), -injury);
    }

    /// Bounces two robots off each other. They have the same mass, so they get opposite kicks.
    fn bounce_off_robot(&mut self, mover: usize, struck: usize) {
        let robots = &self.state.robots;
        let towards_struck = (robots[struck].centre() - robots[mover].centre()).unit();
        let relative_velocity = robots[struck].velocity() - robots[mover].velocity();
        let mover_angle = self.report_collision(mover, Object::Robot, towards_struck);
        let struck_angle = self.report_collision(struck, Object::Robot, -towards_struck);

        let rules = self.world.rules();
        let mover_side = Material::at(rules, mover_angle);
        let struck_side = Material::at(rules, struck_angle);
        let bounce = mover_side.bounce * struck_side.bounce;
        let kick = towards_struck * ((1.0 + bounce) / 2.0 * relative_velocity.dot(towards_struck));
        let mover_injury = mover_side.injury(rules, kick, bounce, struck_side.hardness);
        let struck_injury = struck_side.injury(rules, -kick, bounce, mover_side.hardness);
        self.take_blow(mover, struck, kick, mover_injury);
        self.take_blow(struck, mover, -kick, struck_injury);
    }

    /// Applies one robot's share of its collision with the `other`.
    fn take_blow(&mut self, index: usize, other: usize, kick: Vec2, injury: f64) {
        let robot = &mut self.state.robots[index];
        robot.set_velocity(robot.velocity() + kick);
        let collision = Event {
            by: Some(RobotId::at(other)),
            ..Event::of(EventKind::RobotCollision, index)
        };
        self.change_energy(collision, -injury);
    }
}
