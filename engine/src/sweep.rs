//! The one question from which all contact comes: what does a moving disc touch first, and when?

use fearless_simd::{Simd, dispatch};

use crate::arena::{Course, disc_time};
use crate::game::Game;
use crate::index::{Area, Body};
use crate::math::Vec2;
use crate::message::Object;

/// How far the radar sees, and what it reports when it sees nothing.
pub(crate) const RADAR_RANGE: f64 = 1e10;

/// The first thing touched so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub time: f64,
    pub body: Body,
}

impl Contact {
    pub const fn none_within(time: f64) -> Contact {
        Contact { time, body: Body::NONE }
    }

    /// Takes another touch if it is sooner, or as soon and of a lower `rank`.
    #[inline(always)]
    pub fn offer(&mut self, time: f64, body: Body, rank: impl Fn(Body) -> Body) {
        if time < self.time || (time == self.time && rank(body) < rank(self.body)) {
            *self = Contact { time, body };
        }
    }

    #[inline(always)]
    fn found(self) -> Option<Contact> {
        (self.body != Body::NONE).then_some(self)
    }
}

/// A disc of radius `size` that leaves `from` with `velocity`, and is followed `within` a time.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub from: Vec2,
    pub velocity: Vec2,
    pub size: f64,
    pub within: f64,
}

impl Sweep {
    /// A disc with no velocity touches nothing.
    #[inline(always)]
    pub fn is_moving(&self) -> bool {
        self.course().speed_squared > 0.0
    }

    #[inline(always)]
    pub fn course(&self) -> Course {
        Course::new(self.from, self.velocity)
    }

    /// Where it ends if it touches nothing.
    #[inline(always)]
    pub fn end(&self) -> Vec2 {
        self.from + self.velocity * self.within
    }

    /// An area that it stays in.
    #[inline(always)]
    pub fn area(&self) -> Area {
        Area::swept(self.from, self.velocity * self.within, self.size)
    }
}

impl Game {
    /// What a disc touches first, given the first `wall`. It never touches `itself`.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd>(&self, simd: S, sweep: Sweep, wall: Contact, itself: Body) -> Option<Contact> {
        let mut first = wall;
        if sweep.is_moving() {
            self.bodies.near(
                simd,
                sweep.area(),
                itself,
                #[inline(always)]
                |body| self.test(body, sweep.course(), sweep.size, &mut first),
            );
        }
        #[cfg(test)]
        assert_eq!(
            first,
            self.plain_sweep(sweep.course(), sweep.size, sweep.within, itself)
        );
        first.found()
    }

    /// What a point touches first along a unit vector, given the first `wall`. The time is then a distance.
    #[inline(always)]
    pub(crate) fn ray<S: Simd>(
        &self,
        simd: S,
        from: Vec2,
        direction: Vec2,
        wall: Contact,
        itself: Body,
    ) -> Option<Contact> {
        let mut first = wall;
        self.bodies.along(
            simd,
            from,
            direction,
            first.time,
            itself,
            #[inline(always)]
            |body| {
                self.test(body, Course::ray(from, direction), 0.0, &mut first);
                first.time
            },
        );
        #[cfg(test)]
        assert_eq!(
            first,
            self.plain_sweep(Course::ray(from, direction), 0.0, RADAR_RANGE, itself)
        );
        first.found()
    }

    /// Whether a disc placed here touches nothing and is not outside the arena.
    pub(crate) fn has_room(&self, centre: Vec2, size: f64) -> bool {
        let overlaps = |body: Body| (self.centre(body) - centre).length() < self.bodies.radius(body.kind()) + size;
        let mut taken = false;
        dispatch!(self.world.level, simd => self.bodies.near(
            simd,
            Area::swept(centre, Vec2::default(), size),
            Body::NONE,
            #[inline(always)]
            |body| taken |= overlaps(body),
        ));
        #[cfg(test)]
        assert_eq!(taken, self.every_body().any(overlaps));
        !taken && self.world.has_room(centre, size)
    }

    /// Where a robot, a shot, a cookie or a mine is.
    #[inline(always)]
    pub(crate) fn centre(&self, body: Body) -> Vec2 {
        match body.kind() {
            Object::Robot => self.state.robots[body.index()].centre(),
            Object::Shot => self.state.shots[body.index()].centre(),
            Object::Cookie => self.state.cookies[body.index()].centre(),
            Object::Mine => self.state.mines[body.index()].centre(),
            Object::Wall => unreachable!("a wall is not a disc"),
        }
    }

    #[inline(always)]
    fn test(&self, body: Body, course: Course, size: f64, first: &mut Contact) {
        if let Some(time) = disc_time(self.centre(body), self.bodies.radius(body.kind()) + size, course) {
            first.offer(time, body, |body| self.rank(body));
        }
    }

    /// The order of ties, in which robots go by their seats.
    #[cold]
    fn rank(&self, body: Body) -> Body {
        let (shift, count) = (self.state.game.seat_shift as usize, self.state.robots.len());
        if body.kind() == Object::Robot {
            Body::new(Object::Robot, (body.index() + count - shift) % count)
        } else {
            body
        }
    }
}

/// The rules as written, with no index. Every query that a test makes is held against them.
#[cfg(test)]
impl Game {
    fn every_body(&self) -> impl Iterator<Item = Body> {
        let all = |kind, count| (0..count).map(move |index| Body::new(kind, index));
        let state = &self.state;
        (state.seats().map(|robot| Body::new(Object::Robot, robot)))
            .chain(all(Object::Shot, state.shots.len()))
            .chain(all(Object::Cookie, state.cookies.len()))
            .chain(all(Object::Mine, state.mines.len()))
            .filter(|body| self.bodies.contains(*body))
    }

    fn plain_sweep(&self, course: Course, size: f64, within: f64, itself: Body) -> Contact {
        let discs = self.every_body().filter(|body| *body != itself);
        let discs = discs.map(|body| {
            (
                body,
                disc_time(self.centre(body), self.bodies.radius(body.kind()) + size, course),
            )
        });
        let walls = self.world.arena().walls.iter().enumerate();
        let walls = walls.map(|(index, wall)| (Body::new(Object::Wall, index), wall.shape.time(course, size)));
        let touches = discs
            .chain(walls)
            .filter_map(|(body, time)| Some(Contact { time: time?, body }));
        // Of equals, `min_by` keeps the first: the older one.
        let order = |contact: &Contact| (contact.time, contact.body.kind() as u8);
        let first = touches
            .filter(|contact| contact.time <= within && course.speed_squared > 0.0)
            .min_by(|a, b| order(a).partial_cmp(&order(b)).unwrap());
        first.unwrap_or(Contact::none_within(within))
    }
}
