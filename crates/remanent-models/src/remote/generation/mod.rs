//! Text generation through OpenAI's chat completions, which every provider here follows.

mod dialect;
mod reply;
mod request;

use parking_lot::Mutex;
use serde_json::{Map, Value};

use self::dialect::Dialect;
use super::transport::Client;
use super::{Endpoint, Provider};
use crate::{Generated, Generator, Prompt, Result};

const DUMMY_REPLY: &str = "----------";

/// A language model on a server.
///
/// It learns which forms of request the server refuses, so keep one for as long as possible.
pub struct RemoteGenerator {
    /// `None` for [`Provider::Dummy`].
    server: Option<Server>,
}

struct Server {
    client: Client,
    body: Map<String, Value>,
    dialect: Mutex<Dialect>,
}

impl RemoteGenerator {
    /// Checks the settings, without calling the server.
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        if endpoint.provider == Provider::Dummy {
            return Ok(Self { server: None });
        }
        let root = endpoint.provider.chat_root().ok_or_else(|| endpoint.cannot("generate text"))?;
        let client = Client::new(endpoint, &format!("{root}/chat/completions"))?;
        let body = endpoint.body()?;
        let dialect = Mutex::new(Dialect::of(endpoint.provider));
        Ok(Self { server: Some(Server { client, body, dialect }) })
    }
}

impl Generator for RemoteGenerator {
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated> {
        match (&self.server, on_delta) {
            (Some(server), Some(on_delta)) => server.generate(prompt, true, on_delta),
            (Some(server), None) => server.generate(prompt, false, &mut |_| {}),
            (None, on_delta) => {
                if let Some(on_delta) = on_delta {
                    DUMMY_REPLY.split_inclusive('-').for_each(on_delta);
                }
                Ok(Generated { text: DUMMY_REPLY.into(), ..Generated::default() })
            }
        }
    }
}

impl Server {
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        stream: bool,
        on_delta: &mut dyn FnMut(&str),
    ) -> Result<Generated> {
        let known = *self.dialect.lock();
        let (mut dialect, mut delivered) = (known, false);
        let mut body = request::build(&self.body, prompt, stream, dialect);
        loop {
            let result = self.client.post(&body, |reply| {
                let result = reply::read(reply, &mut |delta| {
                    delivered |= stream;
                    on_delta(delta);
                });
                result.map_err(|mut failure| {
                    failure.is_retryable &= !delivered;
                    failure
                })
            });
            let failure = match result {
                Ok(generated) => {
                    // Only a success proves that the form was at fault, rather than the input.
                    if dialect != known {
                        *self.dialect.lock() = dialect;
                    }
                    return Ok(generated);
                }
                Err(failure) => failure,
            };
            let next = (dialect.fallbacks(&failure))
                .map(|dialect| (dialect, request::build(&self.body, prompt, stream, dialect)))
                .find(|(_, next)| *next != body);
            match next {
                Some(next) if !delivered => (dialect, body) = next,
                _ => return Err(self.client.error(failure)),
            }
        }
    }
}
