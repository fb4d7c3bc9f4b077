//! This module has the rules for firing a shot.

use super::simulation::Simulation;
use crate::collision::{Collisions, MovingDisc, ObjectRef};
use crate::event::{Event, EventKind};
use crate::math::{Vec2, dir, min};
use crate::message::Object;
use crate::rules::Rules;
use crate::state::{RobotId, Shot};

/// Returns how far from its robot's centre a shot starts.
fn muzzle_distance(rules: &Rules) -> f64 {
    rules.robot_radius + 1.5 * rules.shot_radius
}

/// Returns the radius of the disc that a new shot needs to itself.
fn muzzle_radius(rules: &Rules) -> f64 {
    1.00001 * rules.shot_radius
}

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Obeys `Shoot`, with as much of the wanted energy as the robot has saved up.
    #[inline(never)]
    pub(super) fn shoot(&mut self, shooter: usize, wanted_energy: f64) {
        let rules = self.world.rules();
        let robot = &mut self.state.robots[shooter];
        let energy = min(wanted_energy, robot.shot_energy);
        if energy < rules.shot_min_energy {
            return;
        }
        robot.shot_energy -= energy;
        let aim = dir(robot.heading + robot.cannon);
        let muzzle = robot.centre() + aim * muzzle_distance(rules);
        let velocity = robot.velocity() + aim * rules.shot_speed;
        let mut shot = Shot {
            x: muzzle.x,
            y: muzzle.y,
            vx: velocity.x,
            vy: velocity.y,
            energy,
            owner: Some(RobotId::at(shooter)),
            id: 0,
        };
        // Shooting costs less in a crowd.
        let penalty = energy * min(rules.shooting_penalty, 0.5 / self.acting.len() as f64);

        if self.has_room(muzzle, muzzle_radius(rules)) {
            shot.id = self.state.game.take_id();
            self.state.shots.push(shot);
            self.collisions.add(Object::Shot, muzzle);
        } else {
            self.shoot_point_blank(shooter, shot, aim);
        }
        let fired = Event {
            value: energy,
            ..Event::of(EventKind::ShotFired, shooter)
        };
        self.change_energy(fired, -penalty);
    }

    /// Lets a shot that has no room at the muzzle strike at once, from the robot's rim.
    fn shoot_point_blank(&mut self, shooter: usize, mut shot: Shot, aim: Vec2) {
        self.output.record(Event::of(EventKind::PointBlank, shooter));
        let rules = self.world.rules();
        let centre = self.state.robots[shooter].centre();
        shot.set_centre(centre + aim * rules.robot_radius);
        let along_barrel = MovingDisc {
            from: centre,
            velocity: aim,
            radius: muzzle_radius(rules),
            duration: muzzle_distance(rules),
        };
        let itself = ObjectRef::robot(shooter);
        let Some(contact) = self.collisions.first_contact(&self.state, along_barrel, itself) else {
            return;
        };
        if contact.object.kind() == Object::Shot {
            self.merge_shots(contact.object.index(), shot);
        } else {
            self.strike(shot, contact.object);
        }
    }
}
