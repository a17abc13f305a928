//! Erases messages, and everything made from them.

use remanent_store::{Batch, Condition, KeyRange, Partition};
use serde::Serialize;

use crate::layout::{self, IDS, MESSAGES, MessageKey, TURNS, UNEMBEDDED, VECTORS};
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
}

/// How much was erased.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Forgotten {
    /// The number of messages.
    pub messages: u64,
}

impl Memory {
    /// Erases some or all of a user's messages.
    ///
    /// When it returns, their words are in no recall and no export, and in no byte of SQLite's
    /// files. Another process drops its index of the user before it next recalls for them.
    /// Forgetting what is not there is not an error.
    pub fn forget(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let partition = self.partition(user)?;
        let erased = match what {
            Forget::All => self.forget_user(&partition),
            Forget::Conversation(conversation) => {
                self.check_id("conversation", conversation)?;
                self.forget_found(&partition, |batch| self.find_conversation(batch, conversation))
            }
            Forget::Message { conversation, id } => {
                self.check_id("conversation", conversation)?;
                self.check_id("message", id)?;
                self.forget_found(&partition, |batch| self.find_message(batch, conversation, id))
            }
        };
        // The loaded index still has the words, even after a failure to clean the files.
        self.engine.indexes.evict(&partition);
        erased.map(|messages| Forgotten { messages })
    }

    fn forget_user(&self, partition: &Partition) -> Result<u64> {
        let count = self.engine.store.count(partition, MESSAGES)?;
        self.engine.store.erase(partition)?;
        Ok(count)
    }

    /// Erases even when `find` deletes nothing, which finishes an erasure that was interrupted.
    fn forget_found(
        &self,
        partition: &Partition,
        find: impl Fn(&mut Batch) -> Result<u64>,
    ) -> Result<u64> {
        self.engine.transact(|| {
            let epoch = self.engine.store.head(partition)?.epoch;
            let mut batch = Batch::new(partition.clone());
            batch.erases = true;
            batch.conditions.push(Condition::Epoch(epoch));
            let count = find(&mut batch)?;
            Ok(((epoch != 0).then_some(batch), count))
        })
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
    for collection in [MESSAGES, VECTORS, UNEMBEDDED] {
        batch.delete(collection, key);
    }
    batch.delete(TURNS, turn_key);
    batch.delete(IDS, id_key);
    Ok(())
}
