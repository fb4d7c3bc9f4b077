//! What every chart of one game is given to draw from.

use rebattle_engine::Arena;
use rebattle_log::GameRecord;

use super::curves::RobotCurves;
use super::trails::Trails;
use crate::chart::style::RobotStyle;

/// This is a game that is ready to be drawn. Its lists are in the order of the roster.
pub struct ChartedGame<'a> {
    pub record: &'a GameRecord,
    pub curves: &'a [RobotCurves],
    pub styles: &'a [RobotStyle],
    pub arena: &'a Arena,
    /// These are empty unless `GameChart::shows_trails` asks for them.
    pub trails: &'a Trails,
}
