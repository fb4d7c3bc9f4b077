//! The steps of a tick, in the order in which `Game::step` takes them.

mod commands;
mod turning;

mod shots;

mod robots;

mod motion;

mod score;

mod items;

pub(crate) use robots::Outlook;
