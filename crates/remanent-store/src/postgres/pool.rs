//! Connections that are opened on demand, checked out for one statement, and replaced when they
//! die.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio_postgres::Row;

use super::connection::{Connection, Parameters};
use super::connector::Connector;
use crate::{Error, Result};

/// How long a call keeps trying to connect, which carries it over a quick restart.
const RECONNECT_FOR: Duration = Duration::from_secs(3);
const RECONNECT_EVERY: Duration = Duration::from_millis(100);

pub struct Pool {
    connector: Arc<Connector>,
    state: Mutex<State>,
    returned: Condvar,
}

struct State {
    idle: Vec<Connection>,
    in_use: usize,
}

impl Pool {
    pub fn new(connector: Arc<Connector>, first: Connection) -> Self {
        let state = Mutex::new(State { idle: vec![first], in_use: 0 });
        Self { connector, state, returned: Condvar::new() }
    }

    pub fn connector(&self) -> &Arc<Connector> {
        &self.connector
    }

    pub fn schema(&self) -> &str {
        &self.connector.settings().schema
    }

    /// Runs a statement that is safe to repeat, and repeats it once if its connection is lost.
    pub fn repeatable(&self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        let mut pooled = self.check_out()?;
        let outcome = pooled.connection()?.query(sql, parameters);
        if pooled.connection.as_ref().is_some_and(Connection::was_lost) {
            return pooled.connection()?.query(sql, parameters);
        }
        outcome
    }

    /// Runs a statement at most once: when a connection is lost, it may have been committed.
    pub fn once(&self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        self.check_out()?.connection()?.query(sql, parameters)
    }

    fn check_out(&self) -> Result<PooledConnection<'_>> {
        let settings = self.connector.settings();
        let mut state = self.state.lock();
        let is_full = |state: &mut State| state.in_use >= settings.pool_size;
        self.returned.wait_while_for(&mut state, is_full, settings.timeout);
        if is_full(&mut state) {
            let cause = "every connection to PostgreSQL stayed busy (pool_size, timeout)";
            return Err(Error::Unavailable(cause.to_owned()));
        }
        state.in_use += 1;
        Ok(PooledConnection { pool: self, connection: state.idle.pop() })
    }

    fn reconnect(&self) -> Result<Connection> {
        let (start, limit) = (Instant::now(), RECONNECT_FOR.min(self.connector.settings().timeout));
        loop {
            match self.connector.connect() {
                Err(Error::Unavailable(_)) if start.elapsed() < limit => {
                    thread::sleep(RECONNECT_EVERY);
                }
                // The URL has worked, so the fault is not the caller's.
                Err(Error::Location(cause)) => return Err(Error::Unavailable(cause)),
                outcome => return outcome,
            }
        }
    }
}

/// A slot in the pool, returned on drop. It connects on first use.
struct PooledConnection<'a> {
    pool: &'a Pool,
    connection: Option<Connection>,
}

impl PooledConnection<'_> {
    fn connection(&mut self) -> Result<&mut Connection> {
        let usable = self.connection.take().filter(Connection::is_usable);
        Ok(self.connection.insert(usable.map_or_else(|| self.pool.reconnect(), Ok)?))
    }
}

impl Drop for PooledConnection<'_> {
    fn drop(&mut self) {
        let mut state = self.pool.state.lock();
        state.in_use -= 1;
        state.idle.extend(self.connection.take().filter(Connection::is_usable));
        self.pool.returned.notify_one();
    }
}
