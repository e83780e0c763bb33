//! What both pictures write in a leaf, and the legend that explains it.

use std::collections::BTreeSet;

use nominal_core::text::plain;
use nominal_core::{Code, Model, Schema};
use trees::{Algorithm, Decide, Leaf, Tree};

/// The fill of a test's box.
pub(super) const TEST_FILL: &str = "#f0f0f0";

/// A pale colour for each class.
pub(super) fn fill(class: Code) -> &'static str {
    const FILLS: [&str; 8] =
        ["#cfe3f5", "#fbdcb6", "#cdebd5", "#f6cfd8", "#e0d6f2", "#f5efb0", "#c6ecec", "#e5d5c5"];
    FILLS[usize::from(class) % FILLS.len()]
}

/// A leaf in words, such as `bad: 38 of 166 (23%)`.
pub(super) fn leaf_label(&Leaf { class, support, correct, .. }: &Leaf, schema: &Schema) -> String {
    let class = plain(&schema.classes[usize::from(class)]);
    let percent = 100.0 * correct as f64 / support.max(1) as f64;
    format!("{class}: {correct} of {support} ({percent:.0}%)")
}

pub(super) struct Legend {
    /// The classes that some leaf predicts, each with its words.
    pub classes: Vec<(Code, String)>,
    pub notes: Vec<String>,
}

impl Legend {
    pub(super) fn of(tree: &Tree, decide: Option<Decide>) -> Legend {
        let leaves = tree.real_branches(decide).filter_map(|branch| branch.leaf);
        let leaves: Vec<Leaf> = leaves.chain(tree.only_leaf(decide)).collect();
        let classes: BTreeSet<Code> = leaves.iter().map(|leaf| leaf.class).collect();
        let words = |class| {
            (class, format!("predicts {}", plain(&tree.schema().classes[usize::from(class)])))
        };
        let mut notes = vec![
            "A leaf names the class that it predicts. \"3 of 8\" means that 8".into(),
            "real training rows reach it, and that 3 of them have that class.".into(),
        ];
        if tree.algorithm() == Algorithm::C45 && tree.size() > 1 {
            notes.push("A row that misses a tested cell is counted in no leaf.".into());
        }
        match tree.leaves() - leaves.len() {
            0 => {}
            1 => notes.push("One leaf that no real row reaches is left out.".into()),
            more => notes.push(format!("{more} leaves that no real row reaches are left out.")),
        }
        Legend { classes: classes.into_iter().map(words).collect(), notes }
    }
}
