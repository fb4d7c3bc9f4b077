//! Two runs of a game on one chart, with the error between them.

use plotters::prelude::*;
use rebattle_engine::math::max;

use super::Picture;
use super::canvas::{Area, Drawn, FAINT_INK, Heading, INK, Plot, axes, pixel, sheet, up_to};
use super::cast::{back_to_front, cast, legend};
use crate::compare::Comparison;
use crate::curve::Curve;
use crate::{Error, Result};

const COLUMNS: usize = 600;

/// Draws each robot's energy on both sides, and how far apart the sides are over time.
pub fn comparison_picture(comparison: &Comparison) -> Result<Picture> {
    let (overlay, [old, new]) = (&comparison.overlay, comparison.sides);
    let errors = overlay.energy_error.thinned(COLUMNS);
    let (Some(&(start, _)), Some(&(end, _))) = (errors.first(), errors.last()) else {
        return Err(request(
            "the two sides have no tick in common, so there is nothing to plot",
        ));
    };
    let last = |curve: &Curve| curve.last().map_or(0.0, |last| last.1);
    let robots = overlay
        .robots
        .iter()
        .zip(&overlay.energy)
        .map(|(it, [a, b])| (&*it.label, it.colour, (last(a) - last(b)).abs()));
    let looks = cast(&Vec::from_iter(robots), &[])?;
    let verdict = comparison.departure.as_ref().map_or("no difference".into(), |it| {
        format!("departs at tick {} ({} s)", it.tick, it.time)
    });
    let subtitle = format!("broad and pale: {old}; fine and dark: {new}");
    let heading = Heading {
        title: format!("Game {}: {verdict}", overlay.game),
        subtitle,
        legend: legend(&looks),
        key: "┊ first difference",
    };
    let mark = |area: &Area, plot: &Plot| -> Drawn {
        let ends = comparison
            .departure
            .iter()
            .flat_map(|it| [plot.y_range().start, plot.y_range().end].map(|y| pixel(area, plot, (it.time, y))));
        area.draw(&plotters::element::DashedPathElement::new(
            Vec::from_iter(ends),
            4,
            4,
            FAINT_INK,
        ))
    };
    sheet(&heading, (1200, 720), |area| {
        let (upper, lower) = area.split_vertically(60.percent_height());
        let line = |curve: &Curve| Vec::from_iter(curve.thinned(COLUMNS).into_iter().chain([(end, last(curve))]));
        let plot = axes(
            &upper,
            "Energy",
            ("time (s)", start..end),
            (
                "energy",
                up_to(overlay.energy.iter().flatten().flat_map(line).map(|it| it.1)),
            ),
        )?;
        for (robot, look) in back_to_front(&looks) {
            let [old, new] = overlay.energy[robot]
                .each_ref()
                .map(|curve| Vec::from_iter(line(curve).into_iter().map(|point| pixel(&upper, &plot, point))));
            upper.draw(&PathElement::new(
                old,
                look.colour
                    .mix(0.28)
                    .stroke_width(if look.is_highlighted { 7 } else { 2 }),
            ))?;
            look.stroke(&upper, new)?;
        }
        mark(&upper, &plot)?;

        let panels = [
            ("Largest error in energy", "energy", errors),
            (
                "Largest error in position",
                "distance",
                overlay.position_error.thinned(COLUMNS),
            ),
        ];
        let panels: Vec<_> = panels.into_iter().filter(|(.., points)| !points.is_empty()).collect();
        for (area, (title, unit, points)) in lower.split_evenly((1, panels.len())).iter().zip(panels) {
            let plot = axes(
                area,
                title,
                ("time (s)", start..end),
                (unit, 0.0..max(up_to(points.iter().map(|it| it.1)).end, 1e-30)),
            )?;
            area.draw(&PathElement::new(
                Vec::from_iter(points.into_iter().map(|point| pixel(area, &plot, point))),
                INK.stroke_width(2),
            ))?;
            mark(area, &plot)?;
        }
        Ok(())
    })
}

fn request(problem: impl Into<String>) -> Error {
    crate::chart::ChartError::Other(problem.into()).into()
}
