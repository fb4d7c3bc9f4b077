//! What to try after an error or a warning. The libraries know nothing of flags and subcommands, so those are named here.
//!
//! Each function returns the text that follows the error's own message, which may be none.

use rebattle_analyzer::chart::ChartError;
use rebattle_host::{HostError, Refusal, Remark, StartFailure};
use rebattle_recorder::IncidentKind;

use crate::terminal::shown;

/// This follows the refusal of a change to a game that is taken over.
pub const FOR_FRESH_GAME: &str =
    "; to play it from its start with that change, use `rebattle clip --game`, and give the clip to --like";

/// This ends a long run that could have used more cores.
pub const FOR_ONE_CORE: &str = "hint: programs keep their processes, so this run played one game at a time; with \
     --restart-every 20 they start afresh every 20 games, and those blocks play on all cores";

/// This is said of built-in robots and a log of release 0.1.0.
pub const FOR_OLD_BUILT_INS: &str =
    "the log is of release 0.1.0, and today's built-in robots play its later games otherwise";

pub fn for_log(error: &rebattle_log::Error) -> &'static str {
    use rebattle_log::Error;
    match error {
        Error::Departs { .. } => "; `rebattle verify` says how it departs",
        Error::SeveralGames { .. } => "; choose one with --game",
        Error::NoSuchTicks { .. } => "; `rebattle info` lists what it has",
        _ => "",
    }
}

pub fn for_recorder(error: &rebattle_recorder::Error) -> String {
    use rebattle_recorder::Error;
    match error {
        Error::Exists { .. } => "; choose another name, or add --force to replace it".into(),
        Error::UnfinishedLog { .. } => {
            "; choose another name, or keep that log with `rebattle convert` and then remove it, or add --force to \
             lose it"
                .into()
        }
        Error::NoRoom { .. } => " (try --set arena_scale=2)".into(),
        Error::NoRoomAtScenarioStart { .. } => "; change the scenario, or add --starts random".into(),
        Error::NothingRecorded => "; use `rebattle run` with --like LOG --game G".into(),
        Error::OtherSeats { .. } => "; the robot recorded keeps a seat's recorded commands".into(),
        Error::RuleOfRecordedGame { .. } => FOR_FRESH_GAME.into(),
        Error::InScenario { cause, .. } => for_recorder(cause),
        Error::Host(error) => for_host(error),
        _ => String::new(),
    }
}

fn for_host(error: &HostError) -> String {
    match error {
        HostError::CannotConfine(_) => "; if you trust the robots, --trust all runs them unconfined".into(),
        HostError::CannotStart { cause, .. } => match cause {
            StartFailure::Not64Bit { .. } => "; build it for 64 bits, or run it unconfined with --trust".into(),
            StartFailure::MissingDependency {
                refusal: Some(refusal), ..
            } => format!("; it {refusal}{}", for_refusal(refusal)),
            _ => String::new(),
        },
        _ => String::new(),
    }
}

pub fn for_refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Path(path) if path.exists() => format!("; if it needs that, add --allow {}", shown(path)),
        Refusal::Path(path) => format!(
            "; if it needs that, add --allow {} (if it is to be a folder, make it first)",
            shown(path)
        ),
        Refusal::Memory => "; if it needs more, raise --memory".into(),
        _ => "; if it needs that and you trust it, add --trust with its file's name".into(),
    }
}

pub fn for_incident(kind: &IncidentKind) -> String {
    let hint = match kind {
        IncidentKind::Remark(remark) => return for_remark(remark),
        IncidentKind::Exited(_) => "; `rebattle dump --messages` shows its last ticks",
        IncidentKind::ExitedInRehearsal(_) => "; `rebattle rerun` shows why",
        IncidentKind::OtherRotationReports => "; to change it, play from the robot's start-up",
        IncidentKind::Disqualified | IncidentKind::CpuTimeLow => "; make it faster, or raise the rule cpu_extra",
        IncidentKind::NoName => "; answer Initialize 1 with Name and Colour, and flush the output",
        IncidentKind::NoColour => "; answer Initialize 1 with Name and Colour",
        IncidentKind::NoCommand => "; use Print, or standard error, for other text",
        IncidentKind::UnreadableNumber => "; write numbers with digits and a point",
        IncidentKind::NotFinite => "; look for a division by zero",
        IncidentKind::WrongMoment => {
            "; Name, Colour and RobotOption are for start-up, and drawing needs --debug-level 5"
        }
        _ => "",
    };
    hint.into()
}

fn for_remark(remark: &Remark) -> String {
    let hint = match remark {
        Remark::Refused(refusal) => return for_refusal(refusal),
        Remark::SlowStart => "; give it longer, as with --set startup_time=10",
        Remark::Unflushed | Remark::NoEndOfTurn => "; flush after each answer, as with fflush(stdout) or flush=True",
        Remark::Spins => "; call pause() or sleep() in its main loop",
        Remark::Runaway | Remark::Overslept => "; `rebattle rerun --pause-at` stops it there for a debugger",
        Remark::Flood | Remark::TooMuchStandardError => "; have it write less",
        Remark::UnreadInput => "; have it read until nothing is left",
        Remark::SetsRealPace | Remark::WaitsOutside => "; have it end its own turns, with RobotOption 2 -100",
        Remark::Overtaken => "; lower the rule timescale, or use --clock lockstep",
        _ => "",
    };
    hint.into()
}

pub fn for_analyzer(error: &rebattle_analyzer::Error) -> String {
    use rebattle_analyzer::Error;
    match error {
        Error::SeveralSequences { .. } => "; choose one with --sequence".into(),
        Error::NoCommands { .. } => "; info, dump, stats, plot and view can read it".into(),
        Error::NoWholeGame => "; `info` and `plot --game` show unfinished games".into(),
        Error::TooManyCommands { .. } => "; choose fewer --ticks".into(),
        Error::Chart(ChartError::NoWholeGame { losses }) => format!("; try --game. {}", losses.join("; ")),
        _ => String::new(),
    }
}

pub fn for_viewer(error: &rebattle_viewer::Error) -> &'static str {
    match error {
        rebattle_viewer::Error::TooLarge { .. } => "; choose less with --game and --ticks",
        _ => "",
    }
}
