//! Models that run on a server.

mod batch;
mod embedder;
mod endpoint;
mod generation;
mod provider;
mod relay;
mod reranker;
mod transport;
mod usage;

pub use embedder::RemoteEmbedder;
pub use endpoint::Endpoint;
pub use generation::RemoteGenerator;
pub use provider::Provider;
pub use relay::{Relay, Relayed, RelayedBody, RelayedEvents};
pub use reranker::RemoteReranker;
pub use usage::OnCall;
