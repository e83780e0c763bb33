//! What is said about one model: its summary, its rules, and how it does on new rows.

mod card;
mod cells;
mod checkup;
mod checkup_page;
mod phrases;
mod rules;
mod sheet;
mod shown;
mod summary;

pub use card::card;
pub use cells::reasons;
pub use checkup::Checkup;
pub use phrases::size;
pub use rules::rules;
pub use shown::{Form, Shown};
pub use summary::{summary, trained};
