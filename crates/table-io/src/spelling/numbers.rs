//! Numbers, with either decimal mark.

use std::borrow::Cow;

use nominal_core::Decimal;

/// Reading and writing numbers with one decimal mark.
pub(crate) trait Notation: Copy + Into<Decimal> {
    fn other(self) -> Decimal {
        match self.into() {
            Decimal::Point => Decimal::Comma,
            Decimal::Comma => Decimal::Point,
        }
    }

    fn symbol(self) -> char {
        match self.into() {
            Decimal::Point => '.',
            Decimal::Comma => ',',
        }
    }

    /// A finite number with no marks but this one.
    #[inline]
    fn parse_plain(self, text: &[u8]) -> Option<f64> {
        let value: f64 = match self.into() {
            Decimal::Point => parse_signed(text)?,
            Decimal::Comma => {
                let mut buffer = [0; 64];
                let swapped = buffer.get_mut(..text.len())?;
                for (to, &from) in swapped.iter_mut().zip(text) {
                    *to = match from {
                        b',' => b'.',
                        b'.' => b',',
                        other => other,
                    };
                }
                parse_signed(swapped)?
            }
        };
        value.is_finite().then_some(value)
    }

    /// Like [`Decimal::parse_plain`], and takes the typographic minus sign too.
    fn parse(self, text: &str) -> Option<f64> {
        match text.strip_prefix('\u{2212}') {
            Some(size) => self.parse_plain(size.as_bytes()).map(|size| -size),
            None => self.parse_plain(text.as_bytes()),
        }
    }

    /// Like [`Decimal::parse`], and takes thousands grouped by the other mark, spaces or `'`.
    fn parse_grouped(self, text: &str) -> Option<f64> {
        self.parse(text).or_else(|| {
            let marks = [self.other().symbol(), ' ', '\u{a0}', '\u{202f}', '\''];
            let (whole, fraction) = text.split_once(self.symbol()).unwrap_or((text, ""));
            let mut groups = whole.trim_start_matches(['-', '+', '\u{2212}']).split(marks);
            let first = groups.next()?;
            let grouped = (1..=3).contains(&first.len())
                && is_digits(first)
                && !first.starts_with('0')
                && groups.all(|group| group.len() == 3 && is_digits(group))
                && !fraction.contains(marks);
            if grouped { self.parse(&text.replace(marks, "")) } else { None }
        })
    }

    /// Whether `text` is a number with this mark and none with the other, as `12,5` is and
    /// `1,234` is not.
    fn is_proved_by(self, text: &str) -> bool {
        self.parse(text).is_some() && self.other().parse_grouped(text).is_none()
    }

    /// The shortest text that reads back as `value`, with no trailing zeros.
    fn format(self, value: f64, buffer: &mut zmij::Buffer) -> Cow<'_, str> {
        self.respell(buffer.format(value))
    }

    /// Brings a number from [`zmij`] to the spelling of [`Decimal::format`].
    #[inline]
    fn respell(self, digits: &str) -> Cow<'_, str> {
        let text = if digits == "-0.0" { "0" } else { digits.strip_suffix(".0").unwrap_or(digits) };
        match self.into() {
            Decimal::Point => text.into(),
            Decimal::Comma => text.replace('.', ",").into(),
        }
    }
}

impl Notation for Decimal {}

/// The parser branches on the sign, which in centred numbers is as hard to predict as a coin. So it
/// is given only the size.
#[inline]
fn parse_signed(text: &[u8]) -> Option<f64> {
    let is_negative = *text.first()? == b'-';
    let size = &text[usize::from(is_negative)..];
    if matches!(size, [b'-' | b'+', ..]) && is_negative {
        return None;
    }
    let size: f64 = fast_float2::parse(size).ok()?;
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is a number under either decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    let parses = |decimal: Decimal| decimal.parse_grouped(text).is_some();
    !text.starts_with(char::is_alphabetic) && (parses(Decimal::Point) || parses(Decimal::Comma))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_read_as_the_standard_library_reads_them() {
        for sign in ["", "-", "+", "--", "-+", "+-", "- "] {
            for size in ["", "0", "0.0", "1.5", ".5", "5.", "2e-3", "1e999", "nan", "inf", "."] {
                let text = format!("{sign}{size}");
                let expected = text.parse().ok().filter(|value: &f64| value.is_finite());
                let read = Decimal::Point.parse_plain(text.as_bytes());
                assert_eq!(read.map(f64::to_bits), expected.map(f64::to_bits), "{text}");
            }
        }
    }
}
