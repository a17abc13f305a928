//! Erasing on a file system that is really full.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, thread};

use remanent_store::{Batch, Error, Partition, Store};

use crate::support::*;

const INSIDE: &str = "REMANENT_TEST_ON_SMALL_DISK";

/// Runs the current test again in a process whose temporary folder is a file system of this size.
/// Only there does it give a site.
fn small_disk(megabytes: u32) -> Option<Site> {
    if env::var_os(INSIDE).is_some() {
        return Some(Site::new());
    }
    let folder = tempfile::tempdir().unwrap();
    let with_disk = |program: &Path| {
        let mount = format!(r#"mount -t tmpfs -o size={megabytes}m none "$TMPDIR" && exec "$@""#);
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &mount, "sh"]).arg(program);
        command.env("TMPDIR", folder.path()).env(INSIDE, "1");
        command
    };
    let can_mount = with_disk(Path::new("true")).output().ok().filter(|it| it.status.success());
    remanent_testkit::required(can_mount, "a mount namespace", "with user namespaces allowed")?;
    let mut test = with_disk(&env::current_exe().unwrap());
    let output = test.args([thread::current().name().unwrap(), "--exact"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("1 passed"), "{report}");
    None
}

/// Takes every free byte, as another program might.
fn fill_up() {
    let ballast = File::options().append(true).create(true).open(env::temp_dir().join("ballast"));
    let mut ballast = ballast.unwrap();
    let error = loop {
        if let Err(error) = ballast.write_all(&[0; 4096]) {
            break error;
        }
    };
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

fn text(key: usize) -> String {
    format!("secret {key}. ").repeat(200)
}

#[test]
fn each_step_of_an_erasure_works_again_and_again() {
    let Some(site) = small_disk(6) else { return };
    let mut store = site.open();
    let write = |key: usize| put(&store, &key.to_string(), text(key));
    let (stored, error) = (0..).find_map(|key| Some((key, write(key).err()?))).unwrap();
    assert!(stored > 500 && matches!(error, Error::Full(_)), "{stored}: {error}");
    assert!(faults(&store).contains("the disk is full"));

    for round in 0..9 {
        fill_up();
        if round % 3 > 0 {
            drop(store);
            if round % 3 == 2 {
                // As after a copy, or another program's visit.
                fs::remove_file(site.path.with_extension("db-shm")).unwrap();
            }
            fill_up();
            store = site.open();
            fill_up();
        }
        assert!(matches!(put(&store, "more", text(0).repeat(99)), Err(Error::Full(_))));
        assert!(faults(&store).contains("the disk is full"));

        let mut record = Batch { uses_reserve: true, ..Batch::new(Partition::root()) };
        record.put(NOTES, format!("erasure {round}"), "a digest");
        store.commit(record).unwrap();
        fill_up();
        let mut erasure = Batch { erases: true, ..Batch::new(kim()) };
        erasure.delete(NOTES, round.to_string());
        erasure.put(NOTES, (100 + round).to_string(), "blanked ".repeat(500));
        store.commit(erasure).unwrap();
        assert!([round, 100 + round].iter().all(|key| !site.holds(&format!("secret {key}."))));
    }

    fill_up();
    let mut everything = Batch { erases: true, ..Batch::new(kim()) };
    (0..stored).for_each(|key| everything.delete(NOTES, key.to_string()));
    store.commit(everything).unwrap();
    assert!(!site.holds("secret"));
    put(&store, "more", text(0)).unwrap();
    assert_eq!(complaints(&store), "");
}

#[test]
fn a_partition_that_is_larger_than_the_reserve_is_erased() {
    let Some(site) = small_disk(200) else { return };
    let store = site.open();
    for key in 0..90 {
        put(&store, &key.to_string(), vec![b'x'; 1 << 20]).unwrap();
    }
    drop(store);
    assert!(site.path.with_extension("db-reserve").metadata().unwrap().len() < 80 << 20);
    fill_up();

    let store = site.open();
    store.erase(&kim()).unwrap();
    assert_eq!((store.partitions(None, 9).unwrap(), complaints(&store)), (vec![], "".into()));
    let found = Command::new("grep").args(["-rq", "xxxxxxxx"]).arg(site.folder.path()).status();
    assert_eq!(found.unwrap().code(), Some(1));
}
