//! Writing a file so that it is either the old one or the whole new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The temporary files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Extensions that promise a kind of file that nothing here writes.
const FOREIGN: [&str; 21] = [
    "xls", "xlsm", "xlsb", "ods", "doc", "docx", "odt", "rtf", "pptx", "pdf", "png", "jpg", "jpeg",
    "zip", "bz2", "xz", "zst", "sav", "dta", "rds", "pkl",
];

/// Calls `write` with a buffered writer to `out`, or to standard output for `None` or `-`. A name
/// that ends in `.gz` gets the bytes gzipped.
///
/// A file is written under a temporary name and then renamed, so a run that fails or is killed
/// leaves the old file whole. A device or a pipe, such as `/dev/null`, is written in place, and so is
/// a file that standard output or standard error already goes to.
pub fn write_file(
    out: Option<&Path>,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<()> {
    let buffered = |sink: &mut (dyn Write + Send)| {
        let mut writer = BufWriter::with_capacity(1 << 16, sink);
        if out.is_some_and(is_gzip) { gzip(&mut writer, write) } else { write(&mut writer) }?;
        writer.flush()
    };
    let Some(path) = out.filter(|path| !is_standard(path)) else {
        return buffered(&mut io::stdout())
            .map_err(|error| Error::from(error).in_file(Path::new("standard output")));
    };
    let written =
        check_extension(path).map_err(io::Error::from).and_then(|()| match destination(path) {
            Destination::Stdout => buffered(&mut io::stdout()),
            Destination::Stderr => buffered(&mut io::stderr()),
            Destination::Stream => buffered(&mut OpenOptions::new().append(true).open(path)?),
            Destination::File(path) => {
                let mut part = Part::beside(&path)?;
                buffered(part.file.as_file_mut())?;
                part.file.persist(path).map(drop).map_err(|error| error.error)
            }
        });
    written.map_err(|error| Error::from(error).in_file(path))
}

/// Refuses, before any work is done, an output that is one of `inputs` or cannot be written.
pub fn check_output(out: &Path, inputs: &[&Path]) -> Result<()> {
    let is_output = |input: &&Path| {
        is_file_of(out, if is_standard(input) { Handle::stdin() } else { open_plain(input) })
    };
    let checked = match destination(out) {
        _ if is_standard(out) => Ok(()),
        _ if out.is_dir() => Err(Error::data("this is a folder").advise("name a file to write")),
        _ if inputs.iter().any(is_output) => {
            Err(Error::usage("the output would overwrite an input").advise("name another file"))
        }
        Destination::File(path) if !folder_of(&path).is_dir() => {
            Err(Error::data(format!("the folder {} does not exist", folder_of(&path).display())))
        }
        Destination::File(path) => {
            check_extension(out).and_then(|()| Ok(Part::beside(&path).map(drop)?))
        }
        _ => Ok(()),
    };
    checked.map_err(|error| error.in_file(out))
}

/// Like [`check_output`], for a web page: its name must not promise another kind of file.
pub fn check_page_output(out: &Path, inputs: &[&Path]) -> Result<()> {
    if !["html", "htm", "txt", ""].contains(&&*stem_and_extension(out).1) {
        return Err(Error::usage("the report is a web page")
            .advise("give it a name that ends in .html")
            .in_file(out));
    }
    check_output(out, inputs)
}

/// Removes the temporary files that are being written, and calls `end` before another can be started.
/// It is for a program that is about to end at a signal.
pub fn remove_unfinished_files(end: impl FnOnce()) {
    let paths = unfinished();
    // There is no one left to tell of a failure.
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    end();
}

/// A file's name before its extension, and that in lower case, both without any `.gz`.
pub(super) fn stem_and_extension(path: &Path) -> (String, String) {
    let plain = if is_gzip(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    let [stem, extension] = [plain.file_stem(), plain.extension()]
        .map(|part| part.unwrap_or_default().to_string_lossy());
    (stem.into_owned(), extension.to_ascii_lowercase())
}

fn check_extension(path: &Path) -> Result<()> {
    let (_, extension) = stem_and_extension(path);
    if !FOREIGN.contains(&&*extension) {
        return Ok(());
    }
    Err(Error::data(format!("no .{extension} file can be written")).advise(
        "tables are .csv, .tsv, .arff, .xlsx, .parquet or .arrow, models .json, and pictures .svg",
    ))
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

enum Destination {
    Stdout,
    Stderr,
    /// Something that must not be renamed over.
    Stream,
    /// A plain file, which may not exist yet. A link stays a link, and this is what it leads to.
    File(PathBuf),
}

fn destination(path: &Path) -> Destination {
    // The names of open descriptors may lead to plain files.
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    if is_file_of(path, Handle::stdout()) {
        Destination::Stdout
    } else if is_file_of(path, Handle::stderr()) {
        Destination::Stderr
    } else if is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        Destination::Stream
    } else {
        let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
        let last = std::iter::successors(Some(path.to_owned()), follow).take(40).last();
        Destination::File(last.unwrap_or_default())
    }
}

/// Opens only a plain file, since opening a pipe would wait for its other end.
fn open_plain(path: &Path) -> io::Result<Handle> {
    if path.is_file() { Handle::from_path(path) } else { Err(ErrorKind::NotFound.into()) }
}

fn is_file_of(path: &Path, handle: io::Result<Handle>) -> bool {
    matches!((open_plain(path), handle), (Ok(ours), Ok(theirs)) if ours == theirs)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The temporary file that will take another's place.
struct Part {
    file: NamedTempFile<File>,
    _listed: Listed,
}

/// Keeps a path among the unfinished ones for as long as it lives.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

impl Part {
    fn beside(path: &Path) -> io::Result<Part> {
        let permissions = fs::metadata(path).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // Opened as any new file is, since a temporary file is otherwise private to its owner.
        let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
        let mut paths = unfinished();
        let file = tempfile::Builder::new().suffix(".part").make_in(folder_of(path), create)?;
        permissions.map_or(Ok(()), |old| file.as_file().set_permissions(old))?;
        paths.push(file.path().to_owned());
        Ok(Part { _listed: Listed(file.path().to_owned()), file })
    }
}

#[cfg(feature = "gzip")]
fn gzip(
    sink: &mut (dyn Write + Send),
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    let mut encoder = flate2::write::GzEncoder::new(sink, flate2::Compression::default());
    write(&mut encoder)?;
    encoder.finish().map(drop)
}

#[cfg(not(feature = "gzip"))]
fn gzip(
    _: &mut dyn Write,
    _: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> io::Result<()> {
    Err(Error::needs_feature("gzip").into())
}
