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
    let report = sandbox.line("doctor").exits(0).stdout;
    assert_eq!(report.matches("warn store").count(), 1, "{report}");
    assert!(report.contains("everysec") && !report.contains("FAIL"), "{report}");

    server.command::<()>("CONFIG SET appendfsync always");
    assert!(!sandbox.line("doctor").exits(0).stdout.contains("warn"));
}
