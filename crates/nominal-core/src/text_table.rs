/// A titled table of formatted cells, such as the steps behind a result that a reader can check.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextTable {
    /// What the table shows.
    pub title: String,
    /// The column headings.
    pub header: Vec<String>,
    /// The cells, already formatted, each row as wide as the header.
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    /// A table with no rows yet.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item: Into<String>>,
    ) -> TextTable {
        let header = header.into_iter().map(Into::into).collect();
        TextTable { title: title.into(), header, rows: Vec::new() }
    }
}
