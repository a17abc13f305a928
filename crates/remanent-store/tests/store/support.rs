//! A store in a folder of its own, and ways to look at it from outside.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use remanent_store::{
    Batch, Collection, Head, Partition, Result, SqliteOptions, SqliteStore, Store, Tracking,
};
use rusqlite::Connection;
use tempfile::TempDir;

pub const NOTES: Collection = Collection { name: "notes", tracking: Tracking::Logged };

/// A place for a store, which is removed on drop.
pub struct Site {
    pub folder: TempDir,
    pub path: PathBuf,
}

impl Site {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().join("memory.db"), folder }
    }

    pub fn open(&self) -> SqliteStore {
        SqliteStore::open(&self.path).unwrap()
    }

    /// A handle that soon gives up waiting for others.
    pub fn open_with_short_timeout(&self) -> SqliteStore {
        let options =
            SqliteOptions { busy_timeout: Duration::from_millis(50), ..Default::default() };
        SqliteStore::open_with(&self.path, options).unwrap()
    }

    /// A connection such as another program would have.
    pub fn outsider(&self, sql: &str) -> Connection {
        let db = Connection::open(&self.path).unwrap();
        db.execute_batch(sql).unwrap();
        db
    }

    /// The bytes of every file in the folder, run together.
    pub fn bytes(&self) -> Vec<u8> {
        let files = fs::read_dir(self.folder.path()).unwrap();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
        paths.iter().flat_map(|path| read_from_outside(path)).collect()
    }

    pub fn holds(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.bytes()).contains(text)
    }
}

/// On Unix, reading a file here would drop the locks that this process's handles have on it.
pub fn read_from_outside(path: &Path) -> Vec<u8> {
    if cfg!(unix) {
        let output = Command::new("cat").arg(path).output().unwrap();
        assert!(output.status.success());
        output.stdout
    } else {
        fs::read(path).unwrap()
    }
}

pub fn kim() -> Partition {
    Partition::user("default", "kim")
}

pub fn put(store: &dyn Store, key: &str, value: impl Into<Vec<u8>>) -> Result<Head> {
    let mut batch = Batch::new(kim());
    batch.put(NOTES, key, value);
    store.commit(batch)
}

pub fn get(store: &dyn Store, key: &str) -> Option<Vec<u8>> {
    store.get(&kim(), NOTES, &[key.as_bytes()]).unwrap().remove(0).map(|record| record.value)
}

/// What `diagnose` says is wrong.
pub fn complaints(store: &dyn Store) -> String {
    let findings = store.diagnose().unwrap().into_iter();
    findings
        .filter(|finding| !finding.healthy || finding.warning)
        .map(|finding| finding.detail)
        .collect()
}

/// What `diagnose` fails for.
pub fn faults(store: &dyn Store) -> String {
    let findings = store.diagnose().unwrap().into_iter();
    findings.filter(|finding| !finding.healthy).map(|finding| finding.detail).collect()
}
