//! The part of the index that holds one epoch of one user, and its writer.
//!
//! Every write carries the version of the user's data at which it was read, and the server keeps
//! the highest. Writes are therefore idempotent, and any number of processes can write
//! concurrently.

use serde_json::{Value, json};

use super::digest::{Digests, Owner, token};
use super::entry::{self, DocumentKind, key_text};
use super::{ClusterIndex, vectors};
use crate::{Document, Embedding, Key, Result};

/// The kind of the checkpoint document, which records the version that the index has reached.
const POSITION: &str = "position";
/// A batch is sent when it reaches this size, well below servers' limits on requests.
const BATCH_BYTES: usize = 5 << 20;

/// The documents of one epoch of one user.
pub struct UserSpace<'a> {
    pub(super) index: &'a ClusterIndex,
    /// Computes the digests of the user's terms and labels.
    pub digests: Digests,
}

/// Gathers writes into batches.
pub struct Writer<'a> {
    space: &'a UserSpace<'a>,
    version: u64,
    operations: Vec<String>,
    bytes: usize,
    deletes: bool,
}

impl ClusterIndex {
    /// Searches one user's shard, or else all of them. `preference` keeps their searches on the same
    /// replica.
    pub(super) fn searches(&self, owner: &Owner, bodies: &[Value]) -> Result<Vec<Value>> {
        let header = match self.is_routed() {
            true => json!({ "routing": owner, "preference": owner }),
            false => json!({}),
        };
        self.transport.searches(&format!("/{}/_msearch", self.alias), &header, bodies)
    }

    pub(super) fn search(&self, owner: &Owner, body: Value) -> Result<Value> {
        Ok(self.searches(owner, &[body])?.pop().unwrap_or_default())
    }
}

impl<'a> UserSpace<'a> {
    /// The part of `index` that these digests are for.
    pub fn new(index: &'a ClusterIndex, digests: Digests) -> Self {
        Self { index, digests }
    }

    /// The version of the user's data that searches see, or `None` if it has never been fully
    /// indexed.
    pub fn position(&self) -> Result<Option<u64>> {
        let query = json!({ "bool": { "filter": self.scope(POSITION) } });
        let body = json!({ "size": 1, "query": query, "_source": ["stamp"] });
        let reply = self.index.search(&self.digests.owner, body)?;
        Ok(reply["hits"]["hits"][0]["_source"]["stamp"].as_u64().filter(|&version| version > 0))
    }

    /// Returns a writer for data that was read at `version` or later.
    pub fn writer(&self, version: u64) -> Writer<'_> {
        Writer { space: self, version, operations: Vec::new(), bytes: 0, deletes: false }
    }

    /// The filters that every search must include. Routing alone would expose the shard's other
    /// users.
    pub(super) fn scope(&self, kind: &str) -> Vec<Value> {
        let Digests { owner, epoch_digest, .. } = &self.digests;
        let terms = [("owner", owner.as_str()), ("era", epoch_digest), ("shelf", kind)];
        terms.map(|(field, value)| json!({ "term": { field: value } })).into()
    }

    fn operation(&self, kind: &str, id: &str, version: u64, fields: Option<Value>) -> String {
        let Digests { owner, epoch_digest, .. } = &self.digests;
        let mut target = json!({
            "_id": format!("{epoch_digest}.{kind}.{id}"),
            "version": version,
            "version_type": "external_gte",
        });
        if self.index.is_routed() {
            target["routing"] = owner.as_str().into();
        }
        let Some(mut fields) = fields else { return format!("{}\n", json!({ "delete": target })) };
        for (field, value) in [("owner", owner.as_str()), ("era", epoch_digest), ("shelf", kind)] {
            fields[field] = value.into();
        }
        fields["stamp"] = version.into();
        format!("{}\n{fields}\n", json!({ "index": target }))
    }

    fn position_at(&self, version: u64) -> String {
        self.operation(POSITION, "", version, Some(json!({})))
    }

    fn bulk(&self, first: &str, operations: &[String], refresh: bool) -> Result<()> {
        let path = format!("/{}/_bulk?require_alias=true&refresh={refresh}", self.index.alias);
        self.index.transport.bulk(&path, first, operations)
    }
}

impl Writer<'_> {
    /// Adds or replaces a document, with its vectors and their model's fingerprint.
    pub fn put(
        &mut self,
        kind: DocumentKind,
        document: &Document<'_>,
        vectors: Option<(u64, &[Embedding])>,
    ) -> Result<()> {
        let mut fields = entry::fields(&self.space.digests, document);
        if let Some((model, passages @ [first, ..])) = vectors {
            let storage = self.space.index.make_storage(model, first.values.len())?;
            fields["model"] = token(model).into();
            fields[vectors::field(model)] = storage.value(passages);
        }
        self.add(kind, document.key, Some(fields));
        Ok(())
    }

    /// Removes a document, if it is there.
    pub fn delete(&mut self, kind: DocumentKind, key: Key) {
        self.deletes = true;
        self.add(kind, key, None);
    }

    /// Whether it is time to [`flush`](Self::flush).
    pub fn is_full(&self) -> bool {
        self.operations.len() >= self.space.index.transport.batch_size || self.bytes >= BATCH_BYTES
    }

    /// Sends the buffered operations.
    pub fn flush(&mut self) -> Result<()> {
        if !self.operations.is_empty() {
            // `require_alias` does not apply to deletions, so they alone would recreate a deleted
            // index. Writing the checkpoint at version 0 enforces it, and changes nothing.
            let guard = if self.deletes { self.space.position_at(0) } else { String::new() };
            self.space.bulk(&guard, &self.operations, false)?;
        }
        self.operations.clear();
        (self.bytes, self.deletes) = (0, false);
        Ok(())
    }

    /// Deletes documents older than this writer's version. Call it after putting and flushing every
    /// document.
    pub fn delete_stale(&self) -> Result<()> {
        let UserSpace { index, digests } = self.space;
        let older = json!({ "bool": { "filter": [
            { "term": { "era": digests.epoch_digest } },
            { "range": { "stamp": { "lt": self.version } } },
        ]}});
        index.delete_all(&digests.owner, &older)
    }

    /// Records that the index has reached this version. Call it after the last flush. Unless
    /// `awaited`, searches see the change at the server's next refresh.
    pub fn finish(self, awaited: bool) -> Result<()> {
        if !self.space.index.is_routed() {
            // The checkpoint must not be visible before the documents on other shards.
            self.space.index.refresh()?;
        }
        self.space.bulk("", &[self.space.position_at(self.version)], awaited)
    }

    fn add(&mut self, kind: DocumentKind, key: Key, fields: Option<Value>) {
        let operation = self.space.operation(kind.name(), &key_text(key), self.version, fields);
        self.bytes += operation.len();
        self.operations.push(operation);
    }
}
