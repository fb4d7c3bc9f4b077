//! Rows as a table for people, as CSV, or as JSON.

use std::io::Write;

use clap::ValueEnum;
use comfy_table::{CellAlignment, Table, presets};
use rebattle_analyzer::escape;
use rebattle_analyzer::stats::Row;

use crate::error::Result;
use serde_json::Value;

/// A table's columns: each one's heading, and its key in a row. Columns that the rows lack are left out.
pub type Layout = &'static [(&'static str, &'static str)];

pub const STANDINGS: Layout = &[
    ("arena", "arena"),
    ("team", "team"),
    ("robot", "robot"),
    ("games", "games"),
    ("wins", "wins"),
    ("draws", "draws"),
    ("rating", "rating"),
    ("points", "points"),
    ("a game", "points_mean"),
    ("position", "position_mean"),
    ("survival (s)", "survival_mean"),
    ("kills", "kills"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// Writes rows as they come, except to a table, whose columns must wait for them all.
pub struct RowWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    layouts: &'a [Layout],
    rows: Vec<Row>,
    count: u64,
}

impl<'a> RowWriter<'a> {
    pub fn new(out: &'a mut dyn Write, format: Format, layouts: &'a [Layout]) -> RowWriter<'a> {
        RowWriter {
            out,
            format,
            layouts,
            rows: Vec::new(),
            count: 0,
        }
    }

    pub fn add(&mut self, row: Row) -> Result<()> {
        const PAGE: usize = 10_000;
        self.count += 1;
        match self.format {
            Format::Table => {
                self.rows.push(row);
                if self.rows.len() == PAGE {
                    self.write_tables()?;
                }
            }
            Format::Json => {
                self.out.write_all(if self.count == 1 { b"[" } else { b"," })?;
                escape::json(self.out, &row)?;
            }
            Format::Csv => {
                let mut csv = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
                let cell = |value: &Value| match value {
                    Value::String(text) => escape::cell(text),
                    Value::Null => String::new(),
                    number => number.to_string(),
                };
                let heading = if self.count == 1 {
                    csv.write_record(row.keys())
                } else {
                    Ok(())
                };
                heading
                    .and_then(|()| csv.write_record(row.values().map(cell)))
                    .map_err(std::io::Error::from)?;
                self.out
                    .write_all(&csv.into_inner().map_err(|error| error.into_error())?)?;
            }
        }
        Ok(())
    }

    fn write_tables(&mut self) -> Result<()> {
        for (place, layout) in self.layouts.iter().enumerate() {
            write!(
                self.out,
                "{}{}",
                if place > 0 { "\n" } else { "" },
                table(layout, &self.rows)
            )?;
        }
        self.rows.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        match self.format {
            Format::Table if !self.rows.is_empty() => self.write_tables()?,
            Format::Json => self.out.write_all(if self.count == 0 { b"[]\n" } else { b"]\n" })?,
            _ => {}
        }
        Ok(())
    }
}

/// A mean is shown with its interval.
fn cell(row: &Row, key: &str, decimals: usize) -> String {
    let interval = key
        .strip_suffix("_mean")
        .and_then(|name| row.get(&format!("{name}_ci95"))?.as_f64());
    match (&row[key], row[key].as_f64(), interval) {
        (Value::String(text), ..) => escape::line(text).into_owned(),
        (_, Some(share), _) if key == "accuracy" => format!("{:.0}%", 100.0 * share),
        (_, Some(mean), Some(reach)) => format!("{mean:.decimals$} ±{reach:.decimals$}"),
        (_, Some(number), None) => format!("{number:.decimals$}"),
        _ => "-".into(),
    }
}

/// Rows as aligned text.
pub fn table(layout: Layout, rows: &[Row]) -> String {
    let columns: Vec<_> = layout
        .iter()
        .filter(|(_, key)| rows.first().is_some_and(|row| row.contains_key(*key)))
        .collect();
    let decimals = |key: &str| {
        let numbers = || rows.iter().filter_map(|row| row[key].as_f64());
        match key {
            _ if !key.ends_with("_mean") && numbers().all(|number| number.fract() == 0.0) => 0,
            _ if ["taken", "dealt", "survival"].iter().any(|name| key.starts_with(name)) || key == "points" => 1,
            _ => 2,
        }
    };
    let (mut table, decimals) = (
        Table::new(),
        Vec::from_iter(columns.iter().map(|(_, key)| decimals(key))),
    );
    table
        .load_style(presets::NOTHING)
        .set_header(columns.iter().map(|(heading, _)| heading));
    table.add_rows(rows.iter().map(|row| {
        Vec::from_iter(
            columns
                .iter()
                .zip(&decimals)
                .map(|((_, key), decimals)| cell(row, key, *decimals)),
        )
    }));
    for (column, (_, key)) in table.column_iter_mut().zip(&columns) {
        let is_text = rows.iter().any(|row| row[*key].is_string());
        column.set_padding((0, 2)).set_cell_alignment(if is_text {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

/// A row from `serde_json::json!`.
pub fn row(object: Value) -> Row {
    if let Value::Object(row) = object {
        row
    } else {
        Row::new()
    }
}
