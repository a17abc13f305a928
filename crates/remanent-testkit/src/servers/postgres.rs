//! PostgreSQL. `scripts/install-postgres` installs it.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::process::Process;
use super::support::Port;

/// How to run it. The default takes passwords over plain TCP, and syncs each commit.
#[derive(Clone, Copy, Debug, Default)]
pub struct PostgresSetup<'a> {
    /// More lines for `postgresql.conf`.
    pub settings: &'a str,
    /// Lines for `pg_hba.conf` that go before the one that lets any password in.
    pub access: &'a str,
    /// Files for the data folder, such as `server.crt`, by name and content.
    pub files: &'a [(&'a str, &'a str)],
}

/// A running server on loopback. It dies when this is dropped, or when the process ends, so one
/// may be kept in a static.
pub struct PostgresServer {
    programs: PathBuf,
    process: Process,
    port: Port,
}

impl PostgresServer {
    /// The password of the role `app`, which owns the database `app` and has no other rights.
    pub const PASSWORD: &str = "app-password";

    /// Gives `None`, and names the test as skipped, if PostgreSQL is not installed. With the
    /// variable `CI` set it panics instead, as it does on any other failure.
    pub fn start(setup: PostgresSetup) -> Option<Self> {
        let programs = programs()?;
        let in_memory = Path::new("/dev/shm").exists() && has_room("/dev/shm");
        let process = Process::new("postgres", in_memory, "QUIT").without_root();
        let mut server = Self { programs, process, port: Port::free() };
        server.create(setup);
        server.restart();
        server
            .as_admin("postgres", &format!("CREATE ROLE app LOGIN PASSWORD '{}'", Self::PASSWORD));
        server.as_admin("postgres", "CREATE DATABASE app OWNER app");
        Some(server)
    }

    /// The URL of the store in the default schema. More parameters can follow an `&`.
    pub fn url(&self) -> String {
        self.url_with_schema("remanent")
    }

    /// The URL of a new, empty store.
    pub fn fresh_url(&self) -> String {
        self.url_with_schema(&format!("remanent_{:x}", fastrand::u64(..)))
    }

    /// Its TCP port.
    pub fn port(&self) -> u16 {
        self.port.number
    }

    /// Holds its Unix socket, its `log` and its `data`.
    pub fn folder(&self) -> &Path {
        &self.process.folder
    }

    /// Runs SQL in the database `app` as the superuser, and returns the rows as text.
    pub fn sql(&self, sql: &str) -> String {
        self.as_admin("app", sql)
    }

    /// Ends every process at once, with no checkpoint, so that the next start recovers from the log.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Kills the server if it runs, and starts it again on the same files and port.
    pub fn restart(&mut self) {
        self.process.start(Command::new(self.programs.join("postgres")).args(["-D", "data"]));
        self.process.wait_for_log("ready to accept connections", &["system is shut down"]);
    }

    fn url_with_schema(&self, schema: &str) -> String {
        format!("postgres://app:{}@127.0.0.1:{}/app?schema={schema}", Self::PASSWORD, self.port())
    }

    fn create(&self, setup: PostgresSetup) {
        let mut initdb = self.process.command(self.programs.join("initdb"));
        run(initdb.args(["-D", "data", "-U", "admin", "--no-sync", "--no-locale", "-E", "UTF8"]));
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {}\nunix_socket_directories = '{}'\n\
             password_encryption = scram-sha-256\n\
             max_connections = 300\nshared_buffers = 32MB\nmax_wal_size = 128MB\n{}\n",
            self.port.number,
            self.process.folder.display(),
            setup.settings,
        );
        let access =
            format!("local all all trust\n{}\nhost all all all scram-sha-256\n", setup.access);
        let own = [("postgresql.conf", settings.as_str()), ("pg_hba.conf", &access)];
        for (name, content) in own.iter().chain(setup.files) {
            let path = self.process.folder.join("data").join(name);
            fs::write(&path, content).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
            self.process.chown(&path);
        }
    }

    fn as_admin(&self, database: &str, sql: &str) -> String {
        let (folder, port) = (self.process.folder.to_string_lossy(), self.port().to_string());
        self.psql(&["-U", "admin", "-d", database, "-h", &folder, "-p", &port], sql)
    }

    pub(super) fn psql(&self, login: &[&str], sql: &str) -> String {
        let mut psql = self.process.command(self.programs.join("psql"));
        run(psql.arg("-XqAt").args(login).args(["-c", sql]))
    }
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

/// Whether 2 GB are free. A container's shared memory often has only 64 MB.
fn has_room(folder: &str) -> bool {
    let report = run(Command::new("df").args(["-Pk", folder]));
    let free = report.lines().last().and_then(|line| line.split_whitespace().nth(3));
    free.and_then(|kilobytes| kilobytes.parse::<u64>().ok()) > Some(2_000_000)
}

/// The folder of its programs: one on the `PATH`, or else the newest of Debian's.
fn programs() -> Option<PathBuf> {
    let releases = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut debian: Vec<_> = releases.map(|release| release.path().join("bin")).collect();
    debian.sort();
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = env::split_paths(&path).chain(debian.into_iter().rev());
    let has_all = |folder: &PathBuf| {
        ["initdb", "postgres", "psql"].iter().all(|name| folder.join(name).exists())
    };
    crate::required(folders.find(has_all), "PostgreSQL", "scripts/install-postgres")
}
