//! This module handles Ctrl-C, SIGTERM and SIGHUP, so that work is put away properly and no temporary file is left.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use rebattle_host::is_signal_ignored;
use rebattle_host::temporary::remove_temporaries_before_exit;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};
use crate::status::Status;

/// Tools such as `timeout` deliver one signal twice. A Ctrl-C that comes this long after the first is a new one.
const REPEATED_CTRL_C: Duration = Duration::from_millis(200);
const WATCHER_STACK_BYTES: usize = 256 * 1024;

/// Whether the thread that watches for signals has been started.
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// While this is set, a signal asks the work to stop, and does not end the program.
static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// Whether a signal has come. The signal's handler sets this.
static IS_STOPPING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The handler puts the signal's number here.
static LAST_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Makes a file that grows past `ulimit -f` a failed write, which is reported. By default it kills the program.
pub fn survive_file_size_limit() -> Result<()> {
    // Any handler will do, so this one sets a flag that is never read.
    flag::register(SIGXFSZ, Arc::default())?;
    Ok(())
}

/// From now on, a signal that ends the program first removes its temporary files.
///
/// This takes a thread, and allocating is quicker in a process with only one. So only jobs that write files call it.
pub fn remove_temporaries_on_exit() -> Result<()> {
    let was_watching = IS_WATCHING.swap(true, Ordering::SeqCst);
    if was_watching {
        return Ok(());
    }
    start_watching().map_err(|cause| Error::usage(format!("can't watch for signals: {cause}")))
}

fn start_watching() -> io::Result<()> {
    let mut watched = vec![SIGINT, SIGTERM];
    // Under `nohup`, a hang-up is to change nothing.
    if !is_signal_ignored(SIGHUP) {
        watched.push(SIGHUP);
    }
    for &signal in &watched {
        // Handlers run in this order, so whoever sees the flag also sees the number.
        flag::register_usize(signal, Arc::clone(&LAST_SIGNAL), signal as usize)?;
        flag::register(signal, Arc::clone(&IS_STOPPING))?;
    }
    let signals = Signals::new(&watched)?;
    thread::Builder::new()
        .stack_size(WATCHER_STACK_BYTES)
        .spawn(|| end_when_signalled(signals))?;
    Ok(())
}

fn end_when_signalled(mut signals: Signals) {
    let mut first_arrival = None;
    for signal in signals.forever() {
        let since_first = first_arrival.get_or_insert_with(Instant::now).elapsed();
        let is_second_ctrl_c = signal == SIGINT && since_first > REPEATED_CTRL_C;
        if is_second_ctrl_c || !IS_DEFERRED.load(Ordering::SeqCst) {
            end_program(signal);
        }
    }
}

/// Removes the temporary files, and then dies of the signal as if it had not been caught.
fn end_program(signal: c_int) {
    remove_temporaries_before_exit();
    // This fails only for a signal that it doesn't know, and it knows those that are watched.
    low_level::emulate_default_handler(signal).ok();
}

/// While one of these exists, a signal only asks the work to stop. A second Ctrl-C still ends the program at once.
pub struct Interrupt(());

impl Interrupt {
    /// Begins to defer signals.
    pub fn catch() -> Result<Interrupt> {
        IS_DEFERRED.store(true, Ordering::SeqCst);
        remove_temporaries_on_exit()?;
        Ok(Interrupt(()))
    }

    /// Returns the flag that a signal sets.
    pub fn flag(&self) -> &'static AtomicBool {
        &IS_STOPPING
    }

    /// Whether no signal has come yet.
    pub fn keep_going(&self) -> bool {
        !IS_STOPPING.load(Ordering::Relaxed)
    }

    /// Returns the status of the last signal, or `Fine` if none has come.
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
