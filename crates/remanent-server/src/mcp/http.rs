//! MCP over streamable HTTP. It is stateless, so that any of several servers can answer.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::post;
use futures_util::FutureExt;
use futures_util::future::maybe_done;
use remanent_api::{Api, Code, Error, Input, Result};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Handler;
use crate::http::{Caller, Failure, JsonBody, Routes};
use crate::shared::Shared;

/// The query parameters of the MCP URL.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Options {
    user: Option<String>,
}

pub(crate) fn routes() -> Routes {
    Routes::new().route("/mcp", post(serve))
}

async fn serve(
    State(shared): State<Arc<Shared>>,
    Extension(Caller { api, .. }): Extension<Caller>,
    request: Request,
) -> Result<Response, Failure> {
    let ((head, body), limits) = (request.into_parts(), *api.memory().limits());
    let user = user(&api, head.uri.query().unwrap_or_default())?;
    let handler = Handler::new(api, &user, Arc::clone(&shared.limiters))?;
    // Authentication has already checked Host and Origin for requests that have no key.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .disable_allowed_origins()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limits.request_bytes);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);

    let mut body = JsonBody::read(&shared, body).await?;
    let begin = move || {
        body.measure(&limits)?;
        let request = Request::from_parts(head, Body::from(body.take()));
        let mut reply = Box::pin(maybe_done(async move { service.handle(request).await }));
        // Poll once here: the first poll parses the body, which must not block a network thread.
        reply.as_mut().now_or_never();
        Ok((reply, body))
    };
    let (mut reply, _reservation) = shared.limiters.reads.run(begin).await?;
    reply.as_mut().await;
    let reply = reply.as_mut().take_output();
    Ok(reply.ok_or_else(|| Error::new(Code::Internal, "MCP gave no reply"))?.map(Body::new))
}

fn user(api: &Api, query: &str) -> Result<String> {
    let Options { user } = Input::Query(query).parse(api.memory().limits())?;
    user.or_else(|| api.user().map(Into::into)).ok_or_else(|| {
        Error::invalid("say whose memory it is: use /mcp?user=ID, or a key that is bound to a user")
    })
}
