//! One server process, which cannot outlive the tests.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::servers::support::wait_until;

/// Runs the server, and passes on the signals named on its input. When that closes, as it does
/// however the tests end, it kills the server and removes the folder.
const SUPERVISOR: &str = r#"
    trap '' INT
    folder=$1; shift
    "$@" >"$folder/log" 2>&1 &
    while read -r signal; do
        kill -s "$signal" $!
        [ "$signal" = KILL ] && { wait; exit; }
    done
    kill -s KILL $!; wait; rm -rf "$folder"
"#;

/// A server with a folder of its own.
pub struct Process {
    program: PathBuf,
    pub folder: PathBuf,
    supervisor: Option<Child>,
}

impl Process {
    /// Makes the folder, in memory if it can, where syncing costs nothing.
    pub fn new(program: &Path) -> Self {
        let mut builder = tempfile::Builder::new();
        builder.prefix("remanent-redis-");
        let folder = builder.tempdir_in("/dev/shm").or_else(|_| builder.tempdir()).unwrap().keep();
        Self { program: program.to_owned(), folder, supervisor: None }
    }

    /// Starts the server on the folder's `redis.conf`, and waits until it is ready.
    pub fn start(&mut self) {
        self.kill();
        let log = self.folder.join("log");
        fs::write(&log, "").unwrap();
        let mut supervisor = Command::new("sh");
        supervisor
            .args(["-c", SUPERVISOR, "sh"])
            .args([&self.folder, &self.program])
            .arg("redis.conf");
        supervisor.current_dir(&self.folder).stdout(Stdio::null()).stderr(Stdio::null());
        self.supervisor = Some(supervisor.stdin(Stdio::piped()).spawn().unwrap());

        let output = || fs::read_to_string(&log).unwrap();
        let endings = ["Ready to accept connections", "FATAL", "Failed"];
        wait_until(|| endings.iter().any(|ending| output().contains(ending)));
        assert!(output().contains(endings[0]), "the server did not start:\n{}", output());
    }

    pub fn signal(&mut self, name: &str) {
        if let Some(input) =
            self.supervisor.as_mut().and_then(|supervisor| supervisor.stdin.as_mut())
        {
            let _ = writeln!(input, "{name}");
        }
    }

    pub fn kill(&mut self) {
        self.signal("KILL");
        if let Some(mut supervisor) = self.supervisor.take() {
            let _ = supervisor.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _ = fs::remove_dir_all(&self.folder);
    }
}
