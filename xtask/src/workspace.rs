//! Where things are in the checkout, and building in it.

use std::ffi::OsStr;
use std::io::stderr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Cargo's target folder, which holds this program.
pub(crate) fn target() -> Result<PathBuf> {
    let xtask = std::env::current_exe()?;
    Ok(xtask.ancestors().nth(2).context("xtask is outside a target folder")?.into())
}

/// Builds the release binary and returns its path.
pub(crate) fn build_release() -> Result<PathBuf> {
    build("release")
}

/// Builds the binary with one of Cargo's profiles, and returns its path.
pub(crate) fn build(profile: &str) -> Result<PathBuf> {
    let build = ["build", "--quiet", "--profile", profile, "--package", "evenhand"];
    run_step(Command::new(env!("CARGO")).args(build).current_dir(root()))?;
    let folder = target()?.join(if profile == "dev" { "debug" } else { profile });
    Ok(folder.join(format!("evenhand{}", std::env::consts::EXE_SUFFIX)))
}

/// Installs packages from conda-forge in the folder `home`.
pub(crate) fn conda_install(
    home: &Path,
    packages: impl IntoIterator<Item: AsRef<OsStr>>,
) -> Result<()> {
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    run_step(create.arg(home).args(packages))
}

/// Runs a step that is not measured, keeping its output out of the report.
pub(crate) fn run_step(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status =
        command.stdout(stderr()).status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed");
    Ok(())
}
