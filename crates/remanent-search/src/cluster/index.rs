//! Creates, finds and deletes a store's index.
//!
//! Documents are accessed through an alias with a random suffix, created with the index. If the
//! index is recreated, a process that holds the old alias fails instead of writing to an index that
//! lacks the earlier documents.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::digest::{hex, random};
use super::transport::Transport;
use super::vectors::{self, Storage};
use super::{Cluster, IndexLocation, Server, entry};
use crate::{Distance, Error, Result};

/// The version of the fields, their digests and the text analysis.
const FORMAT: u32 = 1;

/// One store's index in a cluster.
pub struct ClusterIndex {
    pub(super) transport: Arc<Transport>,
    pub(super) alias: String,
    name: String,
    server: Server,
    meta: Meta,
    /// The mapping's fields, as last seen.
    properties: Mutex<Value>,
}

#[derive(Serialize, Deserialize)]
struct Meta {
    format: u32,
    alias: String,
    distance: Distance,
    native_vectors: bool,
}

impl Cluster {
    /// Returns the store's index, creating it if necessary.
    pub fn open(&self, location: &IndexLocation) -> Result<ClusterIndex> {
        if let Some(index) = self.find(location)? {
            return Ok(index);
        }
        let server = self.server_of(location)?;
        let is_native = self.config.native_vectors && server.may_have_vectors();
        let created = match self.create(location, server, is_native) {
            // Without its plug-in, OpenSearch does not know the setting.
            Err(error) if error.is_bad_request() && is_native && server.is_opensearch => {
                self.create(location, server, false)
            }
            created => created,
        };
        // Another process may have created it first.
        self.find(location)?
            .ok_or_else(|| created.err().unwrap_or_else(|| self.transport.odd_reply()))
    }

    /// The store's index, if it has one.
    pub fn find(&self, location: &IndexLocation) -> Result<Option<ClusterIndex>> {
        let (server, name) = (self.server_of(location)?, location.index_name());
        let mut mappings = match mappings(&self.transport, &name) {
            Err(error) if error.is_missing_index() => return Ok(None),
            mappings => mappings?,
        };
        let meta = &mappings["_meta"]["remanent"];
        let fault = |what: &str| self.transport.fault(&format!("has an index {name} {what}"));
        if meta["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(fault("that a later release wrote: upgrade, or run `remanent reindex`"));
        }
        let meta = Meta::deserialize(meta).ok().filter(|meta| meta.format == FORMAT);
        let meta = meta.ok_or_else(|| fault("in another format: run `remanent reindex`"))?;
        Ok(Some(ClusterIndex {
            transport: Arc::clone(&self.transport),
            alias: meta.alias.clone(),
            properties: Mutex::new(mappings["properties"].take()),
            name,
            server,
            meta,
        }))
    }

    /// Deletes the store's index, if it has one.
    pub fn remove(&self, location: &IndexLocation) -> Result<()> {
        self.server_of(location)?;
        match self.transport.call("DELETE", &format!("/{}", location.index_name()), None) {
            Err(error) if !error.is_missing_index() => Err(error),
            _ => Ok(()),
        }
    }

    fn create(&self, location: &IndexLocation, server: Server, native_vectors: bool) -> Result<()> {
        let name = location.index_name();
        let alias = format!("{name}-{}", hex(&random::<4>()?));
        let mut settings = json!({});
        if native_vectors && server.is_opensearch {
            settings["knn"] = true.into();
        }
        let distance = self.config.distance;
        let meta = Meta { format: FORMAT, alias: alias.clone(), distance, native_vectors };
        let mut mappings = json!({
            "dynamic": "strict",
            "_meta": { "remanent": meta },
            "properties": entry::properties(),
        });
        if !server.is_serverless {
            // A deleted document's version must be kept longer than any write can be in flight.
            settings["gc_deletes"] = "10m".into();
            mappings["_routing"] = json!({ "required": true });
        }
        let body = json!({ "settings": { "index": settings }, "aliases": { alias: {} }, "mappings": mappings });
        self.transport.call("PUT", &format!("/{name}"), Some(&body)).map(drop)
    }
}

impl ClusterIndex {
    /// An id that differs from that of any earlier index with the same name.
    pub fn identity(&self) -> &str {
        &self.alias
    }

    /// The vector distance that the index was created with.
    pub fn distance(&self) -> Distance {
        self.meta.distance
    }

    /// Describes the index, its server, and how a model's vectors are searched.
    pub fn describe(&self, model: Option<u64>) -> String {
        let vectors = match model.and_then(|model| self.known_storage(model)) {
            Some(Storage::Binary) => ", with vectors scored by a script",
            Some(_) => ", with the server's own vector search",
            None => "",
        };
        format!("index {} on {} at {}{vectors}", self.name, self.server, self.transport.host())
    }

    /// How a model's vectors are stored, if any have been written.
    pub(super) fn storage(&self, model: u64) -> Result<Option<Storage>> {
        if self.known_storage(model).is_none() {
            *self.properties.lock() = mappings(&self.transport, &self.alias)?["properties"].take();
        }
        Ok(self.known_storage(model))
    }

    /// Like [`Self::storage`], but adds the model's vector field to the mapping if it is missing.
    pub(super) fn make_storage(&self, model: u64, dimensions: usize) -> Result<Storage> {
        let native = if self.server.is_opensearch { Storage::Knn } else { Storage::Dense };
        let choices = self.meta.native_vectors.then_some(native).into_iter();
        let mut refusal = None;
        // A server may not support the distance, or so many dimensions.
        for choice in choices.chain([Storage::Binary]) {
            if let Some(storage) = self.storage(model)? {
                return Ok(storage);
            }
            let mapping = choice.mapping(dimensions, self.meta.distance);
            let body = json!({ "properties": { vectors::field(model): mapping } });
            match self.transport.call("PUT", &format!("/{}/_mapping", self.alias), Some(&body)) {
                Err(error) if !error.is_bad_request() => return Err(error),
                outcome => refusal = outcome.err(),
            }
        }
        self.storage(model)?.ok_or_else(|| refusal.unwrap_or_else(|| self.transport.odd_reply()))
    }

    /// Whether each user's documents are kept on one shard.
    pub(super) fn is_routed(&self) -> bool {
        !self.server.is_serverless
    }

    /// Makes every write so far visible to searches.
    pub(super) fn refresh(&self) -> Result<()> {
        let path = format!("/{}/_refresh", self.alias);
        self.transport.check_whole(&self.transport.call("POST", &path, None)?)
    }

    fn known_storage(&self, model: u64) -> Option<Storage> {
        Storage::of(self.properties.lock().get(vectors::field(model))?)
    }
}

fn mappings(transport: &Transport, name: &str) -> Result<Value, Error> {
    let reply = transport.call("GET", &format!("/{name}/_mapping"), None)?;
    let index = reply.as_object().and_then(|indexes| indexes.values().next());
    let mappings = index.map(|index| &index["mappings"]).filter(|mappings| mappings.is_object());
    mappings.cloned().ok_or_else(|| transport.odd_reply())
}
