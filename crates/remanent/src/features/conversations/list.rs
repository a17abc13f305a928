//! Reads messages back in order.

use remanent_store::{KeyRange, Order, Store};

use super::Conversations;
use crate::model::{Error, Message, Page, Result, setters};
use crate::storage::{self, MESSAGES, MessageKey, TURNS};

/// Which messages [`Memory::messages`](crate::Memory::messages) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MessageQuery {
    /// The user.
    pub user: String,
    /// Only this conversation's.
    pub conversation: Option<String>,
    /// The maximum number of results. Default: 100.
    pub limit: usize,
    /// Where to continue: the [`next`](Page::next) of the page before.
    pub cursor: Option<String>,
    /// Whether to list the newest first. Default: false.
    pub newest_first: bool,
}

impl MessageQuery {
    /// The first page of all of a user's messages.
    pub fn new(user: impl Into<String>) -> Self {
        let user = user.into();
        Self { user, conversation: None, limit: 100, cursor: None, newest_first: false }
    }

    setters! {
        /// Filters by conversation.
        conversation(conversation: impl Into<String>) { conversation = Some(conversation.into()) }
        /// Sets the size of the page.
        limit(limit: usize) { limit = limit }
        /// Sets whether to list the newest first.
        newest_first(newest_first: bool) { newest_first = newest_first }
        /// Continues from an earlier page.
        cursor(cursor: impl Into<String>) { cursor = Some(cursor.into()) }
    }
}

impl Conversations<'_> {
    pub fn messages(&self, query: &MessageQuery) -> Result<Page<Message>> {
        let (db, partition) = (self.db, self.db.partition(&query.user)?);
        self.db.check_page_size(query.limit)?;
        self.expire(&partition)?;
        let (collection, prefix) = match &query.conversation {
            Some(conversation) => {
                self.db.check_id("conversation", conversation)?;
                (TURNS, storage::conversation_prefix(conversation))
            }
            None => (MESSAGES, Vec::new()),
        };
        let mut range = KeyRange::prefix(&prefix);
        if let Some(cursor) = &query.cursor {
            let key = [&prefix, read_cursor(cursor)?.as_ref()].concat();
            range = match query.newest_first {
                true => KeyRange { end: Some(key), ..range },
                false => range.after(&key),
            };
        }
        let order = if query.newest_first { Order::Descending } else { Order::Ascending };
        let mut records =
            db.scan(&partition, collection, &range, order, query.limit.saturating_add(1))?;
        let has_more = records.len() > query.limit;
        records.truncate(query.limit);
        let keys = MessageKey::of_records(&records)?;
        let items = if collection == MESSAGES {
            records.iter().filter_map(|it| storage::decode_message(&partition, it).ok()).collect()
        } else {
            db.read_messages(&partition, &keys)?.into_iter().flatten().collect()
        };
        Ok(Page { items, next: keys.last().filter(|_| has_more).copied().map(cursor_of) })
    }
}

pub(super) fn cursor_of(key: MessageKey) -> String {
    encode_cursor(key.as_ref())
}

pub(super) fn read_cursor(cursor: &str) -> Result<MessageKey> {
    decode_cursor(cursor, |bytes| bytes.try_into().ok().map(u128::from_be_bytes).map(Into::into))
}

pub(super) fn encode_cursor(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn decode_cursor<T>(cursor: &str, read: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
    let byte = |start| u8::from_str_radix(cursor.get(start..start + 2)?, 16).ok();
    let bytes: Option<Vec<_>> = (0..cursor.len()).step_by(2).map(byte).collect();
    bytes.and_then(|bytes| read(&bytes)).ok_or_else(Error::bad_cursor)
}
