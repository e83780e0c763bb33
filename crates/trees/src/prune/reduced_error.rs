//! Reduced-error pruning.

use nominal_core::{Result, Table, TextTable};

use crate::draft::Draft;
use crate::explain::{self, decision};
use crate::tolerance::{beats, reaches};
use crate::tree::{Step, Tree};

/// Prunes `root`, of which `tree` is the finished form. A held-out row with a missing cell is
/// divided among the branches as in prediction, and each piece is right or wrong by itself.
pub(crate) fn prune_on_held_out(
    root: &mut Draft,
    tree: &Tree,
    held_out: &Table,
    strict: bool,
    working: Option<&mut Vec<TextTable>>,
) -> Result<()> {
    let order = root.breadth_first();
    let classes: Vec<_> = (0..order.len()).map(|node| tree.class_at(node, None)).collect();
    let (mut as_leaf, mut as_subtree) = (vec![0.0; order.len()], vec![0.0; order.len()]);
    let mut stack = Vec::new();
    for (row, &label) in held_out.labels().iter().enumerate() {
        held_out.progress().check()?;
        stack.push((0, held_out.weight(row)));
        while let Some((node, weight)) = stack.pop() {
            let error = if classes[node] == label { 0.0 } else { weight };
            as_leaf[node] += error;
            match tree.step(node, held_out.columns(), row) {
                Step::Stop => as_subtree[node] += error,
                Step::To(child) => stack.push((child, weight)),
                Step::Divide => {
                    stack.extend(tree.shares(node).map(|(child, share)| (child, weight * share)))
                }
            }
        }
    }
    let header = ["node", "errors as a leaf", "errors as a subtree", "decision"];
    let mut table = TextTable::new("Reduced-error pruning, by held-out errors", header);
    let mut is_cut = vec![false; order.len()];
    for (at, (node, children)) in order.into_iter().enumerate().rev().filter(|n| !n.1.0.is_leaf()) {
        let (leaf, subtree) =
            (as_leaf[at], as_subtree[at] + as_subtree[children].iter().sum::<f64>());
        is_cut[at] = if strict { beats(subtree, leaf) } else { reaches(subtree, leaf) };
        as_subtree[at] = if is_cut[at] { leaf } else { subtree };
        if working.is_some() {
            table.rows.push(decision(node, [leaf, subtree], is_cut[at]));
        }
    }
    root.cut(|_, at| is_cut[at]);
    explain::add(working, table);
    Ok(())
}
