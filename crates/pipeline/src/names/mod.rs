//! Methods and models by name. The command line and Python both build theirs from these lists.

mod advice;
mod list;
mod method;
mod methods;
mod models;
pub(crate) mod named_learner;
mod spec;

pub use list::Sweep;
pub use method::Method;
pub use named_learner::NamedLearner;
pub use spec::Help;
