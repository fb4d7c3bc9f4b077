//! This module defines events, which tell charts, statistics and reports what happened in a tick.

use crate::digest::fold_words;
use crate::state::RobotId;

/// Declares [`EventKind`] from a list of its variants and their names.
macro_rules! event_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// This says what an [`Event`] is. Logs hold indexes into this list, so new kinds go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum EventKind { $($(#[$doc])* $variant,)* }

        impl EventKind {
            /// This lists every kind, in order.
            pub const ALL: &[EventKind] = &[$(EventKind::$variant),*];

            /// Returns the kind's name in reports and in a scenario's `expect`.
            pub fn name(self) -> &'static str {
                match self {
                    $(EventKind::$variant => $name,)*
                }
            }
        }
    };
}

event_kinds! {
    /// `robot` fired a shot of energy `value`, and paid the penalty.
    ShotFired = "shot-fired",
    /// `robot` was hit by a shot of `by`.
    ShotHit = "shot-hit",
    /// `robot` collided with `by`. Each of the two robots gets such an event.
    RobotCollision = "robot-collision",
    /// `robot` bounced off a wall.
    WallCollision = "wall-collision",
    /// `robot` ran into a mine.
    MineHit = "mine-hit",
    /// `robot` ate a cookie.
    CookieEaten = "cookie-eaten",
    /// `robot` exited or was disqualified, and lost all its energy.
    Forfeit = "forfeit",
    /// The energy of `robot` changed, and the original's text log doesn't say why.
    EnergyChange = "energy-change",
    /// `robot` left the game with `value` points. `by` dealt the fatal blow.
    Death = "death",
    /// `robot` was alive when the game ended, with `value` points.
    Survival = "survival",
    /// `robot` now stands at `value` points or, with no robot, every living one does.
    Points = "points",
    /// Two shots became one, which belongs to `robot`.
    ShotMerge = "shot-merge",
    /// Two shots met, and both ended.
    ShotCancel = "shot-cancel",
    /// A shot of `robot` destroyed a cookie.
    CookieShot = "cookie-shot",
    /// A shot of `robot` destroyed a mine.
    MineShot = "mine-shot",
    /// A cookie of energy `value` appeared.
    CookieAppears = "cookie-appears",
    /// A mine of energy `value` appeared.
    MineAppears = "mine-appears",
    /// The muzzle of `robot` was blocked, so its shot struck at once.
    PointBlank = "point-blank",
    /// `robot` had not finished its turn.
    LateTurn = "late-turn",
}

impl EventKind {
    /// Returns whether `change` and `energy` mean something in an event of this kind. Such kinds are listed first.
    pub fn changes_energy(self) -> bool {
        self <= EventKind::EnergyChange
    }

    /// Returns whether `value` means something in an event of this kind.
    pub fn has_value(self) -> bool {
        use EventKind::*;
        matches!(
            self,
            ShotFired | Death | Survival | Points | CookieAppears | MineAppears
        )
    }

    /// Returns whether `by` means something in an event of this kind.
    pub fn has_by(self) -> bool {
        matches!(self, EventKind::ShotHit | EventKind::RobotCollision | EventKind::Death)
    }
}

/// An event is one thing that happened. [`EventKind`] says which fields mean something; the others are zero or `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// This says what happened.
    pub kind: EventKind,
    /// This is the robot that it happened to.
    pub robot: Option<RobotId>,
    /// This is the robot that caused it.
    pub by: Option<RobotId>,
    /// This is a number of points, or the energy of a shot, a cookie or a mine.
    pub value: f64,
    /// The robot's energy changed by this much.
    pub change: f64,
    /// This is the robot's energy afterwards.
    pub energy: f64,
}

impl Event {
    /// Returns an event whose other fields are zero or `None`.
    pub fn new(kind: EventKind, robot: Option<RobotId>) -> Event {
        Event {
            kind,
            robot,
            by: None,
            value: 0.0,
            change: 0.0,
            energy: 0.0,
        }
    }

    /// Returns an event of the robot with this index.
    pub fn of(kind: EventKind, robot: usize) -> Event {
        Event::new(kind, Some(RobotId::at(robot)))
    }

    /// Takes the event into a tick's digest.
    pub(crate) fn fold_into(&self, hash: u64) -> u64 {
        let robot = u64::from(RobotId::number_of(self.robot));
        let by = u64::from(RobotId::number_of(self.by));
        let head = (self.kind as u64) << 32 | robot << 16 | by;
        fold_words(
            hash,
            &[head, self.value.to_bits(), self.change.to_bits(), self.energy.to_bits()],
        )
    }
}
