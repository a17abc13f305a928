//! The two public types.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::lazy::Lazy;
use crate::{canonical, text};

/// A JSON object that is kept as text, so that its numbers stay exact however long they are.
///
/// Make one from a `Map`, or `parse` it from text. It dereferences to a `Map`, which is parsed on
/// first use. There an integer past 64 bits shows as a float, but it keeps its digits in
/// [`text`](Self::text) and when serialised, even after other keys are changed.
#[derive(Clone, Default)]
pub struct JsonObject(Lazy<Map<String, Value>>);

/// A JSON array that is kept as text, as a [`JsonObject`] is. It dereferences to a slice.
#[derive(Clone, Default)]
pub struct JsonArray(Lazy<Vec<Value>>);

impl JsonObject {
    /// Sets each of `other`'s keys, with its exact value.
    pub fn merge(&mut self, other: &Self) {
        let both = [self.text(), other.text()].map(text::members).concat();
        let merged = text::object(text::members(&text::object(both)));
        match merged.parse() {
            Ok(merged) => *self = merged,
            // Only a tree that a caller built can be too deep to parse, and it has no long number.
            Err(_) => self.extend(Map::clone(other)),
        }
    }
}

impl JsonArray {
    /// Adds an item at the end.
    pub fn push(&mut self, item: Value) {
        self.0.tree_mut().push(item);
    }

    /// Keeps only the items for which `keep` is true.
    pub fn retain(&mut self, keep: impl FnMut(&Value) -> bool) {
        self.0.tree_mut().retain(keep);
    }
}

macro_rules! json_type {
    ($name:ident, $tree:ty, $target:ty, $item:ty, $bracket:literal, $kind:literal) => {
        impl $name {
            /// Creates an empty one.
            pub fn new() -> Self {
                Self::default()
            }

            /// Its JSON, on one line and with every number as it was written.
            pub fn text(&self) -> &str {
                self.0.raw().get()
            }

            /// Whether it holds nothing. This does not parse it.
            pub fn is_empty(&self) -> bool {
                self.text().len() == 2
            }

            fn from_raw(json: Box<RawValue>) -> serde_json::Result<Self> {
                Lazy::from_raw(json, $bracket, $kind).map(Self)
            }
        }

        impl FromStr for $name {
            type Err = serde_json::Error;

            fn from_str(json: &str) -> serde_json::Result<Self> {
                Self::from_raw(serde_json::from_str(json)?)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_raw(crate::raw(deserializer)?).map_err(de::Error::custom)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.raw().serialize(serializer)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(self.text())
            }
        }

        impl Deref for $name {
            type Target = $target;

            fn deref(&self) -> &$target {
                self.0.tree()
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut $target {
                self.0.tree_mut()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.text() == other.text() || canonical(self.text()) == canonical(other.text())
            }
        }

        impl PartialEq<$tree> for $name {
            fn eq(&self, other: &$tree) -> bool {
                self.0.tree() == other
            }
        }

        impl From<$tree> for $name {
            fn from(tree: $tree) -> Self {
                Self(Lazy::from_tree(tree))
            }
        }

        impl From<$name> for $tree {
            fn from(mut json: $name) -> Self {
                std::mem::take(json.0.tree_mut())
            }
        }

        impl From<$name> for Value {
            fn from(json: $name) -> Self {
                <$tree>::from(json).into()
            }
        }

        impl FromIterator<$item> for $name {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                <$tree>::from_iter(items).into()
            }
        }

        impl Extend<$item> for $name {
            fn extend<I: IntoIterator<Item = $item>>(&mut self, items: I) {
                self.0.tree_mut().extend(items);
            }
        }

        impl IntoIterator for $name {
            type Item = $item;
            type IntoIter = <$tree as IntoIterator>::IntoIter;

            fn into_iter(self) -> Self::IntoIter {
                <$tree>::from(self).into_iter()
            }
        }

        impl<'a> IntoIterator for &'a $name {
            type Item = <&'a $tree as IntoIterator>::Item;
            type IntoIter = <&'a $tree as IntoIterator>::IntoIter;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<'a> IntoIterator for &'a mut $name {
            type Item = <&'a mut $tree as IntoIterator>::Item;
            type IntoIter = <&'a mut $tree as IntoIterator>::IntoIter;

            fn into_iter(self) -> Self::IntoIter {
                self.iter_mut()
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                <$tree>::schema_name()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                <$tree>::json_schema(generator)
            }
        }
    };
}

json_type!(JsonObject, Map<String, Value>, Map<String, Value>, (String, Value), '{', "an object");
json_type!(JsonArray, Vec<Value>, [Value], Value, '[', "an array");
