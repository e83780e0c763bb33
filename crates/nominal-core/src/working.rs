/// One table of intermediate figures, for a reader who checks a result by hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Working {
    /// What the table shows.
    pub title: String,
    /// The column headings.
    pub header: Vec<String>,
    /// The cells, already formatted, each row as wide as the header.
    pub rows: Vec<Vec<String>>,
}

impl Working {
    /// A table with no rows yet.
    pub fn new(title: impl Into<String>, header: impl IntoIterator<Item: Into<String>>) -> Working {
        let header = header.into_iter().map(Into::into).collect();
        Working { title: title.into(), header, rows: Vec::new() }
    }
}
