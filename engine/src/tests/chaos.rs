//! This module makes random rules, arenas and commands from a seed. The program's tests use it too.

use std::sync::Arc;

use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{Arguments, BUILTIN_ARENAS, Game, Input, RULES, Rules, State, VERBS, World};

/// These are indexes into [`VERBS`] for the commands that drive a robot. Accelerating and shooting are repeated, to be
/// drawn more often.
const DRIVING_VERBS: [usize; 11] = [0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 7];
/// A command's number is now and then one of these.
const ODD_NUMBERS: [f64; 8] = [0.0, -0.0, 1e300, -1.7e308, 5e-324, 1e-9, f64::NAN, f64::INFINITY];

/// This draws the parts of random games from its stream.
pub struct Chaos(pub Stream);

impl Chaos {
    pub fn new(seed: u64) -> Chaos {
        Chaos(Stream::new(seed, Purpose::Search))
    }

    /// Draws one of some choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())]
    }

    /// Returns rules that are mostly near their defaults, and now and then at a limit.
    pub fn rules(&mut self) -> Rules {
        let mut rules = Rules {
            cookie_frequency: 2.0,
            mine_frequency: 2.0,
            ..Rules::default()
        };
        for rule in RULES {
            if ["arena_scale", "robot_radius"].contains(&rule.key) {
                continue;
            }
            let usual = rule.get(&rules);
            let (low, high) = rule.range;
            let value = match self.0.below(24) {
                0 => low,
                1 => high,
                2..8 => (usual * self.0.between(0.3, 3.0)).clamp(low, high),
                _ => usual,
            };
            if rule.set(&mut rules, value).is_err() {
                rule.set(&mut rules, value.round())
                    .expect("the rule takes a whole number");
            }
        }
        rules
    }

    /// Returns a built-in arena, or one with walls of every kind strewn about, and perhaps nothing round them.
    pub fn arena(&mut self) -> String {
        if let Some(builtin) = BUILTIN_ARENAS.get(self.0.below(16)) {
            return builtin.text.into();
        }
        let middle_x = self.pick(&[0.0, 0.0, 0.0, 9e5]);
        let mut text = format!("boundary {} -15 {} 15\n", middle_x - 15.0, middle_x + 15.0);
        let is_enclosed = self.pick(&[true, false]);
        if is_enclosed {
            text += &format!("inner_circle 0.9 0.9 {middle_x} 0 16\n");
        }
        for _ in 0..self.0.below(40) {
            text += &self.wall(middle_x);
        }
        text
    }

    /// Returns a line of an arena file, for a wall near `(middle_x, 0)`.
    fn wall(&mut self, middle_x: f64) -> String {
        let bounce = self.0.between(0.0, 1.6);
        let hardness = self.0.between(0.0, 2.0);
        let thickness = self.0.between(0.0, 0.6);
        let radius = self.0.between(0.0, 2.0);
        let width = self.0.between(0.0, 1.0);
        let first_angle = self.0.between(0.0, 12.0);
        let second_angle = self.0.between(0.0, 12.0);
        let x = self.whole_near(middle_x);
        let y = self.whole_near(0.0);
        let end_x = self.whole_near(middle_x);
        let end_y = self.whole_near(0.0);
        match self.0.below(5) {
            0 => format!("circle {bounce} {hardness} {x} {y} {radius}\n"),
            1 => format!("line {bounce} {hardness} {thickness} {x} {y} {end_x} {end_y}\n"),
            2 => {
                let inner = 3.0 * radius;
                let outer = inner + width;
                let start = first_angle - 6.0;
                let end = second_angle - 6.0;
                format!("arc {bounce} {hardness} {x} {y} {inner} {outer} {start} {end}\n")
            }
            3 => format!("polygon {bounce} {hardness} {thickness} 2 {x} {y} {x} {end_y}\n"),
            _ => {
                let bend = first_angle / 2.0 - 3.0;
                let steps = format!("L {radius} A {bend} {radius} T {second_angle} L {width} Q");
                format!("poly_curve {bounce} {hardness} {thickness} {x} {y} 1 0 {steps}\n")
            }
        }
    }

    fn whole_near(&mut self, middle: f64) -> f64 {
        middle + self.0.between(-16.0, 16.0).round()
    }

    /// Returns a world, its arena's text, and a state in it that is ready for tick 0.
    pub fn game(&mut self, most_robots: usize) -> (Arc<World>, String, State) {
        let robots = 2 + self.0.below(most_robots - 1);
        let arena_text = self.arena();
        let world = World::new(self.rules(), &arena_text).unwrap();
        let seed = self.0.below(1 << 30) as u64;
        let Ok((game, _)) = Game::place(world.clone(), robots, seed, None) else {
            return self.game(most_robots);
        };
        let mut state = game.state().clone();
        state.game.seat_shift = self.0.below(robots) as u32;
        for robot in &mut state.robots {
            robot.team = self.0.below(3) as u32;
            robot.rotation_reports = self.0.below(3) as u32;
        }
        (world, arena_text, state)
    }

    /// Returns a tick's input for each robot.
    pub fn batches(&mut self, robots: usize) -> Vec<Vec<Input>> {
        (0..robots).map(|_| self.batch()).collect()
    }

    fn batch(&mut self) -> Vec<Input> {
        let length = self.pick(&[0, 0, 0, 0, 1, 2]);
        (0..length).map(|_| self.input()).collect()
    }

    fn input(&mut self) -> Input {
        let verb = if self.0.below(300) == 0 {
            self.0.below(VERBS.len())
        } else {
            self.pick(&DRIVING_VERBS)
        };
        let arguments = Arguments {
            wholes: std::array::from_fn(|_| self.0.below(10) as i32 - 1),
            reals: std::array::from_fn(|_| self.real()),
            text: "some ''' text",
        };
        Input::assemble(verb, arguments)
    }

    fn real(&mut self) -> f64 {
        match ODD_NUMBERS.get(self.0.below(120)) {
            Some(&odd) => odd,
            None => (self.0.between(-2.0, 7.0) * 1e3).round() / 1e3,
        }
    }
}
