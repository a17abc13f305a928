//! Lists users, and the conversations in which they have messages.

use remanent_store::{KeyRange, Order, Partition, Store};
use serde::Serialize;

use super::Conversations;
use super::list::{cursor_of, read_cursor};
use crate::model::{Page, Result, Time};
use crate::storage::{MESSAGES, MessageKey, TURNS};

const OPENING_CHARACTERS: usize = 120;

/// Someone who has a memory.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct User {
    /// Their id.
    pub id: String,
    /// How many messages they have.
    pub messages: u64,
    /// When the latest was said.
    pub last_message_at: Option<Time>,
}

/// A user's messages with one conversation id, whether or not that has a record.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Transcript {
    /// The conversation's id.
    pub conversation: String,
    /// The start of its first message.
    pub opening: String,
    /// When that was said.
    pub first_message_at: Time,
    /// When its latest was said.
    pub last_message_at: Time,
}

impl Conversations<'_> {
    pub fn users(&self, limit: usize, cursor: Option<&str>) -> Result<Page<User>> {
        self.db.check_page_size(limit)?;
        let after = Partition::user(&self.db.access.tenant, cursor.unwrap_or_default());
        let mut users = match &self.db.access.user {
            Some(user) => Vec::from_iter(Some(self.db.partition(user)?).filter(|own| *own > after)),
            None => self.db.partitions(Some(&after), limit.saturating_add(1))?,
        };
        users.retain(|user| user.tenant == after.tenant);
        let next = (users.len() > limit).then(|| users[limit - 1].user.clone());
        let describe = |user: &Partition| {
            self.expire(user)?;
            let last =
                self.db.first_message(user, MESSAGES, &KeyRange::default(), Order::Descending)?;
            Ok(User {
                id: user.user.clone(),
                messages: self.db.count(user, MESSAGES)?,
                last_message_at: last.map(|message| message.time),
            })
        };
        Ok(Page { items: users.iter().take(limit).map(describe).collect::<Result<_>>()?, next })
    }

    pub fn transcripts(
        &self,
        user: &str,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<Page<Transcript>> {
        let user = self.live_partition(user, None)?;
        self.db.check_page_size(limit)?;
        let mut start = Some(cursor.map(read_cursor).transpose()?.map_or(Vec::new(), Vec::from));
        let mut items = Vec::new();
        while let Some(rest) = start.take().map(|start| KeyRange { start, end: None })
            && let Some(turn) = self.db.scan(&user, TURNS, &rest, Order::Ascending, 1)?.pop()
        {
            let prefix = &turn.key[..turn.key.len().saturating_sub(size_of::<MessageKey>())];
            if items.len() == limit {
                return Ok(Page { items, next: Some(cursor_of(MessageKey::decode(prefix)?)) });
            }
            let own = KeyRange::prefix(prefix);
            let first = self.db.first_message(&user, TURNS, &own, Order::Ascending)?;
            let last = self.db.first_message(&user, TURNS, &own, Order::Descending)?;
            items.extend(first.zip(last).map(|(first, last)| Transcript {
                conversation: first.conversation,
                opening: first.text.chars().take(OPENING_CHARACTERS).collect(),
                first_message_at: first.time,
                last_message_at: last.time,
            }));
            start = own.end;
        }
        Ok(Page { items, next: None })
    }
}
