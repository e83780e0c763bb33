//! Charts as SVG. Each carries its own styles, so it looks the same in a page and in a file.

mod canvas;
mod gains;
pub(crate) mod plot;
mod reliability;
pub(crate) mod scale;

pub use canvas::Chart;
pub use gains::gains;
pub use reliability::reliability;
