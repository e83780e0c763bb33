//! Checks evenhand on the platforms and the Rust that this machine does not have.

mod same_bytes;
mod toolchain;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::workspace::run_step;
use toolchain::{ARM_LINUX, MACOS, Toolchain, WINDOWS};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The checks to run [default: all]
    checks: Vec<Check>,
    /// Type-check and test only this crate
    #[arg(short, long, value_name = "CRATE")]
    package: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Check {
    /// Type-check with the oldest Rust that Cargo.toml declares
    Oldest,
    /// Type-check for x86-64 Windows
    Windows,
    /// Type-check for Arm macOS
    Macos,
    /// Compare the files that the command writes on Arm Linux with those that it writes here
    Bytes,
    /// Run the tests for Arm Linux
    Tests,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let checks = if args.checks.is_empty() { Check::value_variants() } else { &args.checks };
    // The Python package links to an interpreter of the target, which these toolchains lack.
    let packages: &[&str] = match &args.package {
        Some(package) => &["--package", package],
        None => &["--workspace", "--exclude", "evenhand-python"],
    };
    let mut failures = 0;
    for &check in checks {
        let result = match check {
            Check::Oldest => Toolchain::oldest().and_then(|oldest| {
                run_step(oldest.cargo("check").args(packages).arg("--all-targets"))
            }),
            Check::Windows => type_check(WINDOWS, packages),
            Check::Macos => type_check(MACOS, packages),
            Check::Bytes => arm_binary().and_then(|binary| same_bytes::check(&binary)),
            Check::Tests => test_on_arm(packages),
        };
        failures += usize::from(result.is_err());
        println!(
            "{check:?}: {}",
            result.map_or_else(|e| format!("fails: {e:#}"), |()| "passes".into())
        );
    }
    ensure!(failures == 0, "{failures} of {} checks failed", checks.len());
    Ok(())
}

fn type_check(target: &str, packages: &[&str]) -> Result<()> {
    let mut cargo = Toolchain::cross()?.cargo("check");
    // This stands in for zstd's build script, which would need the target's C compiler.
    cargo.args(["--config", &format!("target.{target}.zstd.rustc-link-lib=['zstd']")]);
    run_step(cargo.args(packages).args(["--all-targets", "--target", target]))
}

fn test_on_arm(packages: &[&str]) -> Result<()> {
    let toolchain = Toolchain::cross()?;
    let mut cargo = toolchain.cargo_for_arm("test")?;
    cargo.args(packages).args(["--tests", "--no-fail-fast"]);
    // The emulator itself does not fit in the address space that the limits' tests allow, and the
    // commands in the docs are too large for it.
    cargo.args([
        "--",
        "--skip",
        "limits::",
        "--skip",
        "the_readme_runs",
        "--skip",
        "the_manual_runs",
    ]);
    run_step(cargo.env("EVENHAND_UNDER_TEST", emulated(&toolchain)?))
}

fn arm_binary() -> Result<PathBuf> {
    let toolchain = Toolchain::cross()?;
    run_step(toolchain.cargo_for_arm("build")?.args(["--package", "evenhand"]))?;
    emulated(&toolchain)
}

/// Writes a script that runs the Arm binary beside it under the emulator, and returns its path.
fn emulated(toolchain: &Toolchain) -> Result<PathBuf> {
    let folder = toolchain.build_folder.join(ARM_LINUX).join("debug");
    let script = folder.join("evenhand-emulated");
    fs::create_dir_all(folder)?;
    fs::write(
        &script,
        format!("#!/bin/sh\nexec {} \"${{0%-emulated}}\" \"$@\"\n", toolchain::EMULATOR),
    )?;
    run_step(std::process::Command::new("chmod").arg("+x").arg(&script))?;
    Ok(script)
}
