//! Models that run in this process.

mod adapted;
mod catalog;
mod embedder;
mod encoder;
mod reranker;
mod settings;
mod source;

use std::sync::Arc;

pub use adapted::{ADAPTED_MODEL, AdaptedEncoder, Adapter};
pub use catalog::{DEFAULT_EMBEDDER, DEFAULT_RERANKER};
pub use embedder::LocalEmbedder;
pub use reranker::LocalReranker;
pub use source::{model_folder, needs_download, verify_cached};

use crate::Download;

/// How to load a local model.
#[derive(Clone, Default)]
pub struct LoadOptions {
    /// The most threads that one call may use. `None` or zero means all cores.
    pub threads: Option<usize>,
    /// Called as each file arrives, on the thread that is loading. Never called for a cached model.
    #[expect(clippy::type_complexity, reason = "an alias would hide the callback's signature")]
    pub on_download: Option<Arc<dyn Fn(&Download) + Send + Sync>>,
}
