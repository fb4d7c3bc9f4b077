//! The charts of a match or a tournament.

mod tape;

use std::path::PathBuf;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use rebattle_engine::math::max;
use rebattle_log::Harm;

use super::Picture;
use super::canvas::{
    Area, Drawn, FAINT_INK, Heading, INK, RULE, SMALL, axes, fitted, font, panel, pixel, sheet, short, up_to, width_of,
    write,
};
use super::cast::{Look, back_to_front, cast, legend};
use crate::stats::{Coverage, Expecting, Survey, Totals};
use crate::words::counted;
use crate::{Error, Result};
use tape::{Career, Tape};

/// The most robots that get a row of their own.
const ROWS: usize = 12;
const HARM_COLOURS: [RGBColor; 6] = [
    RGBColor(0x33, 0x4e, 0x68),
    RGBColor(0xe0, 0x8e, 0x45),
    RGBColor(0x9a, 0xa5, 0xb1),
    RGBColor(0xb5, 0x33, 0x5a),
    RGBColor(0x7f, 0xb8, 0xd8),
    RGBColor(0xd9, 0xd2, 0xb6),
];

/// Which chart of many games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesChart {
    /// All of them.
    Sheet,
    /// Total points, game by game.
    Race,
    /// Mean energy over game time, with its interval.
    MeanEnergy,
    /// Damage taken, by cause.
    Causes,
    /// Who hurt whom.
    Hurt,
    /// Mean points, with their intervals.
    Standings,
}

/// The robots, best first.
struct Field<'a> {
    tape: &'a Tape,
    robots: Vec<(&'a Totals, &'a Career)>,
    looks: Vec<Look>,
}

/// A panel with a row for each of a few robots.
struct Rows<'a> {
    area: Area<'a>,
    /// Each shown robot, and the middle of its row.
    shown: Vec<(usize, i32)>,
    /// The room to the right of the names.
    left: i32,
    width: i32,
    height: i32,
}

fn rounded(value: f64) -> String {
    short(&if value < 10.0 {
        (value * 10.0).round() / 10.0
    } else {
        value.round()
    })
}

