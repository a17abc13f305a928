//! How a [`Memory`] is opened.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::sync::Arc;

use remanent_search::Tuning;
use remanent_search::cluster::Cluster;

use super::Memory;
use crate::compat::memoryscope::{Worker, Workers, Workflows};
use crate::config::{Config, Settings};
use crate::index::{Indexes, SearchEngine};
use crate::inference::{CustomModels, Llms, Models, Monitor, OnCost, StepCost};
use crate::model::{Error, Limits, Progress, Reporter, Result, setters};
use crate::pipeline::{Background, Pipeline, Task};
use crate::storage::Db;

/// Settings for opening a [`Memory`]. Every one has a default.
///
/// ```no_run
/// let memory = remanent::Options::new().model("e5-small-v2").threads(2).open("memory.db")?;
/// # Ok::<(), remanent::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    /// Overrides the URL in the configuration, in whichever order the two are set.
    search: Option<String>,
    progress: Reporter,
    on_cost: Option<OnCost>,
    workers: Workers,
    pub(crate) custom_models: CustomModels,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The embedding model: a known name, a Hugging Face id, a folder, or `none` for keywords only.
        ///
        /// By default it is the one that made the store's vectors, and all-MiniLM-L6-v2 for a new store.
        /// Any other model stores no vectors until [`Memory::reindex`] has moved the store to it.
        model(model: impl Into<String>) { settings.model = Some(model.into()) }
        /// The cross-encoder for deep recall, named as a [model](Self::model) is. Default: ms-marco-MiniLM-L6-v2.
        reranker(reranker: impl Into<String>) { settings.reranker = Some(reranker.into()) }
        /// Where the stock all-MiniLM-L6-v2 is, over which English facts are read: its name, its
        /// folder, or `none`. Default: `none` if the [model](Self::model) is, and else its name.
        fact_model(model: impl Into<String>) { settings.fact_model = Some(model.into()) }
        /// Puts the Redis at this URL in front of the store, as a cache that is never stale.
        cache(url: impl Into<String>) { settings.cache = Some(url.into()) }
        /// Keeps the search index in the Elasticsearch or OpenSearch at this URL, and not in memory.
        /// [`Config::search`] has the other settings.
        search(url: impl Into<String>) { search = Some(url.into()) }
        /// Models on servers, search, workflows and chat.
        config(config: Config) { settings.config = config }
        /// Registers a worker of your own, under the name that workflows, or a worker's `class`, give.
        worker(name: impl Into<String>, worker: impl Worker + 'static) {
            workers.insert(name.into(), Arc::new(worker))
        }
        /// How many threads a model may use. Default: one for each core.
        threads(threads: usize) { settings.threads = NonZeroUsize::new(threads) }
        /// The largest input to accept.
        limits(limits: Limits) { settings.limits = limits }
        /// The memory that users' indexes may take together, past which the least recently used are
        /// dropped. Default: 512 MiB.
        index_bytes(index_bytes: usize) { settings.index_bytes = index_bytes }
        /// The offset from UTC, in seconds, of messages and queries that give no time. It decides which
        /// day "today" is. Default: 0.
        utc_offset(seconds: i32) { settings.utc_offset = seconds }
        /// Whether threads embed new messages and run operations on their intervals. Without them,
        /// call [`Memory::settle`]. Default: true.
        background(background: bool) { settings.background = background }
        /// Whether a missing store is a [`NotFound`](crate::ErrorKind::NotFound) error, and is not
        /// created. Default: false.
        must_exist(must_exist: bool) { settings.must_exist = must_exist }
    }

    /// Calls `callback`, from any thread, with the progress of downloads, imports and embedding.
    pub fn on_progress(self, callback: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self { progress: Reporter(Some(Arc::new(callback))), ..self }
    }

    /// Calls `callback`, from any thread, with each addition to [`Memory::costs`].
    pub fn on_cost(self, callback: impl Fn(&StepCost) + Send + Sync + 'static) -> Self {
        Self { on_cost: Some(Arc::new(callback)), ..self }
    }

    /// Opens the store at a path or URL, creating it if need be. Models are loaded when first used.
    pub fn open(self, store: impl AsRef<OsStr>) -> Result<Memory> {
        let Self { mut settings, search, progress, on_cost, workers, custom_models } = self;
        search.into_iter().for_each(|url| settings.config.search.set_url(url));
        let settings = Arc::new(settings);
        let config = &settings.config;

        // Every setting is checked before the store is created.
        settings.check()?;
        let location = store.as_ref().to_str();
        let location =
            location.ok_or_else(|| Error::invalid("the store's path is not valid Unicode"))?;
        let llms = Llms::new(config, &custom_models, Monitor::new(on_cost))?;
        llms.get(config.chat_llm.as_deref(), "chat")?;
        let workflows = Arc::new(Workflows::new(config, &workers, &llms)?);
        let (tuning, cluster) = (Tuning::new(&config.search)?, Cluster::new(&config.search)?);

        let db = Db::open(location, &settings, Memory::DEFAULT_TENANT, cluster.is_some())?;
        let models = Models::new(&db, &settings, llms, custom_models, progress.clone());
        let search = cluster.map(|cluster| SearchEngine::new(cluster, &db, progress.clone()));
        let indexes = Indexes::new(&db, tuning, search, settings.index_bytes);
        let tasks = workflows.background_tasks(&Task::stock(config.llm.is_some()));
        let pipeline = Pipeline::new(db, models, indexes, progress, tasks);
        let background = settings.background.then(|| Background::start(&pipeline)).transpose()?;
        let tenant = config.tenant.as_deref().unwrap_or(Memory::DEFAULT_TENANT);
        Memory::new(pipeline, workflows, background).tenant(tenant)
    }
}
