//! The end of step 5: new cookies and mines.

use crate::event::{Event, EventKind};
use crate::game::Game;
use crate::message::Object;
use crate::random::Stream;
use crate::state::Item;

const ATTEMPTS: usize = 100;

impl Game {
    #[inline(always)]
    pub(crate) fn scatter_items(&mut self, dt: f64) {
        if self.cookie_stream.fraction() < self.world.rules().cookie_frequency * dt {
            self.cookie_stream = self.add_item(Object::Cookie, self.cookie_stream.clone());
        }
        if self.mine_stream.fraction() < self.world.rules().mine_frequency * dt {
            self.mine_stream = self.add_item(Object::Mine, self.mine_stream.clone());
        }
        self.state.game.cookie_draws = self.cookie_stream.draws();
        self.state.game.mine_draws = self.mine_stream.draws();
    }

    #[cold]
    fn add_item(&mut self, object: Object, mut stream: Stream) -> Stream {
        let rules = self.world.rules();
        let (energy, kind) = match object {
            Object::Cookie => (
                stream.between(rules.cookie_min_energy, rules.cookie_max_energy),
                EventKind::CookieAppears,
            ),
            _ => (
                stream.between(rules.mine_min_energy, rules.mine_max_energy),
                EventKind::MineAppears,
            ),
        };
        if let Some(centre) = self.find_room(&mut stream, 2.0 * self.bodies.radius(object), ATTEMPTS) {
            let item = Item {
                x: centre.x,
                y: centre.y,
                energy,
                id: self.state.game.take_id(),
            };
            if object == Object::Cookie {
                &mut self.state.cookies
            } else {
                &mut self.state.mines
            }
            .push(item);
            self.bodies.push(object, centre);
            self.output.record(Event {
                value: energy,
                ..Event::new(kind, None)
            });
        }
        stream
    }
}
