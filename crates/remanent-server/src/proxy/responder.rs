//! Forwards the model's response to the caller, and stores the reply before the response ends.

use std::io::{self, Write};

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::Response;
use remanent_api::{Code, Error, Result};
use remanent_models::{Relayed, RelayedBody, RelayedEvents};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::exchange::Exchange;
use super::reply::Reply;
use super::request::CONVERSATION_HEADER;
use crate::http::{Sink, streamed};
use crate::shared::Shared;

/// Sends the response's headers and body to the caller.
pub(super) struct Responder<'a> {
    head: oneshot::Sender<Response<()>>,
    sink: &'a mut Sink,
}

/// Runs `work` under the limit on slow calls. `work` must either fail or forward a response.
pub(super) async fn respond(
    shared: &Shared,
    work: impl FnOnce(Responder<'_>) -> Result<()> + Send + 'static,
) -> Result<Response> {
    let (head, head_receiver) = oneshot::channel();
    let body = streamed(&shared.limiters.slow, shared.io_timeout(), move |sink| {
        if sink.is_closed() { Ok(()) } else { work(Responder { head, sink }) }
    });
    let body = body.await?;
    let head =
        head_receiver.await.map_err(|_| Error::new(Code::Internal, "the proxy gave no answer"))?;
    Ok(head.map(|()| body))
}

impl Responder<'_> {
    pub fn forward(self, relayed: Relayed<'_>, exchange: Option<Exchange>) {
        let Self { head, sink } = self;
        let _ = head.send(head_of(&relayed, exchange.as_ref()));
        let mut recorder = ReplyRecorder { exchange, reply: Reply::default() };
        // A write error means that the caller has disconnected.
        let _ = match relayed.body {
            RelayedBody::Json(whole) => {
                recorder.record(&whole);
                sink.write_all(whole.to_string().as_bytes())
            }
            RelayedBody::Events(events) => stream(*events, &mut recorder, sink),
        };
        recorder.store(false);
    }
}

/// Accumulates the reply, and stores it exactly once.
struct ReplyRecorder {
    exchange: Option<Exchange>,
    reply: Reply,
}

impl ReplyRecorder {
    fn record(&mut self, chunk: &Value) {
        self.reply.add(chunk);
        if self.reply.first_has_ended() || self.reply.has_failed() {
            self.store(!self.reply.has_failed());
        }
    }

    fn store(&mut self, is_whole: bool) {
        if let Some(exchange) = self.exchange.take() {
            exchange.finish(&self.reply.message(is_whole), is_whole);
        }
    }
}

/// Forwards a stream's events. Returning closes the upstream connection, which stops generation.
fn stream(
    events: RelayedEvents<'_>,
    recorder: &mut ReplyRecorder,
    sink: &mut Sink,
) -> io::Result<()> {
    // Flush the headers now, because the first chunk may be slow.
    let _nothing = sink.write(&[])?;
    for chunk in events {
        let chunk = match chunk {
            Ok(chunk) => chunk,
            // Every choice has ended, so only the usage chunk can be missing.
            Err(_) if recorder.reply.all_have_ended() => break,
            Err(cause) => {
                let error = Error::from(remanent::Error::from(cause));
                tracing::warn!(code = %error.code, "the model's stream broke off");
                json!({ "error": error })
            }
        };
        recorder.record(&chunk);
        sink.write_all(format!("data: {chunk}\n\n").as_bytes())?;
        if !chunk["error"].is_null() {
            return Ok(());
        }
    }
    recorder.store(true);
    sink.write_all(b"data: [DONE]\n\n")
}

fn head_of(relayed: &Relayed<'_>, exchange: Option<&Exchange>) -> Response<()> {
    let mut head = Response::new(());
    *head.status_mut() = StatusCode::from_u16(relayed.status).unwrap_or(StatusCode::BAD_GATEWAY);
    let media_type = match relayed.body {
        RelayedBody::Json(_) => "application/json",
        RelayedBody::Events(_) => "text/event-stream",
    };
    head.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    let passed = relayed.headers.iter().map(|(name, value)| (&**name, &**value));
    // Stops nginx from buffering the stream.
    let own = [("x-accel-buffering", "no")].into_iter();
    let own = own.chain(exchange.map(|it| (CONVERSATION_HEADER, it.conversation())));
    head.headers_mut().extend(passed.chain(own).filter_map(|(name, value)| {
        let name = HeaderName::from_bytes(name.as_bytes()).ok()?;
        Some((name, HeaderValue::from_bytes(value.as_bytes()).ok()?))
    }));
    head
}
