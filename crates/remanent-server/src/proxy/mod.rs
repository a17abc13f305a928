//! A proxy for OpenAI's chat completions API, which adds the user's memory to each request.

pub(crate) mod embeddings;
mod exchange;
mod openapi;
mod reply;
mod request;
mod responder;
mod thread;
mod turn;

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::VIA;
use axum::response::Response;
use axum::routing::{get, post};
use remanent::{Config, Endpoint, internal};
use remanent_api::{Code, Error, Result};
use remanent_models::Relay;

use self::exchange::Exchange;
pub(crate) use self::openapi::describe;
use self::request::{ChatRequest, ProxyOptions};
use self::responder::respond;
use crate::http::{Caller, Failure, JsonBody, Routes};
use crate::shared::Shared;

/// The upstream model server. Its client is created on first use.
pub(crate) struct Upstream {
    /// This server's `Via` header value, used to detect request loops.
    via: String,
    relay: OnceLock<Result<Relay>>,
}

pub(crate) fn routes() -> Routes {
    Routes::new().route("/v1/chat/completions", post(chat)).route("/v1/models", get(models))
}

async fn chat(
    State(shared): State<Arc<Shared>>,
    Extension(Caller { api, .. }): Extension<Caller>,
    request: Request,
) -> Result<Response, Failure> {
    api.require_writing()?;
    let (head, body) = request.into_parts();
    shared.upstream.refuse_loop(&head.headers)?;
    let options = ProxyOptions::of(&head.headers)?;
    let mut body = JsonBody::read(&shared, body).await?;
    let own = Arc::clone(&shared);
    let response = respond(&shared, move |responder| {
        let limits = api.memory().limits();
        let fields = body.measure(limits)?.parse(limits)?;
        drop(body.take());
        let mut request = ChatRequest::new(fields)?;
        let relay = own.upstream.relay(internal::config(api.memory()))?;
        request.default_to_model(relay.model());
        let exchange = Exchange::begin(&api, &options, &mut request)?;
        request.remove_user(&api);
        let relayed = relay.chat(request.fields()).map_err(remanent::Error::from)?;
        // Free the request's memory now, because a stream may last for minutes.
        drop((request, body));
        responder.forward(relayed, exchange);
        Ok(())
    });
    Ok(response.await?)
}

async fn models(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    shared.upstream.refuse_loop(&headers)?;
    let own = Arc::clone(&shared);
    let response = respond(&shared, move |responder| {
        let relay = own.upstream.relay(internal::config(own.root.memory()))?;
        responder.forward(relay.models().map_err(remanent::Error::from)?, None);
        Ok(())
    });
    Ok(response.await?)
}

impl Default for Upstream {
    fn default() -> Self {
        Self { via: format!("1.1 remanent-{}", random_id()), relay: OnceLock::new() }
    }
}

impl Upstream {
    fn relay(&self, config: &Config) -> Result<&Relay> {
        let connect = || {
            let cause = "the proxy has no model to pass requests to: start the server with --llm, \
                or set `llm` or `chat_llm`";
            let endpoint = endpoint(config).ok_or_else(|| Error::new(Code::Model, cause))?;
            Relay::new(endpoint, &self.via).map_err(|it| Error::new(Code::Model, it.to_string()))
        };
        self.relay.get_or_init(connect).as_ref().map_err(Clone::clone)
    }

    /// Rejects this server's own requests, as when it inherits the app's `OPENAI_BASE_URL`.
    fn refuse_loop(&self, headers: &HeaderMap) -> Result<()> {
        let mut hops = headers.get_all(VIA).iter().filter_map(|via| via.to_str().ok());
        if hops.any(|via| via.contains(&self.via)) {
            let cause = "the model's URL leads back to this server: give its own with --llm-url";
            return Err(Error::new(Code::Model, cause));
        }
        Ok(())
    }
}

fn endpoint(config: &Config) -> Option<&Endpoint> {
    match &config.chat_llm {
        Some(name) => config.llms.get(name),
        None => config.llm.as_ref(),
    }
}

fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}
