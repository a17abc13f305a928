//! Deletes messages, and the facts that only they supported. Unlike forgetting, it redacts nothing
//! and leaves loaded indexes alone.

use std::collections::{BTreeSet, HashSet};

use remanent_store::{Batch, KeyRange, Partition, Write};

use super::Conversations;
use super::window::invalidate_summaries;
use crate::model::{Result, Time};
use crate::storage::{
    self, Db, IDS, MESSAGES, MessageKey, STEPS, SUMMARIES, TURNS, UNCONSOLIDATED, UNEMBEDDED,
    VECTORS,
};

impl Conversations<'_> {
    pub fn delete_messages(
        &self,
        user: &str,
        conversation: &str,
        ids: &[impl AsRef<str>],
    ) -> Result<u64> {
        let (db, user) = (self.db, self.live_partition(user, Some(conversation))?);
        let ids: BTreeSet<_> = ids.iter().map(AsRef::as_ref).collect();
        self.db.transact(|| {
            let mut batch = self.db.batch_in_epoch(&user)?;
            let mut deleted = Vec::new();
            for id in &ids {
                deleted.extend(delete_by_id(db, &mut batch, conversation, id)?);
            }
            invalidate_summaries(db, &mut batch, deleted.iter().map(|&key| (conversation, key)))?;
            Ok((Some(self.with_facts(batch, self.keeps_facts())?), deleted.len() as u64))
        })
    }

    pub fn clear_messages(&self, user: &str, conversation: Option<&str>) -> Result<u64> {
        let user = self.live_partition(user, conversation)?;
        self.db.transact(|| self.plan_clearing(&user, conversation, self.keeps_facts()))
    }

    /// Returns the batch that clears one conversation or all, and the number of messages.
    pub(super) fn plan_clearing(
        &self,
        user: &Partition,
        conversation: Option<&str>,
        keep_facts: bool,
    ) -> Result<(Option<Batch>, u64)> {
        let mut batch = self.db.batch_in_epoch(user)?;
        let count = delete_turns(self.db, &mut batch, conversation, None)?;
        delete_steps(self.db, &mut batch, conversation)?;
        Ok((Some(self.with_facts(batch, keep_facts)?), count))
    }

    /// The caller's choice, or else the setting.
    pub(super) fn keeps_facts(&self) -> bool {
        self.keep_facts.unwrap_or(self.config.keep_facts)
    }

    /// Adds to a batch the removal of the facts that only its deleted messages supported.
    pub(super) fn with_facts(&self, mut batch: Batch, keep_facts: bool) -> Result<Batch> {
        let deleted = batch.writes.iter().filter_map(|write| match write {
            Write::Delete { collection, key } if *collection == IDS => Some(&**key),
            _ => None,
        });
        let deleted: HashSet<_> = deleted.collect();
        if !keep_facts && !deleted.is_empty() {
            let is_deleted = |conversation: &str, id: &str| {
                deleted.contains(&*storage::id_key(conversation, id))
            };
            batch.append(self.dependents.remove_facts(self.db, &batch.partition, &is_deleted)?);
        }
        // It rewrites some facts, but a full store must still take it.
        Ok(Batch { uses_reserve: true, ..batch })
    }
}

fn range_of(conversation: Option<&str>) -> KeyRange {
    KeyRange::prefix(&conversation.map(storage::conversation_prefix).unwrap_or_default())
}

/// Deletes the messages of one conversation or of all, perhaps only those said `before` a time,
/// with their summaries. Returns their number.
pub(crate) fn delete_turns(
    db: &Db,
    batch: &mut Batch,
    conversation: Option<&str>,
    before: Option<Time>,
) -> Result<u64> {
    let (user, mut count, mut prefixes) = (batch.partition.clone(), 0, BTreeSet::new());
    db.for_each_page(&user, TURNS, range_of(conversation), |turns| {
        for (turn, key) in turns.iter().zip(MessageKey::of_records(turns)?) {
            if before.is_none_or(|time| key.unix_micros() < time.unix_micros()) {
                count += 1;
                batch.expect(TURNS, &*turn.key, Some(turn.version));
                delete_message(batch, &turn.key, &turn.value)?;
                prefixes.insert(turn.key[..turn.key.len() - size_of::<MessageKey>()].to_vec());
            }
        }
        Ok(())
    })?;
    prefixes.into_iter().for_each(|prefix| batch.delete(SUMMARIES, prefix));
    Ok(count)
}

pub(crate) fn delete_steps(db: &Db, batch: &mut Batch, conversation: Option<&str>) -> Result<()> {
    let user = batch.partition.clone();
    db.for_each_page(&user, STEPS, range_of(conversation), |steps| {
        for step in steps {
            batch.expect(STEPS, &*step.key, Some(step.version));
            batch.delete(STEPS, &*step.key);
        }
        Ok(())
    })
}

/// Returns the message's key, if there is such a message.
pub(crate) fn delete_by_id(
    db: &Db,
    batch: &mut Batch,
    conversation: &str,
    id: &str,
) -> Result<Option<MessageKey>> {
    let id_key = storage::id_key(conversation, id);
    let Some(record) = db.get_one(&batch.partition, IDS, &id_key)? else {
        return Ok(None);
    };
    let key = MessageKey::decode(&record.value)?;
    let turn_key = storage::turn_key(conversation, key);
    // A rewrite in place does not matter. A move does, and one may have happened already.
    match db.get_one(&batch.partition, TURNS, &turn_key)? {
        Some(turn) => batch.expect(TURNS, &*turn_key, Some(turn.version)),
        None => batch.expect(IDS, &*id_key, Some(record.version)),
    }
    delete_message(batch, &turn_key, &id_key)?;
    Ok(Some(key))
}

/// Deletes every record that belongs to a message.
pub(super) fn delete_message(batch: &mut Batch, turn_key: &[u8], id_key: &[u8]) -> Result<()> {
    let key = MessageKey::decode(turn_key)?;
    for collection in [MESSAGES, VECTORS, UNEMBEDDED, UNCONSOLIDATED] {
        batch.delete(collection, key);
    }
    batch.delete(TURNS, turn_key);
    batch.delete(storage::CREDENTIAL_TURNS, turn_key);
    batch.delete(IDS, id_key);
    Ok(())
}
