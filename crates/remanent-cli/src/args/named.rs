//! Parses enum values by their JSON names.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, IntoDeserializer};

/// Parses a variant of one of the library's enums, ignoring case.
pub fn variant<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let cause = |cause: Error| cause.to_string().replace("variant", "name");
    T::deserialize(text.to_ascii_lowercase().into_deserializer()).map_err(cause)
}
