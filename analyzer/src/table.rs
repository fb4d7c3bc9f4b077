//! Tables are made of tidy rows: one record a row, and one value a column.
//!
//! A row holds values and their columns' names. Headings, decimals and alignment are left to whoever shows it.

use serde::{Serialize, Serializer};

use crate::stats::{Estimate, Interval};

/// The mean of a figure `X` is in the column `X_mean`.
const MEAN_SUFFIX: &str = "_mean";
/// The column `X_ci95` says how far that mean's 95% interval reaches, on its longer side.
const REACH_SUFFIX: &str = "_ci95";
/// The columns `X_low` and `X_high` hold the interval's ends.
const LOW_SUFFIX: &str = "_low";
const HIGH_SUFFIX: &str = "_high";

/// A cell holds one value of a row. In JSON it is null, a string, a number or a boolean.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TableCell {
    /// The value is not defined, or not known.
    Missing,
    /// The value is text, which may be a stranger's and is not yet escaped.
    Text(String),
    /// The value is a whole number by its nature, as a count or a rank is.
    Whole(u64),
    /// The value is a finite real number.
    Real(f64),
    /// The value is true or false.
    Truth(bool),
}

impl TableCell {
    /// Returns the value if it is a number of either kind.
    pub fn number(&self) -> Option<f64> {
        match *self {
            TableCell::Whole(number) => Some(number as f64),
            TableCell::Real(number) => Some(number),
            TableCell::Missing | TableCell::Text(_) | TableCell::Truth(_) => None,
        }
    }
}

impl From<String> for TableCell {
    fn from(text: String) -> TableCell {
        TableCell::Text(text)
    }
}

impl From<&str> for TableCell {
    fn from(text: &str) -> TableCell {
        TableCell::Text(text.to_owned())
    }
}

impl From<bool> for TableCell {
    fn from(truth: bool) -> TableCell {
        TableCell::Truth(truth)
    }
}

impl From<u32> for TableCell {
    fn from(number: u32) -> TableCell {
        TableCell::Whole(number.into())
    }
}

impl From<u64> for TableCell {
    fn from(number: u64) -> TableCell {
        TableCell::Whole(number)
    }
}

impl From<usize> for TableCell {
    fn from(number: usize) -> TableCell {
        TableCell::Whole(number as u64)
    }
}

/// An infinity or a NaN becomes a missing value, because JSON has neither.
impl From<f64> for TableCell {
    fn from(number: f64) -> TableCell {
        if number.is_finite() {
            TableCell::Real(number)
        } else {
            TableCell::Missing
        }
    }
}

impl<T: Into<TableCell>> From<Option<T>> for TableCell {
    fn from(value: Option<T>) -> TableCell {
        value.map_or(TableCell::Missing, Into::into)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct NamedCell {
    column: String,
    cell: TableCell,
}

/// A row holds cells in the order in which they were added. In JSON it is an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableRow {
    cells: Vec<NamedCell>,
    /// These follow the others, so that a new column moves none that a script may know by its place.
    last_cells: Vec<NamedCell>,
}

impl TableRow {
    /// Adds a cell at the end, in a column that the row doesn't have yet.
    pub fn push(&mut self, column: impl Into<String>, value: impl Into<TableCell>) {
        self.cells.push(NamedCell {
            column: column.into(),
            cell: value.into(),
        });
    }

    /// Adds a cell after all those that [`TableRow::push`] adds, now or later.
    pub fn push_last(&mut self, column: impl Into<String>, value: impl Into<TableCell>) {
        self.last_cells.push(NamedCell {
            column: column.into(),
            cell: value.into(),
        });
    }

    /// Adds a figure's mean and how far its 95% interval reaches. The interval's ends go last.
    pub fn push_mean(&mut self, figure: &str, estimate: Option<Estimate>) {
        self.push(
            format!("{figure}{MEAN_SUFFIX}"),
            estimate.map(|estimate| rounded(estimate.mean)),
        );
        self.push(
            format!("{figure}{REACH_SUFFIX}"),
            estimate.and_then(|estimate| estimate.reach()).map(rounded),
        );
        self.push_ends(figure, estimate.and_then(|estimate| estimate.interval));
    }

    /// Adds the ends of a figure's 95% interval, as last cells.
    pub fn push_ends(&mut self, figure: &str, interval: Option<Interval>) {
        self.push_last(
            format!("{figure}{LOW_SUFFIX}"),
            interval.map(|interval| rounded(interval.low)),
        );
        self.push_last(
            format!("{figure}{HIGH_SUFFIX}"),
            interval.map(|interval| rounded(interval.high)),
        );
    }

    fn named_cells(&self) -> impl Iterator<Item = &NamedCell> {
        self.cells.iter().chain(&self.last_cells)
    }

    /// Gives the names of the columns, in order.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.named_cells().map(|named| named.column.as_str())
    }

    /// Gives the cells, in order.
    pub fn cells(&self) -> impl Iterator<Item = &TableCell> {
        self.named_cells().map(|named| &named.cell)
    }

    /// Returns the cell in a column, if the row has that column.
    pub fn cell(&self, column: &str) -> Option<&TableCell> {
        let named = self.named_cells().find(|named| named.column == column)?;
        Some(&named.cell)
    }

    /// Returns the number in a column, with its interval if the row has one for it.
    pub fn estimate_of(&self, column: &str) -> Option<Estimate> {
        let mean = self.cell(column)?.number()?;
        // The column `points` is a total, and the interval of `points` is that of `points_mean`.
        let figure = match column.strip_suffix(MEAN_SUFFIX) {
            Some(figure) => figure,
            None if self.cell(&format!("{column}{MEAN_SUFFIX}")).is_none() => column,
            None => return Some(Estimate { mean, interval: None }),
        };
        let end = |suffix: &str| self.cell(&format!("{figure}{suffix}"))?.number();
        let interval = end(LOW_SUFFIX)
            .zip(end(HIGH_SUFFIX))
            .map(|(low, high)| Interval { low, high });
        Some(Estimate { mean, interval })
    }
}

/// Rounds a figure to four decimals. Adding zero turns -0 into 0.
pub(crate) fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4 + 0.0
}

impl Serialize for TableRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.columns().zip(self.cells()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_is_a_json_object_with_its_columns_in_order() {
        let mut row = TableRow::default();
        row.push("robot", "Ada");
        row.push("games", 3_u32);
        row.push_mean(
            "points",
            Some(Estimate {
                mean: 2.0,
                interval: None,
            }),
        );
        row.push("kills", 1_u32);
        assert_eq!(
            serde_json::to_string(&row).unwrap(),
            r#"{"robot":"Ada","games":3,"points_mean":2.0,"points_ci95":null,"kills":1,"points_low":null,"points_high":null}"#
        );
    }

    #[test]
    fn a_number_that_is_not_finite_is_missing() {
        assert_eq!(TableCell::from(f64::INFINITY), TableCell::Missing);
        assert_eq!(TableCell::from(f64::NAN), TableCell::Missing);
    }

    #[test]
    fn only_a_mean_has_an_interval() {
        let mut row = TableRow::default();
        row.push("points", 6.0);
        let interval = Some(Interval { low: 1.5, high: 2.25 });
        row.push_mean("points", Some(Estimate { mean: 2.0, interval }));
        assert_eq!(row.cell("points_ci95"), Some(&TableCell::Real(0.5)));
        assert_eq!(row.estimate_of("points_mean").unwrap().interval, interval);
        assert_eq!(row.estimate_of("points").unwrap().interval, None);
    }
}
