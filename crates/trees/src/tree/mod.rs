//! A finished tree.

mod nodes;
mod predict;
mod rules;
mod saved;
mod text;
mod walk;

pub use self::nodes::{Decide, Tree};
pub(crate) use self::predict::Step;
pub use self::rules::Rule;
pub use self::walk::{Branch, Condition, Leaf};
