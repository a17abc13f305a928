//! Lists and counts conversations.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use remanent_store::{KeyRange, Order};
use serde::Deserialize;

use super::Conversations;
use super::list::{decode_cursor, encode_cursor};
use crate::model::{Conversation, Page, Result, Time, setters};
use crate::storage::{Place, SecondaryIndex, StoredConversation};

/// A cursor holds this much of a title, and must fit in a URL.
const SORTED_TITLE_BYTES: usize = 512;

/// Which conversations [`Memory::conversations`](crate::Memory::conversations) returns. By default
/// it is all of the tenant's, the last updated first.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ConversationQuery {
    /// Only those that this user owns.
    pub user: Option<String>,
    /// Only those with this resource.
    pub resource: Option<String>,
    /// What they are sorted by.
    pub order: ConversationOrder,
    /// Smallest first.
    pub ascending: bool,
    /// The number of results to skip.
    pub offset: usize,
    /// The maximum number of results.
    pub limit: Option<usize>,
    /// Where to continue, in place of `offset`: the [`next`](Page::next) of the page before.
    pub cursor: Option<String>,
}

/// What conversations can be sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConversationOrder {
    /// The time of the last change.
    #[default]
    UpdatedAt,
    /// The time of creation.
    CreatedAt,
    /// The title's bytes, and then the time of creation.
    Title,
}

impl ConversationQuery {
    /// Every conversation.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Filters by user.
        user(user: impl Into<String>) { user = Some(user.into()) }
        /// Filters by resource.
        resource(resource: impl Into<String>) { resource = Some(resource.into()) }
        /// Sets what they are sorted by.
        order(order: ConversationOrder) { order = order }
        /// Sets the direction.
        ascending(ascending: bool) { ascending = ascending }
        /// Sets the number of results to skip.
        offset(offset: usize) { offset = offset }
        /// Sets the maximum number of results.
        limit(limit: usize) { limit = Some(limit) }
        /// Continues from an earlier page.
        cursor(cursor: impl Into<String>) { cursor = Some(cursor.into()) }
    }

    /// Returns true if one index lists exactly the matching conversations.
    fn has_exact_index(&self) -> bool {
        self.user.is_none() || self.resource.is_none()
    }

    /// A record may have changed since the index was read.
    fn matches(&self, stored: &StoredConversation, now: Time) -> bool {
        !stored.has_expired(now)
            && self.user.as_ref().is_none_or(|user| *user == stored.shown.user)
            && self.resource.as_ref().is_none_or(|resource| *resource == stored.shown.resource)
    }

    /// Where a conversation sorted when the listing `began`.
    fn sort_key(&self, stored: &StoredConversation, began: Time) -> SortKey {
        let Conversation { id, title, created_at, .. } = &stored.shown;
        let (title, time) = match self.order {
            ConversationOrder::UpdatedAt => ("", stored.updated_as_of(began)),
            ConversationOrder::CreatedAt => ("", *created_at),
            ConversationOrder::Title => (&**title, *created_at),
        };
        (title.bytes().take(SORTED_TITLE_BYTES).collect(), Place::new(time, id))
    }

    fn sort_tag(&self) -> u8 {
        self.order as u8 * 2 + u8::from(self.ascending)
    }
}

/// The start of the title, if that is the order, and a time.
type SortKey = (Vec<u8>, Place);

struct Cursor {
    /// The latest update that the first page could see.
    began: Time,
    last: SortKey,
}

impl Cursor {
    fn write(&self, query: &ConversationQuery) -> String {
        let (began, (title, place)) = (self.began.unix_micros().to_be_bytes(), &self.last);
        encode_cursor(&[&[query.sort_tag()][..], &began, &place.0, title].concat())
    }

    fn read(cursor: &str, query: &ConversationQuery) -> Result<Self> {
        decode_cursor(cursor, |bytes| {
            let (began, rest) = bytes.strip_prefix(&[query.sort_tag()])?.split_first_chunk()?;
            let (place, title) = rest.split_first_chunk()?;
            let began = Time::from_unix_micros(i64::from_be_bytes(*began), 0)?;
            Some(Self { began, last: (title.into(), Place(*place)) })
        })
    }
}

impl Conversations<'_> {
    pub fn conversations(&self, query: &ConversationQuery) -> Result<Page<Conversation>> {
        let query = &self.with_effective_user(query);
        let (index, registry, now) = (self.index_for(query)?, self.db.registry(), self.db.now());
        let cursor = query.cursor.as_deref().map(|it| Cursor::read(it, query)).transpose()?;
        let began = match &cursor {
            Some(cursor) => cursor.began,
            None => registry.latest(&index)?.unwrap_or(now),
        };
        let order = if query.ascending { Order::Ascending } else { Order::Descending };
        let onward = if query.ascending { Ordering::Greater } else { Ordering::Less };
        let wanted = |stored: &StoredConversation| {
            let is_beyond = |it: &Cursor| query.sort_key(stored, began).cmp(&it.last) == onward;
            query.matches(stored, now) && cursor.as_ref().is_none_or(is_beyond)
        };
        let offset = if cursor.is_some() { 0 } else { query.offset };
        let limit = query.limit.unwrap_or(usize::MAX);

        let mut found;
        if query.order == ConversationOrder::UpdatedAt {
            let mut range = index.between(None, Some(began));
            let since = KeyRange {
                start: range.end.clone().unwrap_or_default(),
                ..index.between(None, None)
            };
            if let Some(cursor) = &cursor {
                range = index.beyond(range, cursor.last.1, order);
            }
            let most = offset.saturating_add(limit).saturating_add(1);
            found = registry.find(&index, range, order, most, wanted)?;
            // Those updated since the first page have left their places in the index.
            found.extend(registry.find(&index, since, Order::Ascending, usize::MAX, wanted)?);
        } else {
            found = registry.all(&index, None)?;
            found.retain(wanted);
        }
        let found: BTreeMap<_, _> =
            found.into_iter().map(|it| (query.sort_key(&it, began), it.shown)).collect();
        let mut found = Vec::from_iter(found);
        if !query.ascending {
            found.reverse();
        }
        found.drain(..offset.min(found.len()));
        let last = found.get(limit.wrapping_sub(1)).filter(|_| found.len() > limit);
        let next = last.map(|(last, _)| Cursor { began, last: last.clone() }.write(query));
        Ok(Page { items: found.into_iter().take(limit).map(|(_, shown)| shown).collect(), next })
    }

    pub fn count_conversations(&self, query: &ConversationQuery) -> Result<u64> {
        let query = &self.with_effective_user(query);
        let index = self.index_for(query)?;
        let count = if query.has_exact_index() {
            self.db.registry().keys(&index, None)?.len()
        } else {
            let (all, now) = (self.db.registry().all(&index, None)?, self.db.now());
            all.iter().filter(|stored| query.matches(stored, now)).count()
        };
        Ok(count as u64)
    }

    fn with_effective_user(&self, query: &ConversationQuery) -> ConversationQuery {
        let user = self.db.access.effective_user(query.user.as_deref()).map(Into::into);
        ConversationQuery { user, ..query.clone() }
    }

    /// Removes expired conversations, and returns the narrowest index for the query.
    fn index_for(&self, query: &ConversationQuery) -> Result<SecondaryIndex> {
        self.sweep(query.user.as_deref())?;
        Ok(match (&query.user, &query.resource) {
            (Some(user), _) => SecondaryIndex::conversations_of(user),
            (None, Some(resource)) => SecondaryIndex::conversations_with(resource),
            (None, None) => SecondaryIndex::conversations(),
        })
    }
}
