//! One connection, with blocking calls that time out.
//!
//! Behind a pooler in transaction mode, each transaction may run in another session, which other
//! applications use too. So no setting or lock outlasts a transaction, and statements stay prepared
//! only in a session of our own.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use futures_util::future::join3;
use tokio::task::AbortHandle;
use tokio_postgres::{Client, Row, Statement};

use super::errors;
use super::names::quoted;
use super::parameters::Parameters;
use super::settings::Settings;
use crate::{Error, Result};

/// Every statement is written for one plan, along a primary key. These settings hold the planner
/// to it, even when its statistics say that a table which has since grown is empty.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL log_parameter_max_length_on_error = 0;
    SET LOCAL plan_cache_mode = force_generic_plan;
    SET LOCAL jit = off;
    SET LOCAL max_parallel_workers_per_gather = 0;
    SET LOCAL enable_seqscan = off;
    SET LOCAL enable_bitmapscan = off;
    SET LOCAL enable_sort = off;
    SET LOCAL enable_hashjoin = off;
    SET LOCAL enable_mergejoin = off;";

/// How much longer than the server the client waits, so that a slow statement is cancelled cleanly.
const GRACE: Duration = Duration::from_secs(1);

type Reply<T> = Result<T, tokio_postgres::Error>;

pub struct Connection {
    client: Client,
    /// Starts a transaction with the store's settings.
    begin: String,
    /// `None` if the session may be a pooler's.
    prepared: Option<HashMap<&'static str, Statement>>,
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
    pub fn new(client: Client, socket: AbortHandle, settings: &Settings) -> Result<Self> {
        // A pooler logs in by itself, so its sessions lack our application's name at their start.
        const IS_OWN_SESSION: &str = "SELECT FROM pg_settings
            WHERE name = 'application_name' AND source = 'client' AND setting = $1";
        let (schema, milliseconds) = (quoted(&settings.schema), settings.timeout.as_millis());
        let begin = format!(
            "{BEGIN} SET LOCAL search_path = {schema}, pg_temp;
            SET LOCAL statement_timeout = {milliseconds};
            SET LOCAL idle_in_transaction_session_timeout = {milliseconds}"
        );
        let state = State { socket, timeout: settings.timeout + GRACE, fault: None };
        let mut this = Self { client, begin, prepared: None, state };
        let application = settings.server.get_application_name().unwrap_or_default();
        if !this.query(IS_OWN_SESSION, &[&application])?.is_empty() {
            this.prepared = Some(HashMap::new());
        }
        Ok(this)
    }

    /// Runs a statement as one transaction.
    pub fn query(&mut self, sql: &'static str, parameters: Parameters) -> Result<Vec<Row>> {
        let Self { client, begin, prepared, state } = self;
        let typed: Vec<_> = parameters.iter().map(|parameter| parameter.typed()).collect();
        let Some(prepared) = prepared else {
            return state.wait(transaction(client, begin, client.query_typed(sql, &typed)));
        };
        let (values, types): (Vec<_>, Vec<_>) = typed.into_iter().unzip();
        if !prepared.contains_key(sql) {
            let prepare = transaction(client, begin, client.prepare_typed(sql, &types));
            prepared.insert(sql, state.wait(prepare)?);
        }
        state.wait(transaction(client, begin, client.query(&prepared[sql], &values)))
    }

    /// Runs several statements as one transaction.
    pub fn script(&mut self, sql: &str) -> Result<()> {
        self.state.wait(transaction(&self.client, &self.begin, self.client.batch_execute(sql)))
    }

    pub fn is_pooled(&self) -> bool {
        self.prepared.is_none()
    }

    /// Subscribes the session to a channel, so it must not be [pooled](Self::is_pooled).
    pub fn listen(&mut self, channel: &str) -> Result<()> {
        self.state.wait(self.client.batch_execute(&format!("LISTEN {}", quoted(channel))))
    }

    pub fn is_usable(&self) -> bool {
        self.state.fault.is_none() && !self.client.is_closed()
    }

    /// Whether the last call failed because the server or the network dropped the connection.
    pub fn was_lost(&self) -> bool {
        self.state.fault == Some(Fault::Lost)
    }
}

/// The three are sent together, so they take one round trip. After a failure, `COMMIT` rolls back.
async fn transaction<T>(
    client: &Client,
    begin: &str,
    statement: impl Future<Output = Reply<T>>,
) -> Reply<T> {
    let (begun, reply, committed) =
        join3(client.batch_execute(begin), statement, client.batch_execute("COMMIT")).await;
    begun.and(reply).and_then(|reply| committed.map(|()| reply))
}

impl State {
    fn wait<T>(&mut self, call: impl Future<Output = Reply<T>>) -> Result<T> {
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