impl Field<'_> {
    fn race(&self, area: &Area) -> Drawn {
        let games = self.tape.games as f64;
        let totals = up_to(self.robots.iter().map(|(totals, _)| totals.points.total()));
        let plot = axes(
            area,
            "Score race",
            ("games played", 0.0..games),
            ("points, in all", totals),
        )?;
        back_to_front(&self.looks).try_for_each(|(robot, look)| {
            let mut race = self.robots[robot].1.race.clone();
            race.hold_until(games);
            look.stroke(
                area,
                race.thinned(if look.is_highlighted { 200 } else { 60 })
                    .into_iter()
                    .map(|point| pixel(area, &plot, point))
                    .collect(),
            )
        })
    }

    fn mean_energy(&self, area: &Area) -> Drawn {
        let (step, end) = (self.tape.step_us() as f64 / 1e6, self.tape.longest_us as f64 / 1e6);
        let samples = |robot: usize| {
            (0..)
                .map(move |n| f64::from(n) * step)
                .zip(&self.robots[robot].1.energy)
                .take_while(|(time, _)| *time <= end)
        };
        let range = up_to(
            (0..self.robots.len())
                .flat_map(samples)
                .map(|(_, sample)| sample.mean() * 1.04),
        );
        let plot = axes(
            area,
            "Mean energy, with 95% intervals",
            ("time (s)", 0.0..end),
            ("energy", range.clone()),
        )?;
        let at = |time, energy: f64| pixel(area, &plot, (time, energy.clamp(range.start, range.end)));
        for (robot, look) in back_to_front(&self.looks).filter(|(_, look)| look.is_highlighted) {
            let edges = samples(robot).map(|(time, it)| (time, it.mean(), it.interval().unwrap_or(0.0)));
            let (upper, lower): (Vec<_>, Vec<_>) = edges
                .map(|(time, mean, reach)| (at(time, mean + reach), at(time, mean - reach)))
                .unzip();
            area.draw(&Polygon::new(
                Vec::from_iter(upper.into_iter().chain(lower.into_iter().rev())),
                look.colour.mix(0.13).filled(),
            ))?;
        }
        back_to_front(&self.looks).try_for_each(|(robot, look)| {
            look.stroke(
                area,
                samples(robot)
                    .step_by(2)
                    .map(|(time, it)| at(time, it.mean()))
                    .collect(),
            )
        })
    }

    /// Writes the title and the names. The highlighted are always among them. `above` and `below` are kept free.
    fn rows<'a>(&self, area: &Area<'a>, title: &str, (above, below): (i32, i32), numbered: bool) -> Drawn<Rows<'a>> {
        let mut shown: Vec<usize> = (0..self.robots.len()).collect();
        shown.sort_by_key(|&robot| !self.looks[robot].is_highlighted);
        shown.truncate(ROWS);
        shown.sort_unstable();
        let area = panel(
            area,
            &if shown.len() < self.robots.len() {
                format!("{title} ({} of {})", shown.len(), self.robots.len())
            } else {
                title.into()
            },
        )?;
        let (width, height) = (
            area.dim_in_pixel().0 as i32,
            (area.dim_in_pixel().1 as i32 - above - below) / shown.len() as i32,
        );
        let name = |&robot: &usize| {
            fitted(
                &if numbered {
                    format!("{}  {}", robot + 1, self.looks[robot].label)
                } else {
                    self.looks[robot].label.clone()
                },
                SMALL,
                width * 3 / 10,
            )
        };
        let (names, height): (Vec<String>, _) = (shown.iter().map(name).collect(), height.min(56));
        let left = 26 + names.iter().map(|name| width_of(name, SMALL)).max().unwrap_or(0);
        let shown: Vec<_> = shown
            .into_iter()
            .zip((0..).map(|row| above + row * height + height / 2))
            .collect();
        names
            .iter()
            .zip(&shown)
            .try_for_each(|(name, (_, y))| write(&area, name, (14, *y), HPos::Left, font(SMALL, &INK)))?;
        Ok(Rows {
            area,
            shown,
            left,
            width: width - left - 14,
            height,
        })
    }

    fn standings(&self, area: &Area) -> Drawn {
        let Rows {
            area,
            shown,
            left,
            width,
            height,
        } = self.rows(area, "Points a game, with 95% intervals", (0, 10), true)?;
        let figures = |robot: usize| {
            (
                self.robots[robot].0.points.mean(),
                self.robots[robot].0.points.interval(),
            )
        };
        let label = |robot| match figures(robot) {
            (mean, Some(reach)) => format!("{mean:.2} ± {reach:.2}"),
            (mean, None) => format!("{mean:.2}"),
        };
        let room = width
            - 10
            - shown
                .iter()
                .map(|(robot, _)| width_of(&label(*robot), SMALL))
                .max()
                .unwrap_or(0);
        let most = up_to(
            shown
                .iter()
                .map(|(robot, _)| figures(*robot))
                .map(|(mean, reach)| mean + rebattle_engine::math::min(reach.unwrap_or(0.0), mean)),
        )
        .end;
        let x = |points: f64| left + (points.clamp(0.0, most) / most * f64::from(room)) as i32;
        for (robot, y) in shown {
            let ((mean, reach), half) = (figures(robot), height * 3 / 10);
            area.draw(&Rectangle::new(
                [(left, y - half), (x(mean), y + half)],
                self.looks[robot].colour.mix(0.75).filled(),
            ))?;
            if let Some([low, high]) = reach.map(|reach| [x(mean - reach), x(mean + reach)]) {
                area.draw(&PathElement::new(
                    [
                        (low, y - 4),
                        (low, y + 4),
                        (low, y),
                        (high, y),
                        (high, y - 4),
                        (high, y + 4),
                    ],
                    INK,
                ))?;
            }
            write(
                &area,
                &label(robot),
                (left + width, y),
                HPos::Right,
                font(SMALL, &FAINT_INK),
            )?;
        }
        Ok(())
    }

    fn causes(&self, area: &Area) -> Drawn {
        let Rows {
            area,
            shown,
            left,
            width,
            height,
        } = self.rows(area, "Damage taken a game, by cause", (0, 34), false)?;
        let most = up_to(shown.iter().map(|(robot, _)| self.robots[*robot].0.taken.mean())).end;
        let x = |energy: f64| left + (energy / most * f64::from(width - 36)) as i32;
        for &(robot, y) in &shown {
            let mut sum = 0.0;
            for (sample, colour) in self.robots[robot].0.taken_by.iter().zip(HARM_COLOURS) {
                area.draw(&Rectangle::new(
                    [
                        (x(sum), y - height * 3 / 10),
                        (x(sum + sample.mean()), y + height * 3 / 10),
                    ],
                    colour.filled(),
                ))?;
                sum += sample.mean();
            }
            write(
                &area,
                &rounded(sum),
                (x(sum) + 6, y),
                HPos::Left,
                font(SMALL, &FAINT_INK),
            )?;
        }
        let (mut x, y) = (14, shown.last().map_or(0, |(_, y)| y + height / 2 + 18));
        for (name, colour) in Harm::NAMES.iter().zip(HARM_COLOURS) {
            area.draw(&Rectangle::new([(x, y - 5), (x + 10, y + 5)], colour.filled()))?;
            write(&area, name, (x + 14, y), HPos::Left, font(SMALL, &FAINT_INK))?;
            x += 26 + width_of(name, SMALL);
        }
        Ok(())
    }

    fn hurt(&self, area: &Area) -> Drawn {
        let Rows {
            area,
            shown,
            left,
            width,
            height,
        } = self.rows(area, "Who hurt whom", (20, 34), true)?;
        let dealt = |a: usize, b: usize| {
            self.robots[a]
                .1
                .hurt
                .get(&self.looks[b].label)
                .map_or(0.0, |it| *it as f64 / 1000.0)
                / self.robots[a].0.points.count() as f64
        };
        let most = shown
            .iter()
            .flat_map(|(a, _)| shown.iter().map(|(b, _)| dealt(*a, *b)))
            .fold(1e-9, max);
        let cell = (width / shown.len() as i32).min(90);
        for (&(victim, _), x) in shown.iter().zip((0..).map(|column| left + column * cell)) {
            write(
                &area,
                &(victim + 1).to_string(),
                (x + cell / 2, 9),
                HPos::Center,
                font(SMALL - 2, &INK),
            )?;
            for &(dealer, y) in shown.iter().filter(|(dealer, _)| *dealer != victim) {
                let (share, corners) = (
                    dealt(dealer, victim) / most,
                    [(x + 1, y - height / 2 + 1), (x + cell - 1, y + height / 2 - 1)],
                );
                area.draw(&Rectangle::new(
                    corners,
                    if share > 0.0 {
                        HARM_COLOURS[0].mix(0.08 + 0.92 * share)
                    } else {
                        RULE.mix(0.4)
                    }
                    .filled(),
                ))?;
                let (text, size) = (
                    rounded(dealt(dealer, victim)),
                    if cell < 34 { SMALL - 3 } else { SMALL },
                );
                if share > 0.0 && width_of(&text, size) < cell {
                    write(
                        &area,
                        &text,
                        (x + cell / 2, y),
                        HPos::Center,
                        font(size, if share > 0.55 { &WHITE } else { &INK }),
                    )?;
                }
            }
        }
        let y = shown.last().map_or(0, |(_, y)| y + height / 2 + 18);
        write(
            &area,
            "energy a game that each row took from each column",
            (14, y),
            HPos::Left,
            font(SMALL, &FAINT_INK),
        )
    }
}

