//! `remanent files`.

use std::io::{BufRead, BufReader};

use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};
use serde_json::json;

use crate::support::Sandbox;

/// `files` is the command, with the flags that choose the files.
fn every_action_works(sandbox: &Sandbox, files: &str) {
    let words =
        |action: &'static str| files.split(' ').chain(action.split(' ')).collect::<Vec<_>>();
    let feed = |action, input: &str| sandbox.feed(&words(action), input);
    let run = |action| feed(action, "");

    let mut watch = sandbox.command(&words("watch /plans")).spawn().unwrap();
    let mut notes = BufReader::new(watch.stderr.take().unwrap()).lines();
    assert_eq!(notes.next().unwrap().unwrap(), "note: watching /plans");
    assert_eq!(feed("write plans//trip.md", "\u{feff}Ferry é\r\n").exits(0).stdout, "");
    let heard = BufReader::new(watch.stdout.take().unwrap()).lines().next();
    assert_eq!(heard.unwrap().unwrap(), "/plans/trip.md");

    assert_eq!(feed("append /plans/trip.md", "Boots").exits(0).stdout, "13\n");
    assert!(watch.wait().unwrap().success(), "it ends when its reader has left");
    assert_eq!(run("cat /plans/trip.md").exits(0).stdout, "\u{feff}Ferry é\r\nBoots");
    feed("write /plans/old/a\nb --if-absent", "").exits(0);
    assert_eq!(run("ls /plans").exits(0).stdout, "old/\ntrip.md\n");
    assert_eq!(run("ls /plans/old").exits(0).stdout, "a\\nb\n");
    assert_eq!(run("ls /plans/old --json").json(), json!({"items": ["a\nb"]}));

    let stale = feed("write /plans/trip.md --if-version 1 --json", "Home").exits(1);
    assert_eq!(stale.json()["error"]["code"], "condition_failed");
    feed("write /plans/trip.md --if-version 2", "Home").exits(0);
    run("mv /plans /done").exits(0).prints("Moved 2 files.");
    assert_eq!(run("cat /done/trip.md --json").json()["content"], "Home");
    assert_eq!(run("cat /plans/trip.md --json").exits(1).json()["error"]["code"], "not_found");
    assert_eq!(run("rm /done/old --json").json(), json!({"deleted": 1}));
    run("erase").exits(0);
    assert_eq!(run("ls").exits(0).stdout, "");
}

#[test]
fn on_sqlite() {
    every_action_works(&Sandbox::new(), "files");
}

#[test]
fn on_postgres() {
    let Some(server) = PostgresServer::start(PostgresSetup::default()) else { return };
    every_action_works(&Sandbox::new().with("REMANENT_STORE", &server.url()), "files --space team");
}

#[test]
fn on_redis_and_on_ag2s_keys() {
    let Some(server) = RedisServer::start(RedisSetup::default()) else { return };
    let sandbox = Sandbox::new().with("REMANENT_STORE", &server.url());
    every_action_works(&sandbox, "files --ag2-prefix ag2:knowledge");
    sandbox.feed(&["files", "write", "a", "--ag2-prefix", "ag2:knowledge"], "text").exits(0);
    assert_eq!(server.command::<String>("GET ag2:knowledge:/a"), ["text"]);
    assert!(server.command::<Vec<String>>("KEYS remanent*")[0].is_empty());
    every_action_works(&sandbox, "files");
}

#[test]
fn spaces_are_apart_and_reading_creates_nothing() {
    let sandbox = Sandbox::new();
    sandbox.line("files ls /").exits(1).tells("there is no store at");
    assert!(!sandbox.path("data").exists());
    sandbox.feed(&["files", "--space", "team", "write", "a"], "text").exits(0);
    sandbox.line("files cat a").exits(1).tells("there is no file at a");
    assert_eq!(sandbox.line("files spaces").exits(0).stdout, "team\n");
}

#[test]
fn bad_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("remanent.toml", "[limits]\nfile_bytes = 4");
    sandbox.feed(&["files", "write", "a"], "12345").exits(1).tells("4 bytes (file_bytes)");
    sandbox.feed(&["files", "write", "a"], b"a\xff").exits(1).tells("not valid UTF-8, at byte 1");
    sandbox.run(&["files", "rm", ""]).exits(2);
    sandbox.line("files --space a --ag2-prefix b ls").exits(2);
    sandbox.line("files --space a ls --ag2-prefix b").exits(1).tells("cannot be used with");
    sandbox.line("files --ag2-prefix b ls").exits(1).tells("need a redis:// URL");
    assert_eq!(sandbox.line("files ls").exits(0).stdout, "");
}
