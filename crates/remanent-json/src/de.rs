//! Takes JSON text from a deserializer.

use std::fmt;

use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// The next value as JSON text. Only `serde_json` can hand over what was written. Another format, or
/// serde's buffer for `flatten` and `untagged`, is read by way of a `Value`.
pub fn raw<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<RawValue>, D::Error> {
    Box::deserialize(OrValue(deserializer))
}

/// Reads one object as both `A` and `B`. Unlike `#[serde(flatten)]`, it keeps long numbers exact.
pub fn flattened<'de, A: DeserializeOwned, B: DeserializeOwned, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(A, B), D::Error> {
    let json = raw(deserializer)?;
    let both = || Ok::<_, serde_json::Error>((A::deserialize(&*json)?, B::deserialize(&*json)?));
    both().map_err(de::Error::custom)
}

/// Wraps the deserializer that `RawValue` asks, and then the visitor with which it asks.
struct OrValue<T>(T);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for OrValue<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_newtype_struct(name, OrValue((name, visitor)))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for OrValue<(&'static str, V)> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.1.expecting(formatter)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.1.visit_map(map)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        let (name, visitor) = self.0;
        let value = Value::deserialize(inner)?;
        value.deserialize_newtype_struct(name, visitor).map_err(de::Error::custom)
    }
}
