//! Reads the messages and facts behind a search engine's hits.

use std::collections::HashMap;

use remanent_search::cluster::Source;
use remanent_search::{Document, Embedding, Key, Result};
use remanent_store::{Collection, KeyRange, Order, Partition, Store};

use crate::index::{FactCache, Labeller, document, fact_conversation, fact_document};
use crate::model::{self, Error};
use crate::storage::{self, Db, FACT_VECTORS, FactKey, MessageKey, TURNS, VECTORS};

/// Hits tend to be adjacent, so one read of a conversation's turns often serves several.
const TURNS_AHEAD: usize = 64;

/// One user's messages.
#[derive(Clone, Copy)]
pub(crate) struct StoredSource<'a> {
    pub db: &'a Db,
    pub user: &'a Partition,
    pub model: Option<u64>,
    pub labeller: Labeller<'a>,
}

/// One user's facts.
pub(crate) struct FactSource<'a> {
    stored: StoredSource<'a>,
    cache: &'a FactCache,
    by_conversation: HashMap<&'a str, Vec<Key>>,
}

fn failed(cause: Error) -> remanent_search::Error {
    remanent_search::Error::Source(cause.into())
}

fn message_keys(keys: &[Key]) -> Vec<MessageKey> {
    keys.iter().copied().map(Into::into).collect()
}

impl StoredSource<'_> {
    fn vectors_in(&self, collection: Collection, keys: &[Key]) -> Result<Vec<Vec<Embedding>>> {
        let records = self.db.get_many(self.user, collection, &message_keys(keys));
        let decoded = records
            .map_err(failed)?
            .into_iter()
            .map(|record| storage::decode_vectors(&record?.value, self.model?));
        Ok(decoded.map(Option::unwrap_or_default).collect())
    }

    /// Up to `before` turns before a message, and then up to `from` that start with it.
    fn turns(
        &self,
        conversation: &str,
        key: Key,
        before: usize,
        from: usize,
    ) -> model::Result<Vec<Key>> {
        let all = KeyRange::prefix(&storage::conversation_prefix(conversation));
        let split = storage::turn_key(conversation, key.into());
        let earlier = KeyRange { start: all.start, end: Some(split.clone()) };
        let earlier = self.db.scan(self.user, TURNS, &earlier, Order::Descending, before)?;
        let later = KeyRange { start: split, end: all.end };
        let later = self.db.scan(self.user, TURNS, &later, Order::Ascending, from)?;
        let turns = earlier.iter().rev().chain(&later);
        turns.map(|turn| Ok(MessageKey::decode(&turn.key)?.number())).collect()
    }
}

impl Source for StoredSource<'_> {
    fn documents(&self, keys: &[Key], each: &mut dyn FnMut(Document<'_>)) -> Result<()> {
        let keys = message_keys(keys);
        let messages = self.db.read_sanitised(self.user, &keys).map_err(failed)?;
        for (key, message) in keys.into_iter().zip(messages) {
            message.iter().for_each(|message| each(document(key, message, self.labeller)));
        }
        Ok(())
    }

    fn vectors(&self, keys: &[Key]) -> Result<Vec<Vec<Embedding>>> {
        self.vectors_in(VECTORS, keys)
    }

    fn windows(&self, conversation: &str, around: &[(Key, usize)]) -> Result<Vec<Vec<Key>>> {
        let most = around.iter().map(|&(_, reach)| reach).max().unwrap_or(0);
        let (mut windows, mut turns, mut is_at_end) = (Vec::new(), Vec::new(), false);
        for &(key, reach) in around {
            let after = |turns: &[Key]| turns.len() - turns.partition_point(|&turn| turn < key);
            if !is_at_end && after(&turns) <= reach {
                turns = self.turns(conversation, key, most, most + TURNS_AHEAD).map_err(failed)?;
                is_at_end = after(&turns) < most + TURNS_AHEAD;
            }
            windows.push(turns.clone());
        }
        Ok(windows)
    }
}

impl<'a> FactSource<'a> {
    pub fn new(stored: StoredSource<'a>, cache: &'a FactCache) -> Self {
        let mut by_conversation = HashMap::<_, Vec<_>>::new();
        for (key, fact) in cache.iter().filter(|(_, fact)| fact.is_searchable()) {
            by_conversation.entry(fact_conversation(fact)).or_default().push(key.0);
        }
        Self { stored, cache, by_conversation }
    }
}

impl Source for FactSource<'_> {
    fn documents(&self, keys: &[Key], each: &mut dyn FnMut(Document<'_>)) -> Result<()> {
        for key in keys.iter().copied().map(FactKey) {
            if let Some(fact) = self.cache.get(key).filter(|fact| fact.is_searchable()) {
                let text = self.stored.db.secrets().mask(&fact.text);
                each(fact_document(key, fact, &text, self.stored.labeller));
            }
        }
        Ok(())
    }

    fn vectors(&self, keys: &[Key]) -> Result<Vec<Vec<Embedding>>> {
        self.stored.vectors_in(FACT_VECTORS, keys)
    }

    fn windows(&self, conversation: &str, around: &[(Key, usize)]) -> Result<Vec<Vec<Key>>> {
        let keys = self.by_conversation.get(conversation).map_or(&[][..], Vec::as_slice);
        let window = |&(key, reach): &(Key, usize)| {
            let at = keys.partition_point(|&other| other < key);
            keys[at.saturating_sub(reach)..keys.len().min(at + reach + 1)].to_vec()
        };
        Ok(around.iter().map(window).collect())
    }
}
