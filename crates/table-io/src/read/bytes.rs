//! A file's bytes: loaded, decompressed and decoded.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::split::line_at;
use crate::{Error, Result};
use nominal_core::limits;
use nominal_core::text::quoted;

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

/// Refuses `size` bytes of `what` if that is past the limit.
pub(super) fn check_size(size: u64, what: &str) -> Result<()> {
    if size <= limits::FILE_BYTES {
        return Ok(());
    }
    Err(Error::past_limit(
        format!("the size of {what}"),
        format!("{} GiB", limits::FILE_BYTES >> 30),
    ))
}

/// Reads `path`, or standard input for `-`, and undoes gzip.
pub(super) fn load(path: &Path) -> Result<Bytes> {
    let bytes = if path == Path::new("-") {
        read_stream(std::io::stdin().lock(), 0)?
    } else {
        read_file(&File::open(path)?)?
    };
    if bytes.starts_with(b"\x1f\x8b") { gunzip(&bytes) } else { Ok(bytes) }
}

fn read_file(file: &File) -> Result<Bytes> {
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
    let damaged = |error| Error::data(format!("the gzip data cannot be unpacked: {error}"));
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
    Err(Error::data("reading gzip needs the cargo feature `gzip`"))
}

/// Valid UTF-8, with no byte-order mark.
#[derive(Debug)]
pub(super) struct Text {
    bytes: Bytes,
    start: usize,
    /// Whether the file began with a byte-order mark.
    pub(super) had_mark: bool,
}

impl Text {
    /// Decodes by the byte-order mark, else by `label`, else as UTF-8.
    pub(super) fn decode(bytes: Bytes, label: Option<&str>) -> Result<Text> {
        let named = label.map_or(Ok(UTF_8), |label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                Error::usage(format!("{} is not an encoding", quoted(label)))
                    .advise("--encoding takes names such as windows-1252, utf-16le and shift_jis")
            })
        })?;
        let (text, encoding, damaged) = named.decode(&bytes);
        if damaged {
            let line = line_at(text.as_bytes(), text.find('\u{fffd}').unwrap_or(0));
            return Err(Error::data(format!("the bytes are not {} text", encoding.name()))
                .at_line(line)
                .advise("name the encoding, as in --encoding windows-1252"));
        }
        let had_mark = Encoding::for_bom(&bytes).is_some();
        Ok(match text {
            Cow::Borrowed(text) => Text { start: bytes.len() - text.len(), bytes, had_mark },
            Cow::Owned(text) => Text { had_mark, ..Text::from(text.into_bytes()) },
        })
    }
}

impl From<Vec<u8>> for Text {
    fn from(utf8: Vec<u8>) -> Text {
        Text { bytes: Bytes::Heap(utf8), start: 0, had_mark: false }
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}
