//! What to try after an error. The libraries know nothing of flags and subcommands, so those are named here.
//!
//! Each function returns the text that follows the error's own message, which may be none.

use rebattle_analyzer::chart::ChartError;

pub fn for_log(error: &rebattle_log::Error) -> &'static str {
    use rebattle_log::Error;
    match error {
        Error::Departs { .. } => "; `rebattle verify` says how it departs",
        Error::SeveralGames { .. } => "; choose one with --game",
        Error::NoSuchTicks { .. } => "; `rebattle info` lists what it has",
        _ => "",
    }
}

pub fn for_recorder(error: &rebattle_recorder::Error) -> &'static str {
    use rebattle_recorder::Error;
    match error {
        Error::Exists { .. } => "; choose another name, or add --force to replace it",
        Error::UnfinishedLog { .. } => {
            "; choose another name, or keep that log with `rebattle convert` and then remove it, or add --force to \
             lose it"
        }
        Error::NoRoom { .. } => " (try --set arena_scale=2)",
        Error::InScenario { cause, .. } => for_recorder(cause),
        _ => "",
    }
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
