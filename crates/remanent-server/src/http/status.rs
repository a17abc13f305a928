//! The health and metrics routes.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::response::Response;
use remanent::Memory;
use remanent::internal::keys;
use remanent_api::{Code, Error};

use super::{Caller, Failure, reply};
use crate::shared::Shared;

pub(super) const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Checks that the store responds. The route needs no key, so the error gives no details.
pub(super) async fn health(State(shared): State<Arc<Shared>>) -> Result<Response, Failure> {
    let memory = shared.root.memory().clone();
    let failed =
        |_| Error::new(Code::Unavailable, "the store does not answer: run `remanent doctor`");
    shared.limiters.keys.run(move || keys(&memory).any_made().map_err(failed)).await?;
    Ok(reply::json(r#"{"status":"ok"}"#))
}

pub(super) async fn metrics(
    State(shared): State<Arc<Shared>>,
    Extension(Caller { api, key, .. }): Extension<Caller>,
) -> Result<Response, Failure> {
    if key.is_some() && (api.tenant() != Memory::DEFAULT_TENANT || api.user().is_some()) {
        let cause = "metrics cover every tenant, so they need a key to the whole of `default`";
        return Err(Error::new(Code::Forbidden, cause).into());
    }
    Ok(reply::typed(METRICS_TYPE, shared.metrics.render(&shared)))
}
