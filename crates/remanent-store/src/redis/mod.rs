//! The Redis and Valkey back end, on one server or a Cluster.
//!
//! The [`layout`] keeps a partition's keys in one slot, so each call is one command or one of the
//! [`scripts`], sent by the [`client`]. A [`write`](mod@write) leaves one of the [`receipts`].

pub(crate) mod client;
mod diagnose;
mod format;
pub(crate) mod layout;
mod listener;
mod lists;
pub(crate) mod receipts;
pub(crate) mod scripts;
mod vector_set;
mod write;

use std::sync::Arc;
use std::time::Duration;

use self::client::{Client, Request, Url, damaged};
use self::layout::Layout;
use self::listener::Listener;
use self::receipts::Senders;
use crate::{
    Batch, Changes, Collection, Error, Finding, Head, IfMissing, KeyRange, Lease, Order, Partition,
    Record, Result, Store, VectorIndex, Watch,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A century: for ever, and still exact in Lua.
const LONGEST_LEASE: Duration = Duration::from_secs(100 * 365 * 86_400);

/// A [`Store`] under one prefix of a Redis.
pub struct RedisStore {
    client: Arc<Client>,
    layout: Layout,
    senders: Senders,
    listener: Arc<Listener>,
    relaxed: bool,
}

impl RedisStore {
    /// Fails at once if the server is unreachable. Later calls wait for it.
    pub fn open(url: &str, if_missing: IfMissing) -> Result<Self> {
        let url = Url::parse(url, &[])?;
        let (client, layout) = (Client::new(&url, DEFAULT_TIMEOUT)?, Layout::new(&url.prefix));
        format::prepare(&client, &layout, &url, if_missing)?;
        let client = Arc::new(client.with_retries());
        // Channels belong to no database.
        let channel = format!("{}:changes:{}", url.prefix, url.database);
        let listener = Listener::new(client.clone(), channel);
        Ok(Self { client, layout, senders: Senders::default(), listener, relaxed: url.relaxed })
    }
}

impl Store for RedisStore {
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let fields: Vec<_> = keys.iter().map(|key| layout::field(collection, key)).collect();
        let request = Request::command("HMGET", &self.layout.keys(partition).records());
        let stored: Vec<Option<Vec<u8>>> = self.client.run(&request.arg(fields))?;
        let decode = |(key, stored): (&&[u8], Option<Vec<u8>>)| {
            stored.map(|stored| layout::decode_record(key, stored)).transpose()
        };
        keys.iter().zip(stored).map(decode).collect()
    }

    fn scan(
        &self,
        partition: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        let keys = self.layout.keys(partition);
        let [start, end] = layout::bounds(collection, &range.start, range.end.as_deref());
        let request = Request::script(&scripts::SCAN, &[&keys.order(), &keys.records()]);
        let request = match order {
            Order::Ascending => request.arg(start).arg(end),
            Order::Descending => request.arg(end).arg(start).arg("REV"),
        };
        let request = request.arg(&["BYLEX", "LIMIT", "0"]).arg(i64::try_from(limit).unwrap_or(-1));
        let (fields, stored): (Vec<Vec<u8>>, Vec<Option<Vec<u8>>>) = self.client.run(&request)?;
        let decode = |(field, stored): (&Vec<u8>, Option<Vec<u8>>)| {
            let lost = || Error::Corrupt("Redis has lost records, perhaps by eviction".to_owned());
            layout::decode_record(layout::key_in(collection, field)?, stored.ok_or_else(lost)?)
        };
        fields.iter().zip(stored).map(decode).collect()
    }

    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64> {
        let request = Request::command("ZLEXCOUNT", &self.layout.keys(partition).order());
        self.client.run(&request.arg(&layout::bounds(collection, b"", None)))
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        write::commit(self, &batch)
    }

    fn head(&self, partition: &Partition) -> Result<Head> {
        let request = Request::command("HMGET", &self.layout.keys(partition).head());
        match self.client.run(&request.arg(&["epoch", "version"]))? {
            (Some(epoch), Some(version)) => Ok(Head { epoch, version }),
            (None, None) => Ok(Head::default()),
            _ => Err(damaged("a partition's head")),
        }
    }

    fn changes(&self, partition: &Partition, since: Head) -> Result<Changes> {
        let keys = self.layout.keys(partition);
        let request = Request::script(&scripts::CHANGES, &[&keys.head(), &keys.log()]);
        let (epoch, version, entries): (_, _, Option<Vec<Vec<u8>>>) =
            self.client.run(&request.arg(since.epoch).arg(since.version))?;
        let head = Head { epoch, version };
        let Some(entries) = entries else { return Ok(Changes { head, keys: None }) };
        let mut keys = Vec::new();
        for entry in entries {
            let (version, changes) = layout::decode_log_entry(&entry)?;
            if version > since.version {
                keys.extend(changes);
            }
        }
        Ok(Changes { head, keys: Some(keys) })
    }

    fn watch(&self, partition: &Partition) -> Result<Box<dyn Watch>> {
        self.listener.watch(layout::encode_name(partition))
    }

    fn erase(&self, partition: &Partition) -> Result<()> {
        write::erase(self, partition)
    }

    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
        lists::partitions(&self.client, &self.layout, after, limit)
    }

    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>> {
        lists::backlog(self, queue)
    }

    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
        let request = Request::script(&scripts::ACQUIRE, &[&self.layout.keys(partition).head()]);
        let milliseconds = ttl.min(LONGEST_LEASE).as_millis();
        self.client.run(&request.arg(lease.name).arg(lease.holder).arg(milliseconds))
    }

    fn release(&self, partition: &Partition, lease: Lease) -> Result<()> {
        let request = Request::script(&scripts::RELEASE, &[&self.layout.keys(partition).head()]);
        self.client.run(&request.arg(lease.name).arg(lease.holder))
    }

    fn vector_index(&self) -> Option<&dyn VectorIndex> {
        Some(self)
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        diagnose::examine(&self.client, self.relaxed)
    }
}
