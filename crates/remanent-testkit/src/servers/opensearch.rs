//! OpenSearch. `scripts/install-opensearch` installs it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::process::Process;
use super::support::{Port, installed, is_healthy, wait_until};

const HEALTH: &str = "/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards=true";

/// The simple compiler and collector start soonest, and leave a core for the tests.
const JVM_OPTIONS: &str = "-Xms512m\n-Xmx512m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n";
/// What the server's own options have that it cannot start without.
const KEPT_OPTIONS: [&str; 2] = ["-javaagent", "--add-"];

/// A running server on loopback. It dies when this is dropped, or when the process ends, so one
/// may be kept in a static.
pub struct OpenSearchServer {
    programs: PathBuf,
    process: Process,
    /// For HTTP, and for other nodes.
    ports: [Port; 2],
}

impl OpenSearchServer {
    /// Gives `None`, and names the test as skipped, if OpenSearch is not installed. With the
    /// variable `CI` set it panics instead, as it does on any other failure.
    pub fn start() -> Option<Self> {
        let plugins = installed("opensearch/libexec/opensearch/plugins", "install-opensearch")?;
        let programs = plugins.ancestors().nth(3)?.to_owned();
        let process = Process::new("opensearch", false, "KILL").without_root();
        let mut server = Self { programs, process, ports: [Port::free(), Port::free()] };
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
        self.process.kill();
    }

    /// Kills it if it runs, starts it again on the same files and port, and waits for its shards.
    pub fn restart(&mut self) {
        let mut server = Command::new(self.programs.join("libexec/opensearch/bin/opensearch"));
        server.env("OPENSEARCH_JAVA_HOME", self.programs.join("lib/jvm"));
        server.env("OPENSEARCH_PATH_CONF", self.process.folder.join("config"));
        server.env("OPENSEARCH_TMPDIR", self.process.folder.join("tmp"));
        self.process.start(&server);
        // A JVM on a busy machine may need minutes.
        let is_up = (0..5).any(|_| wait_until(|| is_healthy(&self.ports[0], HEALTH)));
        assert!(is_up, "the server did not start:\n{}", self.process.log());
    }

    fn create(&mut self) {
        let folder = &self.process.folder;
        if self.process.drops_root {
            // `nobody` cannot look into root's home. Links cost nothing, where they can be made.
            let own = folder.join("programs");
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
            folder = folder.display(),
        );
        for name in ["config", "tmp"] {
            fs::create_dir(folder.join(name)).unwrap();
            self.process.chown(&folder.join(name));
        }
        let logging = stock("log4j2.properties");
        let files = [
            ("jvm.options", options),
            ("opensearch.yml", settings),
            ("log4j2.properties", logging),
        ];
        for (name, content) in files {
            fs::write(folder.join("config").join(name), content).unwrap();
        }
    }
}
