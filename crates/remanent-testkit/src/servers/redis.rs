//! Redis and Valkey, alone or as a Cluster. `scripts/install-redis` installs them.

mod cluster;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use redis::Connection;

use super::process::Process;
use super::support::{Port, installed, wait_until};

const ADMIN_PASSWORD: &str = "admin-password";

/// Which server to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RedisRelease {
    /// The oldest that is supported.
    #[default]
    Redis7,
    /// It has vector sets.
    Redis8,
    /// The newest.
    Valkey,
}

/// How to run it. The default is one Redis 7 that is open to all and syncs each write.
#[derive(Clone, Copy, Debug, Default)]
pub struct RedisSetup {
    /// Which server.
    pub release: RedisRelease,
    /// Three masters.
    pub cluster: bool,
    /// TLS with certificates on both sides, and a user who has only the keys and channels that
    /// start with `remanent`, and no dangerous command but `INFO` and `CONFIG GET`.
    pub secured: bool,
    /// The URL and the certificate name `localhost`, while a Cluster announces `127.0.0.1`.
    pub by_name: bool,
    /// More lines for `redis.conf`.
    pub settings: &'static str,
}

impl RedisSetup {
    fn host(self) -> &'static str {
        if self.by_name { "localhost" } else { "127.0.0.1" }
    }
}

/// Running servers on loopback. They die when this is dropped, or when the process ends, so one
/// may be kept in a static.
pub struct RedisServer {
    program: PathBuf,
    setup: RedisSetup,
    nodes: Vec<Node>,
}

struct Node {
    process: Process,
    plain: Port,
    tls: Port,
    bus: Port,
}

impl RedisServer {
    /// The password of a secured server's user, `app`.
    pub const PASSWORD: &str = "app-password";

    /// Gives `None`, and names the test as skipped, if the release is not installed. With the
    /// variable `CI` set it panics instead, as it does on any other failure.
    pub fn start(setup: RedisSetup) -> Option<Self> {
        let program = program(setup.release)?;
        let mut files = Vec::new();
        if setup.secured {
            let own = rcgen::generate_simple_self_signed([setup.host().to_owned()]).unwrap();
            files =
                vec![("cert.pem", own.cert.pem()), ("key.pem", own.signing_key.serialize_pem())];
        }
        let count = if setup.cluster { 3 } else { 1 };
        let nodes = (0..count).map(|_| Node::start(&program, setup, &files)).collect();
        let server = Self { program, setup, nodes };
        if setup.cluster {
            server.form_cluster();
        }
        Some(server)
    }

    /// The URL of the store with the default prefix. More parameters can follow an `&`.
    pub fn url(&self) -> String {
        self.url_with_prefix("remanent")
    }

    /// The URL of a new, empty store.
    pub fn fresh_url(&self) -> String {
        self.url_with_prefix(&format!("remanent-{:x}", fastrand::u64(..)))
    }

    /// A connection to each node, with every right.
    pub fn admins(&self) -> Vec<Connection> {
        let login = if self.setup.secured { format!(":{ADMIN_PASSWORD}@") } else { String::new() };
        let connect = |node: &Node| {
            let url = format!("redis://{login}127.0.0.1:{}", node.plain.number);
            redis::Client::open(url).unwrap().get_connection().unwrap()
        };
        self.nodes.iter().map(connect).collect()
    }

    /// Runs a command, given as words, on each node.
    pub fn command<T: redis::FromRedisValue>(&self, words: &str) -> Vec<T> {
        let mut command = redis::Cmd::new();
        command.arg(words.split(' ').collect::<Vec<_>>());
        self.admins().iter_mut().map(|admin| command.query(admin).unwrap()).collect()
    }

    /// Where each node keeps its files.
    pub fn folders(&self) -> Vec<PathBuf> {
        self.nodes.iter().map(|node| node.process.folder.clone()).collect()
    }

    /// Ends every node as a crash would.
    pub fn kill(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.process.kill());
    }

    /// Kills every node that runs, and starts each again on the same files and ports.
    pub fn restart(&mut self) {
        self.kill();
        self.nodes.iter_mut().for_each(|node| node.restart(&self.program));
        if self.setup.cluster {
            self.wait_for_cluster();
        }
    }

    /// Makes every node hang, with its connections open.
    pub fn freeze(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.process.signal("STOP"));
        for node in &self.nodes {
            assert!(wait_until(|| !node.answers()), "the server did not stop");
        }
    }

    fn url_with_prefix(&self, prefix: &str) -> String {
        let RedisSetup { secured, cluster, .. } = self.setup;
        let port = |node: &Node| if secured { node.tls.number } else { node.plain.number };
        let host = self.setup.host();
        let hosts: Vec<_> = self.nodes.iter().map(|it| format!("{host}:{}", port(it))).collect();
        let (hosts, kind) = (hosts.join(","), if cluster { "+cluster" } else { "" });
        if !secured {
            return format!("redis{kind}://{hosts}?prefix={prefix}");
        }
        let (password, folder) = (Self::PASSWORD, self.nodes[0].process.folder.display());
        let files = format!("ca={folder}/cert.pem&cert={folder}/cert.pem&key={folder}/key.pem");
        format!("rediss{kind}://app:{password}@{hosts}?prefix={prefix}&{files}")
    }
}

impl Node {
    fn start(program: &Path, setup: RedisSetup, files: &[(&str, String)]) -> Self {
        let [plain, tls, bus] = [(); 3].map(|()| Port::free());
        let mut node = Self { process: Process::new("redis", true, "KILL"), plain, tls, bus };
        for (name, text) in [("redis.conf", node.configuration(setup))].iter().chain(files) {
            fs::write(node.process.folder.join(name), text).unwrap();
        }
        node.restart(program);
        node
    }

    fn restart(&mut self, program: &Path) {
        self.process.start(Command::new(program).arg("redis.conf"));
        self.process.wait_for_log("Ready to accept connections", &["FATAL", "Failed"]);
    }

    fn configuration(&self, setup: RedisSetup) -> String {
        let [plain, tls, bus] = [&self.plain, &self.tls, &self.bus].map(|port| port.number);
        let mut text = format!(
            "bind 127.0.0.1\nport {plain}\nsave \"\"\nappendonly yes\nappendfsync always\n"
        );
        if setup.cluster {
            text += &format!("cluster-enabled yes\ncluster-port {bus}\n");
        }
        if setup.secured {
            let password = RedisServer::PASSWORD;
            text += &format!(
                "tls-port {tls}\ntls-cluster yes\n\
                 tls-cert-file cert.pem\ntls-key-file key.pem\ntls-ca-cert-file cert.pem\n\
                 requirepass {ADMIN_PASSWORD}\n\
                 user app on >{password} ~remanent* &remanent* +@all -@dangerous +info +config|get\n"
            );
        }
        text + setup.settings
    }

    /// Whether it replies at all, even with a refusal.
    fn answers(&self) -> bool {
        let client = redis::Client::open(("127.0.0.1", self.plain.number)).unwrap();
        client.get_connection_with_timeout(Duration::from_millis(100)).is_ok()
    }
}

fn program(release: RedisRelease) -> Option<PathBuf> {
    let program = match release {
        RedisRelease::Redis7 => "redis7/bin/redis-server",
        RedisRelease::Redis8 => "redis8/bin/redis-server",
        RedisRelease::Valkey => "valkey/bin/valkey-server",
    };
    installed(program, "install-redis")
}
