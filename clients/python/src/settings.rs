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
    /// Opens the store, and returns the tenant's memory.
    pub fn open(self, options: Options, mut config: Config) -> Result<Memory> {
        config.tenant = self.tenant.or(config.tenant);
        Ok(internal::with_settings(options, self.library).config(config).open(self.store)?)
    }
}

/// The file that the command uses when it is given no store.
#[pyfunction]
pub fn default_store() -> Option<PathBuf> {
    internal::default_store()
}
