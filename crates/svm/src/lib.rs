//! A support vector classifier for tables.
