//! Translates rendered rows to ARFF.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::output::{FieldKind, Output};
use crate::Decimal;
use crate::spelling::{Categories, Found};
use nominal_core::text::quoted;

/// Some rows, and each column and value in them that the column's categories lack.
type Block = (Vec<u8>, Vec<(usize, String)>);

pub(super) fn write(output: &Output, relation: &str, sink: &mut dyn Write) -> io::Result<()> {
    let names = output.fields.iter().map(|field| match field.kind {
        FieldKind::Category(names) => names,
        _ => &[],
    });
    let categories: Vec<_> =
        names.map(|names| Categories::new(names, output.dialect.spelling)).collect();
    // The rows come first, since the header must declare every value in them: also those in rows
    // without a class, and those that a model never saw.
    let blocks = output.blocks().into_par_iter().map(|rows| translate(output, &categories, rows));
    let blocks = blocks.collect::<Vec<_>>().into_iter().collect::<io::Result<Vec<Block>>>()?;
    let (mut unseen, mut listed) = (vec![Vec::new(); output.fields.len()], FxHashSet::default());
    for (column, text) in
        blocks.iter().flat_map(|(_, unseen)| unseen).filter(|pair| listed.insert(*pair))
    {
        unseen[*column].push(text);
    }

    let mut header = Vec::from("@relation ");
    push_value(&mut header, relation);
    header.extend(b"\n\n");
    for (field, unseen) in output.fields.iter().zip(unseen) {
        header.extend(b"@attribute ");
        push_value(&mut header, field.name);
        match field.kind {
            FieldKind::Number(_) => header.extend(b" numeric"),
            FieldKind::Carried => header.extend(b" string"),
            FieldKind::Date("") => header.extend(b" date"),
            FieldKind::Date(pattern) => {
                header.extend(b" date ");
                push_value(&mut header, pattern);
            }
            FieldKind::Category(names) => {
                header.extend(b" {");
                for name in names.iter().chain(unseen) {
                    push_value(&mut header, name);
                    header.push(b',');
                }
                header.pop_if(|last| *last == b',');
                header.push(b'}');
            }
        }
        header.push(b'\n');
    }
    header.extend(b"\n@data\n");
    sink.write_all(&header)?;
    blocks.iter().try_for_each(|(text, _)| sink.write_all(text))
}

fn translate(output: &Output, categories: &[Categories], rows: Range<usize>) -> io::Result<Block> {
    let (mut out, mut unseen, mut buffer) = (Vec::new(), Vec::new(), zmij::Buffer::new());
    let spelling = output.dialect.spelling;
    output.each_row(rows, output.dialect.keeps_spaces, |row, cells| {
        for (column, (field, text)) in output.fields.iter().zip(cells).enumerate() {
            match field.kind {
                FieldKind::Number(_) if spelling.is_missing_number(text) => out.push(b'?'),
                FieldKind::Number(Decimal::Point)
                    if Decimal::Point.parse_plain(text.as_bytes()).is_some() =>
                {
                    out.extend(text.as_bytes());
                }
                FieldKind::Number(decimal) => {
                    let value = spelling.number(text, decimal).ok_or_else(|| {
                        let (text, name) = (quoted(text), quoted(field.name));
                        io::Error::other(format!(
                            "ARFF cannot hold {text} in the numeric column {name}"
                        ))
                    })?;
                    out.extend(Decimal::Point.format(value, &mut buffer).as_bytes());
                }
                FieldKind::Category(names) => match categories[column].find(text) {
                    Found::Known(code) => push_value(&mut out, &names[usize::from(code)]),
                    Found::Missing => out.push(b'?'),
                    Found::Unseen => {
                        push_value(&mut out, text);
                        unseen.push((column, text.to_string()));
                    }
                },
                _ if spelling.is_missing(text) => out.push(b'?'),
                _ => push_value(&mut out, text),
            }
            out.push(b',');
        }
        let weight = (output.weight)(row);
        if weight != 1.0 {
            write!(out, "{{{}}},", Decimal::Point.format(weight, &mut buffer))?;
        }
        super::end_row(&mut out);
        Ok(())
    })?;
    Ok((out, unseen))
}

/// Writes a name or a value, in quotes unless it can only be read as plain text.
fn push_value(out: &mut Vec<u8>, text: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-+./()".contains(&byte);
    if !text.is_empty() && text.bytes().all(is_plain) {
        return out.extend(text.as_bytes());
    }
    out.push(b'\'');
    for byte in text.bytes() {
        match byte {
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            b'\t' => out.extend(b"\\t"),
            b'\\' | b'\'' => out.extend([b'\\', byte]),
            _ => out.push(byte),
        }
    }
    out.push(b'\'');
}
