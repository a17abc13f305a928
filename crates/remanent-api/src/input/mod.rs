//! Reads an operation's input, from JSON or from a query string.

mod measured;
mod query;

use std::cell::OnceCell;

use remanent::Limits;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub use self::measured::Measured;
pub(crate) use self::query::Parameters;
use crate::{Error, Result};

const MAX_ERROR_BYTES: usize = 600;

/// An operation's input, as it arrived.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// A JSON object. Empty input counts as `{}`.
    Json(&'a [u8]),
    /// A JSON object whose size has been checked already.
    Measured(Measured<'a>),
    /// A query string, without its `?`.
    Query(&'a str),
}

impl Input<'_> {
    /// Parses the input with an operation's rules, for a route that is not in the table.
    pub fn parse<T: DeserializeOwned + JsonSchema>(self, limits: &Limits) -> Result<T> {
        let parameters = OnceCell::new();
        self.read(limits, || parameters.get_or_init(|| Parameters::of(T::json_schema)))
    }

    pub(crate) fn read<'p, T: DeserializeOwned>(
        self,
        limits: &Limits,
        parameters: impl FnOnce() -> &'p Parameters,
    ) -> Result<T> {
        match self {
            Self::Json(json) => from_json(object(Measured::new(json, limits)?)?),
            Self::Measured(measured) => from_json(object(measured)?),
            Self::Query(query) => from_json(parameters().read(query)?.to_string().as_bytes()),
        }
    }
}

/// Deserialises a parsed JSON value. An error names the invalid field.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value)
        .map_err(|fault| explain(&fault.path().to_string(), fault.inner()))
}

fn object(Measured { json, .. }: Measured<'_>) -> Result<&[u8]> {
    // Windows tools put a byte-order mark in front.
    match json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json).trim_ascii_end() {
        [] => Ok(b"{}"),
        // Serde would also accept an array, and fill the fields by position.
        json if json.trim_ascii_start().starts_with(b"{") => Ok(json),
        _ => Err(Error::invalid("the body must be a JSON object")),
    }
}

/// Parses JSON. An error names the invalid field, and omits quoted strings, which may be secrets.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    let mut parser = serde_json::Deserializer::from_slice(json);
    let read = serde_path_to_error::deserialize(&mut parser)
        .map_err(|fault| explain(&fault.path().to_string(), fault.inner()))?;
    parser.end().map_err(|fault| explain(".", &fault))?;
    Ok(read)
}

/// Formats a parser error with the field's path, and removes any input that it quotes.
fn explain(path: &str, fault: &serde_json::Error) -> Error {
    let message = fault.to_string();
    // JSON allows a number of any size, but the parser takes one that overflows for bad syntax.
    if !fault.is_data() && !message.starts_with("number out of range") {
        return Error::invalid(format!("the body is not valid JSON: {message}"));
    }
    let place = format!(" at line {} column {}", fault.line(), fault.column());
    let message = message.strip_suffix(&place).unwrap_or(&message);
    let cause = match (message.split_once("string \""), message.rsplit_once("\", expected")) {
        (Some((start, _)), Some((_, expected))) => format!("{start}a string, expected{expected}"),
        _ => message.into(),
    };
    let mut text = if path == "." { cause } else { format!("`{path}`: {cause}") };
    if text.len() > MAX_ERROR_BYTES {
        text.truncate(text.floor_char_boundary(MAX_ERROR_BYTES));
        text.push('…');
    }
    Error::invalid(text)
}

/// Deserialises a field for which `null` and absence mean different things.
pub(crate) fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_number_that_overflows_is_named_and_is_valid_json() {
        for number in ["1e39", "-1e39", "1e999", &"9".repeat(400)] {
            let json = format!(r#"{{"vector": [1, {number}]}}"#);
            let error = from_json::<BTreeMap<String, Vec<f32>>>(json.as_bytes()).unwrap_err();
            assert_eq!(error.message, "`vector[1]`: number out of range");
        }
    }
}
