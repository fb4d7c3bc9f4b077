//! This module lists the subcommands. To add one:
//!
//! 1. Write a file here with a struct that derives `clap::Args`, and has `run(self, out: &mut Out) -> Result<Status>`.
//!    Its doc comments are its `--help`, and its `after_help` gives an example. `clip.rs` is a short model.
//! 2. Give it a `mod` line, a variant of [`Command`] and an arm of [`Command::run`].

mod clip;
mod completions;
mod convert;
mod demo;
mod diff;
mod dump;
mod info;
mod layouts;
mod plot;
mod rerun;
mod robot;
mod rtb;
mod run;
mod shrink;
mod stats;
mod tournament;
mod verify;
mod view;

use std::io::{BufWriter, Stdout};

use crate::error::Result;
use crate::status::Status;

/// This is standard output, which `main` flushes when the subcommand has ended.
pub type Out = BufWriter<Stdout>;

/// The subcommands are named after these variants, and `--help` lists them in this order.
#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Run(run::Run),
    Tournament(tournament::Tournament),
    Verify(verify::Verify),
    Diff(diff::Diff),
    Info(info::Info),
    Dump(dump::Dump),
    Stats(stats::Stats),
    Plot(plot::Plot),
    View(view::View),
    Clip(clip::Clip),
    Shrink(shrink::Shrink),
    Rerun(rerun::Rerun),
    Convert(convert::Convert),
    Layouts(layouts::Layouts),
    Robot(robot::Robot),
    Rtb(rtb::Rtb),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        match self {
            Command::Demo(demo) => demo.run(out),
            Command::Run(run) => run.run(out),
            Command::Tournament(tournament) => tournament.run(out),
            Command::Verify(verify) => verify.run(out),
            Command::Diff(diff) => diff.run(out),
            Command::Info(info) => info.run(out),
            Command::Dump(dump) => dump.run(out),
            Command::Stats(stats) => stats.run(out),
            Command::Plot(plot) => plot.run(out),
            Command::View(view) => view.run(out),
            Command::Clip(clip) => clip.run(out),
            Command::Shrink(shrink) => shrink.run(out),
            Command::Rerun(rerun) => rerun.run(out),
            Command::Convert(convert) => convert.run(out),
            Command::Layouts(layouts) => layouts.run(out),
            Command::Robot(robot) => robot.run(out),
            Command::Rtb(rtb) => rtb.run(out),
            Command::Completions(completions) => completions.run(out),
        }
    }
}
