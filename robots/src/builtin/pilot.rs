//! What every built-in robot needs: knowing where it is, remembering walls, steering, and aiming.

use rebattle_engine::math::{Vec2, dir, max, min, rint, vec2, wrap};
use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{BODY, CANNON, Command, Message, Object, RADAR};

use super::tracker::Track;

// Numbers of `GameOption`.
const MAX_TURN: usize = 0;
const MAX_RADAR_TURN: usize = 2;
const SHOT_SPEED: usize = 8;
const SHOT_MAX_ENERGY: usize = 10;
const SHOT_RECHARGE: usize = 11;
const SEND_COORDINATES: usize = 14;

/// The side of a square on the map of obstacles.
const SQUARE: f64 = 1.25;
/// Faster than any rule allows. The engine caps it.
const FLAT_OUT: f64 = 32.0;

/// What the robot last ordered. Orders stand, so they are sent only when they change, which keeps logs small.
#[derive(Clone, Copy, Debug, Default)]
struct Orders {
    acceleration: f64,
    brake: f64,
    turn: f64,
    radar: f64,
    cannon: f64,
}

/// What the robot knows of the present game.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    time: f64,
    dt: f64,
    place: Vec2,
    heading: f64,
    ahead: Vec2,
    speed: f64,
    cannon: f64,
    radar: f64,
    /// What the radar sees, and how far off. A teammate counts as nothing.
    pub sight: Option<(Object, f64)>,
    /// The shot energy saved up.
    pub charge: f64,
    /// The thing being followed.
    pub target: Option<(Object, Track)>,
    on_target: bool,
    /// Which way the radar goes, and which way the robot turns from an obstacle: 1 or -1.
    radar_way: f64,
    escape_way: f64,
    escape_until: f64,
    reverse_until: f64,
    wander: f64,
    orders: Orders,
}

pub struct Pilot {
    pub now: Situation,
    options: [f64; 15],
    /// Squares in which a wall or a mine was seen: a row of bits for each y. It wraps round.
    obstacles: [u128; 128],
    random: Stream,
}

fn square(place: Vec2) -> (usize, u128) {
    // The offset keeps the numbers positive, so that cutting off the fraction rounds down.
    let number = |coordinate: f64| (coordinate * (1.0 / SQUARE) + 1e7) as i32 as usize % 128;
    (number(place.y), 1 << number(place.x))
}

/// To two decimals, which is all that steering needs and little for a log to keep.
fn coarse(value: f64) -> f64 {
    rint(value * 50.0) / 50.0 + 0.0
}

fn change(order: &mut f64, value: f64) -> bool {
    std::mem::replace(order, value) != value
}

/// The angle from the unit vector `ahead` to `towards`, to within 0.002: enough to aim by, and quicker than `atan2`.
fn angle_between(ahead: Vec2, towards: Vec2) -> f64 {
    use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};
    let (x, y) = (ahead.dot(towards), ahead.cross(towards));
    let slope = min(x.abs(), y.abs()) / max(max(x.abs(), y.abs()), 1e-9);
    let eighth = slope * (FRAC_PI_4 + (1.0 - slope) * (0.2447 + 0.0663 * slope));
    let quarter = if y.abs() > x.abs() { FRAC_PI_2 - eighth } else { eighth };
    (if x < 0.0 { PI - quarter } else { quarter }).copysign(y)
}

impl Pilot {
    pub fn new(seed: u64) -> Pilot {
        let random = Stream::new(seed, Purpose::Robot);
        Pilot { now: Situation::default(), options: [0.0; 15], obstacles: [0; 128], random }
    }

    fn either_way(&mut self) -> f64 {
        if self.random.fraction() < 0.5 { 1.0 } else { -1.0 }
    }

