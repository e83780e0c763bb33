//! A tree in Weka's layout, and the words for its parts.

use std::borrow::Cow;
use std::io;

use nominal_core::text::{exact, plain};
use nominal_core::{Code, Schema};

use super::nodes::{Decide, Tree};
use super::walk::{Condition, Leaf};
use crate::parameters::Algorithm;
use crate::tolerance::beats;

impl Condition {
    /// The condition in words, such as `outlook = sunny` or `2.5 < wage <= 4`. Numbers have their
    /// full precision, and control characters are escaped.
    pub fn describe(&self, schema: &Schema) -> String {
        match *self {
            Condition::Within { above, .. } if self.is_two_sided() => {
                format!("{} < {} {}", exact(above), self.subject(schema), self.predicate(schema))
            }
            _ => format!("{} {}", self.subject(schema), self.predicate(schema)),
        }
    }

    /// The name of its column, with control characters escaped.
    pub fn subject(&self, schema: &Schema) -> String {
        plain(&schema.features[self.column()].name).to_string()
    }

    /// What [`Condition::describe`] puts after the column's name, such as `= sunny` or `> 2.5`.
    pub fn predicate(&self, schema: &Schema) -> String {
        self.predicate_with(schema, exact)
    }

    fn is_two_sided(&self) -> bool {
        matches!(self, Condition::Within { above, at_most, .. } if above.is_finite() && at_most.is_finite())
    }

    fn predicate_with(&self, schema: &Schema, number: fn(f64) -> String) -> String {
        match *self {
            Condition::Is { column, category } => {
                let name = schema.features[column].categories().get(usize::from(category));
                format!("= {}", plain(name.map_or("?", String::as_str)))
            }
            Condition::Within { at_most, .. } if at_most.is_finite() => {
                format!("<= {}", number(at_most))
            }
            Condition::Within { above, .. } => format!("> {}", number(above)),
        }
    }
}

impl Leaf {
    /// The leaf in words: `good (30.96/1.0)` for its class, weight and errors, or `good (4.0)` if
    /// it has no errors. Control characters are escaped.
    pub fn describe(&self, schema: &Schema) -> String {
        let (class, weight) = (class_name(schema, self.class), two_decimals(self.weight));
        if beats(self.errors, 0.0) {
            format!("{class} ({weight}/{})", two_decimals(self.errors))
        } else {
            format!("{class} ({weight})")
        }
    }
}

pub(super) fn class_name(schema: &Schema, class: Code) -> Cow<'_, str> {
    plain(&schema.classes[usize::from(class)])
}

impl Tree {
    /// Writes one line for each branch, as Weka's J48 or Id3 prints it.
    pub fn write_text(&self, decide: Option<Decide>, out: &mut dyn io::Write) -> io::Result<()> {
        let schema = &*self.schema;
        let (bar, label): (_, fn(&Leaf, &Schema) -> String) = match self.algorithm {
            Algorithm::Id3 => ("|  ", |leaf, schema| class_name(schema, leaf.class).to_string()),
            Algorithm::C45 => ("|   ", Leaf::describe),
        };
        if let Some(leaf) = self.only_leaf(decide) {
            return writeln!(out, ": {}", label(&leaf, schema));
        }
        for branch in self.branches(decide) {
            let (indent, subject) = (bar.repeat(branch.depth), branch.condition.subject(schema));
            let predicate = branch.condition.predicate_with(schema, six_decimals);
            match branch.leaf {
                Some(leaf) => {
                    writeln!(out, "{indent}{subject} {predicate}: {}", label(&leaf, schema))?
                }
                None => writeln!(out, "{indent}{subject} {predicate}")?,
            }
        }
        Ok(())
    }
}

fn two_decimals(weight: f64) -> String {
    let rounded = (weight * 100.0).round() / 100.0;
    if rounded.fract() == 0.0 { format!("{rounded:.1}") } else { rounded.to_string() }
}

/// A threshold as Weka prints it.
fn six_decimals(x: f64) -> String {
    let shortest = x.to_string();
    if shortest.split_once('.').is_none_or(|(_, decimals)| decimals.len() <= 6) {
        return shortest;
    }
    // Rust rounds a half to even, and Weka away from zero. Only odd 128ths fall on a half.
    let is_half = (x.abs() * 64.0).fract() == 0.5;
    let x = if is_half { x.abs().next_up().copysign(x) } else { x };
    format!("{x:.6}").trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_as_in_weka() {
        let thresholds = [10.0, 0.027, -0.5, 0.0078125, -0.0078125, 1.23456749, -1e-9, 9.9999999];
        let expected = ["10", "0.027", "-0.5", "0.007813", "-0.007813", "1.234567", "-0", "10"];
        assert_eq!(thresholds.map(six_decimals), expected);
        let weights = [4.0, 0.5, 15.2749, 0.125, 0.001];
        assert_eq!(weights.map(two_decimals), ["4.0", "0.5", "15.27", "0.13", "0.0"]);
    }
}
