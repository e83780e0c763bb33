//! Writes ARFF.

use std::io::{self, Write};
use std::ops::Range;

use nominal_core::Decimal;
use nominal_core::text::quoted;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::field::FieldKind;
use super::output::Output;
use super::quoter::end_row;
use crate::categories::{Categories, Found};
use crate::cell::{Cell, Value};
use crate::error::{Error, Result};
use crate::spelling::numbers::Notation;

/// Some rows, and each column and value in them that the column's categories lack.
type Block = (Vec<u8>, Vec<(usize, String)>);

pub(super) fn write(output: &Output, relation: &str, sink: &mut dyn Write) -> io::Result<()> {
    let names = output.fields().map(|field| match field.kind {
        FieldKind::Category(names) => names,
        _ => &[],
    });
    let categories: Vec<_> =
        names.map(|names| Categories::new(names, output.locale.case)).collect();
    // The rows come first, since the header must declare every value in them: also those in rows
    // without a class, and those that a model never saw.
    let blocks = output.blocks().into_par_iter().map(|rows| translate(output, &categories, rows));
    let blocks = blocks.collect::<Vec<_>>().into_iter().collect::<Result<Vec<Block>>>()?;
    let (mut unseen, mut listed) = (vec![Vec::new(); output.width()], FxHashSet::default());
    for (column, text) in
        blocks.iter().flat_map(|(_, unseen)| unseen).filter(|pair| listed.insert(*pair))
    {
        unseen[*column].push(text);
    }

    let mut header = Vec::from("@relation ");
    push_value(&mut header, relation);
    header.extend(b"\n\n");
    for (field, unseen) in output.fields().zip(unseen) {
        header.extend(b"@attribute ");
        push_value(&mut header, &field.name);
        match field.kind {
            FieldKind::Number => header.extend(b" numeric"),
            FieldKind::Carried => header.extend(b" string"),
            FieldKind::Days(_) | FieldKind::Date("") => header.extend(b" date"),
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

fn translate(output: &Output, categories: &[Categories], rows: Range<usize>) -> Result<Block> {
    let (mut out, mut unseen, mut buffer) = (Vec::new(), Vec::new(), zmij::Buffer::new());
    let (mut reader, mut cells) = (output.reader(), Vec::new());
    for row in rows {
        reader.read(row, &mut cells)?;
        for (column, (field, cell)) in output.fields().zip(cells.drain(..)).enumerate() {
            let cell = field.typed(cell, &output.locale);
            match (field.kind, cell.value().and_then(Value::number), cell) {
                (.., Cell::Typed(Value::Missing)) => out.push(b'?'),
                (FieldKind::Number, Some(value), _) => {
                    out.extend(Decimal::Point.format(value, &mut buffer).as_bytes())
                }
                (FieldKind::Number, _, Cell::Typed(Value::Bool(value, _))) => {
                    out.push(b'0' + u8::from(value))
                }
                (FieldKind::Days(_), _, Cell::Typed(Value::DateTime(at) | Value::Instant(at))) => {
                    out.extend(at.format("%Y-%m-%dT%H:%M:%S").to_string().as_bytes());
                }
                (FieldKind::Days(_), _, Cell::Typed(Value::Time(time))) => {
                    out.extend(time.format("1970-01-01T%H:%M:%S").to_string().as_bytes());
                }
                (FieldKind::Number | FieldKind::Days(_), _, cell) => {
                    let cause =
                        format!("ARFF cannot hold {} among numbers", quoted(&cell.into_text()));
                    return Err(Error::data(cause).in_column(&field.name));
                }
                (FieldKind::Category(names), _, cell) => {
                    let text = cell.into_text();
                    match categories[column].find(&text) {
                        Found::Known(code) => push_value(&mut out, &names[usize::from(code)]),
                        Found::Missing => out.push(b'?'),
                        Found::Unseen => {
                            push_value(&mut out, &text);
                            unseen.push((column, text.into_owned()));
                        }
                    }
                }
                (.., cell) => push_value(&mut out, &cell.into_text()),
            }
            out.push(b',');
        }
        let weight = output.weight(row);
        if weight != 1.0 {
            write!(out, "{{{}}},", Decimal::Point.format(weight, &mut buffer))?;
        }
        end_row(&mut out);
    }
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
