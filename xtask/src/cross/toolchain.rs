//! Rust toolchains from conda-forge, installed under target/cross on first use.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, conda_install};

pub(super) const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";
pub(super) const WINDOWS: &str = "x86_64-pc-windows-msvc";
pub(super) const MACOS: &str = "aarch64-apple-darwin";

/// A version for which conda-forge has the standard libraries of all three targets.
const CROSS_VERSION: &str = "1.94.0";

const LINKER: &str = "aarch64-linux-gnu-gcc";
/// The processor has NEON, and none of the later extensions that are slow to emulate.
pub(super) const EMULATOR: &str = "qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu";

pub(super) struct Toolchain {
    home: PathBuf,
    pub build_folder: PathBuf,
}

impl Toolchain {
    pub(super) fn oldest() -> Result<Toolchain> {
        Toolchain::get(env!("CARGO_PKG_RUST_VERSION"), &[])
    }

    pub(super) fn cross() -> Result<Toolchain> {
        Toolchain::get(CROSS_VERSION, &[ARM_LINUX, WINDOWS, MACOS])
    }

    fn get(version: &str, targets: &[&str]) -> Result<Toolchain> {
        let folder = workspace::target()?.join("cross");
        let home = folder.join(format!("rust-{version}"));
        if !home.join("bin/cargo").exists() {
            let libraries = targets.iter().map(|target| format!("rust-std-{target}={version}"));
            conda_install(&home, libraries.chain([format!("rust={version}")]))?;
        }
        Ok(Toolchain { home, build_folder: folder.join(format!("build-{version}")) })
    }

    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = Command::new(self.home.join("bin/cargo"));
        cargo.args([subcommand, "--quiet", "--locked", "--target-dir"]).arg(&self.build_folder);
        cargo.env("RUSTC", self.home.join("bin/rustc")).current_dir(workspace::root());
        // conda-forge's Rust would otherwise link with conda-forge's C compiler.
        cargo.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
        cargo
    }

    /// Cargo, set to build for Arm Linux and to run what it builds under the emulator.
    pub(super) fn cargo_for_arm(&self, subcommand: &str) -> Result<Command> {
        let is_there = |program| Command::new(program).arg("--version").output().is_ok();
        ensure!(
            is_there(LINKER) && is_there("qemu-aarch64"),
            "this needs {LINKER} and qemu-aarch64, which Debian has in gcc-aarch64-linux-gnu, \
             libc6-dev-arm64-cross and qemu-user"
        );
        let mut cargo = self.cargo(subcommand);
        cargo.args(["--target", ARM_LINUX]);
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", LINKER);
        cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", EMULATOR);
        Ok(cargo)
    }
}
