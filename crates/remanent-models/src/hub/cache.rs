//! One model's part of the cache that Python's `huggingface_hub` also uses.
//!
//! ```text
//! models--OWNER--NAME/blobs/CHECKSUM           a file's content
//!                     snapshots/COMMIT/FILE    a link to its blob
//!                     .no_exist/COMMIT/FILE    marks a file that the commit lacks
//!                     .verified/COMMIT/FILE    our own record that it matched its checksum
//!                     refs/main                the commit in use
//! .locks/models--OWNER--NAME/CHECKSUM.lock     held while a blob is written
//! ```

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::checksum::{Checksum, is_commit};
use super::settings;

pub(super) struct Cache {
    folder: PathBuf,
    locks: PathBuf,
    /// For our records, if the cache is read-only.
    spare: Option<PathBuf>,
}

impl Cache {
    pub fn new(root: &Path, id: &str) -> Self {
        let name = format!("models--{}", id.replace('/', "--"));
        let spare = settings::user_caches().map(|caches| caches.join("remanent").join(&name));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name), spare }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub fn main_commit(&self) -> Option<String> {
        let commit = fs::read_to_string(self.folder.join("refs/main")).ok()?;
        Some(commit.trim().to_owned()).filter(|commit| is_commit(commit))
    }

    pub fn has(&self, commit: &str, file: &str) -> bool {
        self.snapshot(commit).join(file).is_file()
    }

    /// The places that may record that a file matched its checksum.
    pub fn records(&self, commit: &str, file: &str) -> Vec<PathBuf> {
        let folders = [&self.folder].into_iter().chain(&self.spare);
        folders.map(|folder| folder.join(".verified").join(commit).join(file)).collect()
    }

    pub fn is_marked_absent(&self, commit: &str, file: &str) -> bool {
        self.absence(commit, file).exists()
    }

    pub fn mark_absent(&self, commit: &str, file: &str) -> io::Result<()> {
        create(&self.absence(commit, file)).map(drop)
    }

    pub fn set_main_commit(&self, commit: &str) -> io::Result<()> {
        let _lock = self.lock("main")?;
        let mut temp_file = TempFile::open(self.folder.join("main.incomplete"))?;
        temp_file.clear()?;
        temp_file.file.write_all(commit.as_bytes())?;
        fs::create_dir_all(self.folder.join("refs"))?;
        temp_file.publish(&self.folder.join("refs/main"))
    }

    /// Waits until no other process is writing this blob.
    pub fn lock_blob<'a>(&self, checksum: &'a Checksum) -> io::Result<Blob<'a>> {
        let path = self.folder.join("blobs").join(checksum.as_str());
        Ok(Blob { _lock: self.lock(checksum.as_str())?, path, checksum })
    }

    /// Gives a blob its name in a snapshot, in place of any file that has it.
    pub fn link(&self, blob: &Blob, commit: &str, file: &str) -> io::Result<()> {
        let link = self.snapshot(commit).join(file);
        fs::create_dir_all(link.parent().unwrap_or(&link))?;
        if link.is_symlink() && fs::canonicalize(&link).ok() == fs::canonicalize(&blob.path).ok() {
            return Ok(());
        }
        if link.is_symlink() || link.is_file() {
            fs::remove_file(&link)?;
        }
        #[cfg(unix)]
        {
            let target = format!(
                "{}blobs/{}",
                "../".repeat(file.split('/').count() + 1),
                blob.checksum.as_str()
            );
            if std::os::unix::fs::symlink(target, &link).is_ok() {
                return Ok(());
            }
        }
        // Where links cannot be made, the snapshot holds the file itself.
        fs::rename(&blob.path, &link)
    }

    fn absence(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }

    fn lock(&self, name: &str) -> io::Result<File> {
        let file = create(&self.locks.join(format!("{name}.lock")))?;
        file.lock()?;
        Ok(file)
    }
}

/// An exclusive lock on a blob, until dropped.
pub(super) struct Blob<'a> {
    path: PathBuf,
    checksum: &'a Checksum,
    _lock: File,
}

impl Blob<'_> {
    pub fn is_intact(&self) -> bool {
        File::open(&self.path).and_then(|file| self.checksum.matches(&file)).unwrap_or(false)
    }

    /// Holds whatever an earlier attempt received.
    pub fn temp_file(&self) -> io::Result<TempFile> {
        TempFile::open(self.path.with_extension("incomplete"))
    }

    /// Renames the file to the blob if its checksum is right, and says whether it was. If not, it
    /// is removed.
    pub fn accept(&self, temp_file: TempFile) -> io::Result<bool> {
        if !self.checksum.matches(&temp_file.file)? {
            return fs::remove_file(&temp_file.path).map(|()| false);
        }
        temp_file.publish(&self.path).map(|()| true)
    }
}

/// A file being written under a lock. It outlives a failure, so that a download can resume.
pub(super) struct TempFile {
    pub file: File,
    path: PathBuf,
}

impl TempFile {
    fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: create(&path)?, path })
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.rewind()
    }

    fn publish(self, path: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, path)
    }
}

fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
