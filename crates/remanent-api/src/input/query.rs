//! Converts a query string to a JSON object.

use std::collections::BTreeMap;

use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};

use crate::{Error, Result};

/// The type of each of an operation's query parameters.
pub(crate) struct Parameters(BTreeMap<String, ParameterType>);

#[derive(Clone, Copy)]
enum ParameterType {
    Text,
    /// A number, `true` or `false`.
    Literal,
    /// A list of strings, written by repeating the name.
    List,
}

impl Parameters {
    pub fn of(schema: fn(&mut SchemaGenerator) -> Schema) -> Self {
        let schema = schema(&mut SchemaGenerator::default());
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let parameter_type =
            |field: &Value| match field["type"].as_str().or(field["type"][0].as_str()) {
                Some("integer" | "number" | "boolean") => ParameterType::Literal,
                Some("array") => ParameterType::List,
                _ => ParameterType::Text,
            };
        Self(fields.map(|(name, field)| (name.clone(), parameter_type(field))).collect())
    }

    /// Unknown or mistyped parameters are kept, so that deserialisation reports them.
    pub fn read(&self, query: &str) -> Result<Value> {
        let mut object = Map::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, text) = pair.split_once('=').unwrap_or((pair, ""));
            let (name, text) = (decode(name)?, decode(text)?);
            let parameter_type = self.0.get(&name).copied();
            let value = match parameter_type {
                // Clients often request the first page with an empty `?cursor=`.
                _ if text.is_empty() && matches!(&*name, "cursor" | "limit" | "as_of") => continue,
                Some(ParameterType::Literal) => literal(&text).unwrap_or(Value::String(text)),
                Some(ParameterType::List) => Value::Array(vec![text.into()]),
                Some(ParameterType::Text) | None => text.into(),
            };
            match (object.get_mut(&name), value) {
                (Some(Value::Array(list)), Value::Array(more)) => list.extend(more),
                (Some(_), _) if parameter_type.is_some() => {
                    return Err(Error::invalid(format!("`{name}` is given twice")));
                }
                (_, value) => _ = object.insert(name, value),
            }
        }
        Ok(object.into())
    }
}

fn literal(text: &str) -> Option<Value> {
    let text = text.to_ascii_lowercase();
    text.parse().map(Value::Bool).ok().or_else(|| text.parse().map(Value::Number).ok())
}

/// Percent-decodes strictly, because lossy decoding could map two ids to one.
fn decode(text: &str) -> Result<String> {
    let text = text.replace('+', " ");
    let decoded = percent_encoding::percent_decode_str(&text).decode_utf8();
    decoded.map(Into::into).map_err(|_| Error::invalid("the query string is not valid UTF-8"))
}
