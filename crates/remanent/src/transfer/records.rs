//! Everything in an export that is not a message, fact or file. It comes after the messages.

use remanent_json::JsonObject;
use serde::{Deserialize, Deserializer, Serialize};

use crate::features::vectors::{VectorItem, check_item};
use crate::model::{Limits, Secrets, WorkflowState};
use crate::storage::{StoredConversation, StoredStep};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ExportedRecord {
    Conversation(StoredConversation),
    Step(StoredStep),
    Summary(ExportedSummary),
    WorkingMemory { user: String, content: String },
    WorkflowState(WorkflowState),
    Vector(ExportedVector),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ExportedSummary {
    pub user: String,
    pub conversation: String,
    /// The id of the last message that it covers, since keys differ between stores.
    pub through: String,
    pub messages: u64,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "VectorLine", into = "VectorLine")]
pub(crate) struct ExportedVector {
    pub collection: String,
    pub item: VectorItem,
}

#[derive(Serialize, Deserialize)]
struct VectorLine {
    collection: String,
    id: String,
    /// Read as doubles, so that the error can say when a number is too large.
    #[serde(deserialize_with = "narrowed")]
    vector: Vec<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    metadata: Option<JsonObject>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

fn narrowed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f32>, D::Error> {
    Ok(Vec::<f64>::deserialize(deserializer)?.into_iter().map(|number| number as f32).collect())
}

impl From<VectorLine> for ExportedVector {
    fn from(VectorLine { collection, id, vector, metadata, content }: VectorLine) -> Self {
        let mut item = VectorItem::new(id, vector);
        (item.metadata, item.content) = (metadata, content);
        Self { collection, item }
    }
}

impl From<ExportedVector> for VectorLine {
    fn from(ExportedVector { collection, item }: ExportedVector) -> Self {
        let VectorItem { id, vector, metadata, content, .. } = item;
        Self { collection, id, vector, metadata, content }
    }
}

impl ExportedRecord {
    /// Masks it as its own write would. That of a vector item masks the item itself.
    pub fn masked(mut self, secrets: Secrets) -> Self {
        match &mut self {
            Self::Conversation(stored) => stored.shown.mask(secrets),
            Self::Step(stored) => secrets.mask_object(&mut stored.step.data),
            Self::Summary(ExportedSummary { text, .. })
            | Self::WorkingMemory { content: text, .. } => secrets.mask_string(text),
            Self::WorkflowState(_) | Self::Vector(_) => {}
        }
        self
    }

    pub fn read(json: &str, limits: &Limits) -> Result<Self, String> {
        // The parser's own error could quote the text.
        let this: Self =
            serde_json::from_str(json).map_err(|_| "not a record as `export` writes them")?;
        match &this {
            Self::Conversation(stored) => {
                stored.guests.iter().try_for_each(|guest| limits.check_id("guests", guest))?;
                stored.shown.check(limits)
            }
            Self::Step(stored) => stored.step.check(limits),
            Self::Summary(ExportedSummary { user, text, .. })
            | Self::WorkingMemory { user, content: text } => {
                limits.check_id("user", user).and(limits.check_text("text", text))
            }
            Self::WorkflowState(state) => state.check(limits),
            Self::Vector(ExportedVector { collection, item }) => {
                // The store would refuse it too, but by ending the import and naming no line.
                if item.vector.is_empty() || !item.vector.iter().all(|number| number.is_finite()) {
                    return Err("`vector` is empty, or has a number too large for 32 bits".into());
                }
                limits.check_id("collection", collection).and(check_item(item, limits))
            }
        }?;
        Ok(this)
    }
}
