//! A folder for a store that lasts as long as one command.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::error::{Error, Result};

/// Private to its owner, and removed when dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("remanent-").tempdir();
        folder.map(Self).map_err(|cause| Error::io("make a scratch store", cause))
    }

    pub fn store(&self) -> PathBuf {
        self.0.path().join("store").join("memory.db")
    }
}
