//! Posts JSON to a model server, with retries, and reports failures without leaking input or keys.

mod failure;
mod retry;
mod target;

use std::io::{BufReader, Read};
use std::time::{Duration, Instant};
use std::{env, thread};

use jiff::Timestamp;
use remanent_http::sse::EventReader;
use serde_json::{Map, Value};
use ureq::http::{HeaderValue, Response};
use ureq::{Agent, Body, BodyReader, RequestBuilder};

use self::failure::Cause;
pub(super) use self::failure::Failure;
use self::retry::Policy;
pub(crate) use self::retry::retry_after;
use self::target::Target;
pub(super) use self::target::without_secrets;
use crate::{Endpoint, Error, Result};

pub(super) const LONGEST_ERROR: u64 = 64 << 10;
const LONGEST_CODE: usize = 48;
/// Keeps deadlines within the range of a clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);
/// A stream that keeps trickling is given up after this many timeouts.
const TIMEOUTS_PER_STREAM: u32 = 30;

/// Calls one URL.
pub(super) struct Client {
    agent: Agent,
    target: Target,
    authorization: Option<HeaderValue>,
    timeout: Duration,
    policy: Policy,
}

impl Client {
    /// A client of `path` under the endpoint's base URL.
    pub fn new(endpoint: &Endpoint, path: &str) -> Result<Self> {
        if !cfg!(feature = "remote") {
            return Err(Error::endpoint(
                "this build lacks the cargo feature `remote`; rebuild with it",
            ));
        }
        if endpoint.timeout.is_zero() {
            return Err(Error::endpoint("`timeout` must be more than zero"));
        }
        let target = Target::new(endpoint, path, |name| env::var(name).ok())?;
        let authorization = target.key.as_ref().map(|key| {
            remanent_http::secret_header(&format!("Bearer {key}"))
                .ok_or(Error::endpoint("the API key has an invalid character"))
        });
        let authorization = authorization.transpose()?;
        let timeout = endpoint.timeout.min(LONGEST_TIMEOUT);
        let mut config =
            remanent_http::agent().timeout_per_read(Some(timeout)).timeout_per_write(Some(timeout));
        if target.is_loopback() {
            config = config.proxy(None);
        }
        let (agent, policy) = (config.build().into(), Policy::new(endpoint));
        Ok(Self { agent, target, authorization, timeout, policy })
    }

