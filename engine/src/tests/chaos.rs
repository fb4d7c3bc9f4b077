//! Random rules, arenas and commands, from a seed.

use std::sync::Arc;

use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{Arguments, BUILTIN_ARENAS, Game, Input, RULES, Rules, State, VERBS, World};

pub struct Chaos(pub Stream);

impl Chaos {
    pub fn new(seed: u64) -> Chaos {
        Chaos(Stream::new(seed, Purpose::Search))
    }

    /// Mostly near the defaults, and now and then at a limit.
    pub fn rules(&mut self) -> Rules {
        let mut rules = Rules {
            cookie_frequency: 2.0,
            mine_frequency: 2.0,
            ..Rules::default()
        };
        for rule in RULES
            .iter()
            .filter(|rule| !["arena_scale", "robot_radius"].contains(&rule.key))
        {
            let (usual, (low, high)) = (rule.get(&rules), rule.range);
            let value = match self.0.below(24) {
                0 => low,
                1 => high,
                2..8 => (usual * self.0.between(0.3, 3.0)).clamp(low, high),
                _ => usual,
            };
            rule.set(&mut rules, value)
                .or_else(|_| rule.set(&mut rules, value.round()))
                .unwrap();
        }
        rules
    }

    /// A built-in arena, or walls of every kind strewn about, perhaps with nothing round them.
    pub fn arena(&mut self) -> String {
        if let Some(builtin) = BUILTIN_ARENAS.get(self.0.below(16)) {
            return builtin.text.into();
        }
        let far = [0.0, 0.0, 0.0, 9e5][self.0.below(4)];
        let mut text = format!("boundary {} -15 {} 15\n", far - 15.0, far + 15.0);
        text += &["inner_circle 0.9 0.9 X 0 16\n", ""][self.0.below(2)].replace('X', &far.to_string());
        for _ in 0..self.0.below(40) {
            let [b, h, t, r, s, a, z] = [1.6, 2.0, 0.6, 2.0, 1.0, 12.0, 12.0].map(|most| self.0.between(0.0, most));
            let [x, y, u, v] = [far, 0.0, far, 0.0].map(|middle| middle + self.0.between(-16.0, 16.0).round());
            text += &match self.0.below(5) {
                0 => format!("circle {b} {h} {x} {y} {r}\n"),
                1 => format!("line {b} {h} {t} {x} {y} {u} {v}\n"),
                2 => format!(
                    "arc {b} {h} {x} {y} {} {} {} {}\n",
                    3.0 * r,
                    3.0 * r + s,
                    a - 6.0,
                    z - 6.0
                ),
                3 => format!("polygon {b} {h} {t} 2 {x} {y} {x} {v}\n"),
                _ => format!(
                    "poly_curve {b} {h} {t} {x} {y} 1 0 L {r} A {} {r} T {z} L {s} Q\n",
                    a / 2.0 - 3.0
                ),
            };
        }
        text
    }

    /// A game that is ready for tick 0, with its arena's text.
    pub fn game(&mut self, most_robots: usize) -> (Arc<World>, String, State) {
        let (robots, text) = (2 + self.0.below(most_robots - 1), self.arena());
        let world = World::new(self.rules(), &text).unwrap();
        let Ok((game, _)) = Game::place(world.clone(), robots, self.0.below(1 << 30) as u64, None) else {
            return self.game(most_robots);
        };
        let mut state = game.state().clone();
        state.game.seat_shift = self.0.below(robots) as u32;
        state
            .robots
            .iter_mut()
            .for_each(|robot| (robot.team, robot.rotation_reports) = (self.0.below(3) as u32, self.0.below(3) as u32));
        (world, text, state)
    }

    fn real(&mut self) -> f64 {
        let odd = [0.0, -0.0, 1e300, -1.7e308, 5e-324, 1e-9, f64::NAN, f64::INFINITY];
        odd.get(self.0.below(120))
            .copied()
            .unwrap_or_else(|| (self.0.between(-2.0, 7.0) * 1e3).round() / 1e3)
    }

    /// A tick's commands for each robot.
    pub fn batches(&mut self, robots: usize) -> Vec<Vec<Input>> {
        let command = |chaos: &mut Chaos| {
            let verb = if chaos.0.below(300) == 0 {
                chaos.0.below(VERBS.len())
            } else {
                [0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 7][chaos.0.below(11)]
            };
            let (wholes, reals) = (
                [(); 2].map(|()| chaos.0.below(10) as i32 - 1),
                [(); 4].map(|()| chaos.real()),
            );
            Input::assemble(
                verb,
                Arguments {
                    wholes,
                    reals,
                    text: "some ''' text",
                },
            )
        };
        (0..robots)
            .map(|_| (0..self.0.below(6).saturating_sub(3)).map(|_| command(self)).collect())
            .collect()
    }
}
