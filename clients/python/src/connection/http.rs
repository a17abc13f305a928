//! The API's operations on a server.

use std::fs::File;
use std::io::{self, Read, Write};
use std::thread;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use remanent_api::{Code, Error, Form, Operation, Result};
use serde_json::{Map, Value};
use ureq::http::{HeaderValue, Request, Response, Uri, header};
use ureq::{Agent, AsSendBody, Body};

use super::events::Events;
use crate::json::parse;

/// A write may be told to wait for 300 seconds.
const USUAL_TIMEOUT: Duration = Duration::from_secs(330);
/// A stream of events that has not even had a keep-alive for this long is taken for dead.
const STREAM_TIMEOUT: Duration = Duration::from_secs(60);
const BUSY_BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(50))
    .with_factor(4.0)
    .with_max_delay(Duration::from_secs(1))
    .with_max_times(4);
const LONGEST_ERROR: u64 = 64 << 10;
/// A server can refuse a body of this size before it is sent, rather than by hanging up.
const LARGE_BODY: usize = 1 << 20;

pub struct Server {
    agent: Agent,
    /// Without a final slash.
    base: String,
    host: String,
    authorization: Option<HeaderValue>,
    timeout: Option<Duration>,
}

impl Server {
    /// Checks the settings, without calling the server.
    pub fn new(url: &str, api_key: Option<&str>, timeout: Option<f64>) -> Result<Self> {
        let uri = url.parse::<Uri>().ok().filter(|_| !url.contains(['?', '#', '@']));
        let authority = uri.and_then(|uri| uri.authority().cloned()).ok_or_else(|| {
            Error::invalid("a server's URL is like http://HOST:PORT, and its key goes in `api_key`")
        })?;
        let authorization = api_key.map(|key| {
            remanent_http::secret_header(&format!("Bearer {}", key.trim()))
                .ok_or_else(|| Error::invalid("`api_key` has a character that no key has"))
        });
        let timeout = timeout.map(|seconds| {
            let timeout =
                (0.001..=1e9).contains(&seconds).then(|| Duration::from_secs_f64(seconds));
            timeout.ok_or_else(|| Error::invalid("`timeout` must be from 0.001 to 1e9 seconds"))
        });
        Ok(Self {
            agent: agent(authority.host()),
            base: url.trim_end_matches('/').into(),
            host: authority.to_string(),
            authorization: authorization.transpose()?,
            timeout: timeout.transpose()?,
        })
    }

    pub fn call(&self, operation: &Operation, input: &str, file: Option<&File>) -> Result<String> {
        let body = self.send(operation, input, file, "application/json")?;
        let mut reply = String::new();
        body.into_reader().read_to_string(&mut reply).map_err(|cause| self.no_reply(cause))?;
        Ok(reply)
    }

    pub fn download(&self, operation: &Operation, input: &str, to: &mut dyn Write) -> Result<()> {
        let body = self.send(operation, input, None, "application/x-ndjson")?;
        io::copy(&mut body.into_reader(), to)
            .map(drop)
            .map_err(|cause| Error::new(Code::Io, format!("the download broke off: {cause}")))
    }

    pub fn watch(&self, operation: &Operation, input: &str) -> Result<Events> {
        Events::read(self.send(operation, input, None, "text/event-stream")?.into_reader())
    }

    /// Retries only a `busy` error, which guarantees that nothing was changed.
    fn send(
        &self,
        operation: &Operation,
        input: &str,
        file: Option<&File>,
        reply_type: &str,
    ) -> Result<Body> {
        let mut delays = BUSY_BACKOFF.build().filter(|_| file.is_none());
        let query = if operation.takes_query() { query(input)? } else { String::new() };
        loop {
            let response = match file {
                Some(file) => {
                    self.exchange(operation, &query, Some("application/octet-stream"), true, file)
                }
                None if operation.takes_query() => {
                    self.exchange(operation, &query, None, false, ())
                }
                None => {
                    let is_large = input.len() >= LARGE_BODY;
                    self.exchange(operation, &query, Some("application/json"), is_large, input)
                }
            }?;
            if response.status().is_success() {
                let body = response.into_body();
                let is_expected = body.mime_type() == Some(reply_type);
                return if is_expected { Ok(body) } else { Err(self.unexpected_reply(200)) };
            }
            match (self.error_in(response), delays.next()) {
                (Error { code: Code::Busy, .. }, Some(delay)) => thread::sleep(delay),
                (error, _) => return Err(error),
            }
        }
    }

    fn exchange(
        &self,
        operation: &Operation,
        query: &str,
        content_type: Option<&str>,
        expect_continue: bool,
        body: impl AsSendBody,
    ) -> Result<Response<Body>> {
        let uri = format!("{}{}{query}", self.base, operation.path);
        let mut request = Request::builder().method(operation.method.as_str()).uri(uri);
        if let Some(authorization) = &self.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        if let Some(content_type) = content_type {
            request = request.header(header::CONTENT_TYPE, content_type);
        }
        if expect_continue {
            request = request.header(header::EXPECT, "100-continue");
        }
        let request = request.body(body);
        let request = request.map_err(|_| Error::invalid("the input is too long for a URL"))?;
        let timeout = match operation.form() {
            Form::Events => Some(STREAM_TIMEOUT),
            _ => self.timeout.or((!operation.is_slow).then_some(USUAL_TIMEOUT)),
        };
        let request = self.agent.configure_request(request);
        let request = request.timeout_per_read(timeout).timeout_per_write(timeout).build();
        self.agent.run(request).map_err(|cause| self.no_reply(cause))
    }

    fn error_in(&self, response: Response<Body>) -> Error {
        let status = response.status().as_u16();
        let reply = response.into_body().into_reader().take(LONGEST_ERROR);
        let reply: Value = serde_json::from_reader(reply).unwrap_or_default();
        let Some(message) = reply["error"]["message"].as_str() else {
            return self.unexpected_reply(status);
        };
        // A later release may have more codes.
        let code = serde_json::from_value(reply["error"]["code"].clone());
        Error::new(code.unwrap_or(Code::Internal), message)
    }

    fn unexpected_reply(&self, status: u16) -> Error {
        let text = format!("{} answered with status {status}, but not as Remanent does", self.host);
        Error::new(Code::Unavailable, text)
    }

    fn no_reply(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(Code::Unavailable, format!("no reply from {}: {cause}", self.host))
    }
}

fn agent(host: &str) -> Agent {
    let config =
        remanent_http::agent().user_agent(concat!("remanent-python/", env!("CARGO_PKG_VERSION")));
    (if remanent_http::is_loopback(host) { config.proxy(None) } else { config }).build().into()
}

/// The query string that stands for a JSON object, with its `?`.
fn query(input: &str) -> Result<String> {
    let mut query = form_urlencoded::Serializer::for_suffix(String::from("?"), 1);
    for (name, value) in parse::<Map<String, Value>>(input)? {
        for item in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            match item {
                Value::Null => {}
                Value::String(text) => _ = query.append_pair(&name, text),
                Value::Bool(_) | Value::Number(_) => {
                    _ = query.append_pair(&name, &item.to_string())
                }
                _ => return Err(Error::invalid(format!("`{name}` cannot be nested"))),
            }
        }
    }
    Ok(query.finish())
}
