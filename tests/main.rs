//! Tests of the program as a user runs it, and of the libraries as another program calls them.

// These modules hold what the tests share.
#[path = "../engine/src/tests/chaos.rs"]
mod chaos;
mod fuzz_targets;
mod log_editing;
mod log_pieces;
mod test_dir;

mod absurd_logs;
mod bad_input;
mod blessing;
mod charts;
mod confinement;
mod conformance;
mod damaged_logs;
mod debuggers;
mod diff;
mod docs;
mod dump;
mod edited_logs;
mod forfeits;
mod forged_games;
mod forged_records;
mod game_clock;
mod habits;
mod interrupted_recording;
mod languages;
mod layouts;
mod mangled_input;
mod old_logs;
mod origins;
mod output_files;
mod outputs;
mod parallel_runs;
mod physics_changes;
mod playing;
mod processes;
mod random_scenarios;
mod recorded_rules;
mod rematches;
mod rerun;
mod results_for_scripts;
mod robot_arguments;
mod robot_files;
mod robot_warnings;
mod rtb_flags;
mod shrink;
mod signals;
mod statistics;
mod takeover;
mod takeover_at_random;
mod text_logs;
mod tournaments;
mod trusted_robots;
mod typed_files;
mod untrusted_text;
