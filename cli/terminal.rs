//! Standard error and progress.

use std::io::Write;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rebattle_analyzer::escape;

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn say(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", escape::lines(text));
}

pub fn warn(text: &str) {
    say(&format!("warning: {}", escape::line(text)));
}

/// A path as it is safe to print, and to paste into a shell.
pub fn shown(path: &Path) -> String {
    let text = escape::line(&path.to_string_lossy()).into_owned();
    shlex::try_quote(&text).map_or(text.clone(), Into::into)
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"));
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
