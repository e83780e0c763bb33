//! Sizes past which a job is refused, before the memory is spent.

/// Rows in a table that is read or made.
pub const ROWS: usize = 50_000_000;
/// Columns in a file.
pub const COLUMNS: usize = 20_000;
/// Bytes in one cell.
pub const CELL_BYTES: usize = 1 << 20;
/// Bytes in a file, after decompression.
pub const FILE_BYTES: u64 = 8 << 30;
/// Categories in a feature column.
pub const CATEGORIES: usize = 65_535;
/// Classes in a table.
pub const CLASSES: usize = 1_000;
/// Bytes of one-hot points that are held with all their zeros.
pub const ENCODING_BYTES: u64 = 4 << 30;
