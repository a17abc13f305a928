//! Replaces the `ag2` module when the cargo feature `redis` is off, so callers need no `cfg`.

use super::{FileLimits, FileStore, Space};
use crate::{Error, Result};

/// AG2's files on Redis, which this build cannot open.
pub enum Ag2Files {}

impl Ag2Files {
    /// Returns an error that names the missing feature.
    pub fn open(_url: &str, _prefix: &str, _limits: FileLimits) -> Result<impl FileStore + use<>> {
        Err::<Space, _>(Error::missing_feature("redis"))
    }
}
