//! This module collects what a tick gives out: its messages, its events, and a hash of both.

use crate::event::Event;
use crate::message::Message;

/// This holds the messages and events of one tick.
#[derive(Clone, Debug)]
pub(crate) struct TickOutput {
    /// There is one inbox for each robot, or none at all if only the hash is wanted.
    inboxes: Vec<Vec<Message>>,
    events: Vec<Event>,
    hash: u64,
}

impl TickOutput {
    pub fn new(robots: usize) -> TickOutput {
        TickOutput {
            inboxes: vec![Vec::new(); robots],
            events: Vec::new(),
            hash: 0,
        }
    }

    /// Stops keeping messages. The hash still covers them.
    pub fn drop_inboxes(&mut self) {
        self.inboxes.clear();
    }

    /// Forgets the last tick.
    #[inline]
    pub fn clear(&mut self) {
        for inbox in &mut self.inboxes {
            inbox.clear();
        }
        self.events.clear();
        self.hash = 0;
    }

    /// Sends a message to the robot with this index.
    #[inline(always)]
    pub fn send(&mut self, robot: usize, message: Message) {
        self.hash = message.fold_into(self.hash, robot);
        if let Some(inbox) = self.inboxes.get_mut(robot) {
            inbox.push(message);
        }
    }

    pub fn record(&mut self, event: Event) {
        self.hash = event.fold_into(self.hash);
        self.events.push(event);
    }

    pub fn messages(&self, robot: usize) -> &[Message] {
        self.inboxes.get(robot).map_or(&[], Vec::as_slice)
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }
}
