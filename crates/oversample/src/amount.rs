use nominal_core::{Error, Notice, Result, Table, limits};

/// How many new rows each class gets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount {
    pub(crate) threshold: f64,
    pub(crate) beta: f64,
    pub(crate) percent: Option<f64>,
}

impl Amount {
    /// The new rows for each class. Refuses a total past the limit on rows.
    pub(crate) fn per_class(self, table: &Table, notices: &mut Vec<Notice>) -> Result<Vec<usize>> {
        let sizes = table.class_sizes();
        let largest = sizes.iter().copied().max().unwrap_or(0) as f64;
        let is_rare = |size: f64| size > 0.0 && size / largest < self.threshold;
        let new_rows = |size: f64| match self.percent {
            _ if !is_rare(size) => 0,
            Some(percent) => (size * percent / 100.0).round() as usize,
            None => ((largest - size) * self.beta).round() as usize,
        };
        let amounts: Vec<usize> = sizes.iter().map(|&size| new_rows(size as f64)).collect();
        let total = amounts.iter().fold(table.rows(), |total, &more| total.saturating_add(more));
        Error::check_limit(total, limits::ROWS, "rows after oversampling")?;

        let smallest = sizes[usize::from(table.rarest_class())] as f64;
        if !is_rare(smallest) {
            notices.push(Notice::new("already-balanced", format!(
                "No rows were added: the smallest class has {:.3} times the rows of the largest, \
                 which is not below threshold={}.",
                smallest / largest,
                self.threshold
            )));
        } else if total == table.rows() {
            let key = if self.percent.is_some() { "percent" } else { "beta" };
            notices.push(Notice::new(
                "amount-rounds-to-none",
                format!("No rows were added: {key} is so small that it rounds to none."),
            ));
        }
        Ok(amounts)
    }
}
