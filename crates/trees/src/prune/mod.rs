//! The ways to keep a tree from fitting noise.

mod collapse;
mod pessimistic;
mod reduced_error;

pub(crate) use self::collapse::collapse;
pub(crate) use self::pessimistic::prune_pessimistically;
pub(crate) use self::reduced_error::prune_on_held_out;
