//! One page of a list.

use serde::Serialize;

/// Part of a long list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}Page"))]
#[non_exhaustive]
pub struct Page<T> {
    /// This part.
    pub items: Vec<T>,
    /// The cursor for the next part, if there is one.
    pub next: Option<String>,
}
