//! This module defines the result of comparing two runs. The names of the fields are also those of the JSON.

use rebattle_log::Frame;
use serde::Serialize;

use super::difference::Difference;
use super::one_step::OneStep;
use super::overlay::Overlay;

/// A comparison says how two runs differ.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The old side and the new side have these names, such as "recorded" and "now".
    pub sides: [&'static str; 2],
    /// The sides first differ here.
    pub departure: Option<Departure>,
    /// This says what differs when every tick is played afresh from the old side's state, if that state is known.
    pub one_step: Option<OneStep>,
    /// These are the curves of the game that departs.
    #[serde(skip)]
    pub overlay: Overlay,
}

/// A departure is the first tick on which two runs differ.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Departure {
    /// The tick is in this game.
    pub game: u32,
    /// This is the tick's number.
    pub tick: u32,
    /// This is the game time at the tick's end, in seconds.
    pub time: f64,
    /// These values are known to differ on that very tick.
    pub differences: Vec<Difference>,
    /// These are the old side's commands and events, of that tick and the two before.
    pub context: Vec<String>,
    /// If states are known only at keyframes, the next one is of this tick.
    pub keyframe_tick: Option<u32>,
    /// These values differ at that keyframe.
    pub keyframe_differences: Vec<Difference>,
}

impl Departure {
    /// Returns a departure on a frame's tick, with nothing known of the next keyframe.
    pub(crate) fn at(frame: &Frame, differences: Vec<Difference>, context: Vec<String>) -> Departure {
        Departure {
            game: frame.chunk.game(),
            tick: frame.tick,
            time: frame.seconds(),
            differences,
            context,
            keyframe_tick: None,
            keyframe_differences: Vec::new(),
        }
    }
}
