//! One server process, which cannot outlive the tests.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::support::wait_until;

/// Runs the server, and passes on the signals named on its input. When that closes, as it does
/// however the tests end, it kills the server and removes the folder.
const SUPERVISOR: &str = r#"
    trap '' INT
    folder=$1 fatal=$2; shift 2
    "$@" >log 2>&1 &
    while read -r signal; do
        kill -s "$signal" $!
        [ "$signal" = "$fatal" ] && { wait; exit; }
    done
    kill -s "$fatal" $!; wait; rm -rf "$folder"
"#;

/// The user `nobody`, who runs the servers that refuse to run as root.
#[cfg(unix)]
const NOBODY: u32 = 65_534;

/// A server with a folder of its own.
pub struct Process {
    pub folder: PathBuf,
    /// Whether it runs as `nobody`.
    pub drops_root: bool,
    /// The signal that ends it as a crash would.
    fatal_signal: &'static str,
    supervisor: Option<Child>,
}

impl Process {
    /// Makes the folder. With `in_memory` it tries shared memory, where syncing costs nothing.
    pub fn new(name: &str, in_memory: bool, fatal_signal: &'static str) -> Self {
        let prefix = format!("remanent-{name}-");
        let shared = in_memory.then(|| tempfile::TempDir::with_prefix_in(&prefix, "/dev/shm").ok());
        let folder =
            shared.flatten().unwrap_or_else(|| tempfile::TempDir::with_prefix(&prefix).unwrap());
        Self { folder: folder.keep(), drops_root: false, fatal_signal, supervisor: None }
    }

    /// Makes the server run as `nobody` if the tests run as root.
    #[cfg(unix)]
    pub fn without_root(mut self) -> Self {
        self.drops_root =
            std::os::unix::fs::MetadataExt::uid(&self.folder.metadata().unwrap()) == 0;
        self.chown(&self.folder);
        self
    }

    /// Gives a file to the server's user.
    #[cfg(unix)]
    pub fn chown(&self, path: &Path) {
        if self.drops_root {
            std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    /// A command that runs in the folder as the server's user. It has none of the caller's
    /// variables, which could name another server.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).env_clear().env("PATH", "/usr/bin:/bin");
        #[cfg(unix)]
        if self.drops_root {
            use std::os::unix::process::CommandExt;
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Kills the server if it runs, and starts `server`'s program, arguments and variables.
    pub fn start(&mut self, server: &Command) {
        self.kill();
        let _ = fs::remove_file(self.folder.join("log"));
        let mut supervisor = self.command("sh");
        supervisor.args(["-c", SUPERVISOR, "sh"]).arg(&self.folder).arg(self.fatal_signal);
        supervisor.arg(server.get_program()).args(server.get_args());
        supervisor.envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
        supervisor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        self.supervisor = Some(supervisor.spawn().unwrap());
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap_or_default()
    }

    /// Waits for the log to say `ready`, and panics if it says one of `failures` instead.
    pub fn wait_for_log(&self, ready: &str, failures: &[&str]) {
        wait_until(|| failures.iter().chain([&ready]).any(|ending| self.log().contains(ending)));
        assert!(self.log().contains(ready), "the server did not start:\n{}", self.log());
    }

    pub fn signal(&mut self, name: &str) {
        if let Some(Child { stdin: Some(input), .. }) = &mut self.supervisor {
            let _ = writeln!(input, "{name}");
        }
    }

    pub fn kill(&mut self) {
        self.signal(self.fatal_signal);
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
