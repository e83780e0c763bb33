//! The `evenhand` command.

fn main() -> std::process::ExitCode {
    evenhand::main(std::env::args_os().collect()).into()
}
