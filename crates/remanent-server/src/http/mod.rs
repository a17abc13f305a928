//! The HTTP router and its middleware.

mod auth;
mod body;
mod connection_close;
mod events;
mod openapi;
mod operations;
mod reply;
mod status;
mod stream;

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::get;
use remanent_api::{Code, Error};

pub(crate) use self::auth::{AuthPolicy, Caller, KeyId};
pub(crate) use self::body::JsonBody;
pub(crate) use self::reply::Failure;
pub(crate) use self::stream::{Sink, streamed};
use crate::shared::Shared;
use crate::{console, mcp, observe, proxy};

/// A router over the server's shared state.
pub(crate) type Routes = Router<Arc<Shared>>;

pub(crate) fn router(shared: &Arc<Shared>) -> Router {
    let guarded = operations::routes()
        .merge(mcp::routes())
        .merge(proxy::routes())
        .route("/metrics", get(status::metrics))
        .route_layer(from_fn_with_state(Arc::clone(shared), auth::authenticate));
    // These routes expose no user data, so they need no key.
    let open = console::routes()
        .route("/healthz", get(status::health))
        .route("/openapi.json", get(openapi::serve));
    let failure =
        |code, cause: &'static str| move || async move { Failure(Error::new(code, cause)) };
    guarded
        .merge(open)
        .method_not_allowed_fallback(failure(
            Code::MethodNotAllowed,
            "this route does not take this method",
        ))
        .fallback(failure(Code::NotFound, "there is no such route: /openapi.json lists them"))
        .layer(from_fn(connection_close::close_if_body_unread))
        .layer(map_response(reply::add_security_headers))
        .layer(from_fn_with_state(Arc::clone(shared), observe::record_request))
        .with_state(Arc::clone(shared))
}
