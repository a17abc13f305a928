//! Requests to one Redis or a Cluster, over the `redis` crate's plain connections.
//!
//! The crate's Cluster client sends a command again when its reply is lost, and holds a connection
//! to every node for each thread. So routing and retrying are done here, in one place.

mod fault;
mod node;
mod request;
mod topology;
mod url;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};
use redis::{Cmd, Connection, FromRedisValue, Value};

use self::fault::Fault;
use self::node::{Connector, Node};
pub use self::request::{Key, Request, SLOTS, Script, damaged, parse, slot_of};
use self::topology::Topology;
pub use self::url::{Address, Url};
use crate::{Error, Result};

/// The longest `timeout`. A commit's receipt must outlast several.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_REDIRECTIONS: u32 = 8;
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(5))
    .with_max_delay(Duration::from_millis(250))
    .without_max_times();

/// The outcome of a request that is sent at most once.
pub enum Delivery<T> {
    Answered(T),
    /// The server may have run it, and may yet.
    Lost(Error),
}

/// Pooled connections to the servers behind one URL.
pub struct Client {
    topology: Topology,
    timeout: Duration,
    /// How long to keep retrying an unreachable server.
    retry_for: Duration,
}

impl Client {
    /// Connects to nothing yet. A call fails at once while the server is unreachable.
    pub fn new(url: &Url, default_timeout: Duration) -> Result<Self> {
        let timeout = url.duration("timeout", default_timeout, LONGEST_TIMEOUT)?;
        let topology = Topology::new(url, Connector::new(url, timeout)?)?;
        Ok(Self { topology, timeout, retry_for: Duration::ZERO })
    }

    /// Makes calls retry through a restart or a failover, for as long as the timeout.
    pub fn with_retries(self) -> Self {
        Self { retry_for: self.timeout, ..self }
    }

    pub fn is_cluster(&self) -> bool {
        self.topology.cluster
    }

    /// Runs a request that is safe to run twice.
    pub fn run<T: FromRedisValue>(&self, request: &Request) -> Result<T> {
        parse(self.deliver(request, true).map_err(Fault::into_error)?)
    }

    /// Runs a request, and never sends it again unless it is known not to have run.
    pub fn run_once<T: FromRedisValue>(&self, request: &Request) -> Result<Delivery<T>> {
        match self.deliver(request, false) {
            Ok(reply) => parse(reply).map(Delivery::Answered),
            Err(Fault::Lost { error, .. }) => Ok(Delivery::Lost(error)),
            Err(fault) => Err(fault.into_error()),
        }
    }

    /// Runs requests that are safe to run twice, with one round trip to each server if all is well.
    pub fn run_all<T: FromRedisValue>(&self, requests: &[Request]) -> Result<Vec<T>> {
        let mut pipelines = BTreeMap::new();
        for (place, request) in requests.iter().enumerate() {
            let Ok(node) = self.topology.owner(request.slot) else { break };
            let (_, packed, places) =
                pipelines.entry(node.address.clone()).or_insert((node, Vec::new(), Vec::new()));
            request.pack(false, packed);
            places.push(place);
        }
        let mut replies = vec![None; requests.len()];
        for (node, packed, places) in pipelines.into_values() {
            let answered = node.exchange(&packed, places.len()).unwrap_or_default();
            for (place, reply) in places.into_iter().zip(answered) {
                replies[place] = Some(reply).filter(|it| !matches!(it, Value::ServerError(_)));
            }
        }
        let replies = replies.into_iter().zip(requests);
        replies.map(|(reply, request)| reply.map_or_else(|| self.run(request), parse)).collect()
    }

    /// Asks each master about itself. An answer is `None` where the server refused the command.
    pub fn query_masters(&self, commands: &[Cmd]) -> Result<Vec<(Address, Vec<Option<Value>>)>> {
        let packed: Vec<u8> = commands.iter().flat_map(Cmd::get_packed_command).collect();
        let ask = |node: Arc<Node>| {
            let ask = || node.exchange(&packed, commands.len());
            let replies = ask().or_else(|_| ask()).map_err(Fault::into_error)?;
            let answers = replies.into_iter().map(|reply| reply.extract_error().ok());
            Ok((node.address.clone(), answers.collect()))
        };
        self.topology.masters().map_err(Fault::into_error)?.into_iter().map(ask).collect()
    }

    /// Opens an unpooled connection to the first master that accepts one.
    pub fn connect_to_any(&self) -> Option<Connection> {
        self.topology.masters().ok()?.iter().find_map(|node| node.connect().ok())
    }

    fn deliver(&self, request: &Request, repeatable: bool) -> Result<Value, Fault> {
        let deadline = Instant::now() + self.retry_for;
        let mut delays = BACKOFF.build().take_while(|&delay| Instant::now() + delay < deadline);
        let mut reconnected = false;
        loop {
            match self.follow_redirections(request) {
                Err(lost @ Fault::Lost { .. }) if !repeatable => return Err(lost),
                // Most likely the server had closed an idle connection.
                Err(Fault::Lost { timed_out: false, .. }) if !reconnected => reconnected = true,
                Err(Fault::Lost { .. } | Fault::Transient(_) | Fault::Redirected { .. })
                    if let Some(delay) = delays.next() =>
                {
                    thread::sleep(delay);
                }
                outcome => return outcome,
            }
        }
    }

    fn follow_redirections(&self, request: &Request) -> Result<Value, Fault> {
        let mut node = self.topology.owner(request.slot)?;
        let (mut asking, mut with_source, mut redirections) = (false, false, 0);
        loop {
            match send(&node, request, asking, with_source) {
                Err(Fault::NoScript) if !with_source => with_source = true,
                Err(Fault::Redirected { .. }) if !self.topology.cluster => {
                    let advice = "is part of a Cluster: use redis+cluster://";
                    let advice = format!("Redis at {} {advice}", node.address);
                    return Err(Fault::Permanent(Error::Location(advice)));
                }
                Err(Fault::Redirected { to, once }) if redirections < MAX_REDIRECTIONS => {
                    if !once {
                        let _ = self.topology.refresh(None);
                    }
                    node = self.topology.node(&to).map_err(Fault::Permanent)?;
                    (asking, redirections) = (once, redirections + 1);
                }
                Err(fault @ (Fault::Lost { .. } | Fault::Transient(_))) => {
                    // After a failover, the name or the slot leads to another server.
                    node.disconnect();
                    let _ = self.topology.refresh(Some(&node.address));
                    return Err(fault);
                }
                outcome => return outcome,
            }
        }
    }
}

fn send(node: &Node, request: &Request, asking: bool, with_source: bool) -> Result<Value, Fault> {
    let mut packed = if asking { redis::cmd("ASKING").get_packed_command() } else { Vec::new() };
    request.pack(with_source, &mut packed);
    match node.exchange(&packed, 1 + usize::from(asking))?.pop().unwrap_or_default() {
        Value::ServerError(refusal) => Err(Fault::refusal(&node.address, &refusal)),
        reply => Ok(reply),
    }
}
