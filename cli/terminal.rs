//! This module writes to standard error: remarks, warnings and progress.

use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rebattle_analyzer::escape;

/// Writes a line to standard error.
pub fn say(text: &str) {
    // There is nowhere to report that this failed.
    writeln!(io::stderr(), "{}", escape::lines(text)).ok();
}

/// Writes a warning to standard error, on one line.
pub fn warn(text: &str) {
    say(&format!("warning: {}", escape::line(text)));
}

/// Returns a path in a form that is safe to print, and to paste into a shell.
pub fn shown(path: &Path) -> String {
    let text = path.to_string_lossy();
    let escaped = escape::line(&text);
    match shlex::try_quote(&escaped) {
        Ok(quoted) => quoted.into_owned(),
        Err(_) => escaped.to_string(),
    }
}

/// Makes a bar that is drawn on standard error, if that is a terminal, and is cleared when it is dropped.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:40}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}
