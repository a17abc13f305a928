//! The store's record of where its index is, so that no process uses another index by mistake.
//!
//! A cluster is identified by its UUID, since its URL can change or be pointed at another cluster.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Cluster, Secret, Server};
use crate::{Error, Result};

/// The UUID that a node reports before its cluster has formed.
const NO_UUID: &str = "_na_";

/// The location of a store's index, and the secret for its digests. It is part of the store's
/// format, and holds no credentials.
#[derive(Clone, Serialize, Deserialize)]
pub struct IndexLocation {
    /// The secret from which the index's digests are derived.
    pub secret: Secret,
    cluster_uuid: String,
    prefix: String,
    /// Where the cluster was first reached. Used only in messages to the operator.
    host: String,
}

impl IndexLocation {
    pub(super) fn index_name(&self) -> String {
        format!("{}-{}", self.prefix, self.secret.store_id())
    }
}

impl fmt::Display for IndexLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cluster_uuid, host, .. } = self;
        write!(f, "{} on the cluster {cluster_uuid}, first reached at {host}", self.index_name())
    }
}

impl Cluster {
    /// Returns a new location on this cluster. The index is created when it is first opened.
    pub fn new_location(&self) -> Result<IndexLocation> {
        let (_, cluster_uuid) = self.identify()?;
        let (prefix, host) = (self.prefix.clone(), self.host().into());
        Ok(IndexLocation { secret: Secret::random()?, cluster_uuid, prefix, host })
    }

    /// Identifies the server. Fails if the settings name a different cluster or index from
    /// `location`.
    pub(super) fn server_of(&self, location: &IndexLocation) -> Result<Server> {
        let (server, uuid) = self.identify()?;
        let fault = if uuid != location.cluster_uuid {
            format!("the search engine at {} is another cluster ({uuid})", self.host())
        } else if self.prefix != location.prefix {
            format!(
                "the settings name another index (`{}`, not `{}`)",
                self.prefix, location.prefix
            )
        } else {
            return Ok(server);
        };
        Err(Error::Unavailable(format!(
            "{fault}: this store's index is {location}. Name that one or, to move, first run \
             `remanent reindex --remove-search-index` with its settings, or \
             `--abandon-search-index` if it is gone"
        )))
    }

    fn identify(&self) -> Result<(Server, String)> {
        let reply = self.transport.call("GET", "/", None)?;
        let server = self.supported(&reply)?;
        match &reply["cluster_uuid"] {
            Value::String(uuid) if uuid != NO_UUID && !uuid.is_empty() => Ok((server, uuid.into())),
            _ => {
                Err(self.transport.fault("gives no `cluster_uuid`, as before a cluster has formed"))
            }
        }
    }
}
