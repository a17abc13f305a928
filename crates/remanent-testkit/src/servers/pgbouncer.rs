//! PgBouncer. `scripts/install-pgbouncer` installs it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::PostgresServer;
use super::process::Process;
use super::support::Port;

/// A pooler in transaction mode, with a PostgreSQL of its own behind it. Both die when this is
/// dropped, or when the process ends.
pub struct PgBouncer {
    _process: Process,
    port: Port,
    /// The server behind it.
    pub server: PostgresServer,
}

impl PgBouncer {
    /// All its clients share this many `sessions`. Gives `None`, and names the test as skipped, if
    /// it is not installed. With the variable `CI` set it panics instead.
    pub fn start(sessions: usize) -> Option<Self> {
        let (program, server) = (program()?, PostgresServer::start(Default::default())?);
        let (mut process, port) =
            (Process::new("pgbouncer", true, "KILL").without_root(), Port::free());
        // With `server_round_robin`, a client's next transaction gets another session.
        let settings = format!(
            "[databases]\napp = host=127.0.0.1 port={}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\n\
             auth_type = scram-sha-256\nauth_file = users.txt\nmax_client_conn = 500\n\
             pool_mode = transaction\ndefault_pool_size = {sessions}\nserver_round_robin = 1\n",
            server.port(),
            port.number,
        );
        let users = format!("\"app\" \"{}\"\n", PostgresServer::PASSWORD);
        for (name, content) in [("pgbouncer.ini", settings), ("users.txt", users)] {
            fs::write(process.folder.join(name), content).unwrap();
            process.chown(&process.folder.join(name));
        }
        process.start(Command::new(program).arg("pgbouncer.ini"));
        process.wait_for_log("process up", &["FATAL"]);
        Some(Self { _process: process, port, server })
    }

    /// The URL of a new, empty store, through the pooler.
    pub fn fresh_url(&self) -> String {
        let at = |port| format!("127.0.0.1:{port}/");
        self.server.fresh_url().replace(&at(self.server.port()), &at(self.port.number))
    }

    /// Runs SQL through the pooler, as another application would, and returns the rows as text.
    pub fn sql(&self, sql: &str) -> String {
        let url = self.fresh_url();
        self.server.psql(&["-d", url.split('?').next().unwrap()], sql)
    }
}

fn program() -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join("pgbouncer")).find(|path| path.exists());
    crate::required(found, "PgBouncer", "scripts/install-pgbouncer")
}
