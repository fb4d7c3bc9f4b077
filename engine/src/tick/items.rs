//! This module has step 5 of a tick, in which a cookie or a mine may appear.

use super::simulation::Simulation;
use crate::collision::Collisions;
use crate::event::{Event, EventKind};
use crate::message::Object;
use crate::random::Stream;
use crate::state::Item;

/// This many random positions are tried for an item. If none has room, the item doesn't appear.
const ATTEMPTS: usize = 100;

impl<C: Collisions + ?Sized> Simulation<C> {
    pub(super) fn scatter_items(&mut self, dt: f64) {
        if self.cookie_stream.fraction() < self.world.rules().cookie_frequency * dt {
            self.add_cookie();
        }
        if self.mine_stream.fraction() < self.world.rules().mine_frequency * dt {
            self.add_mine();
        }
        self.state.game.cookie_draws = self.cookie_stream.draws();
        self.state.game.mine_draws = self.mine_stream.draws();
    }

    #[cold]
    fn add_cookie(&mut self) {
        let rules = self.world.rules();
        let mut stream = self.cookie_stream.clone();
        let energy = stream.between(rules.cookie_min_energy, rules.cookie_max_energy);
        if let Some(cookie) = self.new_item(&mut stream, rules.cookie_radius, energy) {
            self.state.cookies.push(cookie);
            self.collisions.add(Object::Cookie, cookie.centre());
            self.record_appearance(EventKind::CookieAppears, energy);
        }
        self.cookie_stream = stream;
    }

    #[cold]
    fn add_mine(&mut self) {
        let rules = self.world.rules();
        let mut stream = self.mine_stream.clone();
        let energy = stream.between(rules.mine_min_energy, rules.mine_max_energy);
        if let Some(mine) = self.new_item(&mut stream, rules.mine_radius, energy) {
            self.state.mines.push(mine);
            self.collisions.add(Object::Mine, mine.centre());
            self.record_appearance(EventKind::MineAppears, energy);
        }
        self.mine_stream = stream;
    }

    /// Returns an item at a random position that has room for twice its radius, if one is found.
    fn new_item(&mut self, stream: &mut Stream, radius: f64, energy: f64) -> Option<Item> {
        let centre = self.find_room(stream, 2.0 * radius, ATTEMPTS)?;
        Some(Item {
            x: centre.x,
            y: centre.y,
            energy,
            id: self.state.game.take_id(),
        })
    }

    fn record_appearance(&mut self, kind: EventKind, energy: f64) {
        self.output.record(Event {
            value: energy,
            ..Event::new(kind, None)
        });
    }
}
