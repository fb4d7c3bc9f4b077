//! This crate turns a log into one web page that needs no server.
//!
//! The engine computes every frame here, and the page's script, which is in `page/`, only draws them.

mod error;
mod page;
mod reel;
mod talk;
mod track;

pub use error::{Error, Result};
pub use page::page;
