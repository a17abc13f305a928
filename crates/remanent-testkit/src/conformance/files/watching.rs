//! Subscriptions.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use remanent_store::files::FileChange::{Deleted, Missed, Written};
use remanent_store::files::{FileChange, FilePath, FileWatch};

use super::{Open, TIMEOUT, at, write};

/// Applies the watcher's changes to `mirror` until it is `expected`.
pub(super) fn follow_until(
    watch: &mut dyn FileWatch,
    mirror: &mut BTreeMap<FilePath, u64>,
    expected: &BTreeMap<FilePath, u64>,
) {
    while mirror != expected {
        let changes = watch.next(TIMEOUT).unwrap();
        assert!(!changes.is_empty(), "stuck at {mirror:?}, short of {expected:?}");
        apply(changes, mirror);
    }
}

fn apply(changes: Vec<FileChange>, mirror: &mut BTreeMap<FilePath, u64>) {
    for change in changes {
        match change {
            Written(path, version) => mirror.insert(path, version),
            Deleted(path) => mirror.remove(&path),
            Missed => panic!("it was not far behind"),
        };
    }
}

/// A watch can start before any file exists. It reports no earlier file, and none outside its path.
pub fn a_watcher_reports_each_file_beneath_it(open: Open) {
    let (files, other) = (&*open(), &*open());
    let mut early = other.watch(&at("d"), None).unwrap();
    let old = write(files, "d/old", "");
    assert_eq!(early.next(TIMEOUT).unwrap(), [Written(at("d/old"), old)]);

    let mut watch = other.watch(&at("d"), None).unwrap();
    write(files, "d.md", "");
    write(files, "dd/file", "");
    assert_eq!(watch.next(Duration::from_millis(50)).unwrap(), []);
    let mut hears = |expected: &[FileChange]| {
        let mut heard = Vec::new();
        while heard.len() < expected.len() {
            let more = watch.next(TIMEOUT).unwrap();
            assert!(!more.is_empty(), "heard only {heard:?}");
            heard.extend(more);
        }
        assert!(heard.len() == expected.len() && expected.iter().all(|it| heard.contains(it)));
    };
    hears(&[Written(at("d"), write(files, "d", "same"))]);
    hears(&[Written(at("d"), write(other, "d", "same"))]);
    hears(&[Written(at("d/a/b"), files.append(&at("d/a/b"), b"").unwrap().version)]);
    files.rename(&at("d/old"), &at("d/new"), false).unwrap();
    let moved = files.versions(&at("d/new")).unwrap()[&at("d/new")];
    hears(&[Deleted(at("d/old")), Written(at("d/new"), moved)]);
    files.delete(&at("d")).unwrap();
    hears(&["d", "d/a/b", "d/new"].map(|path| Deleted(at(path))));
}

/// The watcher reaches the final state, however its reads interleave with the writes.
pub fn a_watcher_converges(open: Open) {
    let (files, other) = (open(), open());
    let (mut watch, mut mirror) = (other.watch(&at("/"), None).unwrap(), BTreeMap::new());
    let work = || {
        for turn in 0..100 {
            write(&*files, &format!("{}/{}", turn % 5, turn % 3), "");
            files.delete(&at(&(turn % 13).to_string())).unwrap();
        }
    };
    thread::scope(|scope| {
        let writing = scope.spawn(work);
        while !writing.is_finished() {
            apply(watch.next(Duration::from_millis(1)).unwrap(), &mut mirror);
        }
    });
    follow_until(&mut *watch, &mut mirror, &files.versions(&at("/")).unwrap());
}

/// It reports every write since, and either each deletion or that it has missed some.
pub fn a_watcher_can_resume_from_another(open: Open) {
    let files = &*open();
    write(files, "gone", "");
    let position = files.watch(&at("/"), None).unwrap().position();
    files.delete(&at("gone")).unwrap();
    let new = Written(at("new"), write(files, "new", ""));

    let heard = open().watch(&at("/"), Some(position)).unwrap().next(TIMEOUT).unwrap();
    assert!(heard == [Deleted(at("gone")), new.clone()] || heard == [Missed, new], "{heard:?}");
}
