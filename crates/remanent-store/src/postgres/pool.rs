//! Connections that are opened on demand, checked out for one statement, and replaced when they
//! die.

use std::sync::Arc;
use std::time::Duration;

use tokio_postgres::Row;

use super::connection::Connection;
use super::connector::Connector;
use super::names;
use super::parameters::Parameters;
use crate::error::while_unavailable;
use crate::slots::Slots;
use crate::{Error, Partition, Result};

/// How long a call keeps trying to connect, which carries it over a quick restart.
const RECONNECT_FOR: Duration = Duration::from_secs(3);
const RECONNECT_EVERY: Duration = Duration::from_millis(100);

pub struct Pool {
    pub connector: Arc<Connector>,
    slots: Slots<Connection>,
}

impl Pool {
    pub fn new(connector: Arc<Connector>, first: Connection) -> Self {
        Self { slots: Slots::new(connector.settings.pool_size, vec![first]), connector }
    }

    pub fn schema(&self) -> &str {
        &self.connector.settings.schema
    }

    /// A partition's name and topic, with which the arguments of every write begin.
    pub fn address(&self, partition: &Partition) -> (Vec<u8>, i64) {
        (names::encode(partition), names::topic(self.schema(), partition))
    }

    /// Runs a statement that is safe to repeat, and repeats it once if its connection is lost.
    pub fn repeatable(&self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        self.run(|db| {
            let outcome = db.query(sql, parameters);
            if !db.was_lost() {
                return outcome;
            }
            *db = self.reconnect()?;
            db.query(sql, parameters)
        })
    }

    /// Runs a statement at most once: when a connection is lost, it may have been committed.
    pub fn once(&self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        self.run(|db| db.query(sql, parameters))
    }

    pub fn run<T>(&self, call: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = self.slots.check_out(self.connector.settings.timeout).ok_or_else(|| {
            let cause = "every connection to PostgreSQL stayed busy (pool_size, timeout)";
            Error::Unavailable(cause.to_owned())
        })?;
        let usable = slot.connection.take().filter(Connection::is_usable);
        let mut connection = usable.map_or_else(|| self.reconnect(), Ok)?;
        let outcome = call(&mut connection);
        slot.connection = Some(connection).filter(Connection::is_usable);
        outcome
    }

    fn reconnect(&self) -> Result<Connection> {
        let limit = RECONNECT_FOR.min(self.connector.settings.timeout);
        match while_unavailable(limit, RECONNECT_EVERY, || self.connector.connect()) {
            // The URL has worked, so the fault is not the caller's.
            Err(Error::Location(cause)) => Err(Error::Unavailable(cause)),
            outcome => outcome,
        }
    }
}
