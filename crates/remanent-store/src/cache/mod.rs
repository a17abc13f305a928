//! Redis as a cache in front of a durable store.
//!
//! Every read asks the durable store for the partition's head, and takes only [`entries`] that are
//! marked with that head. So correctness never depends on an invalidation reaching the cache's
//! [`segments`].

mod breaker;
mod entries;
mod segments;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use self::breaker::CircuitBreaker;
use self::entries::Cached;
use self::segments::{Kind, Lookup, RedisCache};
use crate::redis::layout::field;
use crate::{
    Batch, Changes, Collection, Error, Finding, Head, KeyRange, Lease, Order, Partition, Record,
    Result, Store, Tracking, VectorIndex, Watch,
};

/// After a larger batch, the partition's segment is not updated, and the next read replaces it.
const MAX_WRITES_TO_ADVANCE: usize = 1000;

/// A durable store, and the cache in front of it.
pub struct CachedStore {
    durable: Arc<dyn Store>,
    cache: RedisCache,
    breaker: CircuitBreaker,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl CachedStore {
    pub fn new(durable: Arc<dyn Store>, cache_url: &str) -> Result<Self> {
        let misconfigured = |cause| Error::Location(format!("its cache: {cause}"));
        let cache = RedisCache::new(cache_url).map_err(|error| misconfigured(cause(&error)))?;
        if let Err(Error::Location(cause)) = cache.used() {
            return Err(misconfigured(cause));
        }
        let (breaker, hits, misses) = Default::default();
        Ok(Self { durable, cache, breaker, hits, misses })
    }

    fn read<T: Cached>(
        &self,
        (partition, collection): (&Partition, Collection),
        kind: Kind,
        fields: &[Vec<u8>],
        from_durable: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // Queues are not cached, since a read of one is followed by a write.
        if collection.tracking == Tracking::Queue || self.breaker.is_open() {
            return from_durable();
        }
        let head = self.durable.head(partition)?;
        if head == Head::default() {
            return from_durable();
        }
        let segment = self.cache.segment(partition, kind);
        let found = self.breaker.attempt(|| self.cache.look_up(&segment, head, fields));
        let Lookup { token, entries } = found.unwrap_or_default();
        if let Some(result) = entries.and_then(|entries| T::decode(&entries)) {
            self.hits.fetch_add(1, Relaxed);
            return Ok(result);
        }
        self.misses.fetch_add(1, Relaxed);

        let result = from_durable()?;
        let Some((token, entries)) = token.and_then(|it| Some((it, result.encode()?))) else {
            return Ok(result);
        };
        let bytes: usize = entries.iter().chain(fields).map(Vec::len).sum();
        // An unchanged head shows that the result belongs to it. It also shows that the token is
        // older than any erasure, whose purge will invalidate it.
        if bytes as u64 <= self.cache.largest_fill()
            && self.durable.head(partition).is_ok_and(|again| again == head)
        {
            let entries: Vec<_> = fields.iter().zip(&entries).flat_map(<[_; 2]>::from).collect();
            self.breaker.attempt(|| self.cache.fill(&segment, (head, token), &entries));
        }
        Ok(result)
    }

    /// Clears the partition from the cache after an erasure, even a failed one, which may have been
    /// applied.
    fn purge<T>(&self, partition: &Partition, erasure: Result<T>) -> Result<T> {
        if matches!(erasure, Err(Error::Conflict)) {
            return erasure;
        }
        let purge = self.cache.purge(partition);
        let erased = erasure?;
        purge.map(|()| erased).map_err(|error| {
            let seconds = self.cache.ttl.as_secs_f64().ceil();
            Error::Unavailable(format!(
                "the data is erased from the durable store, but a copy may stay in the cache for up \
                 to {seconds} seconds; repeat the erasure when the cache is back ({})",
                cause(&error)
            ))
        })
    }

    fn examine_cache(&self) -> Finding {
        let used = self.cache.used();
        let detail = match &used {
            Ok(used) => format!(
                "the cache holds {:.1} of {:.1} MB, and has answered {} of this process's {} reads",
                *used as f64 / 1e6,
                self.cache.size as f64 / 1e6,
                self.hits.load(Relaxed),
                self.hits.load(Relaxed) + self.misses.load(Relaxed),
            ),
            Err(error) => format!(
                "the cache is not working, so reads pass it by and erasures cannot clear it: {}",
                cause(error)
            ),
        };
        Finding::new(used.is_ok(), detail)
    }
}

/// Returns the error's text without its prefix, which names the store.
fn cause(error: &Error) -> String {
    let text = error.to_string();
    text.split_once(": ").map_or(&*text, |(_, cause)| cause).to_owned()
}

impl Store for CachedStore {
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>> {
        let fields: Vec<_> = keys.iter().map(|key| field(collection, key)).collect();
        let get = || self.durable.get(partition, collection, keys);
        self.read((partition, collection), Kind::Records, &fields, get)
    }

    fn scan(
        &self,
        partition: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        let fields = [entries::scan_field(collection, range, order, limit)];
        let scan = || self.durable.scan(partition, collection, range, order, limit);
        self.read((partition, collection), Kind::Answers, &fields, scan)
    }

    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64> {
        let fields = [entries::count_field(collection)];
        let count = || self.durable.count(partition, collection);
        self.read((partition, collection), Kind::Answers, &fields, count)
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        let partition = batch.partition.clone();
        if batch.erases {
            return self.purge(&partition, self.durable.commit(batch));
        }
        let written = (batch.writes.len() <= MAX_WRITES_TO_ADVANCE).then(|| {
            let targets = batch.writes.iter().map(|write| write.target());
            targets.map(|(collection, key)| field(collection, key)).collect::<Vec<_>>()
        });
        let head = self.durable.commit(batch)?;
        if let Some(written) = written {
            let segment = self.cache.segment(&partition, Kind::Records);
            self.breaker.attempt(|| self.cache.advance(&segment, head, &written));
        }
        Ok(head)
    }

    fn erase(&self, partition: &Partition) -> Result<()> {
        self.purge(partition, self.durable.erase(partition))
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        let mut findings = self.durable.diagnose()?;
        findings.push(self.examine_cache());
        Ok(findings)
    }

    delegate::delegate! {
        to self.durable {
            fn head(&self, partition: &Partition) -> Result<Head>;
            fn changes(&self, partition: &Partition, since: Head) -> Result<Changes>;
            fn watch(&self, partition: &Partition) -> Result<Box<dyn Watch>>;
            fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>>;
            fn backlog(&self, queue: Collection) -> Result<Vec<Partition>>;
            fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool>;
            fn release(&self, partition: &Partition, lease: Lease) -> Result<()>;
            fn vector_index(&self) -> Option<&dyn VectorIndex>;
        }
    }
}
