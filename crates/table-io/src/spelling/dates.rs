//! Dates and times of day.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use nominal_core::DateOrder;

pub(crate) const SECONDS_IN_A_DAY: f64 = 86_400.0;

const YEAR_FIRST: [&str; 3] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
const NAMED_MONTH: [&str; 5] = ["%d %B %Y", "%d-%B-%Y", "%d. %B %Y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y"];
const CLOCKS: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

pub(crate) const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// Whether `text` is a date, though its century or the order of its day and month may be unclear.
pub(crate) fn is_date(text: &str) -> bool {
    ORDERS.iter().any(|&order| parse_loosely(text, order).is_some())
}

/// The date and time in `text`, in UTC if it gives a zone. The year must have four digits.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<NaiveDateTime> {
    parse_loosely(text, order).filter(|at| at.year() >= 1000)
}

fn parse_loosely(text: &str, order: DateOrder) -> Option<NaiveDateTime> {
    let starts_with_year = text.get(..4)?.bytes().all(|byte| byte.is_ascii_digit());
    if starts_with_year && text.len() == 7 && text.as_bytes()[4] == b'-' {
        return parse_loosely(&format!("{text}-01"), order);
    }
    let numbered = if order == DateOrder::DayFirst { &DAY_FIRST } else { &MONTH_FIRST };
    let patterns: [&[&str]; 2] =
        if starts_with_year { [&YEAR_FIRST, &[]] } else { [numbered, &NAMED_MONTH] };
    let mut patterns = patterns.into_iter().flatten();
    let (date, rest) = patterns.find_map(|form| NaiveDate::parse_and_remainder(text, form).ok())?;
    // Versions and codes such as `1.2.10` and `4-4-2` are not dates with short years.
    let spelled = &text[..text.len() - rest.len()];
    let has_two_digits = spelled.ends_with(&format!("{:02}", date.year() % 100));
    if date.year() < 1000 && (!has_two_digits || spelled.contains('.') && spelled.len() < 8) {
        return None;
    }
    if rest.is_empty() {
        return Some(date.into());
    }
    let (time, zone) = clock(rest.trim_start_matches(['T', ' ', ',', ':']))?;
    let offset: FixedOffset = match zone.trim_start() {
        "" | "Z" | "UTC" => return Some(date.and_time(time)),
        hours if hours.len() == 3 => format!("{hours}:00").parse().ok()?,
        offset => offset.parse().ok()?,
    };
    date.and_time(time).checked_sub_offset(offset)
}

fn clock(text: &str) -> Option<(NaiveTime, &str)> {
    CLOCKS.iter().find_map(|form| NaiveTime::parse_and_remainder(text, form).ok())
}

/// A time of day without a date.
pub(crate) fn parse_time(text: &str) -> Option<NaiveTime> {
    clock(text).filter(|(_, rest)| rest.is_empty()).map(|(time, _)| time)
}

/// Reads a date by the pattern that an ARFF file declares, which is in Java's letters.
pub(crate) fn parse_declared(text: &str, pattern: &str) -> Option<NaiveDateTime> {
    const LETTERS: [(&str, &str); 10] = [
        ("dd", "%d"),
        ("mm", "%M"),
        ("MMMM", "%B"),
        ("MMM", "%B"),
        ("MM", "%m"),
        ("yyyy", "%Y"),
        ("HH", "%H"),
        ("ss", "%S"),
        (".SSS", "%.f"),
        ("'", ""),
    ];
    let form =
        LETTERS.iter().fold(pattern.to_owned(), |form, (java, ours)| form.replace(java, ours));
    let date = || NaiveDate::parse_from_str(text, &form).ok().map(Into::into);
    NaiveDateTime::parse_from_str(text, &form).ok().or_else(date)
}

/// Days since 1 January 1970.
pub(crate) fn days(at: NaiveDateTime) -> f64 {
    (at - DateTime::UNIX_EPOCH.naive_utc()).as_seconds_f64() / SECONDS_IN_A_DAY
}

/// The part of a day that has passed at `time`.
pub(crate) fn part_of_day(time: NaiveTime) -> f64 {
    (time - NaiveTime::MIN).as_seconds_f64() / SECONDS_IN_A_DAY
}

/// The opposite of [`days`], to the second.
pub(crate) fn from_days(days: f64) -> Option<NaiveDateTime> {
    let seconds = TimeDelta::try_seconds((days * SECONDS_IN_A_DAY).round() as i64)?;
    DateTime::UNIX_EPOCH.naive_utc().checked_add_signed(seconds)
}
