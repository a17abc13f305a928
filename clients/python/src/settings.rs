//! How a store is opened in this process.

use std::path::PathBuf;

use pyo3::prelude::*;
use remanent::{Config, Memory, Options, internal};
use remanent_api::Result;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Settings {
    store: String,
    tenant: Option<String>,
    #[serde(flatten)]
    library: internal::Settings,
}

impl Settings {
    pub fn tenant(&self) -> &str {
        self.tenant.as_deref().unwrap_or(Memory::DEFAULT_TENANT)
    }

    pub fn open(&self, options: Options, config: Config) -> Result<Memory> {
        Ok(internal::with_settings(options, self.library.clone())
            .config(config)
            .open(&self.store)?)
    }
}

/// The file that the command uses when it is given no store.
#[pyfunction]
pub fn default_store() -> Option<PathBuf> {
    internal::default_store()
}
