//! Reads a model's JSON files.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs::read_to_string(path).map_err(|error| Error::damaged(path, error))?;
    serde_json::from_str(&text).map_err(|error| Error::damaged(path, error))
}

pub(crate) fn read_if_present<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    path.exists().then(|| read(path)).transpose()
}
