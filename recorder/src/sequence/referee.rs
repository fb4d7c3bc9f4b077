//! Waiting for robots, and deciding whether what came of it may go into a game. Only a robot's own act is a forfeit.

use std::time::{Duration, Instant};

use rebattle_robots::{Host, HostError};

use crate::{Error, Writer};

/// A service manager signals the processes of a job one by one, and the host's turn may come this long after a robot's.
const STOP_DELAY: Duration = Duration::from_millis(500);

/// Why play ended before the last game did.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The caller asked for it.
    Stopped,
    /// The robot at this place in the roster died of a signal that it may not have sent itself.
    Killed(usize),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// What is done when a robot dies of a signal that someone else may have sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnKill {
    /// Play halts, so that the sequence can be played again.
    Halt,
    /// The robot forfeits, unless the host is told to stop at about the same time.
    Forfeit,
}

/// The robots of a sequence, and the one way to wait for them.
pub(crate) struct Referee<'a> {
    pub host: Host,
    /// Whether any robot's process has ended.
    pub has_seen_an_exit: bool,
    keep_going: &'a mut dyn FnMut() -> bool,
    on_kill: OnKill,
    /// These robots have died of a signal before, so they are taken to kill themselves.
    self_killers: Vec<usize>,
}

impl<'a> Referee<'a> {
    pub fn new(
        host: Host,
        on_kill: OnKill,
        self_killers: &[usize],
        keep_going: &'a mut dyn FnMut() -> bool,
    ) -> Referee<'a> {
        Referee { host, has_seen_an_exit: false, keep_going, on_kill, self_killers: self_killers.to_vec() }
    }

    /// Lets the host wait for robots, and meanwhile keeps the log, if there is one yet, on the disk. The host's batches
    /// may be played only if this succeeds.
    #[inline]
    pub fn wait<T>(
        &mut self,
        mut writer: Option<&mut Writer>,
        wait: impl FnOnce(&mut Host, &mut dyn FnMut() -> bool) -> Result<T, HostError>,
    ) -> Result<T, Halt> {
        let mut halt = None;
        let outcome = wait(&mut self.host, &mut || {
            if halt.is_none() {
                halt = attend(writer.as_deref_mut(), self.keep_going).err();
            }
            halt.is_none()
        });
        if let Some(halt) = halt {
            return Err(halt);
        }
        let answer = outcome.map_err(Error::from)?;
        if !self.host.exits().is_empty() {
            self.judge_exits(writer)?;
        }
        Ok(answer)
    }

    #[cold]
    fn judge_exits(&mut self, mut writer: Option<&mut Writer>) -> Result<(), Halt> {
        self.has_seen_an_exit = true;
        // Whatever stops the host may have reached the robots too.
        attend(writer.as_deref_mut(), self.keep_going)?;
        let mut stop_is_awaited_until = Instant::now();
        for exit in self.host.exits() {
            if exit.may_be_from_outside && !self.self_killers.contains(&exit.robot) {
                if self.on_kill == OnKill::Halt {
                    return Err(Halt::Killed(exit.robot));
                }
                self.self_killers.push(exit.robot);
                stop_is_awaited_until = Instant::now() + STOP_DELAY;
            }
        }
        while Instant::now() < stop_is_awaited_until {
            std::thread::sleep(Duration::from_millis(5));
            attend(writer.as_deref_mut(), self.keep_going)?;
        }
        Ok(())
    }
}

/// Does what can't wait for the robots: saving the log, and noticing a request to stop.
fn attend(writer: Option<&mut Writer>, keep_going: &mut dyn FnMut() -> bool) -> Result<(), Halt> {
    if let Some(writer) = writer {
        writer.save_if_due()?;
    }
    if keep_going() { Ok(()) } else { Err(Halt::Stopped) }
}
