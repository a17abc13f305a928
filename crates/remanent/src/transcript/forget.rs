//! Erases messages and facts, and everything made from them.

use remanent_store::{Batch, KeyRange, Partition};
use serde::Serialize;

use crate::facts::Draft;
use crate::layout::{
    self, FactKey, IDS, MESSAGES, MessageKey, Source, TURNS, UNCONSOLIDATED, UNEMBEDDED, VECTORS,
};
use crate::{Memory, Result};

/// What [`Memory::forget`] erases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget<'a> {
    /// Everything about the user, down to their id.
    All,
    /// One conversation.
    Conversation(&'a str),
    /// One message.
    Message {
        /// The conversation that it is in.
        conversation: &'a str,
        /// Its id.
        id: &'a str,
    },
    /// One fact, by its id, and the words that it came from.
    Fact(&'a str),
}

/// How much was erased.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forgotten {
    /// The number of messages.
    pub messages: u64,
    /// The number of facts, not counting insights and old wordings that went with them.
    pub facts: u64,
}

impl Memory {
    /// Erases some or all of what is known about a user.
    ///
    /// A message takes with it the facts that only it supported, and what they had superseded is
    /// current again. A fact's words are blanked in the messages that it came from.
    ///
    /// When it returns, the words are in no recall and no export, and in no byte of SQLite's
    /// files. Another process drops its index of the user before it next recalls for them.
    /// Forgetting what is not there is not an error.
    pub fn forget(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let partition = self.partition(user)?;
        match what {
            Forget::All => self.evicting(&partition, self.forget_user(&partition)),
            Forget::Conversation(conversation) => {
                self.check_id("conversation", conversation)?;
                let find = |batch: &mut _| self.find_conversation(batch, conversation);
                self.forget_messages(&partition, find, |source| source.conversation == conversation)
            }
            Forget::Message { conversation, id } => {
                self.check_id("conversation", conversation)?;
                self.check_id("message", id)?;
                let find = |batch: &mut _| self.find_message(batch, conversation, id);
                self.forget_messages(&partition, find, |source| source.is(conversation, id))
            }
            Forget::Fact(id) => {
                self.check_id("fact", id)?;
                self.forget_facts(&partition, id.parse().ok().as_slice())
            }
        }
    }

    pub(crate) fn forget_facts(
        &self,
        partition: &Partition,
        keys: &[FactKey],
    ) -> Result<Forgotten> {
        self.erase_with(partition, |draft| {
            let (batch, facts) = draft.forget(keys.to_vec())?;
            Ok((batch, Forgotten { messages: 0, facts }))
        })
    }

    fn forget_user(&self, partition: &Partition) -> Result<Forgotten> {
        let messages = self.engine.store.count(partition, MESSAGES)?;
        let facts = Draft::without_model(&self.engine, partition)?
            .select(|fact| !fact.is_insight() && !fact.is_old_wording());
        self.engine.store.erase(partition)?;
        Ok(Forgotten { messages, facts: facts.len() as u64 })
    }

    fn forget_messages(
        &self,
        partition: &Partition,
        find: impl Fn(&mut Batch) -> Result<u64>,
        is_gone: impl Fn(&Source) -> bool,
    ) -> Result<Forgotten> {
        self.erase_with(partition, |mut draft| {
            let supported = draft.select(|fact| fact.sources.iter().any(&is_gone));
            let facts = draft.withdraw(supported, &is_gone);
            let mut batch = draft.finish()?;
            let messages = find(&mut batch)?;
            Ok((batch, Forgotten { messages, facts }))
        })
    }

    /// Erases even when `plan` deletes nothing, which finishes an erasure that was interrupted.
    fn erase_with(
        &self,
        partition: &Partition,
        plan: impl Fn(Draft<'_>) -> Result<(Batch, Forgotten)>,
    ) -> Result<Forgotten> {
        let erased = self.engine.transact(|| {
            let draft = Draft::without_model(&self.engine, partition)?;
            let exists = draft.user_exists();
            let (mut batch, forgotten) = plan(draft)?;
            batch.erases = true;
            Ok((exists.then_some(batch), forgotten))
        });
        self.wake();
        self.evicting(partition, erased)
    }

    /// The loaded index still has the words, even after a failure to clean the files.
    fn evicting<T>(&self, partition: &Partition, erased: T) -> T {
        self.engine.indexes.evict(partition);
        erased
    }

    fn find_conversation(&self, batch: &mut Batch, conversation: &str) -> Result<u64> {
        let (partition, range) =
            (batch.partition.clone(), KeyRange::prefix(&layout::conversation_prefix(conversation)));
        let mut count = 0;
        layout::for_each_page(&*self.engine.store, &partition, TURNS, range, |turns| {
            count += turns.len() as u64;
            turns.iter().try_for_each(|turn| {
                batch.expect(TURNS, &*turn.key, Some(turn.version));
                delete_message(batch, &turn.key, &turn.value)
            })
        })?;
        Ok(count)
    }

    fn find_message(&self, batch: &mut Batch, conversation: &str, id: &str) -> Result<u64> {
        let id_key = layout::id_key(conversation, id);
        let Some(record) = layout::get_one(&*self.engine.store, &batch.partition, IDS, &id_key)?
        else {
            return Ok(0);
        };
        let turn_key = layout::turn_key(conversation, MessageKey::decode(&record.value)?);
        // A rewrite in place does not matter. A move does, and one may have happened already.
        match layout::get_one(&*self.engine.store, &batch.partition, TURNS, &turn_key)? {
            Some(turn) => batch.expect(TURNS, &*turn_key, Some(turn.version)),
            None => batch.expect(IDS, &*id_key, Some(record.version)),
        }
        delete_message(batch, &turn_key, &id_key)?;
        Ok(1)
    }
}

/// Deletes every record that belongs to a message.
pub(super) fn delete_message(batch: &mut Batch, turn_key: &[u8], id_key: &[u8]) -> Result<()> {
    let key = MessageKey::decode(turn_key)?;
    for collection in [MESSAGES, VECTORS, UNEMBEDDED, UNCONSOLIDATED] {
        batch.delete(collection, key);
    }
    batch.delete(TURNS, turn_key);
    batch.delete(IDS, id_key);
    Ok(())
}
