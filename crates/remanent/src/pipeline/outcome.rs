//! Reports the processing status of stored messages, and the operations that have failed.

use std::collections::BTreeSet;

use remanent_store::{KeyRange, Order, Partition, Store};
use serde::Serialize;

use super::Pipeline;
use crate::model::{MessageId, Result};
use crate::storage::{
    self, DUE, FACTS, IDS, MessageKey, Retry, StoredFact, UNCONSOLIDATED, UNEMBEDDED,
    UNEMBEDDED_FACTS,
};

/// How far the work on one message has come, or why an `operation` has failed. The message itself
/// is safe either way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Outcome {
    /// Whose memory it is in.
    pub user: String,
    /// Its conversation.
    pub conversation: String,
    /// Its id.
    pub id: String,
    /// The background operation that failed for this user, such as the one that writes the profile.
    /// It is about no one message, so `conversation` and `id` are empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<String>,
    /// How many facts have it among their sources.
    pub facts: u64,
    /// Whether it waits for its vectors or its facts, or they for theirs.
    pub pending: bool,
    /// Why the last try failed, if it did. There will be another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Pipeline {
    pub fn outcomes(&self, user: &str, messages: &[MessageId]) -> Result<Vec<Outcome>> {
        let (user, mut outcomes) = (self.db.partition(user)?, Vec::new());
        for messages in messages.chunks(1000) {
            let ids: Vec<_> =
                messages.iter().map(|it| storage::id_key(&it.conversation, &it.id)).collect();
            let records = self.db.get_many(&user, IDS, &ids)?;
            let known = messages.iter().zip(records).filter_map(|(message, record)| {
                Some(MessageKey::decode(&record?.value).map(|key| (key, message.clone())))
            });
            outcomes.extend(self.outcomes_of(&user, known.collect::<Result<_>>()?)?);
        }
        Ok(outcomes)
    }

    pub fn unfinished(&self, user: Option<&str>) -> Result<Vec<Outcome>> {
        let (db, mut outcomes) = (&self.db, Vec::new());
        for user in self.users_with_work(user)? {
            outcomes.extend(self.failed_operations(&user)?);
            outcomes.truncate(db.limits().page_size);
            let room = db.limits().page_size - outcomes.len();
            if room == 0 {
                break;
            }
            let mut keys = self.with_unembedded_facts(&user, room)?;
            let embeds = Some(UNEMBEDDED).filter(|_| !self.models.is_keywords_only());
            for queue in embeds.into_iter().chain([UNCONSOLIDATED]) {
                for record in db.scan(&user, queue, &KeyRange::default(), Order::Ascending, room)? {
                    keys.insert(MessageKey::decode(&record.key)?);
                }
            }
            let keys: Vec<_> = keys.into_iter().take(room).collect();
            let messages = keys.iter().zip(db.read_messages(&user, &keys)?);
            let known = messages.filter_map(|(&key, message)| {
                message.map(|it| (key, MessageId { conversation: it.conversation, id: it.id }))
            });
            outcomes.extend(self.outcomes_of(&user, known.collect())?);
        }
        Ok(outcomes)
    }

    fn failed_operations(&self, user: &Partition) -> Result<Vec<Outcome>> {
        let mut failed = Vec::new();
        self.db.for_each(user, DUE, |record| {
            failed.extend(Retry::decode(&record.value).error.map(|error| Outcome {
                user: user.user.clone(),
                conversation: String::new(),
                id: String::new(),
                operation: Some(String::from_utf8_lossy(&record.key).into()),
                facts: 0,
                pending: true,
                error: Some(error),
            }));
            Ok(())
        })?;
        Ok(failed)
    }

    /// The messages whose facts wait for vectors.
    fn with_unembedded_facts(&self, user: &Partition, most: usize) -> Result<BTreeSet<MessageKey>> {
        let (db, all) = (&self.db, KeyRange::default());
        if self.models.is_keywords_only() {
            return Ok(BTreeSet::new());
        }
        let waiting = db.scan(user, UNEMBEDDED_FACTS, &all, Order::Ascending, most)?;
        let keys: Vec<_> = waiting.iter().map(|record| &record.key).collect();
        let facts = db.get_many(user, FACTS, &keys)?.into_iter().flatten();
        let sources = facts.flat_map(|it| StoredFact::decode(&it.value)).flat_map(|it| it.sources);
        let sources: Vec<_> = sources.collect();
        let ids = sources.iter().map(|it| (&it.conversation, &it.id));
        db.find_keys(user, ids).map(BTreeSet::from_iter)
    }

    fn outcomes_of(
        &self,
        user: &Partition,
        messages: Vec<(MessageKey, MessageId)>,
    ) -> Result<Vec<Outcome>> {
        let (db, embeds) = (&self.db, !self.models.is_keywords_only());
        let keys: Vec<_> = messages.iter().map(|&(key, _)| key).collect();
        // Read in processing order, so that no item is missed by moving between two reads.
        let unembedded = db.get_many(user, UNEMBEDDED, &keys)?;
        let unconsolidated = db.get_many(user, UNCONSOLIDATED, &keys)?;
        let cached = self.indexes.load_facts(user)?;
        let has_waiting_facts = embeds && db.count(user, UNEMBEDDED_FACTS)? > 0;
        let mut outcomes = Vec::new();
        for (((_, message), vectors), facts) in
            messages.into_iter().zip(unembedded).zip(unconsolidated)
        {
            let MessageId { conversation, id } = message;
            let own: Vec<_> = {
                let cache = cached.facts.read();
                let own = cache.said_in(&conversation, &id).filter(|(_, it)| !it.is_old_wording());
                own.map(|(key, _)| key.bytes()).collect()
            };
            let mut waiting = vec![facts, vectors.filter(|_| embeds)];
            if has_waiting_facts {
                waiting.extend(db.get_many(user, UNEMBEDDED_FACTS, &own)?);
            }
            outcomes.push(Outcome {
                user: user.user.clone(),
                conversation,
                id,
                operation: None,
                facts: own.len() as u64,
                pending: waiting.iter().any(Option::is_some),
                error: waiting.iter().flatten().find_map(|item| Retry::decode(&item.value).error),
            });
        }
        Ok(outcomes)
    }
}
