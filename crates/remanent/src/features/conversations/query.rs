//! Lists and counts conversations.

use remanent_store::Order;
use serde::Deserialize;

use super::Conversations;
use crate::model::{Conversation, Result, setters};
use crate::storage::{SecondaryIndex, StoredConversation};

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
    }

    /// Returns true if one index lists exactly the matching conversations.
    fn has_exact_index(&self) -> bool {
        self.user.is_none() || self.resource.is_none()
    }

    fn matches(&self, conversation: &Conversation) -> bool {
        self.user.as_ref().is_none_or(|user| *user == conversation.user)
            && self.resource.as_ref().is_none_or(|resource| *resource == conversation.resource)
    }
}

impl Conversations<'_> {
    pub fn conversations(&self, query: &ConversationQuery) -> Result<Vec<Conversation>> {
        let query = &self.with_effective_user(query);
        let index = self.index_for(query)?;
        let is_in_order = query.order == ConversationOrder::UpdatedAt && query.has_exact_index();
        if let Some(limit) = query.limit.filter(|_| is_in_order) {
            let order = if query.ascending { Order::Ascending } else { Order::Descending };
            let (registry, most) = (self.db.registry(), query.offset.saturating_add(limit));
            let entries = registry.entries(&index, &index.between(None, None), order, most)?;
            let page = registry.read(entries.get(query.offset..).unwrap_or_default())?;
            return Ok(self.matching(page, query));
        }

        let mut found = self.matching(self.db.registry().all(&index, None)?, query);
        let created = |conversation: &Conversation| conversation.created_at.unix_micros();
        match query.order {
            ConversationOrder::UpdatedAt => found.sort_by_key(|it| it.updated_at.unix_micros()),
            ConversationOrder::CreatedAt => found.sort_by_key(created),
            ConversationOrder::Title => {
                found.sort_by(|a, b| (&a.title, created(a)).cmp(&(&b.title, created(b))));
            }
        }
        if !query.ascending {
            found.reverse();
        }
        Ok(found.into_iter().skip(query.offset).take(query.limit.unwrap_or(usize::MAX)).collect())
    }

    pub fn count_conversations(&self, query: &ConversationQuery) -> Result<u64> {
        let query = &self.with_effective_user(query);
        let index = self.index_for(query)?;
        let count = if query.has_exact_index() {
            self.db.registry().keys(&index, None)?.len()
        } else {
            self.matching(self.db.registry().all(&index, None)?, query).len()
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

    /// A record may have changed since the index was read.
    fn matching(
        &self,
        records: Vec<StoredConversation>,
        query: &ConversationQuery,
    ) -> Vec<Conversation> {
        let now = self.db.now();
        let live = records.into_iter().filter(|stored| !stored.has_expired(now));
        live.map(|stored| stored.shown).filter(|shown| query.matches(shown)).collect()
    }
}
