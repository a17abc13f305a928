//! The proxy's part of the OpenAPI document. It names only the fields that the proxy reads.

use remanent_api::openapi_entry;
use serde_json::{Value, json};

use super::request::{CONVERSATION_HEADER, MEMORY_HEADER};

pub(crate) fn describe(paths: &mut Value) {
    let summary = "List the models of the server behind the proxy";
    paths["/v1/models"]["get"] = proxied("list_models", summary, false);

    let summary = "Have the configured model reply, with the user's memory";
    let mut chat = proxied("chat_completions", summary, true);
    chat["responses"]["200"]["content"]["text/event-stream"] = json!({});
    let text =
        |description: &str| json!({ "type": ["string", "null"], "description": description });
    let message = json!({ "type": "object", "properties": { "role": { "type": "string" } }, "required": ["role"] });
    let request = json!({
        "type": "object",
        "description": "OpenAI's request. Every other field is passed on as it is.",
        "properties": {
            "messages": { "type": "array", "items": message, "minItems": 1 },
            "model": text("Default: the configured one."),
            "user": text("Whose memory. Default: the key's user, or else `safety_identifier`. It is not passed on."),
            "safety_identifier": text("Stands in for `user`."),
            "stream": { "type": ["boolean", "null"], "description": "Reply with server-sent events." },
        },
        "required": ["messages"],
    });
    chat["requestBody"] =
        json!({ "required": true, "content": { "application/json": { "schema": request } } });
    chat["parameters"] = json!([
        {
            "name": CONVERSATION_HEADER,
            "in": "header",
            "description": "Where the turn is stored. Default: the thread is recognised from its earlier messages.",
            "schema": { "type": "string" },
        },
        {
            "name": MEMORY_HEADER,
            "in": "header",
            "description": "`recall` stores nothing, and `off` recalls nothing either.",
            "schema": { "type": "string", "enum": ["on", "recall", "off"], "default": "on" },
        },
    ]);
    paths["/v1/chat/completions"]["post"] = chat;
}

fn proxied(id: &str, summary: &str, writes: bool) -> Value {
    let reply = json!({ "type": "object", "description": "As the model's server gives it." });
    let content = json!({ "application/json": { "schema": reply } });
    let mut entry = openapi_entry(id, summary, "proxy", writes, content);
    let failure = json!({ "type": "object", "properties": { "error": { "type": "object" } }, "required": ["error"] });
    let failure = json!({
        "description": "One of Remanent's failures, or the model's server's with its own status.",
        "content": { "application/json": { "schema": failure } },
    });
    entry["responses"]["4XX"] = failure.clone();
    entry["responses"]["5XX"] = failure;
    entry
}
