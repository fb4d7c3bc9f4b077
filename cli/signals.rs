//! Ctrl-C, SIGTERM and SIGHUP: putting work away properly, and leaving no temporary file behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rebattle_host::is_signal_ignored;
use rebattle_recorder::remove_temporaries_before_exit;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};
use crate::status::Status;

/// Tools such as `timeout` deliver one signal twice. A Ctrl-C that comes this long after the first is a new one.
const REPEATED_CTRL_C: Duration = Duration::from_millis(200);

static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// While this is set, a signal asks the work to stop, and does not end the program.
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static LAST_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Makes a file that grows past `ulimit -f` a failed write, which is reported. By default it kills the program.
pub fn survive_file_size_limit() -> Result<()> {
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// From now on, a signal that ends the program first removes its temporary files.
///
/// This takes a thread, and allocating is quicker in a process with only one. So only jobs that write files call it.
pub fn remove_temporaries_on_exit() -> Result<()> {
    if IS_WATCHING.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    start_watching().map_err(|cause| Error::usage(format!("can't watch for signals: {cause}")))
}

fn start_watching() -> std::io::Result<()> {
    let mut watched = vec![SIGINT, SIGTERM];
    // Under `nohup`, a hang-up is to change nothing.
    if !is_signal_ignored(SIGHUP) {
        watched.push(SIGHUP);
    }
    for &signal in &watched {
        flag::register_usize(signal, LAST_SIGNAL.clone(), signal as usize)?;
        flag::register(signal, IS_STOPPING.clone())?;
    }
    let signals = Signals::new(&watched)?;
    std::thread::Builder::new()
        .stack_size(256 * 1024)
        .spawn(|| end_when_signalled(signals))?;
    Ok(())
}

fn end_when_signalled(mut signals: Signals) {
    let mut first = None;
    for signal in signals.forever() {
        let user_insists = first.get_or_insert_with(Instant::now).elapsed() > REPEATED_CTRL_C && signal == SIGINT;
        if user_insists || !IS_DEFERRED.load(Ordering::SeqCst) {
            remove_temporaries_before_exit();
            _ = low_level::emulate_default_handler(signal);
        }
    }
}

/// While one of these exists, a signal only asks the work to stop. A second Ctrl-C still ends the program at once.
pub struct Interrupt(());

impl Interrupt {
    pub fn catch() -> Result<Interrupt> {
        IS_DEFERRED.store(true, Ordering::SeqCst);
        remove_temporaries_on_exit()?;
        Ok(Interrupt(()))
    }

    /// Returns the flag that a signal sets.
    pub fn flag(&self) -> &AtomicBool {
        &IS_STOPPING
    }

    pub fn keep_going(&self) -> bool {
        !IS_STOPPING.load(Ordering::Relaxed)
    }

    pub fn status(&self) -> Status {
        if self.keep_going() {
            Status::Fine
        } else {
            Status::Signalled(LAST_SIGNAL.load(Ordering::SeqCst) as u8)
        }
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        // After a signal the program is on its way out already, and should be left to report it.
        if self.keep_going() {
            IS_DEFERRED.store(false, Ordering::SeqCst);
        }
    }
}
