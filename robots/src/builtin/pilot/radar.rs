//! This module works the radar: it finds a target, and keeps the ray crossing and recrossing it.

use rebattle_engine::math::{min, wrap};
use rebattle_engine::{CANNON, Command, Object, RADAR};

use super::Pilot;
use super::situation::{Fix, Sighting};
use crate::builtin::target::Target;

/// The ray stops at a thing's edge, and its centre is taken to be this much farther on.
const EDGE_TO_CENTRE: f64 = 0.35;
/// A thing of the target's kind replaces the target if it is this much nearer.
const SWITCH_MARGIN: f64 = 2.0;
/// The ray heads back for the target once it passes this far to the side of it.
const MAX_MISS: f64 = 1.6;
/// A target that is nearer than this fills a wide angle, so the ray crosses it faster.
const NEAR_TARGET: f64 = 6.0;

// These are the radar's speeds over the ground, in radians a second.
const SEARCH_SPEED: f64 = 1.6;
const NEAR_SPEED: f64 = 1.2;
const FAR_SPEED: f64 = 0.6;
const SWING_SPEED: f64 = 0.8;

/// An appeal says how much a tactic wants a kind of object as its target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Appeal {
    None,
    Low,
    Medium,
    High,
}

impl Pilot {
    /// Keeps the radar crossing and recrossing a target, or searching for one. Returns a fix on the target, if any.
    #[inline(always)]
    pub fn follow(&mut self, appeal: impl Fn(Object) -> Appeal, commands: &mut Vec<Command>) -> Option<Fix> {
        let sighted = self.sighted_target(appeal);
        if sighted.is_some() {
            self.now.target = sighted;
        }
        self.reverse_radar_after_passing(sighted.is_some());

        let fix = self.now.target.map(|target| self.now.fix_on(target.position));
        let speed = match fix {
            Some(fix) => {
                self.keep_radar_near(fix);
                if fix.distance < NEAR_TARGET {
                    NEAR_SPEED
                } else {
                    FAR_SPEED
                }
            }
            None => min(self.options.radar_max_rotate, SEARCH_SPEED),
        };
        self.now
            .controls
            .rotate_radar(RADAR, self.now.radar_sign * speed, commands);
        fix
    }

    /// Swings the cannon and the radar round together, back over any enemy that they have just passed.
    pub fn swing_turret(&mut self, commands: &mut Vec<Command>) {
        self.reverse_radar_after_passing(self.now.sees(Object::Robot));
        self.now
            .controls
            .rotate_radar(CANNON | RADAR, self.now.radar_sign * SWING_SPEED, commands);
    }

    /// Returns the target that the radar is on: either the old one with a better estimate, or one to replace it.
    #[inline(always)]
    fn sighted_target(&self, appeal: impl Fn(Object) -> Appeal) -> Option<Target> {
        let Sighting { object, distance } = self.now.sighting?;
        if appeal(object) == Appeal::None {
            return None;
        }
        let position = self.now.along_radar(distance + EDGE_TO_CENTRE);
        let is_nearer_than = |old: Target| distance + SWITCH_MARGIN < (old.position - self.now.position).length();
        match self.now.target {
            Some(old) if old.object == object && !is_nearer_than(old) => old.sighted(position),
            Some(old) if appeal(old.object) > appeal(object) => None,
            _ => Some(Target::new(object, position)),
        }
    }

    /// Reverses the radar if it has just slipped off its target.
    #[inline(always)]
    fn reverse_radar_after_passing(&mut self, is_on_target: bool) {
        let now = &mut self.now;
        // A shot in the way says nothing about the target behind it.
        if now.sees(Object::Shot) {
            return;
        }
        if now.was_on_target && !is_on_target {
            now.radar_sign = -now.radar_sign;
        }
        now.was_on_target = is_on_target;
    }

    /// Sends the radar back towards the target if it has strayed.
    #[inline(always)]
    fn keep_radar_near(&mut self, fix: Fix) {
        let error = wrap(fix.angle - self.now.radar_angle);
        if error.abs() * fix.distance > MAX_MISS {
            self.now.radar_sign = 1.0_f64.copysign(error);
        }
    }
}
