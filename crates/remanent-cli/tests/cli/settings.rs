//! Where settings come from, and where the store is.

use std::path::Path;

use crate::support::Sandbox;

#[track_caller]
fn assert_store(sandbox: &Sandbox, flags: &str, expected: &str) {
    let report = sandbox.line(&format!("{flags} doctor --json")).json();
    assert!(Path::new(report["store"].as_str().unwrap()).ends_with(expected), "{report}");
}

#[test]
fn flags_win_over_variables_and_those_over_the_file() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "variable.db");
    sandbox.write("remanent.toml", "store = 'file.db'\nmodel = './absent'");
    assert_store(&sandbox, "--store flag.db", "flag.db");
    assert_store(&sandbox, "", "variable.db");
    let sandbox = sandbox.with("REMANENT_STORE", "").with("REMANENT_MODEL", "");
    assert_store(&sandbox, "--model none", "file.db");
    sandbox.line("doctor").exits(1).prints("absent");
}

#[test]
fn a_named_file_is_used_and_its_paths_are_relative_to_it() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "").with("REMANENT_CONFIG", "a/one.toml");
    sandbox.write("remanent.toml", "store = 'here.db'");
    sandbox.write("a/one.toml", "\u{feff}store = 'one.db'\r\n");
    sandbox.write("b/two.toml", "store = 'two.db'");
    assert_store(&sandbox, "", "a/one.db");
    assert_store(&sandbox, "--config b/two.toml", "b/two.db");
    sandbox.line("doctor --config typo.toml").exits(1).tells("typo.toml");
}

#[test]
#[cfg(target_os = "linux")]
fn the_platforms_folders_come_last() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    sandbox.line("add --user ana hello").exits(0);
    assert!(sandbox.path("home/.local/share/remanent/memory.db").exists());
    sandbox.write("home/.config/remanent/remanent.toml", "store = '~/personal.db'");
    assert_store(&sandbox, "", "home/personal.db");
    sandbox.configure("store = 'here.db'");
    assert_store(&sandbox, "", "here.db");
}

#[test]
fn limits_can_be_set() {
    let sandbox = Sandbox::new();
    sandbox.write("remanent.toml", "threads = 1\nindex_bytes = 1000\n[limits]\ntext_bytes = 5");
    sandbox.line("add --user ana short").exits(0);
    sandbox.line("add --user ana longer").exits(1).tells("text_bytes");
}

#[test]
fn a_bad_setting_is_named() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        ("threads = 2\nstor = 'a.db'", "remanent.toml:2: unknown key `stor`"),
        ("[limits]\npagesize = 5", "remanent.toml:2: unknown key `pagesize`"),
        ("\n\nthreads = 0", "remanent.toml:3: "),
    ] {
        sandbox.write("remanent.toml", content);
        sandbox.line("doctor").exits(1).tells(cause);
    }
    sandbox.line("completions bash").exits(0);
    Sandbox::new().with("REMANENT_THREADS", "many").line("doctor").exits(1).tells("_THREADS");
}

#[test]
fn only_writing_creates_the_default_store() {
    let sandbox = Sandbox::new().with("REMANENT_STORE", "");
    for line in ["recall --user ana bees", "export", "forget --user ana --all", "doctor"] {
        sandbox.line(line).exits(0).tells("there is no store at");
        assert!(!sandbox.path("home").exists(), "{line}");
    }
    assert!(sandbox.recall("bees").is_empty());
    assert!(sandbox.files_in("tmp").is_empty());
}

#[test]
fn a_file_that_is_no_store_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "Buy milk.");
    sandbox.line("doctor --store notes.txt").exits(1).tells("notes.txt");
    sandbox.line("add --store notes.txt --user ana hello").exits(1);
    assert_eq!(std::fs::read_to_string(sandbox.path("notes.txt")).unwrap(), "Buy milk.");
}
