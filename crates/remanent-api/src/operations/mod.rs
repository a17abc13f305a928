//! The operations. Each group's file has its routes, input types and handlers.

mod conversations;
mod embeddings;
mod facts;
mod files;
mod messages;
mod recall;
mod state;
mod transfer;
mod users;
mod vectors;
mod work;
mod writing;

use http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::writing::Waiters;
use crate::Operation;
use crate::operation::Route;

pub(crate) fn table() -> Vec<Operation> {
    let groups = [
        ("messages", writing::rows()),
        ("messages", messages::rows()),
        ("recall", recall::rows()),
        ("facts", facts::rows()),
        ("users", users::rows()),
        ("users", transfer::rows()),
        ("work", work::rows()),
        ("conversations", conversations::rows()),
        ("state", state::rows()),
        ("vectors", vectors::rows()),
        ("vectors", embeddings::rows()),
        ("files", files::rows()),
    ];
    let rows = groups.into_iter().flat_map(|(group, rows)| {
        rows.into_iter().map(move |operation| Operation { group, ..operation })
    });
    rows.collect()
}

fn route(method: Method, path: &'static str, id: &'static str) -> Route {
    Route { id, method, path }
}

fn default_limit() -> usize {
    100
}

/// No input, or nothing to report.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

/// A whole list.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
struct List<T> {
    items: Vec<T>,
}

/// A whole list of names.
#[derive(Serialize, JsonSchema)]
struct Names {
    items: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Count {
    count: u64,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    /// How many there were.
    deleted: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneUser {
    /// Whose memory.
    user: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnyUser {
    /// Whose memory. Default: all that the key reaches.
    user: Option<String>,
}
