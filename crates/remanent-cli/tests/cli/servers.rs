//! Stores and caches on servers.

use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};

use crate::facts::gist;
use crate::support::Sandbox;

fn works_and_keeps_quiet_about(password: &str, sandbox: &Sandbox, status: i32) {
    for line in ["add --user ana I live in Ghent.", "recall --user ana Ghent", "doctor --json"] {
        let run = sandbox.line(line);
        assert!(!format!("{}{}", run.stdout, run.stderr).contains(password), "{line}");
        if status != 0 || !line.starts_with("doctor") {
            run.exits(status);
        }
    }
    if status == 0 {
        assert_eq!(gist(sandbox, ""), "Ghent");
    }
}

#[test]
fn postgres_is_a_store() {
    let Some(server) = PostgresServer::start(PostgresSetup::default()) else { return };
    let on = |url: &str| Sandbox::new().with("REMANENT_STORE", url);
    works_and_keeps_quiet_about(PostgresServer::PASSWORD, &on(&server.url()), 0);
    let wrong = server.url().replace(PostgresServer::PASSWORD, "hunter2");
    works_and_keeps_quiet_about("hunter2", &on(&wrong), 1);
}

#[test]
fn redis_is_a_store_and_a_cache() {
    let Some(server) = RedisServer::start(RedisSetup::default()) else { return };
    server.command::<String>("ACL SETUSER app on >opensesame ~* &* +@all");
    let login = |password| server.url().replace("://", &format!("://app:{password}@"));
    for variable in ["REMANENT_CACHE", "REMANENT_STORE"] {
        for (password, status) in [("opensesame", 0), ("hunter2", 1)] {
            let sandbox = Sandbox::new().with(variable, &login(password));
            works_and_keeps_quiet_about(password, &sandbox, status);
        }
        assert_ne!(server.command::<u64>("DBSIZE"), [0], "{variable}");
    }
    let sandbox = Sandbox::new();
    sandbox.configure(format!("cache = '{}'", login("hunter2")));
    sandbox.line("add --user ana hello").exits(1);
    sandbox.line("add --cache none --user ana hello").exits(0);
}

#[test]
fn a_mistyped_url_does_not_become_a_file() {
    for url in ["postgres:/me:hunter2@db/app", "redis::hunter2@cache", "host=db password=hunter2"] {
        works_and_keeps_quiet_about("hunter2", &Sandbox::new().with("REMANENT_STORE", url), 1);
    }
}

#[test]
fn doctor_warns_of_a_risky_redis_and_does_not_fail() {
    let setup = RedisSetup { settings: "appendfsync everysec", ..RedisSetup::default() };
    let Some(server) = RedisServer::start(setup) else { return };
    let sandbox = Sandbox::new().with("REMANENT_STORE", &server.url());
    sandbox.line("add --user ana hello").exits(0);
    let report = sandbox.line("doctor").exits(0).stdout;
    assert_eq!(report.matches("warn store").count(), 1, "{report}");
    assert!(report.contains("everysec") && !report.contains("FAIL"), "{report}");

    server.command::<()>("CONFIG SET appendfsync always");
    assert!(!sandbox.line("doctor").exits(0).stdout.contains("warn"));
}

/// The commands that create no store.
const READERS: [&str; 10] = [
    "export",
    "forget --user ana --all",
    "recall --user ana bees",
    "facts --user ana",
    "profile --user ana",
    "reindex",
    "reindex --abandon-search-index",
    "keys list",
    "files ls",
    "files erase",
];

fn must_be_created_first(store: &str) {
    let sandbox = Sandbox::new().with("REMANENT_STORE", store);
    for line in READERS {
        let run = sandbox.line(&format!("--json {line}")).exits(1).tells("there is no store at");
        assert_eq!(run.json()["error"]["code"], "not_found", "{line}");
    }
    let report = sandbox.line("doctor --json").exits(1).json();
    assert_eq!((&report["store_exists"], &report["healthy"]), (&false.into(), &false.into()));
    assert!(!sandbox.path("data").exists() && sandbox.files_in("tmp").is_empty());

    sandbox.line("add --user ana hello").exits(0);
    sandbox.line("forget --user ana --all").exits(0);
    sandbox.line("export").exits(0);
}

#[test]
fn a_named_file_must_exist() {
    must_be_created_first("data/typo.db");
    let sandbox = Sandbox::new();
    sandbox.write("empty.db", "");
    sandbox.line("--store empty.db export").exits(1).tells("there is no store at");
}

#[test]
fn a_named_store_on_a_server_must_exist() {
    let Some(redis) = RedisServer::start(RedisSetup::default()) else { return };
    must_be_created_first(&redis.url());
    let Some(postgres) = PostgresServer::start(PostgresSetup::default()) else { return };
    must_be_created_first(&postgres.url());
}

#[test]
fn a_redis_that_loses_writes_gets_no_store_but_serves_ag2() {
    let setup = RedisSetup { settings: "appendonly no", ..RedisSetup::default() };
    let Some(server) = RedisServer::start(setup) else { return };
    let sandbox = Sandbox::new().with("REMANENT_STORE", &server.url());
    let refusal = sandbox.line("add --user ana hello").exits(1).tells("set appendonly yes").stderr;
    assert_eq!(refusal.lines().count(), 1, "{refusal}");
    sandbox.feed(&["files", "--ag2-prefix", "ag2", "write", "/note"], "text").exits(0);

    let relaxed = format!("--store {}&durability=relaxed", server.url());
    sandbox.line(&format!("{relaxed} add --user ana hello")).exits(0);
    sandbox.line(&format!("{relaxed} doctor")).exits(0).prints("warn store");
    sandbox.line("add --user ana again").exits(0);
    sandbox.line("doctor").exits(1).prints("FAIL store");
}
