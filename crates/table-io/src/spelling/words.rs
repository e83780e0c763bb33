//! Names, and the marks that programs write for a missing cell.

use std::borrow::Cow;

use nominal_core::Case;
use unicode_normalization::UnicodeNormalization;

use super::numbers::is_digits;

/// Whether `text` is missing among numbers or dates. Among words it may mean Namibia or "no allergy".
#[inline]
pub(crate) fn is_missing_mark(text: &str) -> bool {
    const WORDS: [&str; 14] = [
        "NA", "N/A", "n.a.", "<NA>", "NaN", "-NaN", "NaT", "null", "(null)", "<null>", "[null]",
        "\\N", "..", "#N/A",
    ];
    match text.as_bytes() {
        // This runs on every value of an identifier, and most of those end with a digit.
        [.., b'0'..=b'9'] => is_error_value(text),
        // SAS, SPSS and Stata
        [b'.'] | [b'.', b'_' | b'a'..=b'z' | b'A'..=b'Z'] => true,
        // Python and Julia
        b"None" | b"missing" => true,
        _ => is_error_value(text) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)),
    }
}

/// Whether `text` is an error of Excel, in any language, or of LibreOffice. It is never a category.
#[inline]
pub(crate) fn is_error_value(text: &str) -> bool {
    match text.as_bytes() {
        b"#N/A" | b"#NV" | b"#N/D" | b"#N/B" => true,
        [b'#', _, .., b'!' | b'?'] => !text.contains(char::is_lowercase),
        [b'E', b'r', b'r', b':', number @ ..] => {
            number.len() == 3 && number.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Whether a missing mark is also an everyday word, and so an ordinary name for a category.
pub(crate) fn is_everyday(mark: &str) -> bool {
    matches!(mark, "None" | "missing")
}

/// Drops white space, and the invisible characters that exports leave, from both ends.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}

/// A key that spellings of one name share: composed and decomposed accents, plain and no-break
/// spaces, narrow and full-width letters, and `1` and `1.0`. Unless case is kept, so do upper and
/// lower case, and a word with and without a full stop.
pub(crate) fn folded(text: &str, case: Case) -> Cow<'_, str> {
    let whole = text.strip_suffix(".0").filter(|whole| is_digits(whole.trim_start_matches('-')));
    let text = whole.unwrap_or(text);
    let narrow = |c: char| match c {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    let text: Cow<str> =
        if text.is_ascii() { text.into() } else { text.nfc().map(narrow).collect() };
    if case == Case::Keep {
        return text;
    }
    let word = text.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic));
    word.unwrap_or(&text).to_lowercase().into()
}

/// Whether case may be the meaning of such names, as with the genotypes `Aa` and `AA`.
pub(crate) fn are_short<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.all(|name| name.nfc().nth(2).is_none())
}
