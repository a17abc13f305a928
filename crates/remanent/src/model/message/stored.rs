//! A message as it is read back.

use remanent_json::{JsonArray, JsonObject};
use serde::{Deserialize, Serialize};

use super::{DateRange, Role, Time};
use crate::model::RecordId;

/// A stored message, with its defaults filled in and the dates that it mentions resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Message {
    /// Whose memory it is in.
    pub user: String,
    /// The conversation that it belongs to.
    pub conversation: String,
    /// Its id within the conversation.
    pub id: String,
    /// Which side it comes from.
    pub role: Role,
    /// Who spoke.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When it was said.
    pub time: Time,
    /// What was said. Empty only if it has parts and none of them is text.
    pub text: String,
    /// Structured content, as it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parts: Option<JsonArray>,
    /// The agent that took part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The writer's own data.
    #[serde(default)]
    pub metadata: JsonObject,
    /// When it is deleted by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    /// What was recalled for this reply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exposed_to: Vec<RecordId>,
    /// The messages and facts that it was made from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub derived_from: Vec<RecordId>,
    /// The dates that the text mentions.
    #[serde(default)]
    pub dates: Vec<DateRange>,
    /// Words of its text that an earlier turn showed to be credentials.
    #[serde(skip)]
    pub(crate) known_credentials: Vec<String>,
}

impl Message {
    /// The subject of its facts: the speaker, or else the user.
    pub(crate) fn subject(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.user)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_round_trips_without_absent_fields() {
        let json = concat!(
            r#"{"user":"ana","conversation":"c1","id":"m7","role":"tool","#,
            r#""time":"2024-03-01T09:30:00+01:00","text":"Due today","metadata":{},"#,
            r#""dates":[{"text":"today","from":"2024-03-01","to":"2024-03-01"}]}"#
        );
        let message: Message = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&message).unwrap(), json);
    }
}
