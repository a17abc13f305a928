//! Reads a conversation, newest message first.

use remanent_store::{KeyRange, Order, Partition, Record, Store};

use super::Conversations;
use crate::model::{Message, Result, Role, Time, setters};
use crate::storage::{self, Db, MESSAGES, MessageKey, TURNS};

/// An exchange of more messages than this, such as a long run of tool calls, is cut short.
const MESSAGES_PER_EXCHANGE: usize = 8;
const FIRST_PAGE: usize = 16;
const LARGEST_PAGE: usize = 512;

/// Which messages [`Memory::history`](crate::Memory::history) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HistoryQuery {
    /// The user.
    pub user: String,
    /// The conversation.
    pub conversation: String,
    /// Only those with one of these roles. Empty means all.
    pub roles: Vec<Role>,
    /// Only those said after this time.
    pub after: Option<Time>,
    /// Only those said before this time.
    pub before: Option<Time>,
    /// The maximum number of matching messages, counted from the newest.
    pub last: Option<usize>,
}

impl HistoryQuery {
    /// All of a user's messages in a conversation.
    pub fn new(user: impl Into<String>, conversation: impl Into<String>) -> Self {
        let (user, conversation) = (user.into(), conversation.into());
        Self { user, conversation, roles: Vec::new(), after: None, before: None, last: None }
    }

    setters! {
        /// Filters by role.
        roles(roles: impl IntoIterator<Item = Role>) { roles = roles.into_iter().collect() }
        /// Returns only what was said after a time.
        after(time: Time) { after = Some(time) }
        /// Returns only what was said before a time.
        before(time: Time) { before = Some(time) }
        /// Returns only the newest `count` messages.
        last(count: usize) { last = Some(count) }
    }
}

impl Conversations<'_> {
    pub fn history(&self, history: &HistoryQuery) -> Result<Vec<Message>> {
        let HistoryQuery { conversation, roles, .. } = history;
        let user = self.live_partition(&history.user, Some(conversation))?;
        let mut turns = NewestFirst::new(self.db, &user, conversation);
        let key = |time, arrival| storage::turn_key(conversation, MessageKey::new(time, arrival));
        if let Some(time) = history.after {
            turns.range = turns.range.after(&key(time, u64::MAX));
        }
        if let Some(time) = history.before {
            turns.range.end = Some(key(time, 0));
        }
        let mut messages = Vec::new();
        while history.last.is_none_or(|last| messages.len() < last)
            && let Some((_, message)) = turns.next()?
        {
            if roles.is_empty() || roles.contains(&message.role) {
                messages.push(message);
            }
        }
        messages.reverse();
        Ok(messages)
    }

    /// The last `count` exchanges, oldest first. Each starts with a message in the user's role.
    pub fn last_exchanges(
        &self,
        user: &Partition,
        conversation: Option<&str>,
        agent: Option<&str>,
        count: usize,
    ) -> Result<Vec<Message>> {
        self.expire(user)?;
        let db = self.db;
        let (collection, prefix) = match conversation {
            Some(conversation) => (TURNS, storage::conversation_prefix(conversation)),
            None => (MESSAGES, Vec::new()),
        };
        let most = count.saturating_mul(MESSAGES_PER_EXCHANGE).min(self.db.limits().page_size);
        let records =
            db.scan(user, collection, &KeyRange::prefix(&prefix), Order::Descending, most)?;
        let newest = db.read_messages(user, &MessageKey::of_records(&records)?)?;
        let mut newest: Vec<_> = newest.into_iter().flatten().collect();
        newest.retain(|message| agent.is_none() || message.agent.as_deref() == agent);
        let starts = (1..).zip(&newest).filter(|(_, message)| message.role == Role::User);
        newest.truncate(starts.take(count).last().map_or(0, |(length, _)| length));
        newest.reverse();
        Ok(newest)
    }
}

/// A conversation's messages, newest first, read as they are needed.
pub(super) struct NewestFirst<'a> {
    db: &'a Db,
    user: &'a Partition,
    /// The turns that are still to be read.
    range: KeyRange,
    /// Zero once there are no more.
    page_size: usize,
    /// Oldest first.
    page: Vec<Record>,
    /// How many [`Self::next`] has skipped as damaged.
    pub damaged: usize,
}

impl<'a> NewestFirst<'a> {
    pub fn new(db: &'a Db, user: &'a Partition, conversation: &str) -> Self {
        let range = KeyRange::prefix(&storage::conversation_prefix(conversation));
        Self { db, user, range, page_size: FIRST_PAGE, page: Vec::new(), damaged: 0 }
    }

    pub fn next(&mut self) -> Result<Option<(MessageKey, Message)>> {
        while let Some(record) = self.next_record()? {
            match storage::decode_message(self.user, &record) {
                Ok(message) => return Ok(Some((MessageKey::decode(&record.key)?, message))),
                Err(_) => self.damaged += 1,
            }
        }
        Ok(None)
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        while self.page.is_empty() && self.page_size > 0 {
            let turns =
                self.db.scan(self.user, TURNS, &self.range, Order::Descending, self.page_size)?;
            let records =
                self.db.get_many(self.user, MESSAGES, &MessageKey::of_records(&turns)?)?;
            self.page.extend(records.into_iter().flatten().rev());
            let last = turns.get(self.page_size - 1);
            self.range.end = last.map(|last| last.key.clone());
            self.page_size = last.map_or(0, |_| LARGEST_PAGE.min(self.page_size * 2));
        }
        Ok(self.page.pop())
    }
}
