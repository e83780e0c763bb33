//! Pictures of a decision tree: Graphviz DOT, and SVG that needs no Graphviz.
//!
//! Both take a [`trees::Decide`] for the classes of the leaves.

mod dot;
mod svg;

pub use dot::write_dot;
pub use svg::write_svg;
use trees::Leaf;

/// The fill of a test's box.
const TEST_FILL: &str = "#f0f0f0";

/// A pale colour for each class, and white for a leaf that had no training rows.
fn leaf_fill(leaf: &Leaf) -> &'static str {
    const FILLS: [&str; 8] =
        ["#cfe3f5", "#fbdcb6", "#cdebd5", "#f6cfd8", "#e0d6f2", "#f5efb0", "#c6ecec", "#e5d5c5"];
    if leaf.weight == 0.0 { "#ffffff" } else { FILLS[usize::from(leaf.class) % FILLS.len()] }
}
