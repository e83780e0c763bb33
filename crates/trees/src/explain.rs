//! The working behind a tree, as tables for a reader who checks it by hand.

use nominal_core::text::plain;
use nominal_core::{Schema, TextTable};

use crate::draft::Draft;
use crate::error_limit::Forecast;
use crate::grow::entropy;
use crate::notes::Notes;
use crate::tree::Condition;

/// Four decimals, or a dash for a figure that was not worked out.
pub(crate) fn figure(x: f64) -> String {
    match x {
        _ if !x.is_finite() => "-".into(),
        _ if x.abs() < 5e-5 => "0.0000".into(),
        _ => format!("{x:.4}"),
    }
}

/// Adds `table` to the working, if that is wanted and the table has anything to show.
pub(crate) fn add(working: Option<&mut Vec<TextTable>>, table: TextTable) {
    if let Some(working) = working.filter(|_| !table.rows.is_empty()) {
        working.push(table);
    }
}

/// A row of the explanation, for a choice between a leaf and a subtree.
pub(crate) fn decision(node: &Draft, [as_leaf, as_subtree]: [f64; 2], is_cut: bool) -> Vec<String> {
    let verdict = if is_cut { "make a leaf" } else { "keep" };
    vec![node.number.to_string(), figure(as_leaf), figure(as_subtree), verdict.into()]
}

/// Numbers the nodes of a freshly grown tree from 1, depth first, and sets out their notes.
pub(crate) fn growth(root: &mut Draft, schema: &Schema) -> Vec<TextTable> {
    let header = ["node", "parent", "branch", "weight", "classes", "entropy", "split on"];
    let mut tables = vec![TextTable::new("The nodes as grown", header)];
    let header = ["node", "as a leaf", "if split", "decision"];
    let mut forecasts = TextTable::new("Pre-pruning, by the upper limit of the error rate", header);
    let mut stack = vec![(root, "-".to_string(), "all rows".to_string())];
    while let Some((node, parent, branch)) = stack.pop() {
        node.number = tables[0].rows.len() + 1;
        let (number, entropy) = (node.number.to_string(), figure(entropy(&node.tally)));
        if let Some(notes) = node.notes.take() {
            let title = format!("Node {number} ({branch}): entropy {entropy}");
            tables.push(candidates(title, &notes, schema));
            let row = |f: Forecast| decision(node, [f.as_leaf, f.as_split], f.is_worse());
            forecasts.rows.extend(notes.forecast.map(row));
        }
        let class = |&(class, weight): &(_, f64)| {
            format!("{} {}", plain(&schema.classes[usize::from(class)]), short(weight))
        };
        let classes = node.tally.0.iter().map(class).collect::<Vec<_>>().join(", ");
        let (test, weight) = (node.test, short(node.tally.weight()));
        let column = if node.is_leaf() { "-" } else { &schema.features[test.column].name };
        let column = plain(column).to_string();
        tables[0].rows.push(vec![number.clone(), parent, branch, weight, classes, entropy, column]);
        stack.extend(node.children.iter_mut().rev().map(|child| {
            let branch = Condition::new(schema, test, child.branch).describe(schema);
            (child, number.clone(), branch)
        }));
    }
    add(Some(&mut tables), forecasts);
    tables
}

fn short(weight: f64) -> String {
    figure(weight).trim_end_matches('0').trim_end_matches('.').into()
}

fn candidates(mut title: String, notes: &Notes, schema: &Schema) -> TextTable {
    if let Some(average) = notes.average {
        title += &format!(", average gain {}", figure(average));
    }
    let mut table =
        TextTable::new(title, ["test", "gain", "split information", "gain ratio", "note"]);
    for candidate in &notes.candidates {
        let feature = &schema.features[candidate.test.column];
        let test = match candidate.is_usable && feature.is_numeric() {
            true => Condition::new(schema, candidate.test, 0).describe(schema),
            false => plain(&feature.name).to_string(),
        };
        let note = match notes.average {
            _ if !candidate.is_usable => "no usable split",
            _ if notes.chosen == Some(candidate.test) => "chosen",
            Some(average) if !candidate.gains_enough(average) => "gain below average",
            _ => "",
        };
        let figures = [candidate.gain, candidate.split_information, candidate.ratio()];
        let [gain, split, ratio] =
            figures.map(|x| if candidate.is_usable { figure(x) } else { "-".into() });
        table.rows.push(vec![test, gain, split, ratio, note.into()]);
    }
    table
}
