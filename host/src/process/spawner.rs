//! This module starts processes from a thread that lives as long as the host.
//!
//! A robot asks the kernel to kill it when its parent dies, but for that purpose its parent is the *thread* that
//! started it: see `PR_SET_PDEATHSIG` in prctl(2). If that were the caller's thread, a host that had moved to another
//! would lose its robots when the first one ended.

use std::io;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use super::system::shorten_timer_slack;

/// The thread does little, and its stack counts against any limit on the host's memory.
const STACK_BYTES: usize = 512 * 1024;

/// This makes a [`Spawner`] when one is first needed, so that a host without programs has no thread.
#[derive(Default)]
pub(crate) struct LazySpawner {
    spawner: Option<Spawner>,
}

impl LazySpawner {
    /// Returns the spawner. Fails if the system refuses a thread for it.
    pub fn get(&mut self) -> io::Result<&Spawner> {
        let spawner = match self.spawner.take() {
            Some(spawner) => spawner,
            None => Spawner::new()?,
        };
        Ok(self.spawner.insert(spawner))
    }
}

enum Request {
    Spawn(Box<Command>),
    Stop,
}

/// A spawner is a thread that starts processes. Dropping it ends the thread, which kills the robots that it started.
pub(crate) struct Spawner {
    requests: Sender<Request>,
    replies: Receiver<io::Result<Child>>,
    /// This is `None` only while the spawner is being dropped.
    thread: Option<JoinHandle<()>>,
}

impl Spawner {
    fn new() -> io::Result<Spawner> {
        let (requests, request_receiver) = channel();
        let (reply_sender, replies) = channel();
        let builder = thread::Builder::new()
            .name("robot-spawner".to_owned())
            .stack_size(STACK_BYTES);
        let thread = builder.spawn(move || serve(&request_receiver, &reply_sender))?;
        Ok(Spawner {
            requests,
            replies,
            thread: Some(thread),
        })
    }

    /// Starts a process. When this returns, the files that `command` held have been closed.
    pub fn spawn(&self, command: Command) -> io::Result<Child> {
        self.requests
            .send(Request::Spawn(Box::new(command)))
            .map_err(io::Error::other)?;
        self.replies.recv().map_err(io::Error::other)?
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        _ = self.requests.send(Request::Stop);
        // Waiting keeps the threads of past hosts from counting against the limit on processes.
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn serve(requests: &Receiver<Request>, replies: &Sender<io::Result<Child>>) {
    // Robots inherit this thread's timer slack.
    shorten_timer_slack();
    while let Ok(Request::Spawn(mut command)) = requests.recv() {
        let child = command.spawn();
        // The host's copies of the robot's ends of its pipes must be closed before the host goes on.
        drop(command);
        _ = replies.send(child);
    }
}
