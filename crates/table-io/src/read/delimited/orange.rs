//! The two rows of types and roles that Orange writes below the names in a `.tab` file.

use crate::read::header::{Declared, Header};
use crate::read::layout::Row;
use crate::role::Role;

/// Takes in those rows if `below` starts with them, and returns how many of its rows they are.
pub(super) fn read_header(below: &[Row], header: &mut Header) -> usize {
    let Some(types) = below.first() else { return 0 };
    let is_flag = |word: &str| role(word).is_some() || word.contains('=');
    let flags = below.get(1).filter(|row| row.texts().flat_map(str::split_whitespace).all(is_flag));
    // A single letter may be a category, so short types need a row of flags that data is unlike.
    let is_sure = types.texts().any(|text| matches!(text, "discrete" | "continuous"))
        || flags
            .is_some_and(|row| row.texts().any(|text| text.split(' ').any(|word| word == "class")));
    let declared: Option<Vec<Declared>> =
        (0..header.width()).map(|at| declared(types.cell(at))).collect();
    let (true, Some(declared)) = (is_sure, declared) else { return 0 };
    header.declared = declared;
    let Some(flags) = flags else { return 1 };
    for (at, given) in header.roles.iter_mut().enumerate() {
        *given = flags.cell(at).split_whitespace().find_map(role);
    }
    2
}

fn declared(text: &str) -> Option<Declared> {
    match text {
        "" | "continuous" | "c" | "time" | "t" => Some(Declared::Unknown),
        "string" | "text" | "s" => Some(Declared::Text),
        "discrete" | "d" => Some(Declared::Categorical),
        // The categories themselves may be listed.
        _ => text.contains(' ').then_some(Declared::Categorical),
    }
}

fn role(flag: &str) -> Option<Role> {
    match flag {
        "class" | "c" => Some(Role::Target),
        "meta" | "m" | "ignore" | "i" | "weight" | "w" => Some(Role::Ignored),
        _ => None,
    }
}
