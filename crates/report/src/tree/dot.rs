//! A tree in Graphviz's language.

use std::io;

use nominal_core::Model;
use trees::Decide;
use trees::{Leaf, Tree};

use super::legend::{Legend, TEST_FILL, fill, leaf_label};

/// Writes the tree as a Graphviz graph, with a node for each test and each leaf.
pub fn write_dot(tree: &Tree, decide: Option<Decide>, out: &mut dyn io::Write) -> io::Result<()> {
    let schema = tree.schema();
    let leaf_style = |leaf: &Leaf| {
        let (label, fill) = (quoted(&leaf_label(leaf, schema)), fill(leaf.class));
        format!("label={label}, shape=box, fillcolor=\"{fill}\"")
    };
    writeln!(out, "digraph tree {{")?;
    writeln!(out, "  ordering=out;")?;
    writeln!(out, "  node [fontname=\"Helvetica\", style=filled, fillcolor=\"{TEST_FILL}\"];")?;
    writeln!(out, "  edge [fontname=\"Helvetica\"];")?;
    if let Some(leaf) = tree.only_leaf(decide) {
        writeln!(out, "  n0 [{}];", leaf_style(&leaf))?;
    }
    let mut path = vec![0];
    for (node, branch) in (1u64..).zip(tree.real_branches(decide)) {
        path.truncate(branch.depth + 1);
        let parent = path[branch.depth];
        if node == parent + 1 {
            writeln!(out, "  n{parent} [label={}];", quoted(&branch.condition.subject(schema)))?;
        }
        let label = quoted(&branch.condition.predicate(schema));
        writeln!(out, "  n{parent} -> n{node} [label={label}];")?;
        match branch.leaf {
            Some(leaf) => writeln!(out, "  n{node} [{}];", leaf_style(&leaf))?,
            None => path.push(node),
        }
    }
    let Legend { classes, notes } = Legend::of(tree, decide);
    writeln!(out, "  subgraph cluster_legend {{")?;
    writeln!(out, "    label={}; fontname=\"Helvetica\";", quoted(&notes.join("\n")))?;
    for (class, words) in classes {
        let (label, fill) = (quoted(&words), fill(class));
        writeln!(out, "    class{class} [label={label}, shape=box, fillcolor=\"{fill}\"];")?;
    }
    writeln!(out, "  }}\n}}")
}

/// Graphviz reads backslash sequences and HTML entities even inside quotes.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.replace('\n', "\\n"))
}
