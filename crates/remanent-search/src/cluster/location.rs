//! What a store records of its index, so that no process takes another index for it.
//!
//! A cluster is known by its own UUID. Its URL can change, and can come to lead to another.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Cluster, Secret, Server};
use crate::{Error, Result};

/// A node's UUID for a cluster that has not formed yet.
const NO_UUID: &str = "_na_";

/// Where a store's index is, and the key to it. It is part of the store's format, and has no
/// credentials.
#[derive(Clone, Serialize, Deserialize)]
pub struct IndexLocation {
    /// The key.
    pub secret: Secret,
    cluster_uuid: String,
    prefix: String,
    /// Where the cluster was first reached. Only messages use it.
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
    /// A home here, for a store that has none. The index is made when it is first opened.
    pub fn new_location(&self) -> Result<IndexLocation> {
        let (_, cluster_uuid) = self.identify()?;
        let (prefix, host) = (self.prefix.clone(), self.host().into());
        Ok(IndexLocation { secret: Secret::random()?, cluster_uuid, prefix, host })
    }

    /// Refuses settings that lead anywhere but to `location`.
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
