//! The store's files and folders.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};

use parking_lot::Mutex;

use crate::{Error, Result};

/// Closing a descriptor drops all of the process's POSIX locks on the file. So no thread may hand
/// a file to SQLite while the thread that created it still has it open.
static CREATING: Mutex<()> = Mutex::new(());

/// The database file, and the files beside it.
#[derive(Clone)]
pub struct Files {
    /// Canonical, so that SQLite cannot take it for a URI or `:memory:`, and so that processes
    /// that come by different links agree on the files beside it.
    database: PathBuf,
}

impl Files {
    /// Makes sure that there is a regular file at `path`.
    pub fn prepare(path: &Path) -> Result<Self> {
        let refuse = |why: &str| Error::Location(format!("{} {why}", path.display()));
        let text = path.as_os_str().to_string_lossy();
        if text.is_empty() {
            return Err(Error::Location("the path is empty".to_owned()));
        }
        if text.ends_with(path::is_separator) || path.is_dir() {
            return Err(refuse("is a folder; name a file in it"));
        }
        let database = create_if_missing(path).map_err(|error| {
            let kind = if is_full(&error) { Error::Full } else { Error::Location };
            kind(format!("{}: {error}", path.display()))
        })?;
        if !database.is_file() {
            return Err(refuse("is not a regular file"));
        }
        Ok(Self { database })
    }

    pub fn database(&self) -> &Path {
        &self.database
    }

    pub fn folder(&self) -> &Path {
        self.database.parent().unwrap_or(&self.database)
    }

    pub fn reserve(&self) -> PathBuf {
        self.beside("-reserve")
    }

    pub fn reserve_bytes(&self) -> u64 {
        size(&self.reserve())
    }

    /// Opens the [reserve](super::reserve), at its end.
    pub fn open_reserve(&self) -> io::Result<File> {
        let mut file = open_private(&self.reserve())?;
        file.seek(SeekFrom::End(0)).map(|_| file)
    }

    pub fn database_bytes(&self) -> u64 {
        size(&self.database)
    }

    pub fn wal_bytes(&self) -> u64 {
        size(&self.beside("-wal"))
    }

    /// Opens the empty file on which writers queue.
    pub fn open_writer_lock(&self) -> io::Result<File> {
        open_private(&self.beside("-lock"))
    }

    /// Makes the file's name durable, and those of the folders above it. Any of them may be new,
    /// even if it was another process that made them.
    pub fn sync_folders(&self) -> Result<()> {
        // A folder that cannot be opened is not one that a store made, or the system has no way
        // to sync folders.
        let folders = self.database.ancestors().skip(1).filter_map(|path| File::open(path).ok());
        for error in folders.filter_map(|folder| folder.sync_all().err()) {
            use ErrorKind::{InvalidInput, ReadOnlyFilesystem, Unsupported};
            if !matches!(error.kind(), InvalidInput | ReadOnlyFilesystem | Unsupported) {
                return Err(Error::Backend(format!("cannot sync the store's folder: {error}")));
            }
        }
        Ok(())
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.database.clone().into_os_string();
        name.push(suffix);
        name.into()
    }
}

pub fn is_full(error: &io::Error) -> bool {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

/// SQLite would make the file readable by all. It gives `-wal` and `-shm` the database's mode.
fn create_if_missing(path: &Path) -> io::Result<PathBuf> {
    let _creating = CREATING.lock();
    if !path.try_exists()? {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        if let Some(parent) = path.parent() {
            folders.recursive(true).create(parent)?;
        }
        open_private(path)?;
    }
    fs::canonicalize(path)
}

fn open_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}
