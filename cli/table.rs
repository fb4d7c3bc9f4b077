//! This module writes rows as a table for people, as CSV, or as JSON.

use std::io::{self, Write};

use clap::ValueEnum;
use comfy_table::{CellAlignment, presets};
use rebattle_analyzer::escape;
use rebattle_analyzer::table::{TableCell, TableRow};

use crate::error::Result;

/// A table for people is written after this many rows, and then begun again, so that memory stays bounded.
const ROWS_PER_PAGE: usize = 10_000;

/// These are the main figures of robots or teams, which several subcommands show.
pub const STANDINGS: &[TableColumn] = &[
    TableColumn::plain("log", "log"),
    TableColumn::plain("arena", "arena"),
    TableColumn::plain("team", "team"),
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("games", "games"),
    TableColumn::plain("wins", "wins"),
    TableColumn::plain("draws", "draws"),
    TableColumn::mean("rating", "rating").in_wholes(),
    TableColumn::plain("points", "points").in_tenths(),
    TableColumn::mean("a game", "points_mean"),
    TableColumn::mean("position", "position_mean"),
    TableColumn::mean("survival (s)", "survival_mean").in_tenths(),
    TableColumn::plain("kills", "kills"),
    TableColumn::if_any("crashes", "crashes"),
    TableColumn::if_any("disqualified", "disqualifications"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

/// This says how a table for people shows one column of its rows.
#[derive(Clone, Copy)]
pub struct TableColumn {
    heading: &'static str,
    /// The rows know the column by this name.
    name: &'static str,
    notation: Notation,
    decimals: usize,
    /// Whether it is left out if all its numbers are 0.
    is_optional: bool,
}

/// This says how a column's numbers are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    /// They have decimals only if one of them is not whole.
    Plain,
    /// They always have decimals, and each is followed by its interval if it has one.
    Mean,
    /// They are shares, and are written as whole percentages.
    Percentage,
}

impl TableColumn {
    /// Shows text or numbers as they are.
    pub const fn plain(heading: &'static str, name: &'static str) -> TableColumn {
        TableColumn {
            heading,
            name,
            notation: Notation::Plain,
            decimals: 2,
            is_optional: false,
        }
    }

    /// Shows counts of something rare, if there is any of it.
    pub const fn if_any(heading: &'static str, name: &'static str) -> TableColumn {
        TableColumn {
            is_optional: true,
            ..TableColumn::plain(heading, name)
        }
    }

    /// Shows means with their intervals.
    pub const fn mean(heading: &'static str, name: &'static str) -> TableColumn {
        TableColumn {
            notation: Notation::Mean,
            ..TableColumn::plain(heading, name)
        }
    }

    /// Shows shares as percentages.
    pub const fn percentage(heading: &'static str, name: &'static str) -> TableColumn {
        TableColumn {
            notation: Notation::Percentage,
            ..TableColumn::plain(heading, name)
        }
    }

    /// Shows one decimal in place of two.
    pub const fn in_tenths(self) -> TableColumn {
        TableColumn { decimals: 1, ..self }
    }

    /// Shows no decimals.
    pub const fn in_wholes(self) -> TableColumn {
        TableColumn { decimals: 0, ..self }
    }

    fn is_shown_for(&self, rows: &[TableRow]) -> bool {
        if self.is_optional {
            let mut numbers = rows.iter().filter_map(|row| self.cell_of(row).number());
            return numbers.any(|number| number != 0.0);
        }
        rows.first().is_some_and(|row| row.cell(self.name).is_some())
    }

    /// Drops the decimals of a plain column whose numbers are all whole in these rows.
    fn fitted_to(self, rows: &[TableRow]) -> TableColumn {
        let mut numbers = rows.iter().filter_map(|row| self.cell_of(row).number());
        if self.notation == Notation::Plain && numbers.all(|number| number.fract() == 0.0) {
            TableColumn { decimals: 0, ..self }
        } else {
            self
        }
    }

    fn cell_of<'a>(&self, row: &'a TableRow) -> &'a TableCell {
        row.cell(self.name).unwrap_or(&TableCell::Missing)
    }

    fn alignment(&self, rows: &[TableRow]) -> CellAlignment {
        let has_text = rows.iter().any(|row| matches!(self.cell_of(row), TableCell::Text(_)));
        if has_text {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        }
    }

    fn text_of(&self, row: &TableRow) -> String {
        match self.cell_of(row) {
            TableCell::Missing => "-".to_owned(),
            TableCell::Text(text) => escape::line(text).into_owned(),
            TableCell::Whole(number) => number.to_string(),
            TableCell::Truth(truth) => truth.to_string(),
            TableCell::Real(number) => self.text_of_real(*number, row),
        }
    }

    fn text_of_real(&self, number: f64, row: &TableRow) -> String {
        let decimals = self.decimals;
        match (self.notation, row.estimate_of(self.name)) {
            (Notation::Percentage, _) => format!("{:.0}%", 100.0 * number),
            (Notation::Mean, Some(estimate)) => estimate.to_text(decimals),
            _ => format!("{number:.decimals$}"),
        }
    }
}

