//! This crate turns a log into one web page that needs no server.
//!
//! The engine computes every frame here, and the page's script, which is in `page/`, only draws them. A page holds that
//! script, a short JSON description of the log, and one compressed block of data for each game. `page/game.js` lists
//! the fields of both kinds of data, so a field's name must be the same here and there.

mod about;
mod contents;
mod drawings;
mod error;
mod game_data;
mod numbers;
mod objects;
mod page;
mod robots;
mod transcript;

pub use error::{Error, PageLimit, Result};
pub use page::{Page, page};
