//! The user, conversation and records that an item's metadata names.

use remanent_json::text;

use super::VectorItem;
use crate::model::{RecordId, RecordKind};

pub(crate) struct Origin {
    pub user: Option<String>,
    pub conversation: Option<String>,
    /// The message that it names, and what is under `derived_from`.
    pub derived_from: Vec<RecordId>,
}

impl Origin {
    pub fn of(item: &VectorItem) -> Self {
        let named = |noun: &str| {
            ["Id", "_id", ""].into_iter().find_map(|ending| {
                let id = text::member(item.metadata.as_ref()?.text(), &format!("{noun}{ending}"))?;
                text::string(id)
                    .map(Into::into)
                    .or_else(|| id.parse::<f64>().ok().map(|_| id.into()))
            })
        };
        let conversation = named("conversation");
        let message = named("message").map(|id| RecordId {
            conversation: conversation.clone(),
            ..RecordId::new(RecordKind::Message, id)
        });
        let given = item.metadata.as_ref().and_then(|it| text::member(it.text(), "derived_from"));
        let mut derived_from: Vec<_> =
            given.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        derived_from.extend(message);
        Self { user: named("user"), conversation, derived_from }
    }
}
