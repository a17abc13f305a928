//! Request logging: one line on standard error for each request.

use std::time::Duration;

use axum::response::Response;
use remanent_api::{Code, Error};
use serde::Deserialize;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::http::KeyId;

/// How log lines are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogFormat {
    /// `name=value` pairs, for people.
    Text,
    /// One object a line.
    Json,
    /// No logging.
    Off,
}

/// Sends the server's log to standard error, for the rest of the process.
pub fn start_logging(format: LogFormat) {
    // Log only this crate's events and the library's. Those of other crates may contain user text.
    let ours = [env!("CARGO_CRATE_NAME"), "remanent::"].map(|target| (target, Level::INFO));
    let ours = Targets::new().with_targets(ours);
    let registry = tracing_subscriber::registry().with(ours);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let _ = match format {
        LogFormat::Text => registry.with(lines).try_init(),
        LogFormat::Json => registry.with(lines.json().flatten_event(true)).try_init(),
        LogFormat::Off => Ok(()),
    };
    // Omit a panic's message, which may contain user text.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(tracing::field::display), "panicked");
    }));
}

pub(super) fn record(method: &str, route: &str, response: &Response, took: Duration) {
    let (status, error) = (response.status().as_u16(), response.extensions().get::<Error>());
    let key = response.extensions().get::<KeyId>().map(|id| &*id.0);
    let code = error.map(|error| tracing::field::display(error.code));
    let milliseconds = took.as_micros() as f64 / 1000.0;
    if status >= 500 {
        let cause = error.filter(|it| is_safe_to_log(it.code)).map(|it| &*it.message);
        tracing::error!(method, route, status, milliseconds, key, code, cause, "request");
    } else if !matches!(route, "/healthz" | "/metrics") || status != 200 {
        tracing::info!(method, route, status, milliseconds, key, code, "request");
    }
}

/// Returns false for errors that may quote user text, such as those of models and custom workers.
fn is_safe_to_log(code: Code) -> bool {
    matches!(code, Code::Store | Code::StoreFull | Code::NewerFormat | Code::Internal | Code::Io)
}
