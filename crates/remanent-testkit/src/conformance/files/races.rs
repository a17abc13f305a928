//! Many threads, on two handles, at once.

use std::sync::atomic::{AtomicBool, Ordering};

use remanent_store::files::{Expect, FileError, FileStore};

use super::{Open, at, read, write};
use crate::conformance::support::race;

/// Sets the flag when dropped, so that a failing thread leaves no other running for ever.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

/// No append fails or is lost, and versions rise with offsets.
pub fn racing_appends_get_their_own_offsets(open: Open) {
    let mut all = race(open, 8, |files, number| {
        let append = |turn: usize| {
            let line = format!("{number} {turn} {}\n", "x".repeat(turn * 40));
            (files.append(&at("log"), line.as_bytes()).unwrap(), line)
        };
        (0..25).map(append).collect::<Vec<_>>()
    })
    .concat();
    all.sort_by_key(|(appended, _)| appended.version);
    let mut expected = String::new();
    for (appended, line) in all {
        assert_eq!(appended.offset, expected.len() as u64);
        expected += &line;
    }
    assert!(read(&*open(), "log").unwrap() == expected.as_bytes());
}

/// No update is lost, even among writers that race to create the file.
pub fn conditional_writes_lose_no_update(open: Open) {
    let increment = |files: &dyn FileStore| loop {
        let (count, expect) = match files.read(&at("count"), 0..1).unwrap() {
            Some(seen) => (seen.bytes[0], Expect::Version(seen.version)),
            None => (0, Expect::Absent),
        };
        match files.write(&at("count"), &[count + 1], expect) {
            Ok(_) => return,
            Err(error) => assert!(matches!(error, FileError::ConditionFailed { found: Some(_) })),
        }
    };
    race(open, 6, |files, _| (0..15).for_each(|_| increment(files)));
    assert_eq!(read(&*open(), "count").unwrap(), [90]);
}

/// Reads are atomic even while a file of many chunks is being replaced, by writing or by moving.
pub fn readers_see_whole_files(open: Open) {
    let content = |round: u8| vec![round; 40_000 + usize::from(round)];
    write(&*open(), "file", content(0));
    let finished = AtomicBool::new(false);
    race(open, 3, |files, number| {
        if number == 0 {
            let _finish = Finish(&finished);
            for round in (1..40).step_by(2) {
                write(files, "file", content(round));
                write(files, "draft", content(round + 1));
                files.rename(&at("draft"), &at("file"), true).unwrap();
            }
        }
        while !finished.load(Ordering::SeqCst) {
            let found = read(files, "file").unwrap();
            assert!(found == content(found[0]));
        }
    });
}

/// While others append without a pause, a folder is moved and deleted again and again. Neither
/// starves, and each byte ends up in exactly one place.
pub fn moves_and_deletions_are_atomic_under_load(open: Open) {
    let finished = AtomicBool::new(false);
    let size = |files: &dyn FileStore, folder: &str| -> i64 {
        let paths = files.versions(&at(folder)).unwrap().into_keys();
        paths.map(|path| files.read(&path, 0..0).unwrap().unwrap().size as i64).sum()
    };
    let counts = race(open, 5, |files, number| {
        let mut balance = 0;
        if number == 0 {
            let _finish = Finish(&finished);
            for _ in 0..10 {
                while !files.exists(&at("inbox")).unwrap() {}
                let moved = files.rename(&at("inbox"), &at("taken"), false).unwrap();
                balance -= size(files, "taken");
                assert_eq!(files.delete(&at("taken")).unwrap(), moved);
            }
        }
        while !finished.load(Ordering::SeqCst) {
            files.append(&at(&format!("inbox/{number}/{}", balance % 3)), b"x").unwrap();
            balance += 1;
        }
        balance
    });
    assert_eq!(counts.into_iter().sum::<i64>(), size(&*open(), "/"));
}
