//! Standard error, progress, and Ctrl-C.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rebattle_analyzer::{Result, safe};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::flag;

use crate::status::Status;

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn say(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", safe::lines(text));
}

pub fn warn(text: &str) {
    say(&format!("warning: {}", safe::line(text)));
}

/// A path as it is safe to print, and to paste into a shell.
pub fn shown(path: &Path) -> String {
    let text = safe::line(&path.to_string_lossy()).into_owned();
    shlex::try_quote(&text).map_or(text.clone(), Into::into)
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"));
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

/// Catches Ctrl-C and SIGTERM, so that work can be put away properly. A second one ends the program at once.
pub struct Interrupt {
    pub flag: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    pub fn catch() -> Result<Interrupt> {
        let interrupt = Interrupt { flag: Arc::default(), signal: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, interrupt.flag.clone())?;
            flag::register_usize(signal, interrupt.signal.clone(), signal as usize)?;
            flag::register(signal, interrupt.flag.clone())?;
        }
        // A file past `ulimit -f` is then a failed write, which is reported.
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(interrupt)
    }

    pub fn keep_going(&self) -> bool {
        !self.flag.load(Ordering::Relaxed)
    }

    pub fn status(&self) -> Status {
        if self.keep_going() { Status::Fine } else { Status::Signalled(self.signal.load(Ordering::Relaxed) as u8) }
    }
}
