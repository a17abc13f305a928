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
    /// Elastic Cloud Serverless, which manages the shards itself, and refuses routing and most
    /// index settings.
    is_serverless: bool,
    version: (u32, u32),
    /// The server hides its version, which may be later than `version`.
    hides_version: bool,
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
        let server = Server::of(reply);
        match server {
            Some(it) if it.version.0 >= if it.is_opensearch { 2 } else { 8 } => Ok(it),
            _ => Err(self.transport.fault(&format!(
                "is {}, and must be Elasticsearch 8 or later, or OpenSearch 2 or later",
                server.map_or("of an unknown kind".into(), |server| server.to_string())
            ))),
        }
    }
}

impl Server {
    /// Reads the reply to `GET /`.
    fn of(reply: &Value) -> Option<Self> {
        let about = &reply["version"];
        let version_in = |field: &str| {
            let mut numbers = about[field].as_str()?.split('.');
            Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
        };
        let is_declared = about["distribution"] == "opensearch";
        // In compatibility mode, which Amazon's domains often have, OpenSearch says 7.10.2.
        let hides_version =
            !is_declared && reply["tagline"].as_str().is_some_and(|it| it.contains("OpenSearch"));
        let version = match hides_version {
            true => first_opensearch_on(version_in("lucene_version")?),
            false => version_in("number")?,
        };
        let is_serverless = about["build_flavor"] == "serverless";
        Some(Self {
            is_opensearch: is_declared || hides_version,
            is_serverless,
            version,
            hides_version,
        })
    }

    /// Whether this version supports filtered kNN search on nested fields.
    fn may_have_vectors(self) -> bool {
        self.version >= if self.is_opensearch { (2, 12) } else { (8, 11) }
    }
}

/// Of the OpenSearch releases that matter here, the last that a server with this Lucene has reached.
fn first_opensearch_on(lucene: (u32, u32)) -> (u32, u32) {
    match lucene {
        (10.., _) => (3, 0),
        (9, 9..) => (2, 12),
        (9, _) => (2, 0),
        _ => (1, 0),
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_serverless {
            return f.write_str("Elasticsearch Serverless");
        }
        let name = if self.is_opensearch { "OpenSearch" } else { "Elasticsearch" };
        let or_later = if self.hides_version { " or later" } else { "" };
        write!(f, "{name} {}.{}{or_later}", self.version.0, self.version.1)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn opensearch_in_compatibility_mode_is_known_by_its_lucene() {
        let server = |tagline, lucene| {
            let version = json!({ "number": "7.10.2", "lucene_version": lucene });
            let server = Server::of(&json!({ "version": version, "tagline": tagline })).unwrap();
            (server.to_string(), server.may_have_vectors())
        };
        let own = "The OpenSearch Project: https://opensearch.org/";
        assert_eq!(server(own, "8.8.2"), ("OpenSearch 1.0 or later".into(), false));
        assert_eq!(server(own, "9.5.0"), ("OpenSearch 2.0 or later".into(), false));
        assert_eq!(server(own, "9.11.1"), ("OpenSearch 2.12 or later".into(), true));
        assert_eq!(server("You Know, for Search", "8.7.0"), ("Elasticsearch 7.10".into(), false));
    }
}
