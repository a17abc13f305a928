//! How a store is opened in this process.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::prelude::*;
use remanent::{Config, Limits, Memory, Options};
use remanent_api::Result;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    store: String,
    utc_offset: i32,
    tenant: Option<String>,
    cache: Option<String>,
    model: Option<String>,
    reranker: Option<String>,
    threads: Option<NonZeroUsize>,
    index_bytes: Option<usize>,
    background: Option<bool>,
    #[serde(default)]
    limits: Limits,
}

impl Settings {
    pub fn tenant(&self) -> &str {
        self.tenant.as_deref().unwrap_or(Memory::DEFAULT_TENANT)
    }

    pub fn open(&self, mut options: Options, config: Config) -> Result<Memory> {
        options = options.config(config).limits(self.limits).utc_offset(self.utc_offset);
        if let Some(cache) = &self.cache {
            options = options.cache(cache);
        }
        if let Some(model) = &self.model {
            options = options.model(model);
        }
        if let Some(reranker) = &self.reranker {
            options = options.reranker(reranker);
        }
        if let Some(threads) = self.threads {
            options = options.threads(threads.get());
        }
        if let Some(index_bytes) = self.index_bytes {
            options = options.index_bytes(index_bytes);
        }
        Ok(options.background(self.background.unwrap_or(true)).open(&self.store)?)
    }
}

/// The file that the command uses when it is given no store.
#[pyfunction]
pub fn default_store() -> Option<PathBuf> {
    remanent::internal::default_store()
}
