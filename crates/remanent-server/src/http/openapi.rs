//! Builds the OpenAPI document: the API's operations plus the server's own routes.

use std::sync::LazyLock;

use axum::response::Response;
use remanent_api::openapi_entry;
use serde_json::{Value, json};

use super::reply;
use super::status::METRICS_TYPE;

/// Returns the OpenAPI 3.1 document served at `/openapi.json`.
fn openapi() -> Value {
    let mut document = remanent_api::openapi();
    let paths = &mut document["paths"];

    let status = json!({ "type": "object", "properties": { "status": { "const": "ok" } }, "required": ["status"] });
    let summary = "Say that the server is ready, and that its store answers";
    let content = json!({ "application/json": { "schema": status } });
    paths["/healthz"]["get"] = openapi_entry("get_health", summary, "server", false, content);
    paths["/healthz"]["get"]["security"] = json!([]);
    let summary = "Give figures for Prometheus";
    let content = json!({ METRICS_TYPE: { "schema": { "type": "string" } } });
    paths["/metrics"]["get"] = openapi_entry("get_metrics", summary, "server", false, content);
    crate::proxy::describe(paths);

    let mut headers = |path: &str, method: &str, name: &str, description: &str| {
        let header = json!({ "name": name, "in": "header", "description": description, "schema": { "type": "string" } });
        let own = &mut paths[path][method]["parameters"];
        *own = own.as_array().into_iter().flatten().cloned().chain([header]).collect();
    };
    for path in ["/v1/messages", "/v1/conversation/messages"] {
        headers(path, "post", "Idempotency-Key", "As `idempotency_key` in the body.");
    }
    headers("/v1/files/watch", "get", "Last-Event-ID", "As `cursor`.");
    document
}

pub(super) async fn serve() -> Response {
    static TEXT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", openapi()));
    reply::json(TEXT.as_str())
}
