//! URLs, schemas, formats and settings.

use std::net::TcpListener;
use std::sync::Barrier;
use std::thread;

use remanent_store::Error;
use remanent_testkit::servers::{PostgresServer, PostgresSetup};

use super::{open, refusal, shared_server};
use crate::support::*;

#[test]
fn first_opens_may_race() {
    let Some(server) = shared_server() else { return };
    race_to_create(|| server.fresh_url());
}

pub fn race_to_create(fresh_url: impl Fn() -> String) {
    for _ in 0..3 {
        let (url, start) = (fresh_url(), Barrier::new(6));
        thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| {
                    start.wait();
                    put(&*open(&url), "key", "value").unwrap()
                });
            }
        });
        assert_eq!(open(&url).head(&kim()).unwrap().version, 6);
    }
}

#[test]
fn any_schema_name_is_taken_literally() {
    let Some(server) = shared_server() else { return };
    let schemas = ["Mixed", "mixed", "a%22%3B%20--", "%E7%8C%AB", "select", "a,b"];
    let url = |schema| format!("{}&schema={schema}", server.url());
    for schema in schemas {
        put(&*open(&url(schema)), "key", schema).unwrap();
    }
    for schema in schemas {
        let other_scheme = url(schema).replace("postgres://", "postgresql://");
        assert_eq!(get(&*open(&other_scheme), "key").unwrap(), schema.as_bytes());
    }
}

#[test]
fn a_unix_socket_needs_no_tls() {
    let Some(server) = shared_server() else { return };
    let (folder, port) = (server.folder().display(), server.port());
    let url = format!("postgres://app@/app?host={folder}&port={port}&schema=local&sslmode=require");
    put(&*open(&url), "key", "value").unwrap();
}

#[test]
fn a_newer_format_and_a_strangers_tables_are_refused_and_left_alone() {
    let Some(server) = shared_server() else { return };
    let url = |schema| format!("{}&schema={schema}", server.url());
    drop(open(&url("newer")));
    server.sql("UPDATE newer.remanent_format SET version = 3");
    assert!(matches!(refusal(&url("newer")), Error::NewerFormat { found: 3, supported: 2 }));
    server.sql("DELETE FROM newer.remanent_format");
    assert!(matches!(refusal(&url("newer")), Error::Corrupt(_)));

    server.sql("CREATE SCHEMA taken AUTHORIZATION app; CREATE TABLE taken.log (line text)");
    assert!(refusal(&url("taken")).to_string().contains("name an empty schema"));
    assert_eq!(server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'taken'"), "log");
    server.sql("CREATE SCHEMA private");
    assert!(refusal(&url("private")).to_string().contains("may not use schema \"private\""));
}

#[test]
fn errors_name_the_cause_and_never_the_password() {
    let Some(server) = shared_server() else { return };
    let at = format!("127.0.0.1:{}", server.port());
    for (url, cause) in [
        (format!("postgres://app:hunter2@{at}/app"), "password authentication failed"),
        (format!("postgres://app@{at}/app?password=hunter2"), "password authentication failed"),
        (format!("postgres://app:x@hunter2@{at}/app"), "%40"),
        (format!("postgres://app:x/hunter2@{at}/app"), "%2F"),
        (format!("postgres://app:x?hunter2@{at}/app"), "%3F"),
        (format!("postgres://app@{at}/app?password=x&hunter2=y"), "a parameter is unknown"),
        (format!("postgres://app:hunter2@{at}/app?colour=red"), "colour"),
        (format!("postgres://app:hunter2@{at}/app?sslmode=hunter2"), "`sslmode` must be"),
        (format!("postgres://app:hunter2@{at}/app?pool_size=0"), "`pool_size`"),
        (format!("postgres://app:hunter2@{at}/app?timeout=NaN"), "`timeout`"),
        (format!("postgres://app:hunter2@{at}/app?schema={}", "s".repeat(64)), "`schema`"),
        ("postgres://127.0.0.1:hunter2/app".to_owned(), "port"),
        ("postgres://app:hunter2@/app".to_owned(), "no host"),
        (server.url().replace("/app?", "/absent?"), "database \"absent\" does not exist"),
    ] {
        let error = refusal(&url);
        let text = format!("{error} {error:?}");
        assert!(matches!(error, Error::Location(_)) && text.contains(cause), "{url}: {text}");
        assert!(!text.contains("hunter2") && !text.contains(PostgresServer::PASSWORD), "{text}");
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://app@{}/app?connect_timeout=1", silent.local_addr().unwrap());
    assert!(
        matches!(refusal(&url), Error::Unavailable(cause) if cause.contains("connect_timeout"))
    );
}

#[test]
fn settings_that_lose_or_keep_data_are_reported() {
    let settings = "fsync = off\nsynchronous_commit = off\nlog_min_duration_statement = 500";
    let Some(server) = PostgresServer::start(PostgresSetup { settings, ..Default::default() })
    else {
        return;
    };
    let found = complaints(&*open(&server.url()));
    for risk in ["fsync is off", "synchronous_commit is off", "log_parameter_max_length"] {
        assert!(found.contains(risk), "{found}");
    }
    server.sql("ALTER ROLE app SET synchronous_commit = on");
    server.sql("ALTER ROLE app SET log_parameter_max_length = 0");
    let left = complaints(&*open(&server.url()));
    assert!(left.starts_with("fsync is off") && left.ends_with("database: turn it on"), "{left}");
}

#[test]
fn it_works_inside_an_async_runtime() {
    let Some(server) = shared_server() else { return };
    let url = server.fresh_url();
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let store = open(&url);
        put(&*store, "key", "value").unwrap();
        let shared = store.clone();
        let found = tokio::task::spawn_blocking(move || get(&*shared, "key")).await.unwrap();
        assert_eq!(found.unwrap(), b"value");
    });
}
