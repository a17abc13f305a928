//! The user, conversation and message that an item's metadata names.

use remanent_json::text;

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
                let id = text::member(item.metadata.as_ref()?.text(), &format!("{noun}{ending}"))?;
                text::string(id)
                    .map(Into::into)
                    .or_else(|| id.parse::<f64>().ok().map(|_| id.into()))
            })
        };
        Self { user: named("user"), conversation: named("conversation"), message: named("message") }
    }
}
