//! Models that run on a server.

mod batch;
mod embedder;
mod ending;
mod endpoint;
mod generation;
mod provider;
mod relay;
mod reranker;
mod transport;
mod usage;

pub use embedder::{PROBE, RemoteEmbedder};
pub use ending::Ending;
pub use endpoint::Endpoint;
pub use generation::RemoteGenerator;
pub use provider::Provider;
pub use relay::{Relay, Relayed, RelayedBody, RelayedEvents};
pub use reranker::RemoteReranker;
pub(crate) use transport::retry_after;
pub use usage::OnCall;
