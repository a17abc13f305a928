//! A conversation's record.

use remanent_json::JsonObject;
use serde::{Deserialize, Serialize};

use super::{Limits, Secrets, Time, setters};

/// A conversation that has a record of its own. Messages need none.
///
/// ```
/// use remanent::{Conversation, NewMessage, WindowQuery};
///
/// # let folder = tempfile::tempdir()?;
/// # let memory = remanent::Options::new().model("none").open(folder.path().join("memory.db"))?;
/// memory.create_conversation(Conversation::new("c1", "ana").title("Ferries"))?;
/// memory.append("c1", [NewMessage::new("ana", "When is the last ferry?")])?;
/// let turns = memory.window(&WindowQuery::new("ana", "c1").last(10).summary(true))?;
/// assert_eq!(turns.messages.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Conversation {
    /// Unique in the tenant.
    pub id: String,
    /// Whose it is.
    pub user: String,
    /// What it is held with, such as an agent's id. It may be empty.
    pub resource: String,
    /// It may be empty.
    pub title: String,
    /// Your own data. The key `workingMemory` holds its [working memory](crate::Scope).
    pub metadata: JsonObject,
    /// Set by the store.
    pub created_at: Time,
    /// Set by the store at each change of this record. Messages leave it alone.
    pub updated_at: Time,
    /// When it is deleted by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    /// Whether its facts stay when it expires or is deleted. Default: the setting, as it is when
    /// the expiry is set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep_facts: Option<bool>,
}

impl Conversation {
    /// Creates a conversation with no resource, title, metadata or expiry.
    pub fn new(id: impl Into<String>, user: impl Into<String>) -> Self {
        let now = Time::now();
        Self {
            id: id.into(),
            user: user.into(),
            resource: String::new(),
            title: String::new(),
            metadata: JsonObject::new(),
            created_at: now,
            updated_at: now,
            expires_at: None,
            keep_facts: None,
        }
    }

    setters! {
        /// Sets the resource.
        resource(resource: impl Into<String>) { resource = resource.into() }
        /// Sets the title.
        title(title: impl Into<String>) { title = title.into() }
        /// Sets the metadata.
        metadata(metadata: impl Into<JsonObject>) { metadata = metadata.into() }
        /// Sets the expiry.
        expires_at(time: Time) { expires_at = Some(time) }
        /// Sets whether its facts stay when it expires or is deleted.
        keep_facts(keep: bool) { keep_facts = Some(keep) }
    }

    pub(crate) fn mask(&mut self, secrets: Secrets) {
        secrets.mask_string(&mut self.title);
        secrets.mask_object(&mut self.metadata);
    }

    pub(crate) fn check(&self, limits: &Limits) -> Result<(), String> {
        limits.check_id("id", &self.id)?;
        limits.check_id("user", &self.user)?;
        if !self.resource.is_empty() {
            limits.check_id("resource", &self.resource)?;
        }
        limits.check_text("title", &self.title)?;
        limits.check_json("metadata", &self.metadata)
    }
}
