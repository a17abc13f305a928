//! A temporary folder for a store that lasts for one command.

use std::path::PathBuf;

use remanent_api::{Error, Result};
use tempfile::TempDir;

/// Readable only by its owner, and removed on drop.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let failed = |cause| Error::io("make a scratch store", cause);
        let folder = builder.prefix("remanent-").tempdir().map_err(failed)?;
        Ok(Self(folder))
    }

    /// Also removes the folder on SIGINT or SIGTERM, for commands with no signal handler.
    pub fn removed_if_interrupted(self) -> Result<Self> {
        #[cfg(unix)]
        remove_if_interrupted(self.0.path().into())
            .map_err(|it| Error::io("listen for signals", it))?;
        Ok(self)
    }

    pub fn store(&self) -> PathBuf {
        self.0.path().join("memory.db")
    }
}

/// A signal skips destructors, which would leave a copy of the messages on disk.
#[cfg(unix)]
fn remove_if_interrupted(folder: PathBuf) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            let _ = std::fs::remove_dir_all(folder);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
