use nominal_core::TextTable;

use crate::draft::Draft;
use crate::explain::{self, decision};

/// C4.5's first step after growing: drops each subtree that saves no training errors.
pub(crate) fn collapse(root: &mut Draft, working: Option<&mut Vec<TextTable>>) {
    let order = root.breadth_first();
    let mut errors = vec![0.0; order.len()];
    for (at, (node, children)) in order.into_iter().enumerate().rev() {
        errors[at] =
            if node.is_leaf() { node.tally.errors() } else { errors[children].iter().sum() };
    }
    let header = ["node", "errors as a leaf", "errors of its leaves", "decision"];
    let mut table = TextTable::new("Collapsing, by training errors", header);
    root.cut(|node, at| {
        let as_leaf = node.tally.errors();
        let is_cut = errors[at] >= as_leaf - 1e-3;
        if working.is_some() {
            table.rows.push(decision(node, [as_leaf, errors[at]], is_cut));
        }
        is_cut
    });
    explain::add(working, table);
}
