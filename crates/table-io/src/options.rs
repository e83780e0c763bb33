use nominal_core::{Case, Decimal};

/// How to read a file. The default works everything out from the file itself.
///
/// Column names match whatever their case, where that is unambiguous.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The class column. By default, the last that has no other role.
    pub target: Option<String>,
    /// A column whose value keeps rows on one side of every split. It is never a feature.
    pub group: Option<String>,
    /// A column of numbers or dates that orders the rows, so that every split tests on later rows
    /// than it trains on. It is never a feature.
    pub time: Option<String>,
    /// Columns to read as categories. The name `all` stands for every feature not in `numeric`.
    pub nominal: Vec<String>,
    /// Columns to read as numbers, and dates as days.
    pub numeric: Vec<String>,
    /// Columns to leave out of learning. They are still carried into the output.
    pub ignore: Vec<String>,
    /// Spellings of a missing cell, besides the empty cell and `?`.
    pub missing: Vec<String>,
    /// What to do with categories that differ only in case.
    pub case: Option<Case>,
    /// The decimal mark of text. Once it is given, the other mark and spaces may group thousands.
    pub decimal: Option<Decimal>,
    /// The ASCII character between cells.
    pub separator: Option<u8>,
    /// The number of lines above the header.
    pub skip: Option<usize>,
    /// Whether the first row names the columns. If not, they are `column1`, `column2` and so on.
    pub header: Option<bool>,
    /// The encoding of a file with no byte-order mark, such as `windows-1252`. By default, UTF-8.
    pub encoding: Option<String>,
    /// The name of a workbook's sheet, or its number from 1.
    pub sheet: Option<String>,
}
