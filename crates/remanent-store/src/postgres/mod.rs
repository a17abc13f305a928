//! The PostgreSQL back end: one schema, shared by any number of machines.
//!
//! Each call is one statement, on a [`connection`] from the [`pool`]. The statements are in
//! [`reads`] and [`writes`], and the tables and functions that they use in `sql/`. One thread, the
//! [`connector`]'s, does the socket I/O, so callers need no async runtime and may have any.

mod connection;
mod connector;
mod diagnose;
mod errors;
mod format;
mod listener;
mod names;
mod pool;
mod reads;
mod settings;
mod tls;
mod writes;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use self::connector::Connector;
use self::listener::Listener;
use self::pool::Pool;
use self::settings::Settings;
use crate::{
    Batch, Changes, Collection, Finding, Head, KeyRange, Lease, Order, Partition, Record, Result,
    Store, Watch,
};

/// A [`Store`] in one schema of a PostgreSQL database.
pub struct PostgresStore {
    pool: Pool,
    /// Started by the first watcher.
    listener: Mutex<Option<Arc<Listener>>>,
}

impl PostgresStore {
    /// Opens the store at a `postgres://` URL, creating its schema and tables if need be.
    pub fn open(url: &str) -> Result<Self> {
        let connector = Arc::new(Connector::new(Settings::parse(url)?)?);
        let mut first = connector.connect()?;
        format::prepare(&mut first, &connector.settings().schema)?;
        Ok(Self { pool: Pool::new(connector, first), listener: Mutex::new(None) })
    }
}

impl Store for PostgresStore {
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>> {
        reads::get(&self.pool, partition, collection, keys)
    }

    fn scan(
        &self,
        partition: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        reads::scan(&self.pool, partition, collection, range, order, limit)
    }

    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64> {
        reads::count(&self.pool, partition, collection)
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        writes::commit(&self.pool, &batch)
    }

    fn head(&self, partition: &Partition) -> Result<Head> {
        reads::head(&self.pool, partition)
    }

    fn changes(&self, partition: &Partition, since: Head) -> Result<Changes> {
        reads::changes(&self.pool, partition, since)
    }

    fn watch(&self, partition: &Partition) -> Result<Box<dyn Watch>> {
        let mut slot = self.listener.lock();
        let running = slot.take().map_or_else(|| Listener::start(self.pool.connector()), Ok)?;
        let listener = slot.insert(running);
        Ok(Box::new(listener.subscribe(names::topic(self.pool.schema(), partition))))
    }

    fn erase(&self, partition: &Partition) -> Result<()> {
        writes::erase(&self.pool, partition)
    }

    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
        reads::partitions(&self.pool, after, limit)
    }

    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>> {
        reads::backlog(&self.pool, queue)
    }

    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
        writes::acquire(&self.pool, partition, lease, ttl)
    }

    fn release(&self, partition: &Partition, lease: Lease) -> Result<()> {
        writes::release(&self.pool, partition, lease)
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        diagnose::examine(&self.pool)
    }
}
