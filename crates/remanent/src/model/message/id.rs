//! A message's identity.

use serde::{Deserialize, Serialize};

/// Names one of a user's messages.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MessageId {
    /// The conversation that it is in.
    pub conversation: String,
    /// Its id there.
    pub id: String,
}

impl MessageId {
    /// The message `id` in `conversation`.
    pub fn new(conversation: impl Into<String>, id: impl Into<String>) -> Self {
        Self { conversation: conversation.into(), id: id.into() }
    }
}
