//! The settings of a model on a server.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

use super::Provider;
use super::transport::without_secrets;
use crate::{Error, Result};

/// A model on a server, and how to call it.
///
/// ```
/// use remanent_models::{Endpoint, Provider};
///
/// let ollama = Endpoint::new(Provider::OpenAi, "qwen3:8b")
///     .url("http://localhost:11434/v1")
///     .param("temperature", 0.2);
/// ```
#[derive(Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Endpoint {
    /// The protocol.
    pub provider: Provider,
    /// The base URL. The default is the provider's own, which for OpenAI gives way to
    /// `OPENAI_BASE_URL` or `OPENAI_API_BASE`.
    pub url: Option<String>,
    /// The model's name on the server.
    pub model: String,
    /// The key. The default is the provider's variable, such as `OPENAI_API_KEY`, which is sent
    /// only to the provider's own host or the one in its URL variable. A local server needs none.
    pub api_key: Option<String>,
    /// The name of a variable that holds the key for `url`.
    pub api_key_env: Option<String>,
    /// The longest wait for a reply, or for the next piece of a streamed one. Two minutes by
    /// default; seconds in files.
    #[serde(deserialize_with = "seconds")]
    pub timeout: Duration,
    /// How many times a transient failure is retried. Three by default.
    pub max_retries: u32,
    /// The nth retry waits n times this, unless the server names a wait. One second by default;
    /// seconds in files.
    #[serde(deserialize_with = "seconds")]
    pub retry_interval: Duration,
    /// The most texts to embed or rerank in one request, within the provider's limit.
    pub batch_size: Option<usize>,
    /// Sent to the provider as they are.
    pub params: Map<String, Value>,
}

impl Default for Endpoint {
    fn default() -> Self {
        Self::new(Provider::default(), "")
    }
}

impl Endpoint {
    /// A provider's model, with the default settings.
    pub fn new(provider: Provider, model: impl Into<String>) -> Self {
        Self {
            provider,
            url: None,
            model: model.into(),
            api_key: None,
            api_key_env: None,
            timeout: Duration::from_secs(120),
            max_retries: 3,
            retry_interval: Duration::from_secs(1),
            batch_size: None,
            params: Map::new(),
        }
    }

    /// Sets the base URL.
    pub fn url(self, url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..self }
    }

    /// Sets the key.
    pub fn api_key(self, key: impl Into<String>) -> Self {
        Self { api_key: Some(key.into()), ..self }
    }

    /// Sets the longest wait for a reply.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets how many times a failure is retried.
    pub fn max_retries(self, max_retries: u32) -> Self {
        Self { max_retries, ..self }
    }

    /// Sets the wait before the first retry.
    pub fn retry_interval(self, retry_interval: Duration) -> Self {
        Self { retry_interval, ..self }
    }

    /// Sets the most texts in one request.
    pub fn batch_size(self, batch_size: usize) -> Self {
        Self { batch_size: Some(batch_size), ..self }
    }

    /// Adds a parameter for the provider.
    pub fn param(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.params.insert(name.into(), value.into());
        self
    }

    /// What every request starts from: the model's name and the parameters.
    pub(super) fn body(&self) -> Result<Map<String, Value>> {
        if self.model.trim().is_empty() {
            return Err(Error::endpoint("`model` is empty; give the model's name on the server"));
        }
        let mut body = self.params.clone();
        body.insert("model".into(), self.model.as_str().into());
        Ok(body)
    }

    pub(super) fn cannot(&self, task: &str) -> Error {
        Error::endpoint(format!("the provider `{}` cannot {task}; choose another", self.provider))
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("provider", &self.provider)
            .field("url", &self.url.as_deref().map(without_secrets))
            .field("model", &self.model)
            .field("api_key", &self.api_key.as_ref().map(|_| "<hidden>"))
            .field("api_key_env", &self.api_key_env.as_deref().map(variable_name))
            .field("timeout", &self.timeout)
            .field("max_retries", &self.max_retries)
            .field("retry_interval", &self.retry_interval)
            .field("batch_size", &self.batch_size)
            .field("params", &self.params.keys().collect::<Vec<_>>())
            .finish()
    }
}

/// A variable's name, unless it looks like a key that was put in the wrong setting.
pub(super) fn variable_name(name: &str) -> &str {
    let usual = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    if name.chars().all(usual) { name } else { "<hidden>" }
}

fn seconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    let seconds = f64::deserialize(deserializer)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        de::Error::invalid_value(de::Unexpected::Float(seconds), &"zero or more seconds")
    })
}
