//! ID3, C4.5, pruning, rules and random forests.

pub mod forest;