/// Draws the whole games in some files, highlighting the robots `named`, or else the best.
pub fn series_picture(
    files: &[PathBuf],
    expecting: Expecting,
    chart: SeriesChart,
    named: &[String],
) -> Result<(Picture, Coverage)> {
    let mut tape = Tape::default();
    let mut survey = Survey::new(files.iter().cloned());
    while let Some(log) = survey.next_log()? {
        for part in survey.parts(&log) {
            tape.add(&log, part?)?;
        }
    }
    let coverage = survey.finish(expecting)?;
    let standings = tape.stats.standings();
    let robots: Vec<_> = standings
        .iter()
        .map(|standing| {
            (
                standing.name,
                tape.careers[standing.name].colour,
                standing.totals.points.mean(),
            )
        })
        .collect();
    let title = match &robots[..] {
        [] => {
            return Err(Error::Chart(crate::chart::ChartError::NoWholeGame {
                losses: coverage.losses,
            }));
        }
        [first, second, ..] if first.2 == second.2 => "a tie for the lead".to_owned(),
        [first, ..] => format!("{} leads", first.0),
    };
    let looks = cast(&robots, named)?;
    let subtitle = format!(
        "{}{}",
        counted(robots.len() as u64, "robot"),
        if coverage.losses.is_empty() {
            ""
        } else {
            "; some games are lost"
        }
    );
    let heading = Heading {
        title: format!("{}: {title}", counted(tape.games, "game")),
        subtitle,
        legend: legend(&looks),
        key: "",
    };
    let field = Field {
        robots: standings
            .iter()
            .map(|standing| (standing.totals, &tape.careers[standing.name]))
            .collect(),
        tape: &tape,
        looks,
    };
    let picture = sheet(
        &heading,
        if chart == SeriesChart::Sheet {
            (1400, 780)
        } else {
            (1100, 520)
        },
        |area| match chart {
            SeriesChart::Race => field.race(area),
            SeriesChart::MeanEnergy => field.mean_energy(area),
            SeriesChart::Causes => field.causes(area),
            SeriesChart::Hurt => field.hurt(area),
            SeriesChart::Standings => field.standings(area),
            SeriesChart::Sheet => {
                let (upper, lower) = area.split_vertically(50.percent_height());
                let (halves, thirds) = (upper.split_evenly((1, 2)), lower.split_evenly((1, 3)));
                field.race(&halves[0]).and(field.mean_energy(&halves[1]))?;
                field
                    .standings(&thirds[0])
                    .and(field.causes(&thirds[1]))
                    .and(field.hurt(&thirds[2]))
            }
        },
    );
    Ok((picture?, coverage))
}
