//! The steps of a tick, in the order in which `Game::step` takes them.

mod commands;
mod turning;

mod shots;

mod robots;

mod motion;

mod score;

mod items;

pub(crate) use robots::Outlook;

/// Runs a step that most moves don't need in a function of its own, with the same vector instructions. Inlined, it
/// would take the registers of the loop that calls it.
#[inline(never)]
fn out_of_line<S: fearless_simd::Simd>(simd: S, step: impl FnOnce()) {
    simd.vectorize(step)
}
