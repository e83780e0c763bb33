//! The results of a comparison as one self-contained page.

use crate::Study;

/// The page.
pub fn page(study: &Study) -> String {
    maud::html! { pre { (study.text()) } }.into_string()
}
