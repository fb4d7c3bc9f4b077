//! This module has step 2 of a tick, in which shots fly, and the rules for what they hit.

use super::simulation::Simulation;
use crate::collision::{Collisions, ObjectRef, Timestep};
use crate::event::{Event, EventKind};
use crate::math::Vec2;
use crate::message::Object;
use crate::state::Shot;

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Lets the shots fly, oldest first.
    #[inline(always)]
    pub(super) fn fly_shots(&mut self, timestep: Timestep) {
        let mut next_shot = 0;
        while let Some(hit) = self.collisions.advance_shots(&mut self.state, next_shot, timestep) {
            if hit.target.kind() == Object::Shot {
                self.collisions.remove(hit.target);
                self.merge_shots(hit.shot, self.state.shots[hit.target.index()]);
            } else {
                self.collisions.remove(ObjectRef::shot(hit.shot));
                self.strike(self.state.shots[hit.shot], hit.target);
            }
            next_shot = hit.shot + 1;
        }
    }

    /// Applies a shot that has ended to its target, which is anything but another shot.
    pub(super) fn strike(&mut self, shot: Shot, target: ObjectRef) {
        match target.kind() {
            Object::Robot => self.strike_robot(shot, target.index()),
            Object::Cookie => {
                self.collisions.remove(target);
                self.output.record(Event::new(EventKind::CookieShot, shot.owner));
            }
            Object::Mine => {
                self.collisions.remove(target);
                self.output.record(Event::new(EventKind::MineShot, shot.owner));
            }
            Object::Wall | Object::Shot => {}
        }
    }

    /// Costs a robot the energy of a shot that has ended.
    pub(super) fn strike_robot(&mut self, shot: Shot, robot: usize) {
        self.report_collision(robot, Object::Shot, shot.centre() - self.state.robots[robot].centre());
        let hit = Event {
            by: shot.owner,
            ..Event::of(EventKind::ShotHit, robot)
        };
        self.change_energy(hit, -shot.energy);
    }

    /// Makes one shot of the shot with this index and an `absorbed` one that has ended. It has their momentum, belongs
    /// to the owner of the stronger, and ends too if it is too weak or too slow.
    pub(super) fn merge_shots(&mut self, index: usize, absorbed: Shot) {
        let rules = self.world.rules();
        let shot = &mut self.state.shots[index];
        let total_energy = shot.energy + absorbed.energy;
        let momentum = shot.velocity() * shot.energy + absorbed.velocity() * absorbed.energy;
        let velocity = if total_energy > f64::MIN_POSITIVE {
            momentum * (1.0 / total_energy)
        } else {
            Vec2::default()
        };
        // Each shot adds the share of its energy that points the new way.
        let directed_energy = shot.velocity().unit() * shot.energy + absorbed.velocity().unit() * absorbed.energy;
        let energy = directed_energy.dot(velocity.unit());
        if energy < rules.shot_min_energy || velocity.length() < rules.shot_speed / 2.0 {
            self.collisions.remove(ObjectRef::shot(index));
            self.output.record(Event::new(EventKind::ShotCancel, None));
            return;
        }
        if absorbed.energy > shot.energy {
            shot.owner = absorbed.owner;
        }
        shot.vx = velocity.x;
        shot.vy = velocity.y;
        shot.energy = energy;
        self.collisions.shot_deflected(index);
        self.output.record(Event::new(EventKind::ShotMerge, shot.owner));
    }
}
