//! Deletes the documents of erased epochs from the index.

use serde_json::{Value, json};

use super::ClusterIndex;
use super::digest::{Digests, Owner};
use super::entry::{buckets, count};
use crate::Result;

const MAX_EPOCHS: usize = 1000;
const MAX_ROUNDS: usize = 4;

impl ClusterIndex {
    /// Returns the digest of each of a user's epochs that has documents.
    ///
    /// If a returned epoch is found not to be current afterwards, it never will be, and is safe to
    /// delete.
    pub fn epoch_digests(&self, owner: &Owner) -> Result<Vec<String>> {
        self.refresh()?;
        let epochs =
            json!({ "terms": { "field": "era", "size": MAX_EPOCHS, "execution_hint": "map" } });
        let body = json!({ "size": 0, "query": { "term": { "owner": owner } }, "aggs": { "eras": epochs } });
        let reply = self.search(owner, body)?;
        let epochs = buckets(&reply["aggregations"]["eras"]);
        Ok(epochs.filter_map(|bucket| bucket["key"].as_str().map(Into::into)).collect())
    }

    /// Deletes the documents of these epochs.
    pub fn delete_epochs(&self, owner: &Owner, epoch_digests: &[String]) -> Result<()> {
        match epoch_digests {
            [] => Ok(()),
            _ => self.delete_all(owner, &json!({ "terms": { "era": epoch_digests } })),
        }
    }

    /// Deletes a user's documents that match `query`, and repeats until a search finds none.
    pub(super) fn delete_all(&self, owner: &Owner, query: &Value) -> Result<()> {
        let query = json!({ "bool": { "filter": [{ "term": { "owner": owner } }, query] } });
        let mut path = format!("/{}/_delete_by_query?conflicts=proceed", self.alias);
        if self.is_routed() {
            path += &format!("&routing={}", owner.0);
        }
        for _ in 0..MAX_ROUNDS {
            self.refresh()?;
            let left = self.search(owner, json!({ "size": 0, "query": query }))?;
            if count(&left["hits"]["total"]["value"]) == 0 {
                return Ok(());
            }
            let reply = self.transport.call("POST", &path, Some(&json!({ "query": query })))?;
            self.transport.check_whole(&reply)?;
        }
        Err(self.transport.fault("keeps getting documents that are being deleted"))
    }
}

impl Digests {
    /// The epoch's digest, as returned by [`ClusterIndex::epoch_digests`].
    pub fn epoch_digest(&self) -> &str {
        &self.epoch_digest
    }
}
