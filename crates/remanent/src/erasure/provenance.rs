//! What is being forgotten, by id, and so which records were derived from it or exposed to it.

use std::collections::{HashMap, HashSet};

use crate::model::{RecordId, Time};
use crate::storage::{FactKey, MessageKey};

/// A set of messages and facts.
#[derive(Clone, Default)]
pub(super) struct Sources {
    /// Every message that this conversation has or had.
    pub conversation: Option<String>,
    /// Each id, with the conversations in which it is meant.
    messages: HashMap<String, HashSet<String>>,
    facts: HashSet<FactKey>,
}

impl Sources {
    /// Returns true if it is new.
    pub fn add_message(&mut self, conversation: &str, id: &str) -> bool {
        self.messages.entry(id.into()).or_default().insert(conversation.into())
    }

    pub fn add_fact(&mut self, key: FactKey) {
        self.facts.insert(key);
    }

    pub fn is_empty(&self) -> bool {
        self.conversation.is_none() && self.messages.is_empty() && self.facts.is_empty()
    }

    pub fn has_message(&self, conversation: &str, id: &str) -> bool {
        self.conversation.as_deref() == Some(conversation)
            || self.messages.get(id).is_some_and(|it| it.contains(conversation))
    }

    pub fn has(&self, record: &RecordId) -> bool {
        let is_message = || match &record.conversation {
            Some(conversation) => self.has_message(conversation, &record.id),
            None => self.messages.contains_key(&record.id),
        };
        let is_fact = || record.id.parse().is_ok_and(|key| self.facts.contains(&key));
        (record.may_be_message() && is_message()) || (record.may_be_fact() && is_fact())
    }

    pub fn has_any(&self, records: &[RecordId]) -> bool {
        records.iter().any(|record| self.has(record))
    }
}

/// Where and since when an agent could have read what is forgotten.
#[derive(Default)]
pub(super) struct Exposure {
    /// The records that hold it, or that were made from it.
    pub sources: Sources,
    /// Each conversation in which it was said or recalled, with the first such message.
    conversations: HashMap<String, MessageKey>,
    /// The earliest time at which it was said, and version of the partition that had it.
    since: Option<(i64, u64)>,
}

impl Exposure {
    pub fn add_place(&mut self, conversation: &str, key: MessageKey) {
        let first = self.conversations.entry(conversation.into()).or_insert(key);
        *first = key.min(*first);
    }

    /// `version` is zero if it is unknown.
    pub fn add_time(&mut self, said: Time, version: u64) {
        let (time, first) = self.since.unwrap_or((i64::MAX, u64::MAX));
        self.since = Some((time.min(said.unix_micros()), first.min(version)));
    }

    pub fn conversations(&self) -> impl Iterator<Item = &String> {
        self.conversations.keys()
    }

    pub fn has_conversation(&self, conversation: &str) -> bool {
        self.conversations.contains_key(conversation)
    }

    /// Arrival counts too, since a reply's time may come from another clock than the user's.
    pub fn is_later(&self, conversation: &str, key: MessageKey) -> bool {
        let first = self.conversations.get(conversation);
        first.is_some_and(|&first| key >= first || key.arrival() > first.arrival())
    }

    pub fn precedes_time(&self, written: Time) -> bool {
        self.since.is_some_and(|(since, _)| since <= written.unix_micros())
    }

    pub fn precedes_version(&self, written: u64) -> bool {
        self.since.is_some_and(|(_, since)| since <= written)
    }
}
