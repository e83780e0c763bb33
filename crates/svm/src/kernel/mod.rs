//! Kernel values, a tile of rows at a time.
//!
//! A *tile* is [`TILE_ROWS`] rows stored column by column, as one [`Stripe`] for each column, so
//! that a row of the table meets all of them with vector instructions. A first stripe holds a
//! correction to each row's distances; then come the standardised numbers, and then each nominal
//! column as the index of its category. Tiles lie end to end, and the last is padded with zeros.

mod space;
mod stripe;
#[cfg(test)]
mod tests;
mod values;

pub use space::Kernel;
pub(crate) use space::{BATCH, Space};
pub(crate) use stripe::{Stripe, TILE_ROWS};
