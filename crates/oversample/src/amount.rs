use nominal_core::text::quoted;
use nominal_core::{Error, Notice, Result, Table, limits};

/// What a new row takes beside its cells: its source, and what a maker draws for it or, later, what
/// an audit and a writer keep of it.
const SCRATCH_BYTES: usize = 80;

/// How many new rows each class gets.
#[derive(Clone, Debug)]
pub(crate) struct Amount {
    /// A class is rare below this ratio to the largest.
    pub(crate) threshold: f64,
    pub(crate) growth: Growth,
}

#[derive(Clone, Debug)]
pub(crate) enum Growth {
    /// A rare class closes this share of its gap to the largest.
    Beta(f64),
    /// A rare class grows by this percentage.
    Percent(f64),
    /// Each class, rare or not, grows to its count.
    Counts(Vec<usize>),
}

impl Amount {
    /// The new rows for each class. Refuses a total past the limit on rows or memory.
    pub(crate) fn per_class(&self, table: &Table, notices: &mut Vec<Notice>) -> Result<Vec<usize>> {
        let amounts = match self.growth {
            Growth::Beta(beta) => {
                self.of_rare(table, "beta", |size, largest| (largest - size) * beta, notices)
            }
            Growth::Percent(percent) => {
                self.of_rare(table, "percent", |size, _| size * percent / 100.0, notices)
            }
            Growth::Counts(ref counts) => up_to(table, counts)?,
        };
        let total = amounts.iter().fold(table.rows(), |total, &more| total.saturating_add(more));
        Error::check_limit(total, limits::ROWS, "rows after oversampling")?;
        let new_rows = total - table.rows();
        let bytes = new_rows * (table.row_bytes() + SCRATCH_BYTES);
        Error::check_memory(bytes, format_args!("{new_rows} new rows"))?;
        Ok(amounts)
    }

    /// `new_rows` takes the size of a rare class and of the largest, and follows from `key`.
    fn of_rare(
        &self,
        table: &Table,
        key: &str,
        new_rows: impl Fn(f64, f64) -> f64,
        notices: &mut Vec<Notice>,
    ) -> Vec<usize> {
        let sizes = table.class_sizes();
        let largest = sizes.iter().copied().max().unwrap_or(0) as f64;
        let is_rare = |size: f64| size > 0.0 && size / largest < self.threshold;
        let amount =
            |size| if is_rare(size) { new_rows(size, largest).round() as usize } else { 0 };
        let amounts: Vec<usize> = sizes.iter().map(|&size| amount(size as f64)).collect();

        let smallest = sizes[usize::from(table.rarest_class())] as f64;
        if !is_rare(smallest) {
            notices.push(Notice::new("already-balanced", format!(
                "No rows were added: the smallest class has {:.3} times the rows of the largest, \
                 which is not below threshold={}.",
                smallest / largest,
                self.threshold
            )));
        } else if amounts.iter().all(|&amount| amount == 0) {
            notices.push(Notice::new(
                "amount-rounds-to-none",
                format!("No rows were added: {key} is so small that it rounds to none."),
            ));
        }
        amounts
    }
}

fn up_to(table: &Table, counts: &[usize]) -> Result<Vec<usize>> {
    let (given, classes) = (counts.len(), table.classes());
    if given != classes {
        return Err(Error::Shape(format!("there are {given} counts for {classes} classes")));
    }
    let classes = table.schema().classes.iter().zip(table.class_sizes()).zip(counts);
    let amounts = classes.map(|((name, size), &count)| {
        count.checked_sub(size).filter(|&amount| size > 0 || amount == 0).ok_or_else(|| {
            let name = quoted(name);
            Error::Shape(format!("class {name} has {size} rows, so it cannot grow to {count}"))
        })
    });
    amounts.collect()
}
