//! Locations, new files, and files that must be refused.

use std::{env, fs};

use remanent_store::{Error, SqliteStore, open};
use rusqlite::config::DbConfig;

use crate::child::{self, Child};
use crate::support::*;

/// Opens a file that must be refused, and requires that nothing in its folder changes.
fn refusal(site: &Site) -> Error {
    let state = || (site.bytes(), fs::read_dir(site.folder.path()).unwrap().count());
    let before = state();
    let error = SqliteStore::open(&site.path).err().expect("the file was accepted");
    assert!(state() == before, "the refused file was touched");
    error
}

#[test]
fn a_url_is_refused_without_its_password() {
    for (url, named) in [
        ("mongodb://kim:hunter2@localhost/0", "mongodb:// URLs"),
        ("postgres+tls://localhost/db?password=hunter2", "postgres+tls:// URLs"),
        ("kim:hunter2@redis://localhost", "for URLs"),
        (" redis://:hunter2@localhost", "for URLs"),
    ] {
        let Err(Error::Location(message)) = open(url) else { panic!("{url} was not refused") };
        assert!(message.contains("no back end") && message.contains(named), "{message}");
        assert!(!message.contains("hunter2"), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn a_path_is_always_a_path() {
    let names = [":memory:", "file:a.db?mode=memory", "./odd://b.db", "记忆 #1%20.db"];
    if let Some(folder) = child::role() {
        env::set_current_dir(folder).unwrap();
        for name in names {
            put(&*open(name).unwrap(), "name", name).unwrap();
        }
        return;
    }
    let site = Site::new();
    Child::spawn(site.folder.path()).finish();
    for name in names {
        let store = SqliteStore::open(&site.folder.path().join(name)).unwrap();
        assert_eq!(get(&store, "name"), Some(name.into()));
    }
}

#[test]
#[cfg(unix)]
fn new_files_and_folders_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new();
    let top = site.folder.path();
    fs::set_permissions(top, fs::Permissions::from_mode(0o755)).unwrap();
    let store = SqliteStore::open(&top.join("a/b/m.db")).unwrap();
    put(&store, "key", "value").unwrap();

    let mode = |name| fs::metadata(top.join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([".", "a", "a/b"].map(mode), [0o755, 0o700, 0o700]);
    assert_eq!(["a/b/m.db", "a/b/m.db-wal", "a/b/m.db-shm", "a/b/m.db-lock"].map(mode), [0o600; 4]);
}

#[test]
fn a_new_store_has_the_documented_header() {
    let site = Site::new();
    fs::write(&site.path, "").unwrap();
    drop(site.open());
    let header = fs::read(&site.path).unwrap();
    assert_eq!(header[16..20], [0x20, 0, 2, 2], "pages of 8 KiB, and WAL mode");
    assert_eq!(header[60..64], 2_u32.to_be_bytes());
    assert_eq!(&header[68..72], b"RMNT");
}

#[test]
fn a_newer_format_is_refused() {
    let site = Site::new();
    let store = site.open();
    site.outsider("PRAGMA user_version = 3");
    assert!(matches!(put(&store, "key", ""), Err(Error::NewerFormat { found: 3, .. })));
    drop(store);
    // As the last to close, this takes the -wal and -shm files away.
    site.outsider("PRAGMA user_version = 3");
    assert!(matches!(refusal(&site), Error::NewerFormat { found: 3, supported: 2 }));
}

#[test]
fn another_programs_database_is_refused() {
    for sql in [
        "CREATE TABLE recipes (name)",
        "CREATE TABLE records (name); PRAGMA user_version = 1",
        "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)",
        "PRAGMA application_id = 7; PRAGMA user_version = 9",
    ] {
        let site = Site::new();
        site.outsider(sql);
        let message = refusal(&site).to_string();
        assert!(message.contains("memory.db is another program's SQLite database"), "{message}");
    }
}

#[test]
fn a_refused_database_keeps_its_log() {
    let site = Site::new();
    site.outsider("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")
        .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
        .unwrap();
    let files = || ["db", "db-wal"].map(|end| fs::read(site.path.with_extension(end)).unwrap());
    let before = files();
    assert!(matches!(SqliteStore::open(&site.path), Err(Error::Corrupt(_))));
    assert!(files() == before);
}

#[test]
fn a_file_that_is_no_database_is_refused() {
    for text in ["x", "hi", &"{\"text\": \"a message\"}\n".repeat(900)] {
        let site = Site::new();
        fs::write(&site.path, text).unwrap();
        let message = refusal(&site).to_string();
        assert!(message.contains("memory.db is not an SQLite database"), "{message}");
    }
}

#[test]
fn a_path_that_cannot_be_a_file_is_refused() {
    let site = Site::new();
    let folder = site.folder.path().to_str().unwrap();
    fs::write(&site.path, "a file").unwrap();
    for (location, why) in [
        (String::new(), "the path is empty"),
        (folder.to_owned(), "is a folder"),
        (format!("{folder}/new/"), "is a folder"),
        (format!("{folder}/memory.db/inside.db"), "inside.db"),
        (format!("{folder}/nul\0.db"), "nul"),
    ] {
        let Err(Error::Location(message)) = open(&location) else { panic!("opened {location}") };
        assert!(message.contains(why), "{message}");
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn opening_and_reading_need_no_write_lock() {
    let site = Site::new();
    put(&site.open(), "key", "value").unwrap();
    let writer = site.outsider("BEGIN IMMEDIATE; DELETE FROM records");

    let store = site.open_with_short_timeout();
    assert_eq!(get(&store, "key"), Some("value".into()));
    assert_eq!(complaints(&store), "");
    assert!(matches!(put(&store, "key", "other"), Err(Error::Unavailable(_))));
    drop(writer);
    assert_eq!(put(&store, "key", "other").unwrap().version, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_that_finds_no_descriptor_is_unavailable_until_there_is_one() {
    use remanent_store::Store;
    let Some(path) = child::role() else { return Child::spawn(&Site::new().path).finish() };
    let store = SqliteStore::open(&path).unwrap();
    put(&store, "key", "value").unwrap();
    let mut limit = std::process::Command::new("prlimit");
    limit.args([format!("--pid={}", std::process::id()), "--nofile=64".into()]);
    assert!(limit.status().unwrap().success());
    let mut hoard: Vec<_> = std::iter::from_fn(|| fs::File::open("/dev/null").ok()).collect();

    // Only reads that overlap need a further connection.
    let failure = std::sync::OnceLock::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while failure.get().is_none() {
                    if let Err(error) = store.head(&kim()) {
                        _ = failure.set(error);
                    }
                }
            });
        }
    });
    let Some(Error::Unavailable(cause)) = failure.get() else { panic!("{failure:?}") };
    assert!(cause.contains("open files"), "{cause}");
    hoard.clear();
    assert_eq!(get(&store, "key"), Some("value".into()));
}

#[test]
fn a_backup_of_a_live_store_opens() {
    let (site, backup) = (Site::new(), Site::new());
    let store = site.open();
    put(&store, "key", "value").unwrap();
    site.outsider("").execute("VACUUM INTO ?", [backup.path.to_str().unwrap()]).unwrap();

    let restored = backup.open();
    assert_eq!(get(&restored, "key"), Some("value".into()));
    assert_eq!(complaints(&restored), "");
}
