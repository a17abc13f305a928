//! How a [`Memory`] is opened.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::sync::Arc;

use crate::compat::memoryscope::Worker;
use crate::config::Config;
use crate::inference::{CustomModel, OnCost, StepCost};
use crate::memory::Memory;
use crate::model::{Limits, Progress, Reporter, Result};

/// Settings for opening a [`Memory`]. Every one has a default.
///
/// ```no_run
/// let memory = remanent::Options::new().model("e5-small-v2").threads(2).open("memory.db")?;
/// # Ok::<(), remanent::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) model: Option<String>,
    pub(crate) reranker: Option<String>,
    pub(crate) cache: Option<String>,
    pub(crate) search: Option<String>,
    pub(crate) threads: Option<usize>,
    pub(crate) limits: Limits,
    pub(crate) index_bytes: usize,
    pub(crate) utc_offset: i32,
    pub(crate) background: bool,
    pub(crate) progress: Reporter,
    pub(crate) config: Config,
    pub(crate) workers: HashMap<String, Arc<dyn Worker>>,
    pub(crate) custom_models: HashMap<String, Arc<dyn CustomModel>>,
    pub(crate) on_cost: Option<OnCost>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: None,
            reranker: None,
            cache: None,
            search: None,
            threads: None,
            limits: Limits::default(),
            index_bytes: 512 << 20,
            utc_offset: 0,
            background: true,
            progress: Reporter::default(),
            config: Config::default(),
            workers: HashMap::new(),
            custom_models: HashMap::new(),
            on_cost: None,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The embedding model: a known name, a Hugging Face id, a folder, or `none` for keywords only.
    ///
    /// By default it is the one that made the store's vectors, and all-MiniLM-L6-v2 for a new store.
    /// Any other model stores no vectors until [`Memory::reindex`] has moved the store to it.
    pub fn model(self, model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    /// The cross-encoder for deep recall, named as a [model](Self::model) is. Default: ms-marco-MiniLM-L6-v2.
    pub fn reranker(self, reranker: impl Into<String>) -> Self {
        Self { reranker: Some(reranker.into()), ..self }
    }

    /// Puts the Redis at this URL in front of the store, as a cache that is never stale.
    pub fn cache(self, url: impl Into<String>) -> Self {
        Self { cache: Some(url.into()), ..self }
    }

    /// Keeps the search index in the Elasticsearch or OpenSearch at this URL, and not in memory.
    /// [`Config::search`] has the other settings.
    pub fn search(self, url: impl Into<String>) -> Self {
        Self { search: Some(url.into()), ..self }
    }

    /// Models on servers, search, workflows and chat.
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Registers a worker of your own, under the name that workflows, or a worker's `class`, give.
    pub fn worker(mut self, name: impl Into<String>, worker: impl Worker + 'static) -> Self {
        self.workers.insert(name.into(), Arc::new(worker));
        self
    }

    /// How many threads a model may use. Default: one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The largest input to accept.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The memory that users' indexes may take together, past which the least recently used are
    /// dropped. Default: 512 MiB.
    pub fn index_bytes(self, index_bytes: usize) -> Self {
        Self { index_bytes, ..self }
    }

    /// The offset from UTC, in seconds, of messages and queries that give no time. It decides which
    /// day "today" is. Default: 0.
    pub fn utc_offset(self, seconds: i32) -> Self {
        Self { utc_offset: seconds, ..self }
    }

    /// Whether threads embed new messages and run operations on their intervals. Without them,
    /// call [`Memory::settle`]. Default: true.
    pub fn background(self, background: bool) -> Self {
        Self { background, ..self }
    }

    /// Has `callback` told, from any thread, how downloads, imports and embedding are going.
    pub fn on_progress(self, callback: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { progress: Reporter(Some(Arc::new(callback))), ..self }
    }

    /// Has `callback` told, from any thread, of each thing that is added to [`Memory::costs`].
    pub fn on_cost(self, callback: impl Fn(&StepCost) + Send + Sync + 'static) -> Self {
        Self { on_cost: Some(Arc::new(callback)), ..self }
    }

    /// Opens the store at a path or URL, creating it if need be. Models are loaded when first used.
    pub fn open(self, store: impl AsRef<OsStr>) -> Result<Memory> {
        Memory::with_options(store.as_ref(), self)
    }
}
