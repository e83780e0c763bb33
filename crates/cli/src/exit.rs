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

/// What went wrong, with its remedies as flags.
pub(crate) fn message(error: &anyhow::Error) -> String {
    let of_file = error.downcast_ref().map(table_io::Error::remedies);
    let remedies = of_file.or(error.downcast_ref().map(nominal_core::Error::remedies));
    report::wording::error(&format_args!("{error:#}"), remedies.unwrap_or_default())
}

/// Makes Ctrl-C and a request to terminate remove any half-written file before they end the process.
#[cfg(unix)]
pub(crate) fn clean_up_at_signals() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in &mut signals {
            table_io::remove_unfinished_files(|| {
                _ = signal_hook::low_level::emulate_default_handler(signal)
            });
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

pub(crate) fn code(result: anyhow::Result<()>) -> u8 {
    let Err(error) = result else { return 0 };
    let file_error = error.downcast_ref::<table_io::Error>();
    if file_error.is_some_and(table_io::Error::is_broken_pipe) {
        return 0;
    }
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(std::io::stderr(), "error: {}", plain(&message(&error)));
    let is_usage = error.is::<Usage>()
        || file_error.is_some_and(table_io::Error::is_usage)
        || error.downcast_ref().is_some_and(nominal_core::Error::is_usage);
    if is_usage { 2 } else { 1 }
}
