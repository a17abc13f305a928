//! What only Remanent's own crates, tests and benchmarks need. None of it is promised: any release
//! may change or remove it.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

pub use remanent_models::{Generated, Prompt, Turn, Usage};
use serde_json::{Map, Value};

pub use crate::compat::memoryscope::{MEMORYSCOPE_ARGUMENTS, from_memoryscope, tenant_of_index};
pub use crate::config::{Settings, read_document};
pub use crate::erasure::BLANK;
pub use crate::features::keys::{Key, Keys};
pub use crate::inference::{CustomModel, without_reasoning};
pub use crate::memory::Schedule;
pub use crate::model::{DEFAULT_CONVERSATION, counted, decode_text, message_size};

use crate::model::Access;
pub use crate::recall::json_block;
use crate::{Check, Config, Memory, Notice, Options, Page, RecordId, Result, Run, Time};

/// The file that the command and the Python package use when they are given no store.
pub fn default_store() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("remanent").join("memory.db"))
}

/// The settings that a memory was opened with, their secrets included.
pub fn config(memory: &Memory) -> &Config {
    memory.pipeline.config()
}

/// A handle that refuses every write, as do the files and vectors that it opens.
pub fn read_only(memory: &Memory) -> Memory {
    memory.with_access(Access { read_only: true, ..memory.db().access.clone() })
}

/// Refuses a [`read_only`] handle, so that a server need not read a write's input first.
pub fn require_write(memory: &Memory) -> Result<()> {
    memory.db().access.require_write()
}

/// Returns true if the user, or one of these records of theirs, was forgotten from `time` on.
pub fn is_forgotten_since(
    memory: &Memory,
    user: &str,
    records: &[RecordId],
    time: Time,
) -> Result<bool> {
    memory.db().is_erased_since(user, records, time)
}

/// The store's keys.
pub fn keys(memory: &Memory) -> Keys<'_> {
    Keys { db: memory.db() }
}

/// Loads the embedding model, and returns a notice if the store's vectors are another's.
pub fn model_change(memory: &Memory) -> Result<Option<Notice>> {
    memory.pipeline.models.model_change()
}

/// Whether a request's `model` means the embedding model in use.
pub fn is_embedding_model(memory: &Memory, name: &str) -> bool {
    memory.pipeline.models.is_named(name)
}

/// A handle that goes without the embedding model until it has been downloaded, instead of waiting.
pub fn without_waiting(memory: &Memory) -> Memory {
    let mut memory = memory.clone();
    memory.pipeline.models = Arc::new(memory.pipeline.models.without_waiting());
    memory
}

/// Refuses a `limit` as the library's own lists do.
pub fn check_page_size(memory: &Memory, limit: usize) -> Result<()> {
    memory.db().check_page_size(limit)
}

/// Creates a failed check, for a fault that the caller has found itself.
pub fn failed_check(subject: &str, detail: String) -> Check {
    Check { subject: subject.into(), healthy: false, warning: false, detail }
}

/// Creates a page of a list that the caller paginates itself.
pub fn page<T>(items: Vec<T>, next: Option<String>) -> Page<T> {
    Page { items, next }
}

/// The same options with every setting replaced.
pub fn with_settings(mut options: Options, settings: Settings) -> Options {
    options.settings = settings;
    options
}

/// Registers a model. It answers for each endpoint whose `model` is `name`, and that endpoint's
/// other settings are not used.
pub fn with_model(mut options: Options, name: &str, model: impl CustomModel + 'static) -> Options {
    options.custom_models.insert(name.into(), Arc::new(model));
    options
}

/// The run's one value of a type, for what JSON cannot hold.
pub fn shared<T: Any + Default + Send + Sync>(run: &Run<'_>) -> Arc<T> {
    run.shared()
}

/// [`Run::generate`] with any turns, with one of [`Config::llms`] if it is named, and with `params`
/// over the LLM's own.
pub fn generate(
    run: &Run<'_>,
    step: &str,
    llm: Option<&str>,
    turns: &[Turn],
    params: Map<String, Value>,
) -> Result<String> {
    run.generate_with(step, llm, turns, params)
}

/// The ranker's raw signals, for the tool that fits its weights.
#[cfg(feature = "fitting")]
pub fn signals(memory: &Memory, query: &crate::Query) -> Result<Value> {
    memory.pipeline.recall().signals(query)
}
