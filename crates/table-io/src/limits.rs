//! Refusals of sizes, before the memory is spent.

use nominal_core::limits;

use crate::error::{Error, Result};

/// Refuses `size` bytes of `what` if that is past the limit.
pub(crate) fn check_size(size: u64, what: &str) -> Result<()> {
    if size <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = format!("{} GiB", limits::FILE_BYTES >> 30);
    Err(Error::past_limit(format!("the size of {what}"), limit))
}

pub(crate) fn long_cell() -> Error {
    Error::past_limit("the size of a cell", format!("{} MiB", limits::CELL_BYTES >> 20))
}

/// Refuses `what` if the system will not give its `bytes`.
pub(crate) fn check_memory(bytes: u64, what: &str) -> Result<()> {
    Ok(nominal_core::Error::check_memory(bytes.try_into().unwrap_or(usize::MAX), what)?)
}
