//! Values that are typed as JSON spells them.

use serde::de::value::Error;
use serde::de::{DeserializeOwned, IntoDeserializer};

/// One of the library's enums, such as a kind of hit, in any case.
pub fn variant<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let cause = |cause: Error| cause.to_string().replace("variant", "name");
    T::deserialize(text.to_ascii_lowercase().into_deserializer()).map_err(cause)
}
