//! Working memory: a text that an agent keeps rewriting.

use serde_json::Value;

use super::Conversations;
use crate::model::{Conversation, Error, ErrorKind, Result};
use crate::storage::{OWN_NOTE, WORKING_MEMORY, decode_json, encode_json};

/// The metadata key of a conversation's working memory, as in VoltAgent.
pub(crate) const METADATA_KEY: &str = "workingMemory";

/// The owner of a working memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope<'a> {
    /// A user's, shared by all of their conversations.
    User(&'a str),
    /// That of a [created](crate::Memory::create_conversation) conversation. It is `workingMemory`
    /// in the conversation's metadata, so a change refreshes `updated_at`.
    Conversation(&'a str),
}

impl Conversations<'_> {
    pub fn working_memory(&self, scope: Scope<'_>) -> Result<Option<String>> {
        match scope {
            Scope::Conversation(id) => {
                Ok(self.conversation(id)?.as_ref().and_then(working_memory_of).map(Into::into))
            }
            Scope::User(user) => {
                let (db, user) = (self.db, self.db.partition(user)?);
                let record = db.get_one(&user, WORKING_MEMORY, OWN_NOTE)?;
                record.as_ref().map(decode_json).transpose()
            }
        }
    }

    /// Replaces the working memory, if `allows` accepts its present content.
    pub fn set_working_memory(
        &self,
        scope: Scope<'_>,
        content: Option<&str>,
        allows: impl Fn(Option<&str>) -> bool,
    ) -> Result<()> {
        let limits = self.db.limits();
        limits.check_text("content", content.unwrap_or_default()).map_err(Error::invalid)?;
        let content = content.map(|content| self.db.secrets().on_write().mask(content));
        let content = content.as_deref();
        let require = |present: Option<&str>| {
            let cause = "the working memory is not what was expected: read it again";
            allows(present).then_some(()).ok_or(Error::new(ErrorKind::ConditionFailed, cause))
        };
        match scope {
            Scope::Conversation(id) => {
                self.db.check_id("conversation", id)?;
                let changed = self.change_conversation(id, |stored| {
                    let shown = &mut stored.shown;
                    require(working_memory_of(shown))?;
                    let old = match content {
                        Some(content) => shown.metadata.insert(METADATA_KEY.into(), content.into()),
                        None => shown.metadata.shift_remove(METADATA_KEY),
                    };
                    if old.is_some() || content.is_some() {
                        shown.updated_at = self.db.now();
                    }
                    shown.check(limits).map_err(Error::invalid)
                });
                match changed {
                    Err(it) if it.kind() == ErrorKind::NotFound && content.is_none() => {
                        require(None)
                    }
                    changed => changed,
                }
            }
            Scope::User(user) => {
                let (db, user) = (self.db, self.db.partition(user)?);
                self.db.transact(|| {
                    let mut batch = db.batch_in_epoch(&user)?;
                    let record = db.get_one(&user, WORKING_MEMORY, OWN_NOTE)?;
                    let present = record.as_ref().map(decode_json::<String>).transpose()?;
                    require(present.as_deref())?;
                    batch.expect(WORKING_MEMORY, OWN_NOTE, record.map(|record| record.version));
                    match content {
                        Some(new) => batch.put(WORKING_MEMORY, OWN_NOTE, encode_json(&new)?),
                        None => batch.delete(WORKING_MEMORY, OWN_NOTE),
                    }
                    Ok(((present.as_deref() != content).then_some(batch), ()))
                })
            }
        }
    }
}

fn working_memory_of(conversation: &Conversation) -> Option<&str> {
    conversation.metadata.get(METADATA_KEY).and_then(Value::as_str)
}
