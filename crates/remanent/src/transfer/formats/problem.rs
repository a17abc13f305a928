//! What an import reports about the input that it could not take.

use std::fmt;

use serde::Serialize;

/// A part of a file that could not be imported, and why. It never quotes a message's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Problem {
    /// The line on which the faulty record starts, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// What a line number cannot say: the zip entry, the conversation, the item of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// What is wrong.
    pub cause: String,
}

impl Problem {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, place: None, cause: cause.into() }
    }

    /// Puts `outer` in front of the place already named.
    pub(super) fn within(mut self, outer: &str) -> Self {
        self.place = Some(match self.place {
            Some(inner) => format!("{outer}, {inner}"),
            None => outer.to_owned(),
        });
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.place) {
            (Some(line), Some(place)) => write!(f, "line {line} ({place}): ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, Some(place)) => write!(f, "{place}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}
