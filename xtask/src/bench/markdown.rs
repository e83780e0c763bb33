//! Prints tables that can be pasted into the docs.

pub(crate) fn print_header(names: &[&str]) {
    println!("\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
}

pub(crate) fn print_row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// Seconds, to three significant digits.
pub(super) fn seconds(seconds: f64) -> String {
    let decimals = (2.0 - seconds.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{seconds:.decimals$}")
}
