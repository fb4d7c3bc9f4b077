//! Tidy rows: one record a row, and one value a column.
