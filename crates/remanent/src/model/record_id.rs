//! A reference to any of a user's records.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Limits, MessageId};

/// What a [`RecordId`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RecordKind {
    /// Something that was said.
    Message,
    /// An observation or a manual fact.
    Fact,
    /// An entry of the profile.
    Insight,
    /// A conversation's title, metadata and working memory.
    Conversation,
    /// A step of an agent's trace.
    Step,
    /// The user's working memory. The id is the user's.
    WorkingMemory,
    /// The state of a workflow's run.
    WorkflowState,
    /// An item in a collection of vectors.
    Vector,
    /// A file in the user's own space. The id is its path.
    File,
}

/// Names one of a user's records. As input, a string is read as the `id` of a message or a fact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RecordId {
    /// Without it, this names any message or fact with the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<RecordKind>,
    /// Its id.
    pub id: String,
    /// The conversation of a message or a step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// The collection of a vector item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collection: Option<String>,
}

impl RecordId {
    /// The record of this kind and id.
    pub fn new(kind: RecordKind, id: impl Into<String>) -> Self {
        Self { kind: Some(kind), id: id.into(), conversation: None, collection: None }
    }

    /// The message `id` in `conversation`.
    pub fn message(conversation: impl Into<String>, id: impl Into<String>) -> Self {
        Self { conversation: Some(conversation.into()), ..Self::new(RecordKind::Message, id) }
    }

    pub(crate) fn step(conversation: &str, id: &str) -> Self {
        Self { kind: Some(RecordKind::Step), ..Self::message(conversation, id) }
    }

    pub(crate) fn vector(collection: &str, id: &str) -> Self {
        Self { collection: Some(collection.into()), ..Self::new(RecordKind::Vector, id) }
    }

    pub(crate) fn may_be_message(&self) -> bool {
        matches!(self.kind, None | Some(RecordKind::Message))
    }

    pub(crate) fn may_be_fact(&self) -> bool {
        matches!(self.kind, None | Some(RecordKind::Fact | RecordKind::Insight))
    }

    pub(crate) fn names_message(&self, conversation: &str, id: &str) -> bool {
        self.may_be_message()
            && self.id == id
            && self.conversation.as_ref().is_none_or(|own| own == conversation)
    }

    pub(crate) fn check_all(ids: &[Self], field: &str, limits: &Limits) -> Result<(), String> {
        limits.check_count(field, ids.len())?;
        let parts = ids
            .iter()
            .flat_map(|it| [Some(&it.id), it.conversation.as_ref(), it.collection.as_ref()]);
        parts.flatten().try_for_each(|id| limits.check_id(field, id))
    }
}

impl From<MessageId> for RecordId {
    fn from(message: MessageId) -> Self {
        Self::message(message.conversation, message.id)
    }
}

impl<'de> Deserialize<'de> for RecordId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdOrObject)
    }
}

struct IdOrObject;

/// Other fields are ignored, so that a hit can stand for itself.
#[derive(Deserialize)]
#[serde(remote = "RecordId")]
struct Object {
    kind: Option<RecordKind>,
    id: String,
    conversation: Option<String>,
    collection: Option<String>,
}

impl<'de> de::Visitor<'de> for IdOrObject {
    type Value = RecordId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id, or an object with an `id`")
    }

    fn visit_str<E>(self, id: &str) -> Result<RecordId, E> {
        Ok(RecordId { kind: None, id: id.into(), conversation: None, collection: None })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<RecordId, A::Error> {
        Object::deserialize(MapAccessDeserializer::new(map))
    }
}
