//! One step of an agent's trace.

use remanent_json::JsonObject;
use serde::{Deserialize, Serialize};

use super::{Limits, setters};

/// One thing that an agent did, such as a tool call. Steps are neither recalled nor read for facts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// Whose memory it is in.
    pub user: String,
    /// The conversation that it belongs to.
    pub conversation: String,
    /// Its id within the conversation.
    pub id: String,
    /// The run of the agent that it is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    /// Its position. Several steps may share one.
    #[serde(default)]
    pub index: u64,
    /// Your own data, which comes back unchanged.
    #[serde(default)]
    pub data: JsonObject,
}

impl Step {
    /// A step at index 0, with no operation and no data.
    pub fn new(
        user: impl Into<String>,
        conversation: impl Into<String>,
        id: impl Into<String>,
    ) -> Self {
        let (user, conversation, id) = (user.into(), conversation.into(), id.into());
        Self { user, conversation, id, operation: None, index: 0, data: JsonObject::new() }
    }

    setters! {
        /// Sets the operation.
        operation(operation: impl Into<String>) { operation = Some(operation.into()) }
        /// Sets the position.
        index(index: u64) { index = index }
        /// Sets the data.
        data(data: impl Into<JsonObject>) { data = data.into() }
    }

    pub(crate) fn check(&self, limits: &Limits) -> Result<(), String> {
        limits.check_id("user", &self.user)?;
        limits.check_id("conversation", &self.conversation)?;
        limits.check_id("id", &self.id)?;
        self.operation.iter().try_for_each(|operation| limits.check_id("operation", operation))?;
        limits.check_json("data", &self.data)
    }
}
