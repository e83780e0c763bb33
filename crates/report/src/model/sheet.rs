//! The frame of a page about one model.

use maud::Markup;

use crate::html::shell::shell;

pub(super) fn sheet(title: &str, body: Markup) -> String {
    shell(title, include_str!("sheet.css"), body)
}
