//! The state of one run of an application's workflow.

use remanent_json::JsonObject;
use serde::{Deserialize, Serialize};

use super::{Limits, Time};

/// Where one run of an application's workflow stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WorkflowState {
    /// The run's id, which is unique in the tenant.
    pub id: String,
    /// The workflow's id.
    pub workflow: String,
    /// Any word, such as `running` or `suspended`.
    pub status: String,
    /// The user with whom it is exported and forgotten.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// The conversation with which it is forgotten.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// When it began.
    pub created_at: Time,
    /// When it last changed.
    pub updated_at: Time,
    /// Your own data that a query can filter on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<JsonObject>,
    /// The rest of your own data, which comes back unchanged.
    #[serde(default)]
    pub data: JsonObject,
}

impl WorkflowState {
    /// Creates the state of a run that begins now.
    pub fn new(
        id: impl Into<String>,
        workflow: impl Into<String>,
        status: impl Into<String>,
    ) -> Self {
        let now = Time::now();
        Self {
            id: id.into(),
            workflow: workflow.into(),
            status: status.into(),
            user: None,
            conversation: None,
            created_at: now,
            updated_at: now,
            metadata: None,
            data: JsonObject::new(),
        }
    }

    pub(crate) fn check(&self, limits: &Limits) -> Result<(), String> {
        limits.check_id("id", &self.id)?;
        limits.check_id("workflow", &self.workflow)?;
        limits.check_id("status", &self.status)?;
        self.user.iter().try_for_each(|user| limits.check_id("user", user))?;
        self.conversation.iter().try_for_each(|id| limits.check_id("conversation", id))?;
        self.metadata.iter().try_for_each(|metadata| limits.check_json("metadata", metadata))?;
        limits.check_json("data", &self.data)
    }
}
