//! Models for Remanent: embedding and reranking on the CPU, and both of those and text generation
//! on a server (see [`Endpoint`]).
//!
//! ```no_run
//! use remanent_models::{DEFAULT_EMBEDDER, Embedder, LoadOptions, LocalEmbedder};
//!
//! // The first use fetches the model into Hugging Face's cache.
//! let embedder = LocalEmbedder::load(DEFAULT_EMBEDDER, &LoadOptions::default())?;
//! let passages = embedder.embed_passages(&["I adopted a greyhound.", "The rent is due."])?;
//! let query = embedder.embed_query("Do I have a pet?")?;
//!
//! // Vectors have unit length, so a dot product is a cosine.
//! let similarity = |passage: &[f32]| passage.iter().zip(&query).map(|(a, b)| a * b).sum::<f32>();
//! assert!(similarity(&passages[0]) > similarity(&passages[1]));
//! # Ok::<(), remanent_models::Error>(())
//! ```

mod bert;
mod digest;
mod error;
mod hub;
mod json;
mod kernels;
mod local;
mod remote;
mod reply_json;
mod schedule;
mod tokenizer;
mod traits;

pub use bert::Outputs;
pub use error::{Error, Result};
pub use hub::Download;
pub use local::{ADAPTED_MODEL, AdaptedEncoder, Adapter};
pub use local::{DEFAULT_EMBEDDER, DEFAULT_RERANKER, LoadOptions, LocalEmbedder, LocalReranker};
pub use local::{model_folder, needs_download, verify_cached};
pub use remote::{Ending, PROBE, Relay, Relayed, RelayedBody, RelayedEvents};
pub use remote::{Endpoint, OnCall, Provider, RemoteEmbedder, RemoteGenerator, RemoteReranker};
pub use reply_json::json_in_reply;
pub use tokenizer::Token;
pub use traits::{Embedder, EmbedderInfo, Generated, Generator, Prompt, Reranker, Turn, Usage};

/// The vector instructions that local models use on this CPU, such as `"AVX2"`.
pub fn instruction_set() -> &'static str {
    kernels::InstructionSet::best().name()
}
