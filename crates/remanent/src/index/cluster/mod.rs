//! Keeps the index in Elasticsearch or OpenSearch up to date with the store, the source of truth.

mod erasure;
mod indexer;
mod maintenance;
mod snapshot;
mod sources;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use remanent_search::cluster::{Cluster, ClusterIndex, IndexLocation, Secret, UserSpace};
use remanent_store::{Batch, Partition};

pub(crate) use snapshot::Snapshot;
pub(crate) use sources::{FactSource, StoredSource};

use crate::model::{Error, ErrorKind, Reporter, Result};
use crate::storage::{self, Db, SEARCH_SETTING, SETTINGS};

/// The minimum time for which recall skips a search engine after a failure.
const SHORTEST_OUTAGE: Duration = Duration::from_secs(5);

/// The search engine that this process is set to use.
pub(crate) struct SearchEngine {
    db: Db,
    progress: Reporter,
    cluster: Cluster,
    open: Mutex<Option<Arc<OpenIndex>>>,
    /// Until when it is skipped, and the failure that caused that.
    outage: Mutex<Option<(Instant, Error)>>,
}

pub(crate) struct OpenIndex {
    pub index: ClusterIndex,
    secret: Secret,
    db: Db,
    progress: Reporter,
}

impl SearchEngine {
    pub fn new(cluster: Cluster, db: &Db, progress: Reporter) -> Self {
        let (open, outage) = Default::default();
        Self { db: db.unchecked(), progress, cluster, open, outage }
    }

    /// Its last failure, if that is so recent that a recall should not wait for another.
    pub fn outage(&self) -> Option<Error> {
        let outage = self.outage.lock();
        outage.as_ref().filter(|(end, _)| Instant::now() < *end).map(|(_, cause)| cause.clone())
    }

    /// Does `work` on the store's index. A deleted index is recreated.
    pub fn with_index<T>(&self, mut work: impl FnMut(&OpenIndex) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        let mut attempt = || {
            let done = self.index().and_then(|open| work(&open));
            if done.is_err() {
                *self.open.lock() = None;
            }
            done
        };
        let done = match attempt() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => attempt(),
            done => done,
        };
        let outage = done.as_ref().err().filter(|cause| cause.kind() == ErrorKind::Unavailable);
        // A server that hangs costs each try a whole timeout.
        let end =
            Instant::now() + SHORTEST_OUTAGE.max(2 * started.elapsed().min(12 * SHORTEST_OUTAGE));
        *self.outage.lock() = outage.map(|cause| (end, cause.clone()));
        done
    }

    /// Like [`Self::with_index`], but first rechecks the cluster's identity. The URL may now lead
    /// to a restored copy of the index, and an erasure there must not count as done.
    fn with_confirmed_index<T>(&self, work: impl FnMut(&OpenIndex) -> Result<T>) -> Result<T> {
        *self.open.lock() = None;
        self.with_index(work)
    }

    fn index(&self) -> Result<Arc<OpenIndex>> {
        let location = self.claim_location()?;
        if let Some(open) = self.open.lock().clone().filter(|open| open.secret == location.secret) {
            return Ok(open);
        }
        let open = Arc::new(self.opened(self.cluster.open(&location)?, location));
        *self.open.lock() = Some(Arc::clone(&open));
        Ok(open)
    }

    fn opened(&self, index: ClusterIndex, location: IndexLocation) -> OpenIndex {
        let (db, progress) = (self.db.clone(), self.progress.clone());
        OpenIndex { index, secret: location.secret, db, progress }
    }

    /// The first cluster to answer becomes the store's, before anything is sent to it.
    fn claim_location(&self) -> Result<IndexLocation> {
        self.db.transact(|| {
            if let Some(location) = location(&self.db)? {
                return Ok((None, location));
            }
            let (mut batch, location) =
                (Batch::new(Partition::root()), self.cluster.new_location()?);
            batch.expect(SETTINGS, SEARCH_SETTING, None);
            batch.put(SETTINGS, SEARCH_SETTING, storage::encode_json(&location)?);
            Ok((Some(batch), location))
        })
    }
}

impl OpenIndex {
    /// The only way to a user's documents.
    pub fn space(&self, user: &Partition, epoch: u64) -> UserSpace<'_> {
        let owner = self.secret.owner(&user.tenant, &user.user);
        UserSpace::new(&self.index, self.secret.digests(&owner, epoch))
    }
}

/// Where the store's index is. It has one once any process has reached a search engine with it.
fn location(db: &Db) -> Result<Option<IndexLocation>> {
    let record = db.get_one(&Partition::root(), SETTINGS, SEARCH_SETTING)?;
    record.as_ref().map(storage::decode_json).transpose()
}
