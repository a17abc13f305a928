//! Forwards requests for an app's own embedding model, which share its base URL with its chats.

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::response::Response;
use remanent::internal;
use remanent_api::{Api, Operation, Result, from_json};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::endpoint;
use super::responder::respond;
use crate::http::JsonBody;
use crate::shared::Shared;

/// The operation that answers for Remanent's own model.
const OPERATION: &str = "embed";

#[derive(Deserialize)]
struct Named {
    model: String,
    dimensions: Option<IgnoredAny>,
}

/// Whether the body of a request for this operation is worth checking with [`is_for_upstream`].
pub(crate) fn may_forward(operation: &Operation, api: &Api) -> bool {
    operation.id == OPERATION && endpoint(internal::config(api.memory())).is_some()
}

/// Whether there is an upstream server, and the request names a model that only it can run.
pub(crate) fn is_for_upstream(api: &Api, body: &JsonBody) -> bool {
    let config = internal::config(api.memory());
    let (Some(upstream), Ok(named)) = (endpoint(config), from_json::<Named>(body.bytes())) else {
        return false;
    };
    // If both use one model on one server, only that server can shorten vectors or read tokens.
    let is_shared = config.embedding.as_ref().is_some_and(|own| {
        (own.provider, &own.url, &own.model) == (upstream.provider, &upstream.url, &named.model)
    });
    !internal::is_embedding_model(api.memory(), &named.model)
        || (is_shared && (named.dimensions.is_some() || has_tokens(body)))
}

fn has_tokens(body: &JsonBody) -> bool {
    #[derive(Deserialize)]
    struct Input<T> {
        #[serde(rename = "input")]
        _input: T,
    }
    from_json::<Input<Vec<u32>>>(body.bytes()).is_ok()
        || from_json::<Input<Vec<Vec<u32>>>>(body.bytes()).is_ok()
}

pub(crate) async fn forward(
    shared: &Arc<Shared>,
    api: Api,
    headers: &HeaderMap,
    mut body: JsonBody,
) -> Result<Response> {
    // Like a chat, it spends the upstream account's credit.
    api.require_writing()?;
    shared.upstream.refuse_loop(headers)?;
    let own = Arc::clone(shared);
    let response = respond(shared, move |responder| {
        let limits = api.memory().limits();
        let mut request: Map<String, Value> = body.measure(limits)?.parse(limits)?;
        request.shift_remove("user");
        let relay = own.upstream.relay(internal::config(api.memory()))?;
        responder.forward(relay.embeddings(&request).map_err(remanent::Error::from)?, None);
        Ok(())
    });
    response.await
}
