//! A route for each operation in the table.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use remanent_api::{Error, Form, Input, Operation, Result};

use super::body::{JsonBody, Upload};
use super::stream::streamed;
use super::{Caller, Failure, Routes, events, reply};
use crate::proxy::embeddings;
use crate::shared::Shared;

pub(super) fn routes() -> Routes {
    Operation::all().iter().fold(Routes::new(), |routes, operation| {
        let method = MethodFilter::try_from(operation.method.clone()).expect("a standard method");
        let handler = move |State(shared), Extension(caller), request| async move {
            serve(operation, shared, caller, request).await.map_err(Failure)
        };
        routes.route(operation.path, on(method, handler))
    })
}

async fn serve(
    operation: &'static Operation,
    shared: Arc<Shared>,
    caller: Caller,
    request: Request,
) -> Result<Response> {
    caller.api.authorize(operation)?;
    let (limiter, (head, body)) = (shared.limiters.of(operation), request.into_parts());
    let header = |name| head.headers.get(name).map(|it| String::from_utf8_lossy(it.as_bytes()));
    let api = caller.api.clone().with_idempotency_key(header("idempotency-key").as_deref());
    let query = head.uri.query().unwrap_or_default().to_owned();
    check_input_location(operation, &query, &body)?;
    Ok(match operation.form() {
        Form::Json if operation.takes_query() => {
            let reply = limiter.run(move || api.call(operation, Input::Query(&query))).await?;
            budgeted(&shared, operation, reply)?
        }
        Form::Json => {
            let mut body = JsonBody::read(&shared, body).await?;
            if embeddings::may_forward(operation, &api) {
                let (own, is_for_upstream) = (api.clone(), embeddings::is_for_upstream);
                let forwards;
                (forwards, body) =
                    limiter.run(move || Ok((is_for_upstream(&own, &body), body))).await?;
                if forwards {
                    return embeddings::forward(&shared, api, &head.headers, body).await;
                }
            }
            let call = move || api.call(operation, body.measure(api.memory().limits())?);
            budgeted(&shared, operation, limiter.run(call).await?)?
        }
        Form::Upload => {
            let mut upload = Upload::new(&shared, body);
            let call = move || {
                let done = api.upload(operation, Input::Query(&query), &mut upload);
                upload.fault.map_or(done, Err)
            };
            reply::json(limiter.run(call).await?)
        }
        Form::Download => {
            let lines = streamed(limiter, shared.io_timeout(), move |sink| {
                api.download(operation, Input::Query(&query), sink)
            });
            reply::typed("application/x-ndjson", lines.await?)
        }
        Form::Events => {
            let query = events::resumed(query, header("last-event-id").as_deref());
            let own = Arc::clone(&shared);
            let events = streamed(limiter, shared.io_timeout(), move |sink| {
                let watcher = api.watch(operation, Input::Query(&query))?;
                let _ = events::follow(watcher, &own, &caller, sink);
                Ok(())
            });
            reply::typed("text/event-stream", events.await?)
        }
    })
}

/// Rejects input sent in the wrong place (query or body). Ignoring a filter would widen a deletion.
fn check_input_location(operation: &Operation, query: &str, body: &Body) -> Result<()> {
    if !operation.takes_query() && !query.is_empty() {
        return Err(Error::invalid(
            "this route takes its input as a JSON body, and no query string",
        ));
    }
    let takes_body = !operation.takes_query() || operation.form() == Form::Upload;
    if !takes_body && body.size_hint().upper() != Some(0) {
        return Err(Error::invalid("this route takes its input in the query string, and no body"));
    }
    Ok(())
}

/// Counts a response against the memory budget until the client has read it. A write has already
/// been applied, so its response is sent even over budget.
fn budgeted(shared: &Shared, operation: &Operation, reply: Vec<u8>) -> Result<Response> {
    let mut reservation = shared.budget.reserve();
    match reservation.grow(reply.len()) {
        Err(busy) if !operation.writes => Err(busy),
        _ => Ok(reply::json(reservation.attach_to(reply))),
    }
}
