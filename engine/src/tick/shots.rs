//! Firing shots and, as step 2, their flight.

use fearless_simd::{Simd, dispatch};

use super::out_of_line;
use crate::event::{Event, EventKind};
use crate::game::Game;
use crate::index::Body;
use crate::leeway::Flight;
use crate::math::{Vec2, dir, min};
use crate::message::Object;
use crate::state::{RobotId, Shot};
use crate::sweep::{Contact, Sweep};

impl Game {
    #[inline(never)]
    pub(super) fn shoot(&mut self, index: usize, wanted: f64) {
        let (rules, robot) = (self.world.rules(), &mut self.state.robots[index]);
        let energy = min(wanted, robot.shot_energy);
        if energy < rules.shot_min_energy {
            return;
        }
        robot.shot_energy -= energy;
        let (centre, aim) = (robot.centre(), dir(robot.heading + robot.cannon));
        let (barrel, size) = (
            rules.robot_radius + 1.5 * rules.shot_radius,
            1.00001 * rules.shot_radius,
        );
        let (muzzle, rim) = (centre + aim * barrel, centre + aim * rules.robot_radius);
        let Vec2 { x: vx, y: vy } = robot.velocity() + aim * rules.shot_speed;
        let shot = Shot {
            x: muzzle.x,
            y: muzzle.y,
            vx,
            vy,
            energy,
            owner: Some(RobotId::at(index)),
            id: 0,
        };
        let penalty = energy * min(rules.shooting_penalty, 0.5 / self.seated.len() as f64);

        if self.has_room(muzzle, size) {
            self.state.shots.push(Shot {
                id: self.state.game.take_id(),
                ..shot
            });
            self.bodies.push(Object::Shot, muzzle);
        } else {
            self.point_blank(
                index,
                &Shot {
                    x: rim.x,
                    y: rim.y,
                    ..shot
                },
                aim,
                size,
                barrel,
            );
        }
        self.change_energy(
            Event {
                value: energy,
                ..Event::of(EventKind::ShotFired, index)
            },
            -penalty,
        );
    }

    #[cold]
    fn point_blank(&mut self, shooter: usize, shot: &Shot, aim: Vec2, size: f64, barrel: f64) {
        self.output.record(Event::of(EventKind::PointBlank, shooter));
        let sweep = Sweep {
            from: self.state.robots[shooter].centre(),
            velocity: aim,
            size,
            within: barrel,
        };
        let body = Body::new(Object::Robot, shooter);
        let contact = dispatch!(self.world.level, simd => self.sweep(simd, sweep, self.world.first_wall(sweep), body));
        match contact.map(|contact| contact.body) {
            Some(other) if other.kind() == Object::Shot => self.merge(other, shot),
            Some(target) => self.strike(shot, target),
            None => {}
        }
    }

    #[inline(always)]
    pub(crate) fn fly_shots<S: Simd>(&mut self, simd: S, start_us: u64, dt: f64) {
        let mut next = 0;
        while let Some(index) = self.glide_shots(simd, next, dt) {
            let game = &mut *self;
            out_of_line(
                simd,
                #[inline(always)]
                move || game.fly_with_care(simd, index, start_us, dt),
            );
            next = index + 1;
        }
    }

    /// Moves shots from `first` on, up to one that may touch something or has ended.
    #[inline(always)]
    fn glide_shots<S: Simd>(&mut self, simd: S, first: usize, dt: f64) -> Option<usize> {
        let end_us = self.state.game.time_us;
        for (index, shot) in (first..).zip(&mut self.state.shots[first..]) {
            let (body, centre, step) = (Body::new(Object::Shot, index), shot.centre(), shot.velocity() * dt);
            let flight = *self.bodies.flight(body);
            if flight.until_us <= end_us
                || !self
                    .bodies
                    .glide(simd, body, flight.area(centre, step, dt), centre + step)
            {
                return Some(index);
            }
            Vec2 { x: shot.x, y: shot.y } = centre + step;
        }
        None
    }

    #[inline(always)]
    fn fly_with_care<S: Simd>(&mut self, simd: S, index: usize, start_us: u64, dt: f64) {
        let (body, shot) = (Body::new(Object::Shot, index), &self.state.shots[index]);
        if !self.bodies.contains(body) {
            return;
        }
        let size = self.world.rules().shot_radius;
        let sweep = Sweep {
            from: shot.centre(),
            velocity: shot.velocity(),
            size,
            within: dt,
        };
        let (mut wall, flight) = (Contact::none_within(dt), self.bodies.flight(body));
        if flight.until_us <= self.state.game.time_us {
            (wall, *flight) = Flight::survey(simd, &self.world, sweep, start_us);
        }
        if let Some(contact) = self.sweep(simd, sweep, wall, body) {
            return self.stop_shot(body, contact.body);
        }
        let shot = &mut self.state.shots[index];
        Vec2 { x: shot.x, y: shot.y } = sweep.end();
        self.bodies.move_to(simd, body, sweep.end());
    }

    fn stop_shot(&mut self, shot: Body, target: Body) {
        if target.kind() == Object::Shot {
            self.bodies.remove(target);
            self.merge(shot, &{ self.state.shots[target.index()] });
        } else {
            self.bodies.remove(shot);
            self.strike(&{ self.state.shots[shot.index()] }, target);
        }
    }

    /// What a shot does to anything but another shot.
    pub(super) fn strike(&mut self, shot: &Shot, target: Body) {
        let kind = match target.kind() {
            Object::Robot => {
                let robot = target.index();
                self.report_collision(robot, Object::Shot, shot.centre() - self.centre(target));
                return self.change_energy(
                    Event {
                        by: shot.owner,
                        ..Event::of(EventKind::ShotHit, robot)
                    },
                    -shot.energy,
                );
            }
            Object::Cookie => EventKind::CookieShot,
            Object::Mine => EventKind::MineShot,
            Object::Wall | Object::Shot => return,
        };
        self.bodies.remove(target);
        self.output.record(Event::new(kind, shot.owner));
    }

    /// The shot `body` takes in `other`.
    fn merge(&mut self, body: Body, other: &Shot) {
        let (rules, shot) = (self.world.rules(), &mut self.state.shots[body.index()]);
        let total = shot.energy + other.energy;
        let momentum = shot.velocity() * shot.energy + other.velocity() * other.energy;
        let velocity = if total > f64::MIN_POSITIVE {
            momentum * (1.0 / total)
        } else {
            Vec2::default()
        };
        let energy =
            (shot.velocity().unit() * shot.energy + other.velocity().unit() * other.energy).dot(velocity.unit());
        if energy < rules.shot_min_energy || velocity.length() < rules.shot_speed / 2.0 {
            self.bodies.remove(body);
            return self.output.record(Event::new(EventKind::ShotCancel, None));
        }
        let owner = if other.energy > shot.energy {
            other.owner
        } else {
            shot.owner
        };
        *shot = Shot {
            vx: velocity.x,
            vy: velocity.y,
            energy,
            owner,
            ..*shot
        };
        *self.bodies.flight(body) = Flight::UNKNOWN;
        self.output.record(Event::new(EventKind::ShotMerge, owner));
    }
}
