//! Decides what each column is, and turns its cells into numbers or codes.
//!
//! `requests` says what the options and the header ask of each column, and `assemble` carries that
//! out. `conform` reads the same cells by a model's schema instead.

pub(crate) mod assemble;
mod categories;
mod class;
pub(crate) mod conform;
mod days;
mod feature;
mod identifier;
mod interpreter;
mod keys;
mod numbers;
mod predictions;
mod requests;
mod rows;
