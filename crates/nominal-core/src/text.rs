//! The user's names and values, made safe to print.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether `c` can move the cursor, break the line or turn the text after it round.
fn is_unruly(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its control characters spelled out, so that a name cannot move the cursor.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unruly) {
        return text.into();
    }
    let spell = |c: char| if is_unruly(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// Stands between a JSON serialiser and its output, and escapes the characters that [`plain`] spells
/// out but JSON lets through. Each write must hold whole characters, as `serde_json`'s do.
///
/// ```
/// use std::io::Write;
///
/// let mut json = nominal_core::text::PlainJson(Vec::new());
/// json.write_all("\"é\u{202e}\"\n".as_bytes())?;
/// assert_eq!(json.0, "\"é\\u202e\"\n".as_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct PlainJson<W>(pub W);

impl<W: Write> Write for PlainJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write_all(bytes);
        }
        str::from_utf8(bytes).map_err(io::Error::other)?.chars().try_for_each(|c| {
            if c > '~' && is_unruly(c) {
                write!(self.0, "\\u{:04x}", u32::from(c))
            } else {
                self.0.write_all(c.encode_utf8(&mut [0; 4]).as_bytes())
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `text` for a message: in quotes, short, and with invisible characters spelled out.
///
/// ```
/// use nominal_core::text::quoted;
///
/// assert_eq!(quoted("it's\nहिंदी"), r#""it's\nहिंदी""#);
/// ```
pub fn quoted(text: &str) -> String {
    let end = text.char_indices().nth(60).map_or(text.len(), |(end, _)| end);
    // `{:?}` would also spell out the vowel signs of scripts such as Thai and Devanagari.
    let escaped = text[..end].escape_debug().to_string().replace(r"\'", "'");
    format!("\"{escaped}\"{}", if end < text.len() { "..." } else { "" })
}

/// The first few of `texts`, each in quotes.
pub fn listed<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut texts = texts.into_iter();
    let shown = texts.by_ref().take(12).map(quoted).collect::<Vec<_>>().join(", ");
    match texts.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A count and its noun, as in "1 row" and "2 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The shortest text that reads back as `number`, with an exponent only if it is huge or tiny.
pub fn exact(number: f64) -> String {
    let is_moderate = number == 0.0 || (1e-7..1e16).contains(&number.abs());
    if is_moderate { number.to_string() } else { format!("{number:e}") }
}

/// The choice that `typed` is most like, if it is like enough to be a slip for it.
pub fn nearest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness =
        |choice: &str| strsim::normalized_damerau_levenshtein(&typed, &choice.to_lowercase());
    let rated = choices.into_iter().map(|choice| (choice, likeness(choice)));
    let best = rated.reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.filter(|&(_, likeness)| likeness >= 0.5).map(|(choice, _)| choice)
}
