//! A robot's state and messages in every frame of a game.

use std::collections::BTreeMap;

use rebattle_analyzer::conversation::conversation;
use rebattle_engine::{Robot, RobotId};
use rebattle_log::Frame;
use serde::{Serialize, Serializer};

use crate::numbers::DeltaColumn;
use crate::transcript::{PackedTranscript, Transcript};

/// This is one number that the page shows of a robot.
struct ShownField {
    /// The script knows it by this name.
    name: &'static str,
    read: fn(&Robot) -> f64,
}

impl ShownField {
    const fn new(name: &'static str, read: fn(&Robot) -> f64) -> ShownField {
        ShownField { name, read }
    }
}

const SHOWN_FIELDS: [ShownField; 10] = [
    ShownField::new("x", |robot| robot.x),
    ShownField::new("y", |robot| robot.y),
    ShownField::new("heading", |robot| robot.heading),
    ShownField::new("cannon", |robot| robot.cannon),
    ShownField::new("radar", |robot| robot.radar),
    ShownField::new("speed", |robot| robot.velocity().length()),
    ShownField::new("energy", |robot| robot.energy),
    ShownField::new("shotEnergy", |robot| robot.shot_energy),
    ShownField::new("points", |robot| robot.points),
    ShownField::new("alive", |robot| if robot.is_alive() { 1.0 } else { 0.0 }),
];

/// This is what has been gathered of one robot so far.
#[derive(Clone, Default)]
pub struct RobotHistory {
    /// There is one row of the shown fields for each frame. They are sorted into columns only as they are written,
    /// because adding to every column of every robot in each frame would miss the CPU's caches.
    rows: Vec<[f64; SHOWN_FIELDS.len()]>,
    transcript: Transcript,
}

/// This is a robot's history as it is written, which the script calls `Reel`.
#[derive(Serialize)]
struct PackedRobot<'a> {
    /// The key is the name of a shown field.
    #[serde(rename = "tracks")]
    columns: BTreeMap<&'static str, DeltaColumn>,
    #[serde(flatten)]
    transcript: PackedTranscript<'a>,
}

impl RobotHistory {
    pub fn add_frame(&mut self, frame: &Frame, robot: RobotId) {
        let state = &frame.state.robots[robot.index()];
        self.rows.push(SHOWN_FIELDS.map(|field| (field.read)(state)));
        self.transcript.add_frame(conversation(frame, robot));
    }

    /// Returns the size of all that the robot has sent and received so far.
    pub fn message_bytes(&self) -> usize {
        self.transcript.len()
    }

    fn pack(&self) -> PackedRobot<'_> {
        let mut columns = BTreeMap::new();
        for (index, field) in SHOWN_FIELDS.iter().enumerate() {
            let mut column = DeltaColumn::default();
            for row in &self.rows {
                column.push_in_thousandths(row[index]);
            }
            columns.insert(field.name, column);
        }
        PackedRobot {
            columns,
            transcript: self.transcript.pack(),
        }
    }
}

impl Serialize for RobotHistory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.pack().serialize(serializer)
    }
}