    /// Sends a request until `read` accepts its reply or no more retries are allowed.
    pub fn post<T>(
        &self,
        request: &Map<String, Value>,
        mut read: impl FnMut(Body) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let is_stream = is_stream(request);
        let json = serde_json::to_string(request).expect("a JSON map can be written");
        let (start, mut delays) = (Instant::now(), self.policy.delays());
        loop {
            let mut failure = match self.send(&json, is_stream).and_then(&mut read) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure.with_account_faults(&json),
            };
            match delays.next().map(|delay| failure.retry_after.unwrap_or(delay)) {
                Some(delay)
                    if failure.is_retryable && self.policy.allows(delay, start.elapsed()) =>
                {
                    thread::sleep(delay);
                }
                _ => {
                    if let Cause::ErrorReply(refusal) = &mut failure.cause {
                        refusal.code.take_if(|code| !self.is_safe(code, &json));
                        refusal.param.take_if(|param| !request.contains_key(param));
                    }
                    return Err(failure);
                }
            }
        }
    }

    /// Converts a failure from [`Client::post`] to an error.
    pub fn error(&self, failure: Failure) -> Error {
        let outage = failure.is_outage();
        let (status, reason) = match failure.cause {
            Cause::Network(reason) => (None, reason),
            Cause::Reply(fault) => (None, format!("sent a reply that cannot be used: {fault}")),
            Cause::NoKey(variable) => (None, format!("needs a key; set {variable} or `api_key`")),
            Cause::ErrorReply(refusal) => {
                let status = refusal.status.map_or("with an error".into(), |n| n.to_string());
                let code = refusal.code.map(|code| format!(" ({code})")).unwrap_or_default();
                let param =
                    refusal.param.map(|name| format!(" about `{name}`")).unwrap_or_default();
                let advice = refusal.category.advice();
                (refusal.status, format!("answered {status}{code}{param}; {advice}"))
            }
        };
        Error::Remote {
            host: remanent_http::host_and_port(&self.target.url),
            status,
            reason,
            outage,
        }
    }

    /// Posts a request once or, without one, gets the URL. Any status is an answer.
    pub fn relay(
        &self,
        request: Option<&Map<String, Value>>,
        via: &str,
    ) -> Result<Response<Body>, Failure> {
        let Some(request) = request else {
            let get = self.agent.get(&self.target.url).header("via", via);
            return Ok(self.prepared(get, false)?.call()?);
        };
        let post = self.agent.post(&self.target.url).content_type("application/json");
        let json = serde_json::to_string(request).expect("a JSON map can be written");
        Ok(self.prepared(post.header("via", via), is_stream(request))?.send(&json)?)
    }

    /// The credentials that are sent with each request, which must never be shown.
    pub fn secrets(&self) -> Vec<String> {
        let url = &self.target.url;
        let login = url.authority().and_then(|it| Some(it.as_str().rsplit_once('@')?.0));
        let password = login.and_then(|login| login.rsplit(':').next());
        let pairs = url.query().unwrap_or_default().split('&');
        let values = pairs.filter_map(|pair| pair.rsplit('=').next());
        let key = self.target.key.as_deref();
        key.into_iter().chain(password).chain(values).map(Into::into).collect()
    }

    fn prepared<B>(
        &self,
        mut request: RequestBuilder<B>,
        is_stream: bool,
    ) -> Result<RequestBuilder<B>, Failure> {
        if let Some(variable) = self.target.missing_key {
            return Err(Failure::no_key(variable));
        }
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        let whole = self.timeout * if is_stream { TIMEOUTS_PER_STREAM } else { 1 };
        Ok(request.config().timeout_global(Some(whole)).build())
    }

    fn send(&self, json: &str, is_stream: bool) -> Result<Body, Failure> {
        let request = self.agent.post(&self.target.url).content_type("application/json");
        let (head, body) = self.prepared(request, is_stream)?.send(json)?.into_parts();
        if head.status.is_success() {
            return Ok(body);
        }
        // The status says enough if the body cannot be read.
        let mut error = Vec::new();
        let _ = body.into_reader().take(LONGEST_ERROR).read_to_end(&mut error);
        let failure =
            Failure::refusal(Some(head.status.as_u16()), &String::from_utf8_lossy(&error));
        Err(Failure { retry_after: retry_after(&head.headers, Timestamp::now()), ..failure })
    }

    /// Whether an error code is the provider's own, rather than something that it was sent.
    fn is_safe(&self, code: &str, request: &str) -> bool {
        let is_name = |c: char| c.is_ascii_alphabetic() || c == '_' || c == '.';
        let is_key = |key: &String| code.contains(key) || key.contains(code);
        code.len() <= LONGEST_CODE
            && code.chars().all(is_name)
            && !request.contains(code)
            && !self.target.key.as_ref().is_some_and(is_key)
    }
}

fn is_stream(request: &Map<String, Value>) -> bool {
    request.get("stream") == Some(&Value::Bool(true))
}

pub(super) type Events = EventReader<BufReader<BodyReader<'static>>>;

pub(super) fn has_events(body: &Body) -> bool {
    body.mime_type().is_some_and(|kind| kind.eq_ignore_ascii_case("text/event-stream"))
}

/// Reads a stream of at most `limit` bytes.
pub(super) fn read_events(body: Body, limit: u64) -> Events {
    EventReader::new(BufReader::new(body.into_with_config().limit(limit).reader()))
}

/// Reads a successful reply of at most `limit` bytes.
pub(super) fn read_json(body: Body, limit: u64) -> Result<Value, Failure> {
    let bytes = body.into_with_config().limit(limit).read_to_vec()?;
    parse_json(&String::from_utf8_lossy(&bytes))
}

/// Parses a reply or a piece of one, and finds any error in it.
pub(super) fn parse_json(text: &str) -> Result<Value, Failure> {
    let reply = serde_json::from_str(text).map_err(|_| Failure::reply("it is not JSON"))?;
    Failure::within(&reply).map_or(Ok(reply), Err)
}
