//! An isolated environment for each test.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_remanent");
pub const MODEL: &str = "all-MiniLM-L6-v2";

/// A temporary working folder, home and store. Only the model cache is shared.
pub struct Sandbox {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// With the store in `data/memory.db`, and no model.
    pub fn new() -> Self {
        let sandbox = Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new() };
        std::fs::create_dir(sandbox.path("tmp")).unwrap();
        sandbox.with("REMANENT_STORE", "data/memory.db").with("REMANENT_MODEL", "none")
    }

    /// With the default model, or nothing if the test must be skipped.
    pub fn with_model() -> Option<Self> {
        Self::new().with("REMANENT_MODEL", "").needing(MODEL)
    }

    pub fn needing(self, model: &str) -> Option<Self> {
        let probe = Self::new().with("REMANENT_STORE", "").run(&["doctor", "--model", model]);
        (probe.status == Some(0)).then_some(self).or_else(|| skip(&probe.stdout))
    }

    pub fn with(mut self, variable: &'static str, value: &str) -> Self {
        self.variables.push((variable, value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Writes `remanent.toml` in the working folder, and approves it.
    pub fn configure(&self, settings: impl AsRef<[u8]>) {
        self.write("remanent.toml", settings);
        self.line("trust").exits(0);
    }

    pub fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        std::fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("REMANENT_") || text.starts_with("XDG_") || text.contains("COLOR") {
                command.env_remove(name);
            }
        }
        command
            .current_dir(self.path(""))
            .env("HF_HOME", model_cache())
            .env("HOME", self.path("home"))
            .env("TMPDIR", self.path("tmp"))
            .env("TZ", "UTC")
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.feed(args, "")
    }

    pub fn feed(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        // A command that refuses its input need not read all of it.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// Runs a line whose arguments have no spaces.
    pub fn line(&self, line: &str) -> Run {
        self.run(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn import(&self, messages: &[Value]) {
        self.feed(&["import", "--user", "ana", "-"], lines(messages)).exits(0);
    }

    /// The messages of an export.
    pub fn exported(&self) -> Vec<Value> {
        let export = self.line("export").exits(0).stdout;
        let records = export.lines().skip(1).map(|line| serde_json::from_str(line).unwrap());
        records.filter(|record: &Value| record.get("role").is_some()).collect()
    }

    /// The ids of Ana's messages that are recalled, best first.
    pub fn recall(&self, arguments: &str) -> Vec<String> {
        let recalled = self
            .line(&format!("recall --json --kind message --user ana {arguments}"))
            .exits(0)
            .json();
        let hits = recalled["hits"].as_array().unwrap();
        hits.iter().map(|hit| hit["id"].as_str().unwrap().into()).collect()
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in the output:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not on stderr:\n{}", self.stderr);
        self
    }

    /// Standard output, which must be exactly one document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Reports the current test as skipped. In CI it fails instead.
pub fn skip<T>(cause: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{cause}");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Written directly, since the harness hides what a passing test prints.
    let _ = writeln!(std::io::stderr(), "skipped {test}: {cause}");
    None
}

pub fn model_cache() -> PathBuf {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = set("XDG_CACHE_HOME").or_else(|| Some(dirs::home_dir()?.join(".cache")));
    set("HF_HOME").unwrap_or_else(|| cache.as_deref().unwrap_or(Path::new("")).join("huggingface"))
}
