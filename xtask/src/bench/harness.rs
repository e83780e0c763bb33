//! Builds evenhand, runs a program, and measures its time and peak memory.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::workspace;

/// The exit code of `timeout` when the time is up.
pub(super) const TIMED_OUT: i32 = 124;

/// The file in the benchmark's folder that takes a command's standard output.
const OUTPUT: &str = "stdout.txt";

/// The file in the benchmark's folder to which commands write rows.
pub(super) const RESULT: &str = "result.csv";

/// The file in the benchmark's folder that holds a job's table as Parquet.
pub(super) const PARQUET: &str = "table.parquet";

/// What one run cost.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    pub(super) const UNKNOWN: Cost = Cost { seconds: f64::INFINITY, megabytes: 0.0 };

    /// Keeps the best time and the worst memory.
    pub(super) fn include(&mut self, run: Cost) {
        self.seconds = self.seconds.min(run.seconds);
        self.megabytes = self.megabytes.max(run.megabytes);
    }
}

/// A program ran, and ended badly.
#[derive(Debug)]
pub(super) struct Failure {
    pub code: Option<i32>,
    pub message: String,
}

impl Failure {
    /// Whether evenhand turned the job down with a message.
    pub(super) fn is_refusal(&self) -> bool {
        self.code == Some(1)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// What every part of the benchmark needs.
pub(crate) struct Bench {
    binary: PathBuf,
    /// Holds the generated tables, and what the commands write.
    pub folder: PathBuf,
    pub runs: u32,
}

impl Bench {
    /// Builds the release binary, and prints the hardware.
    pub(super) fn start(runs: u32) -> Result<Bench> {
        Bench::with_binary(workspace::build_release()?, runs)
    }

    /// The same, for a program that is already built.
    pub(crate) fn with_binary(binary: PathBuf, runs: u32) -> Result<Bench> {
        let folder = workspace::target()?.join("bench");
        fs::create_dir_all(&folder)?;
        println!("{}. Each time is the best of {runs}.", hardware());
        Ok(Bench { binary, folder, runs })
    }

    /// The binary, with arguments that hold no spaces. It runs in [`Bench::folder`].
    pub(crate) fn evenhand(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs the program and arguments of `command` in the benchmark's folder, for at most `cap`
    /// seconds. If it ends badly, the error is a [`Failure`].
    ///
    /// GNU time stands in between, since a direct child's peak would include this process's.
    pub(crate) fn measure(&self, command: &Command, cap: Option<u32>) -> Result<Cost> {
        let mut timed = Command::new("time");
        timed.args(["--quiet", "--format=%M", "--output=memory.txt"]).current_dir(&self.folder);
        if let Some(cap) = cap {
            timed.args(["timeout", "--foreground", &cap.to_string()]);
        }
        timed.arg(command.get_program()).args(command.get_args());
        // These would hold a peer to fewer threads or narrower vectors than the machine has.
        for (name, _) in std::env::vars_os() {
            if ["OPENBLAS_", "OMP_", "MKL_"].iter().any(|p| name.to_string_lossy().starts_with(p)) {
                timed.env_remove(name);
            }
        }
        timed.stdin(Stdio::null()).stdout(File::create(self.folder.join(OUTPUT))?);

        let start = Instant::now();
        let output = timed.output().context("the benchmark needs GNU time, as `time`")?;
        let seconds = start.elapsed().as_secs_f64();
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            let message = format!("{} ({})", errors.trim(), output.status);
            bail!(Failure { code: output.status.code(), message });
        }
        let kibibytes: f64 = fs::read_to_string(self.folder.join("memory.txt"))?.trim().parse()?;
        Ok(Cost { seconds, megabytes: kibibytes * 1024.0 / 1e6 })
    }

    /// Measures `command` as many times as the user asked.
    pub(super) fn best(&self, command: &Command, cap: Option<u32>) -> Result<Cost> {
        let mut cost = Cost::UNKNOWN;
        for _ in 0..self.runs {
            // Replacing a file makes some file systems wait for the disk.
            if let Some(out) = command.get_args().skip_while(|&word| word != "-o").nth(1) {
                fs::remove_file(self.folder.join(out)).ok();
            }
            cost.include(self.measure(command, cap)?);
        }
        Ok(cost)
    }

    /// What the last measured command printed.
    pub(crate) fn output(&self) -> Result<String> {
        Ok(fs::read_to_string(self.folder.join(OUTPUT))?)
    }
}

fn hardware() -> String {
    let cpu = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or(std::env::consts::ARCH, |(_, model)| model);
    let vectors = [(" avx512f", " with AVX-512"), (" avx2", " with AVX2")];
    let vectors = vectors.iter().find(|(flag, _)| cpu.contains(flag)).map_or("", |pair| pair.1);
    format!("{model}{vectors}, {} threads", rayon::current_num_threads())
}
