//! What happened in a tick, for charts, statistics and reports.

use crate::digest::fold_words;
use crate::state::RobotId;

macro_rules! event_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What an [`Event`] is. Logs hold places in this list, so new ones go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum EventKind { $($(#[$doc])* $variant,)* }

        impl EventKind {
            /// Every kind.
            pub const ALL: &[EventKind] = &[$(EventKind::$variant),*];

            /// Its name in reports and in a scenario's `expect`.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

event_kinds! {
    /// `robot` fired a shot of energy `value`, and paid the penalty.
    ShotFired = "shot-fired",
    /// `robot` was hit by a shot of `by`.
    ShotHit = "shot-hit",
    /// `robot` collided with `by`. There is one for each of the two.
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
    /// Whether its `change` and `energy` mean something.
    pub fn changes_energy(self) -> bool {
        self <= EventKind::EnergyChange
    }

    /// Whether its `value` means something.
    pub fn has_value(self) -> bool {
        use EventKind::*;
        matches!(self, ShotFired | Death | Survival | Points | CookieAppears | MineAppears)
    }

    /// Whether its `by` means something.
    pub fn has_by(self) -> bool {
        matches!(self, EventKind::ShotHit | EventKind::RobotCollision | EventKind::Death)
    }
}

/// One thing that happened. [`EventKind`] says what the fields mean; the others are zero or `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub robot: Option<RobotId>,
    /// Who caused it.
    pub by: Option<RobotId>,
    /// Points, or the energy of a shot, a cookie or a mine.
    pub value: f64,
    /// How much the robot's energy changed.
    pub change: f64,
    /// The robot's energy afterwards.
    pub energy: f64,
}

impl Event {
    /// An event with nothing more to say.
    pub fn new(kind: EventKind, robot: Option<RobotId>) -> Event {
        Event { kind, robot, by: None, value: 0.0, change: 0.0, energy: 0.0 }
    }

    /// An event of the robot at this place in the roster.
    pub fn of(kind: EventKind, robot: usize) -> Event {
        Event::new(kind, Some(RobotId::at(robot)))
    }

    pub(crate) fn fold_into(&self, hash: u64) -> u64 {
        let number = |robot| u64::from(RobotId::number_of(robot));
        let head = (self.kind as u64) << 32 | number(self.robot) << 16 | number(self.by);
        fold_words(hash, &[head, self.value.to_bits(), self.change.to_bits(), self.energy.to_bits()])
    }
}
