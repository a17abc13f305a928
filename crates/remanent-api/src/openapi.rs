//! The OpenAPI document, made from the table of operations.

use std::collections::BTreeMap;

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::{Code, Error, Form, Operation};

const DESCRIPTION: &str = "Memory for AI agents. Ids can be any text, so they go in the query \
    string or the body, and never in the path. Replies may gain fields in later releases.";

const IDS: [&str; 7] = ["user", "conversation", "id", "space", "collection", "workflow", "query"];

/// The OpenAPI 3.1 document of every operation.
pub fn openapi() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut requests = settings.clone().for_deserialize().into_generator();
    let mut replies = settings.for_serialize().into_generator();
    let error = replies.subschema_for::<Error>();

    let mut paths = json!({});
    for operation in Operation::all() {
        let method = operation.method.as_str().to_lowercase();
        paths[operation.path][method] = describe(operation, &mut requests, &mut replies);
    }
    // A type used in both requests and responses gets its request schema, which is the looser one.
    let mut schemas = BTreeMap::from_iter(replies.take_definitions(true));
    let mut inputs = requests.take_definitions(true);
    inputs.values_mut().for_each(require_ids);
    schemas.extend(inputs);
    let failure =
        json!({ "type": "object", "properties": { "error": error }, "required": ["error"] });
    schemas.insert("Failure".into(), failure);

    let mut document = json!({
        "openapi": "3.1.0",
        "info": { "title": "Remanent", "version": env!("CARGO_PKG_VERSION"), "description": DESCRIPTION },
        "security": [{ "key": [] }, {}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": { "Failure": {
                "description": failures(),
                "content": { "application/json": { "schema": { "$ref": "#/components/schemas/Failure" } } },
            } },
            "securitySchemes": { "key": {
                "type": "http",
                "scheme": "bearer",
                "description": "From `remanent keys create`. Until one is made, none is needed on loopback.",
            } },
        },
    });
    tidy(&mut document["paths"]);
    tidy(&mut document["components"]["schemas"]);
    document
}

fn describe(
    operation: &Operation,
    requests: &mut SchemaGenerator,
    replies: &mut SchemaGenerator,
) -> Value {
    let reply = (operation.reply)(replies);
    let content = match operation.form() {
        Form::Json | Form::Upload => json!({ "application/json": { "schema": reply } }),
        Form::Download => json!({ "application/x-ndjson": { "schema": reply } }),
        Form::Events => json!({ "text/event-stream": { "x-data-schema": reply } }),
    };
    let Operation { id, summary, group, writes, .. } = *operation;
    let mut entry = openapi_entry(id, summary, group, writes, content);
    let body = |kind: &str, schema: Value| json!({ "required": true, "content": { kind: { "schema": schema } } });
    if operation.takes_query() {
        entry["parameters"] = parameters((operation.fields)(requests).to_value()).into();
    } else {
        entry["requestBody"] = body("application/json", (operation.request)(requests).to_value());
    }
    if operation.form() == Form::Upload {
        let bytes = json!({ "type": "string", "format": "binary" });
        entry["requestBody"] = body("application/octet-stream", bytes);
    }
    entry
}

/// Describes a route, without its input. `content` has the reply's schema under its media type.
pub fn openapi_entry(id: &str, summary: &str, tag: &str, writes: bool, content: Value) -> Value {
    let failure = json!({ "$ref": "#/components/responses/Failure" });
    json!({
        "operationId": id,
        "summary": summary,
        "tags": [tag],
        "x-writes": writes,
        "responses": {
            "200": { "description": "Done.", "content": content },
            "4XX": failure,
            "5XX": failure,
        },
    })
}

/// Sets `minLength` on id fields, because the library rejects empty ids.
fn require_ids(object: &mut Value) {
    for name in IDS {
        if let Some(field) = object.get_mut("properties").and_then(|fields| fields.get_mut(name)) {
            field["minLength"] = 1.into();
        }
    }
}

fn parameters(mut object: Value) -> Vec<Value> {
    require_ids(&mut object);
    let required = object["required"].as_array().cloned().unwrap_or_default();
    let fields = object["properties"].as_object_mut().map(std::mem::take).unwrap_or_default();
    let parameter = |(name, mut schema): (String, Value)| {
        // A query string has no null.
        if let Some(kind) = schema["type"].get(0).cloned() {
            schema["type"] = kind;
        } else if let Some(inner) = schema.as_object_mut().and_then(|it| it.shift_remove("anyOf")) {
            schema["$ref"] = inner[0]["$ref"].clone();
        }
        let fields = schema.as_object_mut().map(std::mem::take).unwrap_or_default();
        let (description, schema): (Map<_, _>, Map<_, _>) = fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .partition(|(key, _)| key == "description");
        let required = required.iter().any(|it| *it == *name);
        let description = description.get("description");
        json!({ "name": name, "in": "query", "required": required, "description": description, "schema": schema })
    };
    fields.into_iter().map(parameter).collect()
}

fn failures() -> String {
    let row = |code: &Code| format!("| {} | `{code}` | {} |\n", code.status(), code.meaning());
    let rows: String = Code::ALL.iter().map(row).collect();
    format!("| Status | Code | Meaning |\n|---|---|---|\n{rows}")
}

/// Removes Rust-specific content from the schemas, such as doc comments' examples and links.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            if let Some(Value::String(text)) = fields.get_mut("description") {
                *text = plain(text);
            }
            if fields.get("format").and_then(Value::as_str).is_some_and(|it| it.starts_with("uint"))
            {
                fields.shift_remove("format");
            }
            if fields.get("default").is_some_and(Value::is_null) {
                fields.shift_remove("default");
            }
            fields.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        _ => {}
    }
}

fn plain(comment: &str) -> String {
    let (mut rest, mut text) = (comment.split("```").next().unwrap_or_default(), String::new());
    while let Some((before, link)) = rest.split_once('[')
        && let Some((label, after)) = link.split_once(']')
    {
        text.extend([before, label]);
        let target = after.strip_prefix('(').and_then(|target| target.split_once(')'));
        rest = target.map_or(after, |(_, after)| after);
    }
    text.push_str(rest);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
