use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::games::each_game;
use rebattle_analyzer::safe::counted;
use rebattle_analyzer::stats::Stats;
use rebattle_analyzer::{Error, Result, sources};
use rebattle_engine::Rules;
use rebattle_recorder::{Log, Output, Scenario, Sequence, Venue};

use super::Out;
use crate::arguments::{Detail, PlayArguments, entrants};
use crate::status::Status;
use crate::table::{STANDINGS, table};
use crate::terminal::{Interrupt, progress_bar, say, shown, warn};

/// Play games and record them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rebattle run hunter sniper old=spinner --arena pillars --games 10 --seed 7 -o ten.rbl"
)]
pub struct Run {
    /// spinner, hunter, sniper, rammer, forager, idle, or a program's path; LABEL=ROBOT names it in tables and charts
    #[arg(value_name = "ROBOT", required_unless_present = "scenario")]
    robots: Vec<String>,
    /// Take the seed, the rules, the arenas and the starts from a log
    #[arg(long, value_name = "LOG")]
    like: Option<PathBuf>,
    /// Play a scenario file, which needs no robots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["robots", "like", "arena", "starts", "seed", "games", "clock", "competition"])]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    play: PlayArguments,
    /// The log to write [default: battle.rbl, or the like if that is taken]
    #[arg(short, long, value_name = "LOG")]
    output: Option<PathBuf>,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
}

/// `NAME.EXT`, or else the first of `NAME-2.EXT`, `NAME-3.EXT`… that is free.
pub fn free_name(name: &str, extension: &str) -> PathBuf {
    let names = (1..).map(|count| {
        PathBuf::from(if count == 1 { format!("{name}{extension}") } else { format!("{name}-{count}{extension}") })
    });
    names.into_iter().find(|path| !path.exists() && !path.with_added_extension("part").exists()).unwrap_or_default()
}

impl Run {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let path = self.output.clone().unwrap_or_else(|| free_name("battle", ".rbl"));
        let (output, interrupt) = (Output::file(&path, self.force)?, Interrupt::catch()?);
        match &self.scenario {
            Some(file) => {
                let mut scenario = Scenario::read(file, |options| self.play.rules.apply(options))?;
                scenario.header.full_detail = self.play.detail == Some(Detail::Full);
                scenario.record(output, |_| interrupt.keep_going())?;
            }
            None => self.play_robots(output, &interrupt)?,
        }
        if !interrupt.keep_going() {
            say("interrupted; the log is closed, and holds all that was played");
        }
        summarise(&path, out)?;
        Ok(interrupt.status())
    }

    fn play_robots(&self, output: Output, interrupt: &Interrupt) -> Result<()> {
        let like = self.like.as_ref().map(|path| sources::open_one(path, None)).transpose()?;
        like.iter().try_for_each(sources::need_commands)?;
        let options = self.play.rules.over(like.as_ref().map_or_else(Rules::default, |log| log.rules.clone()))?;
        let entrants = entrants(&self.robots, &options)?;
        if entrants.len() < 2 {
            return Err(Error::request("a game needs at least two robots; add one, such as idle"));
        }
        let venues = match like.as_ref().filter(|_| self.play.arena.is_empty()) {
            Some(log) => Venue::all_of(log, &options.rules)?
                .into_iter()
                .map(|it| it.with_starts(&self.play.starts()))
                .collect::<Result<_, _>>()?,
            None => self.play.venues(&options)?,
        };
        let (seed, games) = like.as_ref().map(|log| (log.header.seed, log.header.last_game)).unzip();
        let setup = self.play.setup(&options, venues, seed, games)?;
        let mut sequence = Sequence::new(&setup, &entrants);
        if let Some(log) = &like {
            sequence = sequence.like(log, self.play.arena.is_empty() && self.play.starts.is_none())?;
            if log.header.robots.len() != entrants.len() {
                warn(&format!(
                    "the log has {}, so the starts are not the same",
                    counted(log.header.robots.len() as u64, "robot")
                ));
            }
        }
        let bar = progress_bar(setup.games.into(), "games");
        let played =
            sequence.on_game(&|game| bar.set_position(game.into())).play(output, &mut || interrupt.keep_going())?;
        drop(bar);
        played.incidents.iter().for_each(|incident| warn(&incident.to_string()));
        Ok(())
    }
}

fn summarise(path: &Path, out: &mut Out) -> Result<()> {
    let (log, mut stats, mut games, mut ticks) = (Log::open(path)?, Stats::default(), 0, 0);
    each_game(&log, |game| {
        (games, ticks) = (games + 1, ticks + u64::from(game.played()));
        if game.is_whole() {
            stats.add(&log, game);
        }
        Ok(())
    })?;
    let rows = stats.rows();
    if !rows.is_empty() {
        out.write_all(table(STANDINGS, &rows).as_bytes())?;
    }
    let (games, ticks, bytes) = (counted(games, "game"), counted(ticks, "tick"), counted(log.size(), "byte"));
    Ok(writeln!(out, "recorded {}: {games}, {ticks}, {bytes}, seed {}", shown(path), log.header.seed)?)
}
