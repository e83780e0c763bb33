//! How text spells numbers, amounts, dates, missing cells and categories.

pub(crate) mod dates;
pub(crate) mod numbers;
pub(crate) mod units;
pub(crate) mod words;
