//! Real processes. A test starts this binary again on itself, and finds by [`role`] that it is
//! the child.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{self, ChildStdout, Command, Stdio};
use std::{env, thread};

const STORE_VARIABLE: &str = "REMANENT_TEST_CHILD_STORE";

/// Tells the child's lines from the test harness's.
const MARK: &str = "child says ";

/// In a child, the path of the store to work on.
pub fn role() -> Option<PathBuf> {
    env::var_os(STORE_VARIABLE).map(PathBuf::from)
}

/// In a child, sends the parent a line.
pub fn say(line: impl std::fmt::Display) {
    println!("{MARK}{line}");
}

/// In a child, waits for the parent's [`Child::signal`], or for its death.
pub fn wait_for_signal() {
    io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

/// In a child, repeats `work` until the signal.
pub fn repeat_until_signal(mut work: impl FnMut()) {
    let signal = thread::spawn(wait_for_signal);
    while !signal.is_finished() {
        work();
    }
}

/// A running child, which is killed on drop.
pub struct Child {
    process: process::Child,
    output: BufReader<ChildStdout>,
}

impl Child {
    /// Runs the current test in another process.
    pub fn spawn(store: &Path) -> Self {
        let mut process = Command::new(env::current_exe().unwrap())
            .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env(STORE_VARIABLE, store)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// The next thing that the child says, or `None` once it has ended.
    pub fn hear(&mut self) -> Option<String> {
        let mut lines = self.output.by_ref().lines().map(Result::unwrap);
        lines.find_map(|line| Some(line.split_once(MARK)?.1.to_owned()))
    }

    pub fn is_running(&mut self) -> bool {
        self.process.try_wait().unwrap().is_none()
    }

    pub fn signal(&mut self) {
        self.process.stdin.take();
    }

    /// Signals, and requires that the child's assertions held.
    pub fn finish(mut self) {
        self.signal();
        while self.hear().is_some() {}
        assert!(self.process.wait().unwrap().success());
    }

    /// SIGKILL, on Unix.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}
