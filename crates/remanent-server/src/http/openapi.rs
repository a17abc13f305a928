//! Builds the OpenAPI document: the API's operations plus the server's own routes.

use std::sync::LazyLock;

use axum::response::Response;
use serde_json::{Value, json};

use super::reply;
use super::status::METRICS_TYPE;

/// Returns the OpenAPI 3.1 document served at `/openapi.json`.
fn openapi() -> Value {
    let mut document = remanent_api::openapi();
    let paths = &mut document["paths"];

    let status = json!({ "type": "object", "properties": { "status": { "const": "ok" } }, "required": ["status"] });
    let summary = "Say that the server is ready, and that its store answers";
    paths["/healthz"]["get"] = entry("get_health", summary, "application/json", status);
    paths["/healthz"]["get"]["security"] = json!([]);
    let summary = "Give figures for Prometheus";
    paths["/metrics"]["get"] =
        entry("get_metrics", summary, METRICS_TYPE, json!({ "type": "string" }));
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

pub(crate) fn entry(id: &str, summary: &str, media_type: &str, schema: Value) -> Value {
    let failure = json!({ "$ref": "#/components/responses/Failure" });
    json!({
        "operationId": id,
        "summary": summary,
        "tags": ["server"],
        "x-writes": false,
        "responses": {
            "200": { "description": "Done.", "content": { media_type: { "schema": schema } } },
            "4XX": failure,
            "5XX": failure,
        },
    })
}

pub(super) async fn serve() -> Response {
    static TEXT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", openapi()));
    reply::json(TEXT.as_str())
}
