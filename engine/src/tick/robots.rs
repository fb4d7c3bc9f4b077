//! Step 3: each robot turns, recharges, looks, speeds up and moves.

use fearless_simd::Simd;

use crate::game::Game;
use crate::index::Body;
use crate::math::{Vec2, dirs, max, min, vec2};
use crate::message::{Message, Object};
use crate::rules::Rules;
use crate::state::Robot;
use crate::sweep::{Contact, RADAR_RANGE};

/// Where a robot is, which ways it will face in this tick, and the wall that its radar will point at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    centre: Vec2,
    ahead: Vec2,
    beam: Vec2,
    wall: Contact,
}

impl Outlook {
    pub const UNKNOWN: Outlook = Outlook {
        centre: vec2(0.0, 0.0),
        ahead: vec2(0.0, 0.0),
        beam: vec2(0.0, 0.0),
        wall: Contact::none_within(RADAR_RANGE),
    };
}

/// What the rules make of a tick's length, for every robot alike.
struct Forces {
    dt: f64,
    /// The change of speed that gravity would make.
    pull: f64,
    /// The share of its velocity that the air takes from a robot.
    drag: f64,
    /// The share of its sideways velocity that it keeps.
    slide: f64,
    roll_friction: f64,
    slide_friction: f64,
}

impl Forces {
    #[inline(always)]
    fn new(
        &Rules {
            gravity,
            air_resistance,
            roll_friction,
            slide_friction,
            ..
        }: &Rules,
        dt: f64,
    ) -> Forces {
        let pull = gravity * dt;
        let (drag, slide) = (min(air_resistance * dt, 0.5), max(0.0, 1.0 - pull * slide_friction));
        Forces {
            dt,
            pull,
            drag,
            slide,
            roll_friction,
            slide_friction,
        }
    }

    /// A robot's velocity after a tick of engine, air, rolling and sliding.
    #[inline(always)]
    fn next_velocity(&self, robot: &Robot, ahead: Vec2) -> Vec2 {
        let velocity = robot.velocity();
        let friction = self.roll_friction * (1.0 - robot.brake) + self.slide_friction * robot.brake;
        let drag = -velocity * self.drag;
        let thrust = ahead * (robot.acceleration * self.dt);
        let roll = ahead * (velocity.dot(ahead) * max(0.0, 1.0 - self.pull * friction));
        let slide = ahead.perp() * (velocity.dot(ahead.perp()) * self.slide);
        drag + thrust + roll + slide
    }
}

impl Game {
    /// Nothing that robots in earlier seats do can change an outlook, so all are worked out first. Each is a long chain
    /// of arithmetic, and in loops as short as these the CPU overlaps the chains.
    #[inline(always)]
    fn look_ahead<S: Simd>(&mut self, simd: S, dt: f64) {
        let (world, robots, seated) = (&*self.world, &self.state.robots[..], &self.seated[..]);
        let outlooks = &mut self.outlooks[..seated.len()];
        for (&index, outlook) in seated.iter().zip(&mut *outlooks) {
            let (heading, radar) = robots[index].angles_after(dt);
            [outlook.ahead, outlook.beam] = dirs([heading, heading + radar]);
            outlook.centre = robots[index].centre();
        }
        for outlook in &mut *outlooks {
            // A radar mostly sees the wall that it saw last.
            outlook.wall = world.ray_to(outlook.wall.body.index(), outlook.centre, outlook.beam);
        }
        for outlook in outlooks {
            outlook.wall = world.ray(simd, outlook.centre, outlook.beam, outlook.wall);
        }
    }

    #[inline(always)]
    pub(crate) fn update_robots<S: Simd>(&mut self, simd: S, dt: f64) {
        let (time, forces) = (self.state.game.seconds(), Forces::new(self.world.rules(), dt));
        self.look_ahead(simd, dt);
        for seat in 0..self.seated.len() {
            let (index, outlook) = (self.seated[seat], self.outlooks[seat]);
            let (rules, robot) = (self.world.rules(), &mut self.state.robots[index]);
            if !robot.is_alive() {
                continue;
            }
            // It is told the speed that it had before.
            let speed = robot.velocity().length();
            let parts = robot.turn(dt);
            robot.shot_energy = min(robot.shot_energy + rules.shot_recharge * dt, rules.shot_max_energy);
            robot.set_velocity(forces.next_velocity(robot, outlook.ahead));
            if parts != 0 {
                self.output.send(index, Message::RotationReached { parts });
            }
            self.look(simd, index, outlook, time, speed);
            self.move_robot(simd, index, dt);
        }
    }

    #[inline(always)]
    fn look<S: Simd>(&mut self, simd: S, index: usize, Outlook { beam, wall, .. }: Outlook, time: f64, speed: f64) {
        let (rules, robot) = (self.world.rules(), &self.state.robots[index]);
        let seen = self.ray(simd, robot.centre(), beam, wall, Body::new(Object::Robot, index));
        let (distance, object) = seen.map_or((RADAR_RANGE, None), |seen| (seen.time, Some(seen.body.kind())));
        self.output.send(
            index,
            Message::Radar {
                distance,
                object,
                angle: robot.radar,
            },
        );
        if let (Some(seen), Some(Object::Robot)) = (seen, object) {
            let other = &self.state.robots[seen.body.index()];
            let teammate = robot.team != 0 && robot.team == other.team;
            self.output.send(
                index,
                Message::RobotInfo {
                    energy: other.energy_level(rules),
                    teammate,
                },
            );
        }
        let (x, y, heading) = match rules.send_coordinates {
            1 => (
                robot.x - robot.start_x,
                robot.y - robot.start_y,
                robot.heading - robot.start_heading,
            ),
            _ => (robot.x, robot.y, robot.heading),
        };
        if rules.send_coordinates != 0 {
            self.output.send(index, Message::Coordinates { x, y, heading });
        }
        self.output.send(
            index,
            Message::Info {
                time,
                speed,
                cannon: robot.cannon,
            },
        );
    }
}

impl Robot {
    /// Its energy as robots are told it.
    #[inline(always)]
    pub(super) fn energy_level(&self, rules: &Rules) -> f64 {
        let step = f64::from(rules.energy_levels);
        (self.energy / step).round_ties_even() * step
    }

    pub(super) fn set_centre(&mut self, centre: Vec2) {
        Vec2 { x: self.x, y: self.y } = centre;
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec2) {
        // A parked robot's speed would decay into subnormal numbers, on which CPUs are a hundred times slower.
        let settled = |speed: f64| if speed.abs() < 1e-100 { 0.0 } else { speed };
        (self.vx, self.vy) = (settled(velocity.x), settled(velocity.y));
    }
}
