//! What a rule asks of one cell.

use nominal_core::text::{exact, plain};
use nominal_core::{Code, Column, Kind, MISSING, Schema};
use serde::{Deserialize, Serialize};

/// A test on one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The column's place in the schema.
    pub column: usize,
    /// What a known cell must satisfy.
    pub test: Test,
    /// Whether a missing cell satisfies the condition.
    pub missing: bool,
}

/// What a known cell must satisfy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// The number exceeds this.
    Above(f64),
    /// The number does not exceed this.
    AtMost(f64),
    /// The category is one of these.
    Among(Vec<Code>),
    /// The category is none of these.
    Except(Vec<Code>),
    /// Every known cell passes.
    Always,
    /// No known cell passes.
    Never,
}

impl Condition {
    /// The condition in words, such as `age > 80`, `plan = basic or trial` or `income is missing`.
    /// Control characters are escaped.
    pub fn describe(&self, schema: &Schema) -> String {
        self.describe_with(schema, exact)
    }

    /// The same, with a threshold spelled by `number`.
    pub fn describe_with(&self, schema: &Schema, number: impl Fn(f64) -> String) -> String {
        let feature = &schema.features[self.column];
        let names = |codes: &[Code]| {
            let names = codes.iter().map(|&code| plain(&feature.categories()[usize::from(code)]));
            names.collect::<Vec<_>>()
        };
        let subject = plain(&feature.name);
        let predicate = match &self.test {
            Test::Above(threshold) => format!("> {}", number(*threshold)),
            Test::AtMost(threshold) => format!("<= {}", number(*threshold)),
            Test::Among(codes) => format!("= {}", names(codes).join(" or ")),
            Test::Except(codes) if codes.len() == 1 => format!("is not {}", names(codes)[0]),
            Test::Except(codes) => format!("is neither {}", names(codes).join(" nor ")),
            Test::Always => return format!("{subject} is not missing"),
            Test::Never => return format!("{subject} is missing"),
        };
        format!("{subject} {predicate}{}", if self.missing { ", or is missing" } else { "" })
    }

    /// Clears the mark of each row that fails the condition. The marks start at row `first`.
    pub(super) fn narrow(&self, columns: &[Column], first: usize, marks: &mut [bool]) {
        fn keep<T: Copy>(marks: &mut [bool], cells: &[T], passes: impl Fn(T) -> bool) {
            marks.iter_mut().zip(cells).for_each(|(mark, &cell)| *mark &= passes(cell));
        }
        let (missing, known) = (self.missing, self.test == Test::Always);
        match &columns[self.column] {
            Column::Numeric(values) => {
                let (above, at_most) = match self.test {
                    Test::Above(threshold) => (threshold, f64::INFINITY),
                    Test::AtMost(threshold) => (f64::NEG_INFINITY, threshold),
                    _ => (f64::NEG_INFINITY, if known { f64::INFINITY } else { f64::NEG_INFINITY }),
                };
                let passes = |x: f64| ((above < x) & (x <= at_most)) | (x.is_nan() & missing);
                keep(marks, &values[first..], passes);
            }
            Column::Nominal(codes) => {
                let (named, others): (&[Code], _) = match &self.test {
                    Test::Among(named) => (named, false),
                    Test::Except(named) => (named, true),
                    _ => (&[], known),
                };
                let passes =
                    |code| if code == MISSING { missing } else { named.contains(&code) != others };
                keep(marks, &codes[first..], passes);
            }
        }
    }

    /// Whether it names a column of `schema` of the right type, and only its categories.
    pub(super) fn fits(&self, schema: &Schema) -> bool {
        schema.features.get(self.column).is_some_and(|feature| match (&self.test, &feature.kind) {
            (Test::Above(threshold) | Test::AtMost(threshold), Kind::Numeric) => {
                threshold.is_finite()
            }
            (Test::Among(codes) | Test::Except(codes), Kind::Nominal(categories)) => {
                codes.is_sorted_by(|a, b| a < b)
                    && codes.last().is_some_and(|&last| usize::from(last) < categories.len())
            }
            (Test::Always, _) => !self.missing,
            (Test::Never, _) => self.missing,
            _ => false,
        })
    }
}
