//! A folder to run `dt` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) struct Shell(TempDir);

impl Shell {
    /// A new folder. The project's tables appear in its `data/` when a command names them.
    pub(crate) fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        fs::create_dir(shell.path("data")).unwrap();
        shell
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn page(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn files(&self) -> Vec<String> {
        let name = |entry: std::io::Result<fs::DirEntry>| {
            entry.unwrap().file_name().into_string().unwrap()
        };
        let mut names: Vec<String> = fs::read_dir(self.0.path()).unwrap().map(name).collect();
        names.retain(|name| name != "data");
        names.sort();
        names
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let arguments = shlex::split(arguments).unwrap();
        for table in arguments.iter().filter(|argument| argument.starts_with("data/")) {
            fs::copy(repository(table), self.path(table)).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_dt"));
        command.args(arguments).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The standard output and standard error of a command that must succeed.
    #[track_caller]
    pub(crate) fn both(&self, arguments: &str) -> (String, String) {
        let (status, out, err) = texts(self.command(arguments).output().unwrap());
        assert_eq!(status, Some(0), "dt {arguments}: {err}");
        (out, err)
    }

    #[track_caller]
    pub(crate) fn dt(&self, arguments: &str) -> String {
        self.both(arguments).0
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.dt(&format!("{arguments} --json"))).unwrap()
    }

    /// One column of the CSV that a command prints.
    #[track_caller]
    pub(crate) fn column(&self, arguments: &str, name: &str) -> Vec<String> {
        let text = self.dt(arguments);
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let at = reader.headers().unwrap().iter().position(|header| header == name).expect(name);
        reader.records().map(|record| record.unwrap()[at].to_owned()).collect()
    }

    /// Asserts that a command ends with this status, these words and no result.
    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, status: i32, words: &[&str]) {
        let (found, out, err) = texts(self.command(arguments).output().unwrap());
        assert_eq!((found, &*out), (Some(status), ""), "dt {arguments}: {err}");
        assert_has(&err, words);
    }
}

pub(crate) fn texts(output: Output) -> (Option<i32>, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[track_caller]
pub(crate) fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    let near = found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(near, "found {found}, expected {expected}");
}
