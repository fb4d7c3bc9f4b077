//! This module joins the rules to a collider that suits the CPU, and hides which one it is.
//!
//! The rules are generic over their [`Collisions`], so they are compiled once for each level of vector instructions.
//! That lets the compiler make one function of a tick and its queries, which is much faster than choosing the
//! instructions anew for each query. Only code that is inlined into that function gets its instructions, so the rules
//! that lead from [`Simulation::play`] to a query of every tick are marked `#[inline(always)]`. So are the two that
//! every command passes through, because a call costs as much as most commands do.

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use fearless_simd::{Simd, dispatch};

use crate::collision::{Collider, Collisions, Timestep};
use crate::digest::fold;
use crate::state::State;
use crate::tick::Simulation;
use crate::world::World;

/// This is a [`Simulation`] with any level of vector instructions.
pub(crate) trait AnySimulation: Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    fn get(&self) -> &Simulation<dyn Collisions>;

    fn get_mut(&mut self) -> &mut Simulation<dyn Collisions>;

    /// Plays the rest of a tick, after its commands, and returns the tick's digest.
    fn finish_tick(&mut self, timestep: &Timestep) -> u64;

    fn boxed_clone(&self) -> Box<dyn AnySimulation>;
}

/// Returns a simulation that uses the vector instructions of its world.
pub(crate) fn simulation_for_cpu(world: Arc<World>, state: State) -> Box<dyn AnySimulation> {
    dispatch!(world.walls().level(), simd => {
        let collider = Collider::new(simd, world.walls().clone(), world.rules(), &state);
        Box::new(Simulation::new(world, state, collider)) as Box<dyn AnySimulation>
    })
}

impl<S: Simd + UnwindSafe + RefUnwindSafe> AnySimulation for Simulation<Collider<S>> {
    fn get(&self) -> &Simulation<dyn Collisions> {
        self
    }

    fn get_mut(&mut self) -> &mut Simulation<dyn Collisions> {
        self
    }

    fn finish_tick(&mut self, timestep: &Timestep) -> u64 {
        let simd = self.collisions.simd();
        // A closure that holds just two references is passed in registers, which lets the compiler optimize it better.
        simd.vectorize(
            #[inline(always)]
            move || {
                self.play(*timestep);
                fold(self.state.digest_with(simd), self.output.hash())
            },
        )
    }

    fn boxed_clone(&self) -> Box<dyn AnySimulation> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn AnySimulation> {
    fn clone(&self) -> Box<dyn AnySimulation> {
        self.boxed_clone()
    }
}
