//! Logs and metrics. Neither holds a user's id or text, a query string or a secret.

mod logs;
mod metrics;

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::Response;

pub use self::logs::{LogFormat, start_logging};
pub(crate) use self::metrics::Metrics;
use crate::shared::Shared;

/// Logs each request and records its metrics, once the response headers are ready.
pub(crate) async fn record_request(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Response {
    let started = Instant::now();
    // An unknown path or method is arbitrary client input, so it is recorded as "other".
    let route = request.extensions().get::<MatchedPath>().cloned();
    let known = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
    let method = known.into_iter().find(|it| request.method().as_str() == *it).unwrap_or("other");
    let response = next.run(request).await;
    let (route, took) = (route.as_ref().map_or("other", MatchedPath::as_str), started.elapsed());
    shared.metrics.record(method, route, response.status().as_u16(), took);
    logs::record(method, route, &response, took);
    response
}
