//! OpenSearch. `scripts/install-opensearch` installs it.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::support::{NOBODY, Port, installed, wait_until};

/// Runs the server until its input has a line, or closes, as it does however the tests end. Then
/// it kills the server and, if the input has closed, removes the folder.
const SUPERVISOR: &str = r#"
    trap '' INT
    "$1/libexec/opensearch/bin/opensearch" >log 2>&1 &
    read -r _; closed=$?
    kill -s KILL $!; wait
    [ $closed = 0 ] || rm -rf "$2"
"#;

/// The simple compiler and collector start soonest, and leave a core for the tests.
const JVM_OPTIONS: &str = "-Xms512m\n-Xmx512m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n";
/// What the server's own options have that it cannot start without.
const KEPT_OPTIONS: [&str; 2] = ["-javaagent", "--add-"];

/// A running server on loopback. It dies when this is dropped, or when the process ends, so one
/// may be kept in a static.
pub struct OpenSearchServer {
    programs: PathBuf,
    folder: PathBuf,
    as_root: bool,
    /// For HTTP, and for other nodes.
    ports: [Port; 2],
    supervisor: Option<Child>,
}

impl OpenSearchServer {
    /// Gives `None`, and names the test as skipped, if OpenSearch is not installed. With the
    /// variable `CI` set it panics instead, as it does on any other failure.
    pub fn start() -> Option<Self> {
        let plugins = installed("opensearch/libexec/opensearch/plugins", "install-opensearch")?;
        let programs = plugins.ancestors().nth(3)?.to_owned();
        let folder =
            tempfile::Builder::new().prefix("remanent-opensearch-").tempdir().unwrap().keep();
        let as_root = folder.metadata().unwrap().uid() == 0;
        let ports = [Port::free(), Port::free()];
        let mut server = Self { programs, folder, as_root, ports, supervisor: None };
        server.create();
        server.restart();
        Some(server)
    }

    /// Its URL, with no index.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports[0].number)
    }

    /// Ends it at once, as a crash would.
    pub fn kill(&mut self) {
        if let Some(mut supervisor) = self.supervisor.take() {
            let _ = supervisor.stdin.as_mut().map(|input| input.write_all(b"\n"));
            let _ = supervisor.wait();
        }
    }

    /// Kills it if it runs, starts it again on the same files and port, and waits for its shards.
    pub fn restart(&mut self) {
        self.kill();
        let mut supervisor = Command::new("sh");
        supervisor.args(["-c", SUPERVISOR, "sh"]).args([&self.programs, &self.folder]);
        supervisor.current_dir(&self.folder).env_clear().env("PATH", "/usr/bin:/bin");
        supervisor.env("OPENSEARCH_JAVA_HOME", self.programs.join("lib/jvm"));
        supervisor.env("OPENSEARCH_PATH_CONF", self.folder.join("config"));
        supervisor.env("OPENSEARCH_TMPDIR", self.folder.join("tmp"));
        if self.as_root {
            supervisor.uid(NOBODY).gid(NOBODY);
        }
        supervisor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        self.supervisor = Some(supervisor.spawn().unwrap());
        // A JVM on a busy machine may need minutes.
        let is_up = (0..5).any(|_| wait_until(|| self.is_ready().unwrap_or(false)));
        let log = || fs::read_to_string(self.folder.join("log")).unwrap_or_default();
        assert!(is_up, "the server did not start:\n{}", log());
    }

    fn is_ready(&self) -> std::io::Result<bool> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.ports[0].number))?;
        let path = "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true";
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        let mut status = [0; 12];
        stream.read_exact(&mut status)?;
        Ok(status.ends_with(b"200"))
    }

    fn create(&mut self) {
        if self.as_root {
            // `nobody` cannot look into root's home. Links cost nothing, where they can be made.
            let own = self.folder.join("programs");
            let copy = |flags| {
                let _ = fs::remove_dir_all(&own);
                let mut copy = Command::new("cp");
                copy.arg(flags).args([&self.programs, &own]).output().unwrap().status.success()
            };
            assert!(copy("-al") || copy("-a"), "the server could not be copied");
            self.programs = own;
        }
        let stock = |name| {
            fs::read_to_string(self.programs.join("libexec/opensearch/config").join(name)).unwrap()
        };
        let stock_options = stock("jvm.options");
        let kept = stock_options.lines().filter(|line| {
            !line.starts_with('#') && KEPT_OPTIONS.iter().any(|option| line.contains(option))
        });
        let options = format!(
            "{JVM_OPTIONS}-Djava.io.tmpdir=${{OPENSEARCH_TMPDIR}}\n{}\n",
            Vec::from_iter(kept).join("\n")
        );
        let settings = format!(
            "discovery.type: single-node\nnetwork.host: 127.0.0.1\nhttp.port: {}\ntransport.port: {}\n\
             path.data: {folder}/data\npath.logs: {folder}/logs\n\
             cluster.routing.allocation.disk.threshold_enabled: false\n",
            self.ports[0].number,
            self.ports[1].number,
            folder = self.folder.display(),
        );
        self.chown_to_server(&self.folder);
        for name in ["config", "tmp"] {
            fs::create_dir(self.folder.join(name)).unwrap();
            self.chown_to_server(&self.folder.join(name));
        }
        let logging = stock("log4j2.properties");
        let files = [
            ("jvm.options", options),
            ("opensearch.yml", settings),
            ("log4j2.properties", logging),
        ];
        for (name, content) in files {
            fs::write(self.folder.join("config").join(name), content).unwrap();
        }
    }

    fn chown_to_server(&self, path: &Path) {
        if self.as_root {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
}

impl Drop for OpenSearchServer {
    fn drop(&mut self) {
        self.kill();
        let _ = fs::remove_dir_all(&self.folder);
    }
}
