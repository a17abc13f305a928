//! The Elasticsearch and OpenSearch back end.
//!
//! The server holds vectors, times and keyed digests, and no text. It finds candidates and counts
//! terms, within one user's documents. The candidates and their neighbours are then read from a
//! [`Source`] into a small [`Index`](crate::Index), and ranked there.
//!
//! [`Cluster`] → [`ClusterIndex`], one for a store → [`UserSpace`], one for each epoch of a user.

mod digest;
mod entry;
mod erasure;
mod index;
mod location;
mod scroll;
mod search;
mod space;
mod transport;
mod vectors;

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

pub use digest::{Digests, Owner, Secret};
pub use entry::DocumentKind;
pub use index::ClusterIndex;
pub use location::IndexLocation;
pub use scroll::ForeignIndex;
pub use search::{ClusterSearcher, IndexStats, Source};
pub use space::{UserSpace, Writer};

use self::transport::{Address, Transport};
use crate::{Error, Result, SearchConfig};

const DEFAULT_INDEX: &str = "remanent";

/// A server or cluster. Nothing is sent to it until it is used.
pub struct Cluster {
    transport: Arc<Transport>,
    /// The prefix of its index names.
    prefix: String,
    config: SearchConfig,
}

/// The server's product and version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Server {
    is_opensearch: bool,
    version: (u32, u32),
}

impl Cluster {
    /// The cluster that the settings name, if they name one.
    pub fn new(config: &SearchConfig) -> Result<Option<Self>> {
        let Some(address) = Address::of(config)? else { return Ok(None) };
        let prefix = address.index.as_deref().or(config.index.as_deref()).unwrap_or(DEFAULT_INDEX);
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_.".contains(c);
        if !prefix.starts_with(char::is_alphanumeric)
            || !prefix.chars().all(is_plain)
            || prefix.len() > 200
        {
            return Err(Error::Config(
                "the search index's name must start with a letter or digit, and have at most 200 \
                 of a-z, 0-9, `-`, `_` and `.`"
                    .into(),
            ));
        }
        let (prefix, transport) = (prefix.to_owned(), Transport::new(address, config)?);
        Ok(Some(Self { transport: Arc::new(transport), prefix, config: config.clone() }))
    }

    /// Its host and port.
    pub fn host(&self) -> &str {
        self.transport.host()
    }

    /// Fetches the server's product and version. Fails if the version is not supported.
    pub fn server(&self) -> Result<Server> {
        self.supported(&self.transport.call("GET", "/", None)?)
    }

    fn supported(&self, reply: &Value) -> Result<Server> {
        let is_opensearch = reply["version"]["distribution"] == "opensearch";
        let mut numbers = reply["version"]["number"].as_str().unwrap_or_default().split('.');
        let mut number = || numbers.next()?.parse().ok();
        let server = number().zip(number()).map(|version| Server { is_opensearch, version });
        match server {
            Some(server) if server.version.0 >= if is_opensearch { 2 } else { 8 } => Ok(server),
            _ => Err(self.transport.fault(&format!(
                "is {}, and must be Elasticsearch 8 or later, or OpenSearch 2 or later",
                server.map_or("of an unknown kind".into(), |server| server.to_string())
            ))),
        }
    }
}

impl Server {
    /// Whether this version supports filtered kNN search on nested fields.
    fn may_have_vectors(self) -> bool {
        self.version >= if self.is_opensearch { (2, 12) } else { (8, 11) }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.is_opensearch { "OpenSearch" } else { "Elasticsearch" };
        write!(f, "{name} {}.{}", self.version.0, self.version.1)
    }
}
