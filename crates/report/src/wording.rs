//! Notices, errors and commands as the command line spells them.

use nominal_core::{Notice, Remedy};

/// A notice, with its remedies as flags.
pub fn notice(notice: &Notice) -> String {
    notice.text.clone() + &remedies(&notice.remedies)
}

/// Each of `notices`, with its remedies as flags.
pub fn notices(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(notice).collect()
}

/// An error's message, with its remedies as flags.
pub fn error(message: &dyn std::fmt::Display, its_remedies: &[Remedy]) -> String {
    let stop = if its_remedies.is_empty() { "" } else { "." };
    format!("{message}{stop}{}", remedies(its_remedies))
}

fn remedies(remedies: &[Remedy]) -> String {
    let sentence = |Remedy { purpose, setting, values }: &Remedy| {
        let value = (!values.is_empty()).then(|| values.join(","));
        format!(" {purpose}, give {}.", shell_command(flag(setting, value)))
    };
    remedies.iter().map(sentence).collect()
}

/// The words that give `setting` on a command line.
pub fn flag(setting: &str, value: Option<String>) -> Vec<String> {
    match value {
        Some(value) if value.starts_with('-') => vec![format!("--{setting}={value}")],
        value => [format!("--{setting}")].into_iter().chain(value).collect(),
    }
}

/// The words as a command that a POSIX shell reads back as the same words.
pub fn shell_command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quote = |word: &str| {
        let is_safe = |c: char| c.is_alphanumeric() || "+,-./:=_".contains(c);
        if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_safe) {
            return word.into();
        }
        if nominal_core::text::plain(word) != word {
            // A line break or the like could not be shown or copied, so the shell makes it.
            let byte = |byte: u8| match is_safe(byte.into()) && byte.is_ascii() && byte != b'-' {
                true => char::from(byte).to_string(),
                false => format!("\\{byte:03o}"),
            };
            return format!("\"$(printf '{}')\"", word.bytes().map(byte).collect::<String>());
        }
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<String>>().join(" ")
}
