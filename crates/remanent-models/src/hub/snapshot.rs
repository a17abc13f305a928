//! Checks a cached model's files against the checksums that the hub published for them.
//!
//! Hashing the weights takes longer than a recall. So a match is recorded with the file's size,
//! times and inode, and loading trusts that record until one of them changes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::Request;
use super::cache::Cache;
use super::checksum::Checksum;
use crate::{Error, Result};

/// The folder that holds a model, and those of its files whose checksums are known.
pub(crate) struct Snapshot {
    pub folder: PathBuf,
    files: Vec<CachedFile>,
}

struct CachedFile {
    path: PathBuf,
    /// Kept open, so that checks see the file that was loaded even if it has been replaced since.
    file: File,
    checksum: Checksum,
    /// Where a match may be recorded. The first place that can be written is used.
    records: Vec<PathBuf>,
    /// The file's stamp when this process last hashed it, and whether it matched.
    hashed: Mutex<Option<(String, bool)>>,
}

impl Snapshot {
    /// A user's own folder, for which nothing was published.
    pub fn unpublished(folder: PathBuf) -> Self {
        Self { folder, files: Vec::new() }
    }

    pub(super) fn open(cache: &Cache, commit: &str, request: &Request) -> Self {
        let folder = cache.snapshot(commit);
        let open = |name: &&str| {
            let (path, records) = (folder.join(name), cache.records(commit, name));
            let linked = || Checksum::from_etag(fs::read_link(&path).ok()?.file_name()?.to_str()?);
            let recorded = |record: &PathBuf| {
                Checksum::from_etag(fs::read_to_string(record).ok()?.split(' ').next()?)
            };
            let known = request.known_checksum.filter(|_| request.required.last() == Some(name));
            // A cache that was made or copied without links has lost the names of its blobs.
            let checksum = linked()
                .or_else(|| records.iter().find_map(recorded))
                .or_else(|| Checksum::from_etag(known?))?;
            let file = File::open(&path).ok()?;
            Some(CachedFile { path, file, checksum, records, hashed: Mutex::default() })
        };
        let files = request.required.iter().chain(request.optional).filter_map(open).collect();
        Self { folder, files }
    }

    /// The files that are damaged. It hashes only those that have changed since they last matched.
    pub(super) fn damaged(&self) -> Vec<&Path> {
        let files = self.files.iter().filter(|file| !file.is_recorded() && !file.is_intact());
        files.map(|file| &*file.path).collect()
    }

    /// Hashes every file, which also finds damage that left the file's times as they were. Later
    /// calls hash only what has changed.
    pub fn verify(&self) -> Result<()> {
        match self.files.iter().find(|file| !file.is_intact()) {
            Some(file) => {
                Err(damage(&file.path, "the next command that uses the model downloads it again"))
            }
            None => Ok(()),
        }
    }
}

impl CachedFile {
    fn is_recorded(&self) -> bool {
        let stamp = stamp(&self.file, &self.checksum);
        self.records.iter().any(|record| fs::read_to_string(record).is_ok_and(|it| it == stamp))
    }

    fn is_intact(&self) -> bool {
        let (mut hashed, stamp) = (self.hashed.lock(), stamp(&self.file, &self.checksum));
        if let Some((_, matched)) = hashed.as_ref().filter(|(then, _)| *then == stamp) {
            return *matched;
        }
        let matches = self.checksum.matches(&self.file).unwrap_or(false);
        if !matches {
            // The checksum is kept, since the record may be its only source.
            for record in self.records.iter().filter(|record| record.exists()) {
                let _ = fs::write(record, self.checksum.as_str());
            }
        } else if !self.is_recorded() {
            record(&self.records, &stamp);
        }
        hashed.insert((stamp, matches)).1
    }
}

/// Records that the file at `path` has just matched its checksum.
pub(super) fn record_match(records: &[PathBuf], path: &Path, checksum: &Checksum) {
    if let Ok(file) = File::open(path) {
        record(records, &stamp(&file, checksum));
    }
}

/// A record that cannot be written only costs time.
fn record(records: &[PathBuf], stamp: &str) {
    let _ = records.iter().any(|record| {
        record.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok())
            && fs::write(record, stamp).is_ok()
    });
}

/// The checksum, and what changes whenever the file is written or replaced.
fn stamp(file: &File, checksum: &Checksum) -> String {
    let identity = file.metadata().ok().map(|it| {
        #[cfg(unix)]
        let origin = {
            use std::os::unix::fs::MetadataExt;
            (it.ino(), it.ctime(), it.ctime_nsec())
        };
        #[cfg(not(unix))]
        let origin = it.created().ok();
        (it.len(), it.modified().ok(), origin)
    });
    format!("{} {identity:?}", checksum.as_str())
}

pub(super) fn damage(path: &Path, remedy: &str) -> Error {
    let reason = format!("it is damaged, and does not match its published checksum; {remedy}");
    Error::Invalid { path: path.into(), reason }
}
