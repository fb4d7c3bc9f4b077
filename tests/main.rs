//! The program as a user runs it, and the libraries as another program calls them.

mod bad_input;
#[path = "../engine/src/tests/chaos.rs"]
mod chaos;
mod charts;
mod conformance;
mod damage;
mod docs;
mod edited_logs;
mod forfeits;
mod layouts;
mod original_files;
mod origins;
mod outputs;
mod physics_changes;
mod pieces;
mod playing;
mod processes;
mod readers;
mod reproducing;
mod signals;
mod statistics;
mod test_dir;
mod tournaments;
mod typed_files;