/// Returns rows as aligned text. Columns that the rows lack are left out.
pub fn table(columns: &[TableColumn], rows: &[TableRow]) -> String {
    let columns: Vec<TableColumn> = columns
        .iter()
        .filter(|column| column.is_shown_for(rows))
        .map(|column| column.fitted_to(rows))
        .collect();

    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(columns.iter().map(|column| column.heading));
    for row in rows {
        table.add_row(columns.iter().map(|column| column.text_of(row)));
    }
    for (drawn, column) in table.column_iter_mut().zip(&columns) {
        drawn.set_padding((0, 2));
        drawn.set_cell_alignment(column.alignment(rows));
    }
    table.trim_fmt() + "\n"
}

/// A row writer writes CSV and JSON as the rows come. For people it gathers them first, so that it can align them.
pub struct RowWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    /// People are shown the same rows in each of these tables, since all the columns would not fit on one line.
    tables: &'a [&'a [TableColumn]],
    /// These rows are waiting to be aligned.
    page: Vec<TableRow>,
    has_rows: bool,
}

impl<'a> RowWriter<'a> {
    pub fn new(out: &'a mut dyn Write, format: Format, tables: &'a [&'a [TableColumn]]) -> RowWriter<'a> {
        RowWriter {
            out,
            format,
            tables,
            page: Vec::new(),
            has_rows: false,
        }
    }

    pub fn add(&mut self, row: TableRow) -> Result<()> {
        match self.format {
            Format::Table => self.add_to_page(row)?,
            Format::Csv => self.write_csv(&row)?,
            Format::Json => self.write_json(&row)?,
        }
        self.has_rows = true;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        match self.format {
            Format::Table => self.write_page()?,
            Format::Csv => {}
            Format::Json if self.has_rows => writeln!(self.out, "]")?,
            Format::Json => writeln!(self.out, "[]")?,
        }
        Ok(())
    }

    fn add_to_page(&mut self, row: TableRow) -> io::Result<()> {
        self.page.push(row);
        if self.page.len() == ROWS_PER_PAGE {
            self.write_page()?;
        }
        Ok(())
    }

    fn write_page(&mut self) -> io::Result<()> {
        if self.page.is_empty() {
            return Ok(());
        }
        for (index, columns) in self.tables.iter().enumerate() {
            if index > 0 {
                writeln!(self.out)?;
            }
            self.out.write_all(table(columns, &self.page).as_bytes())?;
        }
        self.page.clear();
        Ok(())
    }

    fn write_json(&mut self, row: &TableRow) -> io::Result<()> {
        self.out.write_all(if self.has_rows { b"," } else { b"[" })?;
        escape::json(self.out, row)
    }

    /// The line is made in memory, because the CSV library's errors would hide that of a closed pipe.
    fn write_csv(&mut self, row: &TableRow) -> io::Result<()> {
        let mut csv = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
        if !self.has_rows {
            csv.write_record(row.columns())?;
        }
        csv.write_record(row.cells().map(csv_field))?;
        let bytes = csv.into_inner().map_err(|error| error.into_error())?;
        self.out.write_all(&bytes)
    }
}

/// Numbers are written as they are in JSON, where a real always has a point or an exponent.
fn csv_field(cell: &TableCell) -> String {
    match cell {
        TableCell::Missing => String::new(),
        TableCell::Text(text) => escape::cell(text),
        TableCell::Whole(number) => number.to_string(),
        TableCell::Truth(truth) => truth.to_string(),
        TableCell::Real(number) => serde_json::Value::from(*number).to_string(),
    }
}
