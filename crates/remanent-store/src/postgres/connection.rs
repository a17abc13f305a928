//! One connection, with blocking calls that time out.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use tokio::task::AbortHandle;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, Row, Statement};

use super::errors;
use crate::{Error, Result};

/// The values of a statement's `$1`, `$2` and so on.
pub type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub struct Connection {
    client: Client,
    prepared: HashMap<&'static str, Statement>,
    state: State,
}

struct State {
    socket: AbortHandle,
    timeout: Duration,
    fault: Option<Fault>,
}

#[derive(PartialEq, Eq)]
enum Fault {
    Lost,
    TimedOut,
}

impl Connection {
    pub fn new(client: Client, socket: AbortHandle, timeout: Duration) -> Self {
        Self { client, prepared: HashMap::new(), state: State { socket, timeout, fault: None } }
    }

    /// Runs a statement, which is prepared at its first use.
    pub fn query(&mut self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        if !self.prepared.contains_key(sql) {
            let statement = self.state.wait(self.client.prepare(sql))?;
            self.prepared.insert(sql, statement);
        }
        self.state.wait(self.client.query(&self.prepared[sql], parameters))
    }

    /// Runs several statements as one transaction.
    pub fn script(&mut self, sql: &str) -> Result<()> {
        self.state.wait(self.client.batch_execute(sql))
    }

    pub fn is_usable(&self) -> bool {
        self.state.fault.is_none() && !self.client.is_closed()
    }

    /// Whether the last call failed because the server or the network dropped the connection.
    pub fn was_lost(&self) -> bool {
        self.state.fault == Some(Fault::Lost)
    }
}

impl State {
    fn wait<T>(
        &mut self,
        call: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        match block_on(call, self.timeout) {
            Some(Ok(reply)) => Ok(reply),
            Some(Err(error)) => {
                self.fault = errors::ends_connection(&error).then_some(Fault::Lost);
                Err(error.into())
            }
            None => {
                self.fault = Some(Fault::TimedOut);
                self.socket.abort();
                Err(Error::Unavailable("PostgreSQL did not answer in time (timeout)".to_owned()))
            }
        }
    }
}

/// The client's calls only wait on channels, so they need no runtime. Entering one would panic on
/// a thread that is already in another.
fn block_on<T>(call: impl Future<Output = T>, timeout: Duration) -> Option<T> {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let (start, mut call) = (Instant::now(), pin!(call));
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    loop {
        if let Poll::Ready(output) = call.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Some(output);
        }
        thread::park_timeout(timeout.checked_sub(start.elapsed())?);
    }
}
