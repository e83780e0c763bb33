//! Charts as SVG. Each carries its own styles, so it looks the same in a page and in a file.

mod canvas;
mod changes;
mod critical_difference;
mod curves;
mod gains;
pub(crate) mod plot;
mod reliability;
pub(crate) mod scale;
mod sweep;

pub use canvas::Chart;
pub(crate) use canvas::xml_text;
pub(crate) use changes::changes;
pub(crate) use critical_difference::mean_ranks;
pub(crate) use curves::curve;
pub use gains::gains;
pub use reliability::reliability;
pub(crate) use sweep::sweep;
