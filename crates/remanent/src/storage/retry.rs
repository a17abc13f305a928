//! The value of a record in a queue. It may be empty.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Retry {
    /// Consolidate the message even if it already has facts.
    pub again: bool,
    /// The message replaced none, so facts that name its id are of one that was deleted.
    pub is_new: bool,
    pub attempts: u32,
    /// It has failed in a batch of one, so it is not batched with others again.
    pub alone: bool,
    /// When a background thread may retry, in microseconds since 1970.
    pub after: i64,
    pub error: Option<String>,
}

impl Retry {
    /// [`Self::is_new`] alone, in few bytes, since nearly every message is queued with it.
    pub const NEW: &[u8] = br#"{"is_new":true}"#;

    pub fn decode(bytes: &[u8]) -> Self {
        if bytes.is_empty() {
            Self::default()
        } else {
            serde_json::from_slice(bytes).unwrap_or_default()
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}
