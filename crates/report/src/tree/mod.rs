//! Pictures of a decision tree: Graphviz DOT, and SVG that needs no Graphviz.
//!
//! Both take a [`trees::Decide`] for the classes of the leaves. They count real rows, whatever
//! resampling or weights the tree was grown with, and leave out the branches that none reaches.

mod dot;
mod legend;
mod svg;

pub use dot::write_dot;
pub use svg::write_svg;
