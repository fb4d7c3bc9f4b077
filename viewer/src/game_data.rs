//! Replaying one game into the block of data that a page holds for it.

use std::io::{self, BufWriter};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rebattle_analyzer::chart::{RobotCurves, read_curves};
use rebattle_analyzer::curve::Curve;
use rebattle_engine::{Robot, RobotId};
use rebattle_log::{Frame, Log, Replay, Selection, Span, StateSource};
use serde::Serialize;

use crate::drawings::Drawings;
use crate::numbers::{DeltaColumn, round_to_hundredths};
use crate::objects::ObjectHistories;
use crate::robots::RobotHistory;
use crate::{Error, PageLimit, Result};

/// A game may have at most this many robots, shots, cookies and mines, summed over its ticks.
const MOST_OBJECT_TICKS: usize = 20_000_000;
/// The robots of a game may send and receive at most this many bytes.
const MOST_MESSAGE_BYTES: usize = 1_000_000_000;
/// Robots may draw only at this debug level.
const DRAWING_DEBUG_LEVEL: u32 = 5;
const CURVE_COLUMNS: usize = 500;
const COMPRESSION_BUFFER_BYTES: usize = 64 * 1024;

/// Returns some ticks of a game as JSON, compressed and in base 64. The page unpacks only the game that it shows.
pub fn packed_game(log: &Log, game: u32, span: Span) -> Result<String> {
    let whole_game = Selection::game(game);
    let mut data = replay_game(log, Selection { span, ..whole_game })?;
    let curves = read_curves(log, whole_game)?;
    data.curves = curves.robots.iter().map(FlatCurves::of).collect();
    Ok(pack(&data)?)
}

fn replay_game(log: &Log, selection: Selection) -> Result<GameData> {
    let mut data = GameData {
        robots: vec![RobotHistory::default(); log.header.robots.len()],
        ..GameData::default()
    };
    let mut robots_before: Vec<Robot> = Vec::new();
    let mut replay = Replay::new(log, selection, StateSource::Approximate);
    while let Some(frame) = replay.next_frame()? {
        if let Some(opening) = frame.opening {
            robots_before.clone_from(&opening.robots);
        }
        let frame_index = data.ticks.len();
        data.add_frame(frame_index, &frame);
        if log.rules.debug_level == DRAWING_DEBUG_LEVEL {
            data.drawings.add_frame(frame_index, &frame, &robots_before);
        }
        robots_before.clone_from(&frame.state.robots);
        if let Some(limit) = data.passed_limit() {
            return Err(Error::too_large(log, limit));
        }
    }
    data.is_approximate = replay.has_departed();
    replay.finish()?;
    Ok(data)
}

fn pack(data: &GameData) -> io::Result<String> {
    let compressor = GzEncoder::new(Vec::new(), Compression::default());
    let mut writer = BufWriter::with_capacity(COMPRESSION_BUFFER_BYTES, compressor);
    serde_json::to_writer(&mut writer, data)?;
    let compressed = writer.into_inner()?.finish()?;
    Ok(BASE64_STANDARD.encode(compressed))
}

/// This is what the script calls `Game`.
#[derive(Default, Serialize)]
struct GameData {
    /// The column holds the number of each frame's tick.
    ticks: DeltaColumn,
    /// The column holds the game time at each frame's end.
    times: DeltaColumn,
    robots: Vec<RobotHistory>,
    #[serde(rename = "things")]
    objects: ObjectHistories,
    drawings: Drawings,
    /// There is one for each robot. They cover the whole game, whichever of its ticks are selected.
    curves: Vec<FlatCurves>,
    /// Whether this engine departed from the log.
    #[serde(rename = "approximate")]
    is_approximate: bool,
    /// This counts the robots, shots, cookies and mines of all the frames so far.
    #[serde(skip)]
    object_ticks: usize,
}

impl GameData {
    fn add_frame(&mut self, frame_index: usize, frame: &Frame) {
        self.ticks.push_in_thousandths(frame.tick.into());
        self.times.push_in_thousandths(frame.seconds());
        for (index, robot) in self.robots.iter_mut().enumerate() {
            robot.add_frame(frame, RobotId::at(index));
        }
        self.objects.add_frame(frame_index, frame.state);
        self.object_ticks += self.robots.len() + self.objects.present_count();
    }

    /// Returns the limit that the frames so far have passed, if they have passed one.
    fn passed_limit(&self) -> Option<PageLimit> {
        if self.object_ticks > MOST_OBJECT_TICKS {
            return Some(PageLimit::ObjectTicks {
                per_game: MOST_OBJECT_TICKS,
            });
        }
        let message_bytes: usize = self.robots.iter().map(RobotHistory::message_bytes).sum();
        if message_bytes > MOST_MESSAGE_BYTES {
            return Some(PageLimit::MessageBytes {
                per_game: MOST_MESSAGE_BYTES,
            });
        }
        None
    }
}

/// These are a robot's curves, each as a list of times and values in turn.
#[derive(Serialize)]
struct FlatCurves {
    energy: Vec<f64>,
    dealt: Vec<f64>,
    score: Vec<f64>,
    death: Option<f64>,
}

impl FlatCurves {
    fn of(curves: &RobotCurves) -> FlatCurves {
        FlatCurves {
            energy: flatten(&curves.energy),
            dealt: flatten(&curves.dealt),
            score: flatten(&curves.score),
            death: curves.death,
        }
    }
}

fn flatten(curve: &Curve) -> Vec<f64> {
    let mut numbers = Vec::new();
    for point in curve.thinned(CURVE_COLUMNS) {
        numbers.push(round_to_hundredths(point.time));
        numbers.push(round_to_hundredths(point.value));
    }
    numbers
}
