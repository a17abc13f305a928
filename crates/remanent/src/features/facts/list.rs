//! Reads facts and the profile back.

use remanent_facts::{Slot, Topic};

use super::Facts;
use crate::model::{AsOf, Error, Fact, FactKind, Page, Result, Time, setters};
use crate::storage::{FactKey, Position, slot_named};

/// Which facts [`Memory::facts`](crate::Memory::facts) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FactQuery {
    /// The user.
    pub user: String,
    /// Superseded ones too. Default: false.
    pub all: bool,
    /// As things stood at this time: later facts are left out, and so are later supersessions.
    pub as_of: Option<Time>,
    /// Only these kinds. Default: observations and manual facts.
    pub kinds: Vec<FactKind>,
    /// Only those about this subject, in any case.
    pub subject: Option<String>,
    /// Only those that belong to this agent.
    pub agent: Option<String>,
    /// The maximum number of results. Default: 100.
    pub limit: usize,
    /// Where to continue: the [`next`](Page::next) of the page before.
    pub cursor: Option<String>,
}

impl FactQuery {
    /// The first page of a user's current facts.
    pub fn new(user: impl Into<String>) -> Self {
        Self {
            user: user.into(),
            all: false,
            as_of: None,
            kinds: vec![FactKind::Observation, FactKind::Manual],
            subject: None,
            agent: None,
            limit: 100,
            cursor: None,
        }
    }

    setters! {
        /// Includes superseded facts, or not.
        all(all: bool) { all = all }
        /// Lists the facts as of a past time.
        as_of(as_of: Time) { as_of = Some(as_of) }
        /// Filters by kind.
        kinds(kinds: impl IntoIterator<Item = FactKind>) { kinds = kinds.into_iter().collect() }
        /// Filters by subject.
        subject(subject: impl Into<String>) { subject = Some(subject.into()) }
        /// Filters by agent.
        agent(agent: impl Into<String>) { agent = Some(agent.into()) }
        /// Sets the size of the page.
        limit(limit: usize) { limit = limit }
        /// Continues from an earlier page.
        cursor(cursor: impl Into<String>) { cursor = Some(cursor.into()) }
    }
}

impl Facts<'_> {
    pub fn list(&self, query: &FactQuery) -> Result<Page<Fact>> {
        self.db.check_page_size(query.limit)?;
        self.list_facts(query)
    }

    pub fn get(&self, user: &str, id: &str) -> Result<Option<Fact>> {
        let cached = self.indexes.load_facts(&self.db.partition(user)?)?;
        let (cache, at) = (cached.facts.read(), AsOf::Now(self.db.now()));
        let key = id.parse().ok();
        Ok(key.and_then(|key| {
            Some(cache.to_fact(user, key, &cache.get(key)?.masked(self.db.secrets()), at))
        }))
    }

    pub fn profile(&self, user: &str) -> Result<Vec<Fact>> {
        let query = FactQuery::new(user).kinds([FactKind::Insight]).limit(usize::MAX);
        let mut insights = self.list_facts(&query)?.items;
        insights.sort_by_cached_key(|insight| {
            let heading = insight.attribute.as_deref().unwrap_or_default();
            let is_it = |topic: &Topic| topic.name(false) == heading || topic.name(true) == heading;
            let topic = Topic::ALL.iter().position(is_it).unwrap_or(Topic::ALL.len());
            let place = slot_named(heading).map_or(Slot::ALL.len() + topic, |slot| slot as usize);
            (insight.subject.to_lowercase(), insight.agent.clone(), place)
        });
        Ok(insights)
    }

    fn list_facts(&self, query: &FactQuery) -> Result<Page<Fact>> {
        let after = query.cursor.as_deref().map(read_cursor).transpose()?;
        let cached = self.indexes.load_facts(&self.db.partition(&query.user)?)?;
        let (cache, at) = (cached.facts.read(), AsOf::new(self.db.now(), query.as_of));
        let wanted = cache.iter().filter(|(_, fact)| {
            query.kinds.contains(&fact.kind)
                && at.includes(fact.valid_from)
                && (query.all || fact.holds_at(at))
                && query.subject.as_ref().is_none_or(|subject| fact.is_about(subject))
                && (query.agent.is_none() || query.agent == fact.agent)
        });
        let mut placed: Vec<_> = wanted
            .filter_map(|(key, fact)| {
                Some(((fact.first_position(), key), cache.requoted(fact, at)?))
            })
            .collect();
        placed.retain(|&(place, _)| Some(place) > after);
        placed.sort_unstable_by_key(|&(place, _)| place);
        let has_more = placed.len() > query.limit;
        placed.truncate(query.limit);
        let last = placed.last().filter(|_| has_more).map(|&(place, _)| place);
        let next =
            last.map(|((time, arrival, start), key)| format!("{time}_{arrival}_{start}_{key}"));
        let items = placed.iter().map(|((_, key), fact)| {
            cache.to_fact(&query.user, *key, &fact.masked(self.db.secrets()), at)
        });
        Ok(Page { items: items.collect(), next })
    }
}

fn read_cursor(cursor: &str) -> Result<(Position, FactKey)> {
    let read = || {
        let [time, arrival, start, key] = *cursor.splitn(4, '_').collect::<Vec<_>>() else {
            return None;
        };
        Some(((time.parse().ok()?, arrival.parse().ok()?, start.parse().ok()?), key.parse().ok()?))
    };
    read().ok_or_else(Error::bad_cursor)
}
