//! Exact nearest rows of a table with any mix of columns.
