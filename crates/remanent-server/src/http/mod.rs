//! The routes.

mod body;
mod document;
mod events;
mod guard;
mod operations;
mod reply;
mod status;
mod stream;
mod unread;

use std::sync::Arc;

use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state, map_response};
use axum::routing::get;
use remanent_api::{Code, Error};

pub(crate) use self::body::JsonBody;
pub(crate) use self::document::entry;
pub(crate) use self::guard::{Caller, Guard, KeyId};
pub(crate) use self::reply::Failure;
pub(crate) use self::stream::{Sink, streamed};
use crate::shared::Shared;
use crate::{console, mcp, observe, proxy};

/// Routes that have the server's state.
pub(crate) type Routes = Router<Arc<Shared>>;

pub(crate) fn router(shared: &Arc<Shared>) -> Router {
    let guarded = operations::routes()
        .merge(mcp::routes())
        .merge(proxy::routes())
        .route("/metrics", get(status::metrics))
        .route_layer(from_fn_with_state(Arc::clone(shared), guard::identify));
    // These tell nothing about any memory.
    let open = console::routes()
        .route("/healthz", get(status::health))
        .route("/openapi.json", get(document::serve));
    let failure =
        |code, cause: &'static str| move || async move { Failure(Error::new(code, cause)) };
    guarded
        .merge(open)
        .method_not_allowed_fallback(failure(
            Code::MethodNotAllowed,
            "this route does not take this method",
        ))
        .fallback(failure(Code::NotFound, "there is no such route: /openapi.json lists them"))
        .layer(from_fn(unread::announce_close))
        .layer(map_response(reply::keep_private))
        .layer(from_fn_with_state(Arc::clone(shared), observe::note))
        .with_state(Arc::clone(shared))
}
