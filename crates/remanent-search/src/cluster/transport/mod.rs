//! Sends requests, with retries, and reports failures without leaking input or credentials.

mod address;
mod batches;

use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use backon::{BlockingRetryable, ExponentialBuilder};
use serde_json::Value;
use ureq::Agent;
use ureq::http::{HeaderValue, Request};
use ureq::tls::{Certificate, PemItem};

pub(super) use self::address::Address;
use crate::{Error, Result, SearchConfig};

const LONGEST_REPLY: u64 = 256 << 20;
const LONGEST_KIND: usize = 64;
const NO_RETRY: ExponentialBuilder = ExponentialBuilder::new().with_max_times(0);
/// One quick retry, since a caller is waiting and can fall back to the built-in index.
const READ_BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(50)).with_max_times(1);
const WRITE_BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_factor(4.0)
    .with_max_times(3);

pub(super) struct Transport {
    agent: Agent,
    address: Address,
    authorization: Option<HeaderValue>,
    pub batch_size: usize,
}

/// A request's media type and content.
type Body<'a> = (&'static str, &'a str);

impl Transport {
    pub fn new(address: Address, config: &SearchConfig) -> Result<Self> {
        if !cfg!(feature = "elasticsearch") {
            let fault = "this build lacks the cargo feature `elasticsearch`; rebuild with it";
            return Err(Error::Config(fault.into()));
        }
        if !(0.001..=86_400.0).contains(&config.timeout) {
            let fault = "the search engine's `timeout` must be from 0.001 to 86400 seconds";
            return Err(Error::Config(fault.into()));
        }
        if config.batch_size == 0 {
            return Err(Error::Config("the search engine's `batch_size` must be 1 or more".into()));
        }
        let agent = match &config.ca_file {
            Some(path) => remanent_http::agent_trusting(authorities(path)?),
            None if address.base.starts_with("https") => remanent_http::agent(),
            // Reading the system's would only slow the start.
            None => remanent_http::agent_trusting(Vec::new()),
        };
        let mut agent = agent
            .max_idle_connections(32)
            .max_idle_connections_per_host(32)
            .timeout_global(Some(Duration::from_secs_f64(config.timeout)));
        if address.is_loopback {
            agent = agent.proxy(None);
        }
        let (agent, authorization) = (agent.build().into(), address.authorization(config)?);
        Ok(Self { agent, address, authorization, batch_size: config.batch_size })
    }

    pub fn host(&self) -> &str {
        &self.address.host
    }

    /// Sends a request that is safe to repeat.
    pub fn call(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Value> {
        let body = body.map(Value::to_string);
        self.send(method, path, body.as_deref().map(|it| ("application/json", it)), READ_BACKOFF)
    }

    /// Sends a request that is not safe to repeat.
    pub fn call_once(&self, method: &str, path: &str, body: &Value) -> Result<Value> {
        self.send(method, path, Some(("application/json", &body.to_string())), NO_RETRY)
    }

    /// "The search engine at HOST" and what is wrong with it.
    pub fn fault(&self, what: &str) -> Error {
        Error::Unavailable(format!("the search engine at {} {what}", self.host()))
    }

    pub fn odd_reply(&self) -> Error {
        self.fault("sent a reply that is not Elasticsearch's or OpenSearch's")
    }

    /// Rejects a partial reply: one that timed out, or in which a shard failed.
    pub fn check_whole(&self, reply: &Value) -> Result<()> {
        let has_failed = reply["timed_out"] == true
            || reply["_shards"]["failed"].as_u64().is_some_and(|failed| failed > 0)
            || reply["failures"].as_array().is_some_and(|failures| !failures.is_empty());
        if has_failed { Err(self.fault("could do only part of what it was asked")) } else { Ok(()) }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<Body<'_>>,
        backoff: ExponentialBuilder,
    ) -> Result<Value> {
        let attempt = || match self.exchange(method, path, body) {
            Ok((200..=299, reply)) => {
                serde_json::from_slice(&reply).map_err(|_| (self.odd_reply(), false))
            }
            Ok((status, reply)) => {
                let error =
                    self.refusal(status, &serde_json::from_slice(&reply).unwrap_or_default());
                let may_pass = error.may_pass();
                Err((error, may_pass))
            }
            Err(cause) => Err(self.unreachable(cause)),
        };
        let retries = attempt.retry(backoff).sleep(thread::sleep).when(|(_, may_pass)| *may_pass);
        retries.call().map_err(|(error, _)| error)
    }

    fn exchange(
        &self,
        method: &str,
        path: &str,
        body: Option<Body<'_>>,
    ) -> Result<(u16, Vec<u8>), ureq::Error> {
        let url = format!("{}{path}", self.address.base);
        let mut request = Request::builder().method(method).uri(url);
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        let response = match body {
            Some((kind, body)) => self.agent.run(request.header("content-type", kind).body(body)?),
            None if method == "POST" => self.agent.run(request.body("")?),
            None => self.agent.run(request.body(())?),
        };
        let (head, body) = response?.into_parts();
        Ok((head.status.as_u16(), body.into_with_config().limit(LONGEST_REPLY).read_to_vec()?))
    }

    /// Only the name of the fault is kept, since its reason may quote the request.
    fn refusal(&self, status: u16, reply: &Value) -> Error {
        let is_name = |kind: &&str| {
            kind.len() <= LONGEST_KIND && kind.bytes().all(|b| b.is_ascii_lowercase() || b == b'_')
        };
        let kinds = [&reply["error"]["root_cause"][0]["type"], &reply["error"]["type"]];
        let kind = kinds.into_iter().find_map(Value::as_str).filter(is_name).unwrap_or_default();
        Error::Refused { host: self.host().into(), status, kind: kind.into() }
    }

    /// The error, and whether to try again.
    fn unreachable(&self, error: ureq::Error) -> (Error, bool) {
        if matches!(&error, ureq::Error::Timeout(_))
            || matches!(&error, ureq::Error::Io(io) if matches!(io.kind(), TimedOut | WouldBlock))
        {
            return (self.fault("did not answer in time"), false);
        }
        let cause = remanent_http::cause(&error);
        let is_certificate = cause.contains("certificate");
        let advice = if is_certificate { "; give its authority as `ca_file`" } else { "" };
        (self.fault(&format!("cannot be reached ({cause}){advice}")), !is_certificate)
    }
}

fn authorities(path: &Path) -> Result<Vec<Certificate<'static>>> {
    let fault = |what: String| Error::Config(format!("`ca_file` {}: {what}", path.display()));
    let pem = fs::read(path).map_err(|cause| fault(cause.to_string()))?;
    let certificates = ureq::tls::parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let certificates: Vec<_> = certificates.collect();
    if certificates.is_empty() {
        Err(fault("it has no PEM certificate".into()))
    } else {
        Ok(certificates)
    }
}
