//! The user, conversation and message that an item's metadata names.

use serde_json::Value;

use super::VectorItem;

pub(crate) struct Origin {
    pub user: Option<String>,
    pub conversation: Option<String>,
    pub message: Option<String>,
}

impl Origin {
    pub fn of(item: &VectorItem) -> Self {
        let named = |noun: &str| {
            ["Id", "_id", ""].into_iter().find_map(|ending| {
                match item.metadata.as_ref()?.get(&format!("{noun}{ending}"))? {
                    Value::String(id) => Some(id.clone()),
                    Value::Number(id) => Some(id.to_string()),
                    _ => None,
                }
            })
        };
        Self { user: named("user"), conversation: named("conversation"), message: named("message") }
    }
}
