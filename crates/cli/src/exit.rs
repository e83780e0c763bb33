//! Turns the result of a command into one message and an exit code.

use std::io::Write;

use nominal_core::text::plain;

/// A fault in the command line that only shows once it is parsed.
#[derive(Debug)]
pub(crate) struct Usage(pub(crate) String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub(crate) fn code(result: anyhow::Result<()>) -> u8 {
    let Err(error) = result else { return 0 };
    let file_error = error.downcast_ref::<table_io::Error>();
    if file_error.is_some_and(table_io::Error::is_broken_pipe) {
        return 0;
    }
    let core_error = error.downcast_ref::<nominal_core::Error>();
    let remedies = core_error.map(nominal_core::Error::remedies).unwrap_or_default();
    let message = report::wording::error(&format_args!("{error:#}"), remedies);
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(std::io::stderr(), "error: {}", plain(&message));
    let is_usage = error.is::<Usage>()
        || file_error.is_some_and(table_io::Error::is_usage)
        || core_error.is_some_and(nominal_core::Error::is_usage);
    if is_usage { 2 } else { 1 }
}
