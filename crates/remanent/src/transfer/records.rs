//! Everything in an export that is not a message, fact or file. It comes after the messages.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::features::vectors::{VectorItem, check_item};
use crate::model::{Limits, WorkflowState};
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

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ExportedVector {
    pub collection: String,
    #[serde(flatten, with = "Item")]
    pub item: VectorItem,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "VectorItem")]
struct Item {
    // Any getter has serde make the item through `From`, which is the only way from this crate.
    #[serde(getter = "id_of")]
    id: String,
    vector: Vec<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    metadata: Option<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

fn id_of(item: &VectorItem) -> &String {
    &item.id
}

impl From<Item> for VectorItem {
    fn from(Item { id, vector, metadata, content }: Item) -> Self {
        let mut item = Self::new(id, vector);
        (item.metadata, item.content) = (metadata, content);
        item
    }
}

impl ExportedRecord {
    pub fn read(value: Value, limits: &Limits) -> Result<Self, String> {
        // The parser's own error could quote the text.
        let this = Self::deserialize(value).map_err(|_| "not a record as `export` writes them")?;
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
