//! A file's bytes: loaded, decompressed and decoded.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::{Deref, Range};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use nominal_core::text::quoted;
use nominal_core::{Remedy, limits};

use crate::error::{Error, Result};
use crate::limits::check_size;

/// A whole file in memory.
#[derive(Debug)]
pub(super) enum Bytes {
    Heap(Vec<u8>),
    /// Zeroed pages of our own, not a view of the file, which another program could change.
    #[cfg(target_os = "linux")]
    Pages(memmap2::MmapMut, usize),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Heap(bytes) => bytes,
            #[cfg(target_os = "linux")]
            Bytes::Pages(pages, length) => &pages[..*length],
        }
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// The bytes of `path`, or of standard input for `-`, unpacked if they are gzipped.
pub fn read_file(path: &Path) -> Result<impl Deref<Target = [u8]> + use<>> {
    load(path).map_err(|error| error.in_file(path))
}

pub(super) fn load(path: &Path) -> Result<Bytes> {
    let bytes = if path == Path::new("-") {
        read_stream(std::io::stdin().lock(), 0)?
    } else {
        read_whole(&File::open(path)?)?
    };
    if bytes.starts_with(b"\x1f\x8b") { gunzip(&bytes) } else { Ok(bytes) }
}

fn read_whole(file: &File) -> Result<Bytes> {
    let size = file.metadata()?.len();
    check_size(size, "the file")?;
    #[cfg(target_os = "linux")]
    if size >= 1 << 20 {
        return Ok(read_in_parallel(file, size as usize)?);
    }
    read_stream(file, size)
}

/// Touching fresh memory costs more than the copy, so this asks for huge pages and shares them
/// out among the threads.
#[cfg(target_os = "linux")]
fn read_in_parallel(file: &File, size: usize) -> std::io::Result<Bytes> {
    use rayon::prelude::*;
    use std::os::unix::fs::FileExt;

    const HUGE_PAGE: usize = 2 << 20;
    let mut pages = memmap2::MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE))?;
    // A kernel without huge pages declines, which only costs time.
    let _ = pages.advise(memmap2::Advice::HugePage);
    let parts = pages[..size].par_chunks_mut(HUGE_PAGE).enumerate();
    parts.try_for_each(|(index, part)| file.read_exact_at(part, (index * HUGE_PAGE) as u64))?;
    Ok(Bytes::Pages(pages, size))
}

fn read_stream(stream: impl Read, expected: u64) -> Result<Bytes> {
    let mut bytes = Vec::new();
    let room = bytes.try_reserve_exact(usize::try_from(expected).unwrap_or(usize::MAX));
    room.map_err(std::io::Error::from)?;
    stream.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, "the input")?;
    Ok(Bytes::Heap(bytes))
}

#[cfg(feature = "gzip")]
fn gunzip(packed: &[u8]) -> Result<Bytes> {
    const KEPT_UNMEASURED: u64 = 128 << 20;
    let open = || flate2::bufread::MultiGzDecoder::new(packed);
    let damaged = |error| Error::damaged("readable gzip data", error);
    let (mut decoder, mut bytes) = (open(), Vec::new());
    decoder.by_ref().take(KEPT_UNMEASURED).read_to_end(&mut bytes).map_err(damaged)?;
    if (bytes.len() as u64) < KEPT_UNMEASURED {
        return Ok(Bytes::Heap(bytes));
    }
    // Gzip does not record a large size, so the rest is measured before memory is spent on it.
    drop(bytes);
    let mut rest = std::io::BufReader::with_capacity(1 << 20, decoder.take(limits::FILE_BYTES));
    let size = KEPT_UNMEASURED + std::io::copy(&mut rest, &mut std::io::sink()).map_err(damaged)?;
    check_size(size, "the decompressed file")?;
    read_stream(open(), size)
}

#[cfg(not(feature = "gzip"))]
fn gunzip(_: &[u8]) -> Result<Bytes> {
    Err(Error::needs_feature("gzip"))
}

/// Valid UTF-8, with no byte-order mark.
#[derive(Debug)]
pub(super) struct Text {
    bytes: Bytes,
    span: Range<usize>,
    /// Whether the file began with a byte-order mark.
    pub(super) had_mark: bool,
}

impl Text {
    /// Decodes by the byte-order mark, else by `label`, else as UTF-8.
    pub(super) fn decode(bytes: Bytes, label: Option<&str>) -> Result<Text> {
        let named = label.map_or(Ok(UTF_8), |label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| unknown(label))
        })?;
        let (text, encoding, damaged) = named.decode(&bytes);
        if damaged {
            let line = line_at(text.as_bytes(), text.find('\u{fffd}').unwrap_or(0));
            return Err(Error::data(format!("the bytes are not {} text", encoding.name()))
                .at_line(line)
                .remedy(
                    Remedy::new("If it is Western European, for example", "encoding")
                        .to(["windows-1252"]),
                ));
        }
        let had_mark = Encoding::for_bom(&bytes).is_some();
        // DOS ended its text files with Ctrl-Z.
        let length = text.trim_end_matches('\x1a').len();
        let (start, bytes) = match text {
            Cow::Borrowed(text) => (bytes.len() - text.len(), bytes),
            Cow::Owned(text) => (0, Bytes::Heap(text.into_bytes())),
        };
        Ok(Text { bytes, span: start..start + length, had_mark })
    }
}

/// The error for a label that the web's standard lacks, though Python or Windows may know it.
fn unknown(label: &str) -> Error {
    let bare = label.to_lowercase().replace(['-', '_', ' '], "");
    let standard = match bare.trim_end_matches("sig").trim_end_matches("bom") {
        "ansi" => "windows-1252".to_owned(),
        "macroman" => "macintosh".to_owned(),
        "cp932" | "shiftjis" => "shift_jis".to_owned(),
        "cp936" => "gbk".to_owned(),
        "cp950" => "big5".to_owned(),
        "cp65001" => "utf-8".to_owned(),
        other => other.replace("cp", "windows-").replace("euc", "euc-").replace("utf", "utf-"),
    };
    let error = Error::usage(format!("{} is not the standard name of an encoding", quoted(label)));
    match Encoding::for_label_no_replacement(standard.as_bytes()) {
        Some(_) => error.remedy(Remedy::new("For that encoding", "encoding").to([standard])),
        None => error.advise("the names are like windows-1252, utf-16le and shift_jis"),
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.span.clone()]
    }
}

#[inline]
pub(super) fn after_line_end(text: &[u8], end: usize) -> usize {
    (end + 1 + usize::from(text[end..].starts_with(b"\r\n"))).min(text.len())
}

/// The start of the line after the one that holds `offset`.
pub(super) fn next_line(text: &[u8], offset: usize) -> usize {
    let end = text.get(offset..).and_then(|rest| memchr::memchr2(b'\n', b'\r', rest));
    end.map_or(text.len(), |end| after_line_end(text, offset + end))
}

/// The number of line ends of any kind.
pub(super) fn line_ends(text: &[u8]) -> usize {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// The line that holds `offset`, from 1.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    line_ends(&text[..offset]) + 1
}

pub(super) fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("decoded text is only ever cut at ASCII characters")
}
