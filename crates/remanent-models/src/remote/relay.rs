//! Passes another program's requests to a server as they are, and its answers back.

use serde_json::{Map, Value, json};
use ureq::Body;
use ureq::http::Response;

use super::Endpoint;
use super::transport::{Client, Events, Failure, LONGEST_ERROR, has_events, read_events};
use crate::Result;

const LONGEST_REPLY: u64 = 64 << 20;
const LONGEST_STREAM: u64 = 256 << 20;
/// A shorter one is a placeholder, and would be found in any word.
const SHORTEST_SECRET: usize = 4;
/// How the names of the headers that a caller can act on begin.
const PASSED_HEADERS: [&str; 4] = ["retry-after", "x-ratelimit-", "x-request-id", "x-should-retry"];

/// A server with OpenAI's routes. Nothing is retried, since the caller has its own policy.
pub struct Relay {
    chat: Client,
    embeddings: Client,
    models: Client,
    model: String,
    via: String,
    secrets: Vec<String>,
}

/// A server's answer, of any status. No error in it holds the endpoint's key.
pub struct Relayed<'a> {
    /// Its HTTP status.
    pub status: u16,
    /// Its request id, and its headers about retries and rate limits.
    pub headers: Vec<(String, String)>,
    /// Its body.
    pub body: RelayedBody<'a>,
}

/// The body of a server's answer. An error is always an object whose `error` is an object.
pub enum RelayedBody<'a> {
    /// A whole reply, or an error.
    Json(Value),
    /// A stream.
    Events(Box<RelayedEvents<'a>>),
}

/// The chunks of a stream, which ends at `[DONE]`. A chunk may be an error.
pub struct RelayedEvents<'a> {
    relay: &'a Relay,
    events: Events,
}

impl Relay {
    /// Checks the settings, without calling the server. `via` goes in each request's `Via` header.
    pub fn new(endpoint: &Endpoint, via: &str) -> Result<Self> {
        let root = endpoint.provider.chat_root().ok_or_else(|| endpoint.cannot("be proxied"))?;
        let chat = Client::new(endpoint, &format!("{root}/chat/completions"))?;
        let embeddings = Client::new(endpoint, &format!("{root}/embeddings"))?;
        let models = Client::new(endpoint, &format!("{root}/models"))?;
        let mut secrets = chat.secrets();
        secrets.retain(|secret| secret.len() >= SHORTEST_SECRET);
        Ok(Self {
            chat,
            embeddings,
            models,
            model: endpoint.model.clone(),
            via: via.into(),
            secrets,
        })
    }

    /// The model that the endpoint names.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// Asks for a chat completion.
    pub fn chat(&self, request: &Map<String, Value>) -> Result<Relayed<'_>> {
        self.ask(&self.chat, Some(request))
    }

    /// Asks for embeddings.
    pub fn embeddings(&self, request: &Map<String, Value>) -> Result<Relayed<'_>> {
        self.ask(&self.embeddings, Some(request))
    }

    /// Asks for the list of models.
    pub fn models(&self) -> Result<Relayed<'_>> {
        self.ask(&self.models, None)
    }

    fn ask(&self, route: &Client, request: Option<&Map<String, Value>>) -> Result<Relayed<'_>> {
        let answer = route.relay(request, &self.via);
        answer.and_then(|answer| self.read(answer)).map_err(|failure| route.error(failure))
    }

    fn read(&self, answer: Response<Body>) -> Result<Relayed<'_>, Failure> {
        let (head, body) = answer.into_parts();
        let status = head.status.as_u16();
        let body = match status {
            200..=299 if has_events(&body) => {
                let events = read_events(body, LONGEST_STREAM);
                RelayedBody::Events(Box::new(RelayedEvents { relay: self, events }))
            }
            200..=299 => {
                let bytes = body.into_with_config().limit(LONGEST_REPLY).read_to_vec()?;
                RelayedBody::Json(self.parse(&String::from_utf8_lossy(&bytes))?)
            }
            400..=599 => {
                let bytes = body.into_with_config().limit(LONGEST_ERROR).read_to_vec();
                // An authentication error may quote the key, and a body that is not JSON is no use
                // to a client.
                let error = serde_json::from_slice(&bytes.unwrap_or_default()).ok();
                let error = error.filter(|_| !matches!(status, 401 | 407)).unwrap_or_else(|| {
                    let cause = self.chat.error(Failure::refusal(Some(status), ""));
                    json!({ "code": "model", "message": format!("the model's server at {cause}") })
                });
                RelayedBody::Json(self.as_error(error))
            }
            _ => {
                return Err(Failure::reply("it is a redirect, so give the final address as `url`"));
            }
        };
        let headers = head.headers.iter().filter_map(|(name, value)| {
            let is_passed = PASSED_HEADERS.iter().any(|start| name.as_str().starts_with(start));
            Some((name.to_string(), value.to_str().ok().filter(|_| is_passed)?.to_owned()))
        });
        Ok(Relayed { status, headers: headers.collect(), body })
    }

    fn parse(&self, text: &str) -> Result<Value, Failure> {
        let reply = serde_json::from_str(text).ok().filter(Value::is_object);
        let reply = reply.ok_or_else(|| Failure::reply("it is not a JSON object"))?;
        Ok(if Failure::within(&reply).is_some() { self.as_error(reply) } else { reply })
    }

    /// Any provider's error in OpenAI's shape, without secrets.
    fn as_error(&self, mut error: Value) -> Value {
        self.hide_secrets(&mut error);
        if let Some([only]) = error.as_array_mut().map(Vec::as_mut_slice) {
            error = only.take();
        }
        match error.get("error").unwrap_or(&error) {
            Value::Object(_) if error["error"].is_object() => error,
            Value::String(message) => json!({ "error": { "message": message } }),
            _ if error.is_object() => json!({ "error": error }),
            other => json!({ "error": { "message": other.to_string() } }),
        }
    }

    fn hide_secrets(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                self.secrets.iter().for_each(|secret| *text = text.replace(secret, "<hidden>"));
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_secrets(item)),
            Value::Object(fields) => {
                fields.retain(|name, _| !self.secrets.iter().any(|secret| name.contains(secret)));
                fields.values_mut().for_each(|field| self.hide_secrets(field));
            }
            _ => {}
        }
    }
}

impl Iterator for RelayedEvents<'_> {
    type Item = Result<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        let chunk = match self.events.next_with_data() {
            Ok(Some(event)) if event.is_error => {
                let error = serde_json::from_str(&event.data).unwrap_or(Value::String(event.data));
                Ok(self.relay.as_error(error))
            }
            Ok(Some(event)) if event.data.trim() == "[DONE]" => return None,
            Ok(Some(event)) => self.relay.parse(&event.data),
            Ok(None) => Err(Failure::disconnected()),
            Err(cause) => Err(cause.into()),
        };
        Some(chunk.map_err(|failure| self.relay.chat.error(failure)))
    }
}
