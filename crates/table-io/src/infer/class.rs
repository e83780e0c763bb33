//! The class column, and the doubts that stop a run before it learns the wrong thing.

use nominal_core::text::{listed, quoted};
use nominal_core::{Code, Decimal, MISSING, Notice, Remedy, limits};
use rustc_hash::FxHashSet;

use super::identifier::words_of;
use super::interpreter::{FEW_VALUES, Interpreter, as_missing};
use super::requests::Request;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::read::columns::Cells;
use crate::read::header::Declared;
use crate::read::source::Source;
use crate::read::words::{Entry, Words};
use crate::spelling::numbers::{Notation, is_number};
use crate::spelling::words::{is_error_value, is_everyday, is_missing_mark};

/// Headings that mean the class.
const CLASS_WORDS: [&str; 4] = ["class", "label", "target", "outcome"];
/// Headings that often do, if the column has two values.
const OUTCOME_WORDS: [&str; 14] = [
    "y",
    "churn",
    "churned",
    "attrition",
    "default",
    "defaulted",
    "fraud",
    "diagnosis",
    "survived",
    "died",
    "death",
    "response",
    "result",
    "exited",
];

fn elsewhere() -> Remedy {
    Remedy::new("If the class is in another column", "target")
}

impl Interpreter<'_> {
    /// The classes and each row's label, which is [`MISSING`] for a row without a class.
    /// `is_vouched` says that the user has called the column nominal.
    pub(super) fn classes(
        &mut self,
        words: &Words,
        is_vouched: bool,
    ) -> Result<(Vec<String>, Vec<Code>)> {
        if !is_vouched && !matches!(self.declared, Declared::Nominal(_)) {
            let known = self.known(words);
            self.check_looks_like_classes(words, &known)?;
            self.check_no_missing_mark(words, &known)?;
        }
        let (mut classes, mut labels) = self.categories(words, limits::CLASSES, "classes")?;
        if !matches!(self.declared, Declared::Nominal(_)) {
            order_by_value(&mut classes, &mut labels);
        }
        let mut known = labels.iter().filter(|&&label| label != MISSING);
        let cause = match known.next() {
            Some(first) if known.any(|label| label != first) => return Ok((classes, labels)),
            Some(&only) => {
                format!("there is only one class, {}", quoted(&classes[usize::from(only)]))
            }
            None => "no row has a class".to_owned(),
        };
        Err(Error::data(cause).in_column(self.name).remedy(elsewhere()))
    }

    fn check_looks_like_classes(&self, words: &Words, known: &[Entry]) -> Result<()> {
        let (values, cells) = (known.len(), words.cells(known));
        let looks = if known.iter().all(|(_, text)| is_number(text)) {
            let is_whole =
                |text| Decimal::Point.parse(text).is_some_and(|value| value.fract() == 0.0);
            let is_continuous = if known.iter().all(|(_, text)| is_whole(text)) {
                values > 20 && values * 5 > cells || values > FEW_VALUES && values * 2 > cells
            } else {
                values > FEW_VALUES || values > 2 && values * 2 > cells
            };
            is_continuous.then_some("continuous")
        } else {
            (values > FEW_VALUES && self.are_distinct(values, cells))
                .then_some("like an identifier")
        };
        let Some(looks) = looks else { return Ok(()) };
        let error =
            Error::data(format!("the class looks {looks}, with {values} values in {cells} rows"));
        let error = error.in_column(self.name).remedy(elsewhere());
        Err(match values {
            ..=limits::CLASSES => error.remedy(self.naming("If these are classes", "nominal")),
            _ => error.advise(format!("the limit is {} classes", limits::CLASSES)),
        })
    }

    /// A few cells of `NULL` would be the rarest class, and so the one that matters. Among numbers
    /// they are plainly missing, and an everyday word is doubted only if it is the rarest.
    fn check_no_missing_mark(&self, words: &Words, known: &[Entry]) -> Result<()> {
        let is_rarest =
            |id: usize| known.iter().all(|&(other, _)| words.counts[id] < words.counts[other]);
        let is_doubtful = |&(id, text): &Entry| {
            is_missing_mark(text)
                && !is_error_value(text)
                && !words.is_missing(id, self.locale)
                && (!is_everyday(text) || known.len() > 1 && is_rarest(id))
        };
        let marks: Vec<Entry> = words.present().filter(is_doubtful).collect();
        let Some(&(first, _)) =
            marks.first().filter(|_| !known.iter().all(|(_, text)| is_number(text)))
        else {
            return Ok(());
        };
        let error = self.fault(words, first, "may be a missing class or a real one");
        let error = marks.iter().map(|(_, text)| as_missing(text)).fold(error, Error::remedy);
        Err(error.remedy(self.naming("If it is a real class", "nominal")))
    }
}