    #[inline(always)]
    pub fn read(&mut self, message: &Message) {
        let now = &mut self.now;
        match *message {
            Message::GameStarts => {
                self.now =
                    Situation { radar_way: self.either_way(), escape_way: self.either_way(), ..Situation::default() };
                self.obstacles = [0; 128];
            }
            Message::GameOption { option: option @ 0..15, value } => self.options[option as usize] = value,
            Message::Radar { distance, object, angle } => {
                (now.sight, now.radar) = (object.map(|it| (it, distance)), angle)
            }
            Message::RobotInfo { teammate: true, .. } => now.sight = None,
            Message::Coordinates { x, y, heading } if self.options[SEND_COORDINATES] == 2.0 => {
                (now.place, now.heading) = (vec2(x, y), heading);
            }
            Message::Info { time, speed, cannon } => {
                (now.dt, now.time, now.speed, now.cannon) = (time - now.time, time, speed, cannon)
            }
            Message::Collision { object: Object::Wall, angle } => {
                let (row, bit) = square(now.place + dir(now.heading + angle) * SQUARE);
                self.obstacles[row] |= bit;
                if dir(angle).x > 0.0 {
                    (now.escape_way, now.escape_until) = (-1.0_f64.copysign(dir(angle).y), now.time + 1.5);
                    now.reverse_until = now.time + 0.8;
                }
            }
            _ => {}
        }
    }

    /// Brings the estimates up to date with a tick's readings.
    pub fn take_stock(&mut self) {
        let now = &mut self.now;
        if self.options[SEND_COORDINATES] != 2.0 {
            now.heading += now.orders.turn * now.dt;
            now.place = now.place + now.ahead * (now.speed * now.dt);
        }
        now.ahead = dir(now.heading);
        now.charge = min(now.charge + self.options[SHOT_RECHARGE] * now.dt, self.options[SHOT_MAX_ENERGY]);
        now.target = now.target.and_then(|(object, track)| Some((object, track.coast(now.dt)?)));
        if let Some((Object::Wall | Object::Mine, distance @ ..40.0)) = now.sight {
            let (row, bit) = square(self.on_ray(distance));
            self.obstacles[row] |= bit;
        }
    }

    fn on_ray(&self, distance: f64) -> Vec2 {
        self.now.place + dir(self.now.heading + self.now.radar) * distance
    }

    /// Keeps the radar crossing and recrossing a target, or searching for one. `appeal` says how much a kind of
    /// object is wanted, 0 being not at all. Returns how far off the target is, and its angle from the body.
    #[inline(always)]
    pub fn follow(&mut self, appeal: impl Fn(Object) -> u8, say: &mut Vec<Command>) -> Option<(f64, f64)> {
        let mut on_target = false;
        if let Some((object, distance)) = self.now.sight.filter(|(object, _)| appeal(*object) > 0) {
            let place = self.on_ray(distance + 0.35);
            let is_nearer = |track: &Track| distance + 2.0 < (track.place - self.now.place).length();
            let track = match self.now.target {
                Some((old, track)) if old == object && !is_nearer(&track) => track.sighted(place),
                Some((old, _)) if appeal(old) > appeal(object) => None,
                _ => Some(Track::new(place)),
            };
            on_target = track.is_some();
            self.now.target = track.map(|track| (object, track)).or(self.now.target);
        }
        let now = &mut self.now;
        // A shot in the way says nothing about the target behind it.
        let is_hidden = matches!(now.sight, Some((Object::Shot, _)));
        if !is_hidden && std::mem::replace(&mut now.on_target, on_target) && !on_target {
            now.radar_way = -now.radar_way;
        }
        let found = now
            .target
            .map(|(_, track)| track.place - now.place)
            .map(|gap| (gap.length(), angle_between(now.ahead, gap)));
        let pace = match found {
            Some((distance, angle)) => {
                let astray = wrap(angle - now.radar);
                if astray.abs() * distance > 1.6 {
                    now.radar_way = 1.0_f64.copysign(astray);
                }
                if distance < 6.0 { 1.2 } else { 0.6 }
            }
            None => min(self.options[MAX_RADAR_TURN], 1.6),
        };
        let speed = coarse(now.radar_way * pace - now.orders.turn);
        if change(&mut now.orders.radar, speed) {
            say.push(Command::Rotate { parts: RADAR, speed });
        }
        found
    }

