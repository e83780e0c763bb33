//! Terminal tables, pictures of trees and the HTML report.

pub mod tree;
