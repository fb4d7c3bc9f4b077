//! Following each shot, cookie and mine through the frames of a game.

use std::collections::BTreeMap;

use rebattle_engine::math::Vec2;
use rebattle_engine::{Item, Object, RobotId, Shot, State};
use serde::Serialize;

use crate::numbers::{DeltaColumn, round_to_hundredths};

/// These are all the shots, cookies and mines of a game so far.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct ObjectHistories {
    /// They are in the order in which the objects appeared.
    histories: Vec<ObjectHistory>,
    /// This gives the index in `histories` of each object in the last frame.
    #[serde(skip)]
    present: BTreeMap<ObjectKey, usize>,
}

/// This is a shot, a cookie or a mine, from the frame in which it appears. The script calls it `Thing`.
#[derive(Serialize)]
struct ObjectHistory {
    /// This is the protocol's number for its kind.
    kind: u8,
    #[serde(rename = "first")]
    first_frame: usize,
    /// This is the index of the robot that fired it.
    owner: Option<usize>,
    energy: f64,
    x: DeltaColumn,
    y: DeltaColumn,
}

/// A key identifies an object from one frame to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ObjectKey {
    kind: Object,
    id: u32,
}

/// This is an object as one frame has it.
struct ObjectInFrame {
    key: ObjectKey,
    centre: Vec2,
    /// The energy is already rounded as the page holds it.
    energy: f64,
    owner: Option<RobotId>,
}

impl ObjectHistories {
    /// Returns the number of objects in the last frame.
    pub fn present_count(&self) -> usize {
        self.present.len()
    }

    pub fn add_frame(&mut self, frame_index: usize, state: &State) {
        let present_before = std::mem::take(&mut self.present);
        for object in objects_in(state) {
            let index = match present_before.get(&object.key) {
                // A shot that has merged with another has a new energy, and so begins a new history.
                Some(&index) if self.histories[index].energy == object.energy => index,
                _ => self.begin_history(frame_index, &object),
            };
            let history = &mut self.histories[index];
            history.x.push_in_thousandths(object.centre.x);
            history.y.push_in_thousandths(object.centre.y);
            self.present.insert(object.key, index);
        }
    }

    /// Adds a history that has no positions yet, and returns its index.
    fn begin_history(&mut self, frame_index: usize, object: &ObjectInFrame) -> usize {
        self.histories.push(ObjectHistory {
            kind: object.key.kind as u8,
            first_frame: frame_index,
            owner: object.owner.map(RobotId::index),
            energy: object.energy,
            x: DeltaColumn::default(),
            y: DeltaColumn::default(),
        });
        self.histories.len() - 1
    }
}

fn objects_in(state: &State) -> impl Iterator<Item = ObjectInFrame> {
    let shots = state.shots.iter().map(ObjectInFrame::of_shot);
    let cookies = state
        .cookies
        .iter()
        .map(|cookie| ObjectInFrame::of_item(Object::Cookie, cookie));
    let mines = state
        .mines
        .iter()
        .map(|mine| ObjectInFrame::of_item(Object::Mine, mine));
    shots.chain(cookies).chain(mines)
}

impl ObjectInFrame {
    fn of_shot(shot: &Shot) -> ObjectInFrame {
        ObjectInFrame {
            key: ObjectKey {
                kind: Object::Shot,
                id: shot.id,
            },
            centre: shot.centre(),
            energy: round_to_hundredths(shot.energy),
            owner: shot.owner,
        }
    }

    fn of_item(kind: Object, item: &Item) -> ObjectInFrame {
        ObjectInFrame {
            key: ObjectKey { kind, id: item.id },
            centre: item.centre(),
            energy: round_to_hundredths(item.energy),
            owner: None,
        }
    }
}