/// Puts classes that are all numbers in the order of their values, as scikit-learn has them.
fn order_by_value(classes: &mut Vec<String>, labels: &mut [Code]) {
    let value = |name: &String| Decimal::Point.parse(name).or(Decimal::Comma.parse(name));
    let Some(values) =
        classes.iter().map(value).collect::<Option<Vec<f64>>>().filter(|all| !all.is_sorted())
    else {
        return;
    };
    let (mut order, mut new_codes): (Vec<usize>, _) =
        ((0..values.len()).collect(), vec![0; values.len()]);
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order.iter().zip(0..).for_each(|(&old, new)| new_codes[old] = new);
    let known = labels.iter_mut().filter(|label| **label != MISSING);
    known.for_each(|label| *label = new_codes[usize::from(*label)]);
    *classes = order.into_iter().map(|old| std::mem::take(&mut classes[old])).collect();
}

/// The other columns that could be the class, when it was taken only for being last.
pub(super) struct Rivals<'a> {
    pub(super) source: &'a Source,
    pub(super) requests: &'a [Request],
    pub(super) cells: &'a [Cells<'a>],
}

impl<'a> Rivals<'a> {
    /// Stops if the column `taken`, with its number of `classes`, is a doubtful class beside a likely
    /// one. If it is a fair class itself, a rival gets only a notice.
    pub(super) fn weigh(&self, taken: usize, classes: usize) -> Result<Option<Notice>> {
        let (header, is_many) = (&self.source.header, classes > FEW_VALUES);
        let says_class =
            |word: &String| CLASS_WORDS.contains(&&**word) || OUTCOME_WORDS.contains(&&**word);
        if words_of(&header.names[taken]).iter().any(says_class) {
            return Ok(None);
        }
        let is_declared = matches!(header.declared[taken], Declared::Nominal(_));
        let (name, rivals) = (&header.names[taken], self.likely(is_many && !is_declared));
        let Some(&first) = rivals.first() else { return Ok(None) };
        if classes == 2 || is_declared {
            let notice = Notice::new(
                "doubtful-class",
                format!("Took the column {} as the class.", quoted(name)),
            );
            return Ok(Some(notice.remedy(elsewhere().to([first]))));
        }
        let cause = format!(
            "the last column would make {classes} classes, and the class may well be {}",
            any_of(&rivals)
        );
        let error = Error::data(cause).in_column(name).remedy(elsewhere().to([first]));
        Err(error.remedy(Remedy::new("If it is this one", "target").to([name])))
    }

    /// Adds the likely classes to an error that says that the class may be elsewhere.
    pub(super) fn suggest(&self, error: Error) -> Error {
        let rivals = self.likely(true);
        match rivals.first().filter(|_| error.remedies().contains(&elsewhere())) {
            Some(&first) => error
                .advise(format!("the class may be {}", any_of(&rivals)))
                .remedy(elsewhere().to([first])),
            None => error,
        }
    }

    /// The features whose names and values suit a class, and then, if `any_pair`, the others that
    /// have two values.
    fn likely(&self, any_pair: bool) -> Vec<&'a str> {
        let mut ranked = Vec::new();
        for ((name, request), cells) in
            self.source.header.names.iter().zip(self.requests).zip(self.cells)
        {
            let word = words_of(name).concat();
            let is_among = |words: &[&str]| {
                words.contains(&&*word)
                    || word.strip_prefix("is").is_some_and(|rest| words.contains(&rest))
            };
            let (rank, most) = match request {
                Request::Feature(_) if is_among(&CLASS_WORDS) => (0, FEW_VALUES),
                Request::Feature(_) if is_among(&OUTCOME_WORDS) => (1, 2),
                Request::Feature(_) if any_pair => (2, 2),
                _ => continue,
            };
            if (2..=most).contains(&count_values(cells, most + 1, &self.source.locale)) {
                ranked.push((rank, name.as_str()));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().map(|(_, name)| name).collect()
    }
}

fn any_of(names: &[&str]) -> String {
    format!("{}{}", if names.len() > 1 { "one of " } else { "" }, listed(names.iter().copied()))
}

/// The number of different values in a column, counted as far as `limit`.
fn count_values(cells: &Cells, limit: usize, locale: &Locale) -> usize {
    match cells {
        Cells::Skipped => 0,
        Cells::Numbers(values, _) => {
            let mut seen = FxHashSet::default();
            values
                .iter()
                .filter(|value| !value.is_nan() && seen.insert(value.to_bits()))
                .take(limit)
                .count()
        }
        Cells::Words(words) => {
            let mut seen = FxHashSet::default();
            let cells = words.chunks.iter().flat_map(|(_, distinct)| distinct.cells());
            let texts = cells.map(|cell| locale.tidy(cell.into_text()).to_lowercase());
            texts
                .filter(|text| !locale.is_missing_number(text) && seen.insert(text.clone()))
                .take(limit)
                .count()
        }
    }
}
