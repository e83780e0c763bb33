//! Runs the binary in a folder of its own, for the tests that go through it.

use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

/// `cargo xtask cross` puts a script in its place, which runs it under an emulator.
pub(crate) const BINARY: &str = match option_env!("EVENHAND_UNDER_TEST") {
    Some(script) => script,
    None => env!("CARGO_BIN_EXE_evenhand"),
};

/// A folder to run commands in. A command is one string, cut at its spaces.
pub(crate) struct Folder(TempDir);

pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Folder {
    /// A folder that holds `t.csv`. The format of an input is not told from its name.
    pub(crate) fn with(table: impl AsRef<[u8]>) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("t.csv", table);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn finish(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    pub(crate) fn run(&self, command: &str) -> Run {
        self.finish(Command::new(BINARY).args(command.split_whitespace()))
    }

    /// Runs a shell script in which `"$0"` is the binary.
    #[cfg(target_os = "linux")]
    pub(crate) fn shell(&self, script: &str) -> Run {
        self.finish(Command::new("sh").args(["-c", script, BINARY]))
    }

    #[track_caller]
    pub(crate) fn ok(&self, command: &str) -> Run {
        let run = self.run(command);
        assert_eq!(run.code, Some(0), "{command}: {}", run.err);
        run
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn fails(&self, code: i32, phrases: &[&str]) {
        assert_eq!((self.code, &*self.out), (Some(code), ""), "{}", self.err);
        says(&self.err, phrases);
    }
}

#[track_caller]
pub(crate) fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in: {text}");
    }
}
