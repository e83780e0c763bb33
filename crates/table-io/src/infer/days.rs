//! Columns of dates, and their reading as days.

use nominal_core::{DateOrder, Measure};

use super::interpreter::{FEW_VALUES, Interpreter, as_missing};
use crate::cell::Value;
use crate::error::Result;
use crate::read::header::Declared;
use crate::read::words::{Entry, Words};
use crate::role::Aside;
use crate::spelling::dates::{self, ORDERS};

/// Whether nine in ten of the first entries pass `test`.
fn mostly(known: &[Entry], test: impl Fn(&str) -> bool) -> bool {
    let first = &known[..known.len().min(200)];
    !first.is_empty()
        && first.iter().filter(|(_, text)| !test(text)).nth(first.len() / 10).is_none()
}

/// The reason to set a column aside, if it holds dates or many times of day.
pub(super) fn dates_or_times(known: &[Entry]) -> Option<Aside> {
    let are_times =
        known.len() > FEW_VALUES && mostly(known, |text| dates::parse_time(text).is_some());
    are_times
        .then_some(Aside::TimeOfDay)
        .or_else(|| mostly(known, dates::is_date).then_some(Aside::Date))
}

impl Interpreter<'_> {
    pub(super) fn starts_with_date(&self, known: &[Entry]) -> bool {
        let is_date =
            |&(_, text): &Entry| dates::is_date(text) || dates::parse_time(text).is_some();
        matches!(self.declared, Declared::Date(_)) || known.iter().take(FEW_VALUES).any(is_date)
    }

    /// Each row's date as days since 1970, or its time as a part of a day. Day and month are taken
    /// in the order that some date in the column proves, or else in the one that is `remembered`.
    pub(super) fn days(
        &mut self,
        words: &Words,
        known: &[Entry],
        remembered: Option<DateOrder>,
    ) -> Result<Vec<f64>> {
        let readings = |&(id, text): &Entry| {
            let declared = match self.declared {
                Declared::Date(pattern) => dates::parse_declared(text, pattern),
                _ => None,
            };
            match (words.value(id), declared) {
                (Some(Value::DateTime(at) | Value::Instant(at)), _) | (_, Some(at)) => {
                    [Some(dates::days(at)); 2]
                }
                _ => match ORDERS.map(|order| dates::parse(text, order).map(dates::days)) {
                    [None, None] => [dates::parse_time(text).map(dates::part_of_day); 2],
                    readings => readings,
                },
            }
        };
        let readings: Vec<[Option<f64>; 2]> = known.iter().map(readings).collect();
        let proved = readings.iter().find_map(|reading| match reading {
            [Some(_), None] => Some(ORDERS[0]),
            [None, Some(_)] => Some(ORDERS[1]),
            _ => None,
        });
        let (order, mut days) = (proved.or(remembered), vec![f64::NAN; words.texts.len()]);
        for (&(id, text), [day_first, month_first]) in known.iter().zip(readings) {
            let fault = |cause| self.fault(words, id, cause).advise("write dates like 2024-03-01");
            days[id] = match (order, day_first, month_first) {
                (_, None, None) if dates::is_date(text) => {
                    return Err(fault("does not give its century"));
                }
                (_, None, None) => {
                    return Err(self.fault(words, id, "is not a date").remedy(as_missing(text)));
                }
                (Some(DateOrder::DayFirst), Some(day), _)
                | (Some(DateOrder::MonthFirst), _, Some(day)) => day,
                (None, Some(day), Some(same)) if day == same => day,
                (None, ..) => return Err(fault("may have its day or its month first")),
                _ => {
                    return Err(fault(
                        "has its day and month in another order than a date above it",
                    ));
                }
            };
        }
        self.note_missing(words, |id| days[id].is_nan());
        self.style.measure = Some(Measure::Days(order));
        Ok(words.spread(&days))
    }
}
