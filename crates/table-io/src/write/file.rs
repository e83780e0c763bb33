//! Writing a file so that it is either the old one or the whole new one.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use crate::{Error, Result};

/// Calls `write` with a buffered writer to `out`, or to standard output for `None` or `-`.
///
/// A file is written under a temporary name and then renamed, so a run that fails or is killed
/// leaves the old file whole. A device or a pipe, such as `/dev/null`, is written in place.
pub fn write_file(
    out: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let buffered = |sink: &mut dyn Write| {
        let mut writer = BufWriter::with_capacity(1 << 16, sink);
        write(&mut writer)?;
        writer.flush()
    };
    let Some(path) = out.filter(|path| !is_standard(path)) else {
        return buffered(&mut io::stdout().lock())
            .map_err(|error| Error::from(error).in_file(Path::new("standard output")));
    };
    let written = if is_stream(path) {
        OpenOptions::new().append(true).open(path).and_then(|mut stream| buffered(&mut stream))
    } else {
        replace(path, buffered)
    };
    written.map_err(|error| Error::from(error).in_file(path))
}

/// Refuses, before any work is done, an output that is one of `inputs` or has no folder to go in.
pub fn check_output(out: &Path, inputs: &[&Path]) -> Result<()> {
    let real = fs::canonicalize(out).ok();
    let is_output = |input: &&Path| !is_standard(input) && fs::canonicalize(input).ok() == real;
    let error = if is_standard(out) {
        return Ok(());
    } else if out.is_dir() {
        Error::data("this is a folder").advise("name a file to write")
    } else if out.is_file() && inputs.iter().any(is_output) {
        Error::usage("the output would overwrite an input").advise("name another file")
    } else if !folder_of(out).is_dir() {
        Error::data(format!("the folder {} does not exist", folder_of(out).display()))
    } else {
        return Ok(());
    };
    Err(error.in_file(out))
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether `path` must not be renamed over. The names of open descriptors may lead to plain files.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link stays a link, and the file that it leads to is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Opened as any new file is, since a temporary file is otherwise private to its owner.
    let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
    let mut temporary =
        tempfile::Builder::new().suffix(".part").make_in(folder_of(path), create)?;
    permissions.map_or(Ok(()), |old| temporary.as_file().set_permissions(old))?;
    write(temporary.as_file_mut())?;
    temporary.persist(path).map(drop).map_err(|error| error.error)
}
