//! Sends SIGKILL to the server and its database at random moments, under concurrent writes.
//!
//! `CRASH_ROUNDS` sets the number of rounds on each back end, and `CRASH_SEED` the random seed.
#![cfg(target_os = "linux")]

mod history;

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};

use self::history::History;
use crate::served::Served;
use crate::support::Sandbox;

const WRITERS: usize = 4;
/// Few enough for a user's messages to fit one page.
const MAX_WRITES: usize = 300;

trait Database {
    fn kill(&mut self);
    fn restart(&mut self);
}

impl Database for RedisServer {
    fn kill(&mut self) {
        Self::kill(self);
    }

    fn restart(&mut self) {
        Self::restart(self);
    }
}

impl Database for PostgresServer {
    /// The test server's own `kill` would let each process run a signal handler.
    fn kill(&mut self) {
        let signal = |name: &str, ids: &str| {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("kill -s {name} {ids}")]).output().unwrap();
        };
        let lock = fs::read_to_string(self.folder().join("data/postmaster.pid")).unwrap();
        let main = lock.lines().next().unwrap();
        signal("STOP", main);
        let children = fs::read_to_string(format!("/proc/{main}/task/{main}/children"));
        signal("KILL", &format!("{} {main}", children.unwrap_or_default()));
    }

    fn restart(&mut self) {
        Self::restart(self);
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn survives(store: &str, mut database: Option<&mut dyn Database>) {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let sandbox = sandbox.with("REMANENT_STORE", store);
    let (rounds, mut random) =
        (setting("CRASH_ROUNDS", 3), fastrand::Rng::with_seed(setting("CRASH_SEED", 1)));
    let (mut server, mut all) = (Served::start(&sandbox, ""), Vec::new());
    for round in 0..rounds {
        let new = |writer| History::new(format!("r{round}w{writer}"), random.u64(..));
        let mut histories: Vec<_> = (0..WRITERS).map(new).collect();
        // The server, then both, then the database alone.
        let mut victim = database.as_mut().filter(|_| round % 3 > 0);
        let kills_server = victim.is_none() || round % 3 == 1;
        let (is_over, begun) = (AtomicBool::new(false), AtomicUsize::new(0));
        thread::scope(|scope| {
            let mut writers = Vec::new();
            for history in &mut histories {
                let goes_on = |history: &History| {
                    begun.fetch_add(1, Ordering::Relaxed);
                    history.acknowledged < MAX_WRITES && !is_over.load(Ordering::Relaxed)
                };
                let server = &server;
                writers
                    .push(scope.spawn(move || while goes_on(history) && history.write(server) {}));
            }
            let enough = random.usize(WRITERS..100);
            while begun.load(Ordering::Relaxed) < enough {
                assert!(!writers.iter().all(|writer| writer.is_finished()), "writes are failing");
                thread::sleep(Duration::from_millis(1));
            }
            thread::sleep(Duration::from_micros(random.u64(..20_000)));
            victim.iter_mut().for_each(|database| database.kill());
            if kills_server {
                server.kill();
            }
            is_over.store(true, Ordering::Relaxed);
            victim.iter_mut().for_each(|database| database.restart());
        });
        if kills_server {
            server = Served::start(&sandbox, "");
        }
        histories.iter_mut().for_each(|history| history.check(&server));
        all.extend(histories);
    }

    server.wait_for_its_work();
    for history in &mut all {
        history.check(&server);
        history.check_facts(&server);
    }
    let checks = sandbox.line("doctor").stdout;
    assert!(
        checks.contains("every message is embedded") && !checks.contains("cannot be read"),
        "{checks}"
    );
    let writes: usize = all.iter().map(|history| history.acknowledged).sum();
    println!("{rounds} rounds, and {writes} acknowledged writes");
}

#[test]
fn sqlite_loses_nothing() {
    survives("data/memory.db", None);
}

#[test]
fn redis_loses_nothing() {
    let Some(mut redis) = RedisServer::start(RedisSetup::default()) else { return };
    survives(&redis.url(), Some(&mut redis));
}

#[test]
fn postgres_loses_nothing() {
    let Some(mut postgres) = PostgresServer::start(PostgresSetup::default()) else { return };
    survives(&postgres.url(), Some(&mut postgres));
}