    /// Turns the cannon to where the target will be when a shot arrives, and fires once `energy` is saved up.
    pub fn fire_at_target(&mut self, distance: f64, energy: f64, say: &mut Vec<Command>) {
        let now = &mut self.now;
        let Some((_, track)) = now.target else { return };
        // A shot keeps the robot's own velocity.
        let drift = (track.velocity - now.ahead * now.speed) * (distance / self.options[SHOT_SPEED]);
        let angle = angle_between(now.ahead, track.place + drift - now.place);
        if wrap(angle - now.orders.cannon).abs() * distance > 0.25 && change(&mut now.orders.cannon, coarse(angle)) {
            say.push(Command::RotateTo { parts: CANNON, speed: FLAT_OUT, angle: now.orders.cannon });
        }
        if wrap(angle - now.cannon).abs() * distance < 0.4 && track.unseen_for < 0.3 {
            self.fire(energy, say);
        }
    }

    /// Fires `energy`, or the most that the rules allow, if it is saved up.
    pub fn fire(&mut self, energy: f64, say: &mut Vec<Command>) {
        let energy = min(energy, self.options[SHOT_MAX_ENERGY]);
        if self.now.charge >= energy {
            self.now.charge -= energy;
            say.push(Command::Shoot(energy));
        }
    }

    /// Swings the cannon and the radar round together, back over any enemy that they have just passed.
    pub fn swing_turret(&mut self, say: &mut Vec<Command>) {
        let now = &mut self.now;
        let on_target = matches!(now.sight, Some((Object::Robot, _)));
        if !matches!(now.sight, Some((Object::Shot, _)))
            && std::mem::replace(&mut now.on_target, on_target)
            && !on_target
        {
            now.radar_way = -now.radar_way;
        }
        let speed = coarse(now.radar_way * 0.8 - now.orders.turn);
        if change(&mut now.orders.radar, speed) {
            say.push(Command::Rotate { parts: CANNON | RADAR, speed });
        }
    }

    /// An angle to steer by that changes now and then.
    pub fn wander(&mut self) -> f64 {
        if self.random.fraction() < 0.4 * self.now.dt {
            self.now.wander = self.random.between(-0.25, 0.25);
        }
        self.now.wander
    }

    fn is_blocked(&self, offset: Vec2) -> bool {
        let (row, bit) = square(self.now.place + offset);
        self.obstacles[row] & bit != 0
    }

    /// Steers towards an angle from the body at about `speed`, but turns away from a wall ahead.
    pub fn drive(&mut self, angle: f64, speed: f64, say: &mut Vec<Command>) {
        let (ahead, reach) = (self.now.ahead, 1.2 + 0.8 * self.now.speed);
        let has_clear_view = self.now.target.is_some_and(|(_, track)| track.unseen_for < 0.3) && angle.abs() < 0.3;
        let is_blocked = speed > 0.0
            && !has_clear_view
            && (self.is_blocked(ahead * reach) || self.is_blocked(ahead * (reach / 2.0)));
        if is_blocked {
            let side = |way: f64| self.is_blocked((ahead + ahead.perp() * way) * (0.6 * reach));
            if self.now.time > self.now.escape_until + 1.0 && side(self.now.escape_way) {
                self.now.escape_way = -self.now.escape_way;
            }
            self.now.escape_until = self.now.time + 0.4;
        }
        let now = &mut self.now;
        let (angle, speed) = match now.time < now.escape_until {
            true => (now.escape_way, if is_blocked { 0.4 } else { min(speed, 1.2) }),
            false => (angle, if angle.abs() > 1.0 { min(speed, 1.0) } else { speed }),
        };
        let turn = coarse(rint((angle * 8.0).clamp(-3.0, 3.0)) / 3.0 * min(self.options[MAX_TURN], 1.0) * 0.98);
        if change(&mut now.orders.turn, turn) {
            say.push(Command::Rotate { parts: BODY, speed: turn });
        }
        // Between the two thresholds the last order stands, so that it doesn't change on every tick.
        let (acceleration, brake) = match speed - now.speed {
            _ if speed < 0.0 || now.time < now.reverse_until => (-0.5, 0.0),
            0.3.. => (2.0, 0.0),
            ..-0.5 => (-0.5, 1.0),
            ..0.0 => (0.0, if speed == 0.0 { 1.0 } else { 0.0 }),
            _ => (max(now.orders.acceleration, 0.0), now.orders.brake),
        };
        if change(&mut now.orders.acceleration, acceleration) {
            say.push(Command::Accelerate(acceleration));
        }
        if change(&mut now.orders.brake, brake) {
            say.push(Command::Brake(brake));
        }
    }
}
