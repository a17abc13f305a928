//! Finds the facts that answer a query, and detects superseded ones.

use std::sync::Arc;

use remanent_search::{Filter, Ranked, RankingProfile, Searcher};
use remanent_store::Partition;

use super::search::Candidate;
use super::{HitKind, Query};
use crate::index::{FactCache, Labeller};
use crate::model::{AsOf, Fact, FactKind, Result, Role, Secrets, Time};
use crate::storage::{Db, FactKey, Source, StoredFact};

#[derive(Clone)]
pub(crate) struct FoundFact {
    pub key: FactKey,
    pub fact: Arc<StoredFact>,
    pub is_superseded: bool,
    /// When it stopped being true, if it has.
    pub ended: Option<Time>,
    pub relevance: f32,
    /// Absent for a fact that is there only because it replaced another.
    pub(super) ranked: Option<(Ranked, RankingProfile)>,
}

impl FoundFact {
    pub(super) fn unranked(key: FactKey, fact: Arc<StoredFact>, relevance: f32) -> Self {
        Self { key, fact, is_superseded: false, ended: None, relevance, ranked: None }
    }
}

/// One user's facts, as one query may see them.
pub(super) struct FactView<'a> {
    pub db: &'a Db,
    pub user: &'a Partition,
    pub cache: &'a FactCache,
    pub query: &'a Query,
    pub at: AsOf,
}

impl FactView<'_> {
    /// How credentials are shown.
    pub fn secrets(&self) -> Secrets {
        if self.query.reveal_secrets { Secrets::Keep } else { self.db.secrets() }
    }

    /// The best `limit`, by the ranker alone.
    pub fn search(
        &self,
        (index, labeller): (&dyn Searcher, Labeller<'_>),
        mut search: remanent_search::Query<'_>,
        limit: usize,
    ) -> Result<Vec<FoundFact>> {
        let kinds =
            [HitKind::Fact, HitKind::Insight].into_iter().filter(|&it| self.query.wants(it));
        let kinds: Vec<_> = kinds.map(|kind| labeller.kind(kind == HitKind::Insight)).collect();
        if limit == 0 || kinds.is_empty() || self.cache.is_empty() {
            return Ok(Vec::new());
        }
        let all_facts = self.query.filters_facts().then(|| self.cache.iter()).into_iter().flatten();
        let excluded =
            all_facts.filter(|(_, fact)| !self.matches_filters(fact)).map(|(key, _)| key.0);
        search.filter = Filter { labels: vec![kinds], keys: None, excluded: excluded.collect() };
        // Metadata is checked afterwards, in the messages, so many more hits may be dropped.
        let spare = if self.query.metadata.is_empty() { 0 } else { 1000 };
        search.limit = limit.saturating_add(spare);
        (search.all_candidates, search.stand_alone, search.distinct) = (false, true, 0);

        let ranking = index.search(&search)?;
        let mut found = Vec::new();
        for ranked in ranking.hits {
            if found.len() == limit {
                break;
            }
            let key = FactKey(ranked.key);
            found.extend(self.matching(key)?.map(|fact| FoundFact {
                key,
                is_superseded: !self.holds(&fact),
                ended: fact.ended_at(self.at),
                fact,
                relevance: ranked.relevance_features.relevance(),
                ranked: Some((ranked, ranking.profile)),
            }));
        }
        Ok(found)
    }

    /// A fact stated in the message's passage that no longer holds, and when it ended.
    pub fn superseded(
        &self,
        Candidate { message, passage, .. }: &Candidate,
    ) -> Option<(FactKey, Time)> {
        let passage = message.stored_range(passage);
        let in_passage = |source: &Source| {
            source.is(&message.conversation, &message.id)
                && source.span.start < passage.end
                && passage.start < source.span.end
        };
        let said = self.cache.said_in(&message.conversation, &message.id);
        let mut said = said.filter(|(_, fact)| fact.sources.iter().any(in_passage));
        said.find_map(|(key, fact)| Some((key, fact.ended_at(self.at)?)))
    }

    /// The current fact at the end of a chain of supersessions, if the query may see it.
    pub fn successor(&self, mut key: FactKey, relevance: f32) -> Result<Option<FoundFact>> {
        let mut seen = vec![key];
        while let Some(retired) = self.cache.get(key).and_then(|it| it.supersession_at(self.at))
            && !seen.contains(&retired.by)
        {
            key = retired.by;
            seen.push(key);
        }
        let fact =
            self.matching(key)?.filter(|fact| self.holds(fact) && self.query.wants(kind_of(fact)));
        Ok(fact.map(|fact| FoundFact::unranked(key, fact, relevance)))
    }

    pub fn to_fact(&self, found: &FoundFact) -> Fact {
        self.cache.to_fact(&self.user.user, found.key, &found.fact, self.at)
    }

    fn holds(&self, fact: &StoredFact) -> bool {
        fact.holds_at(self.at) && !self.cache.has_stale_quote(fact, self.at)
    }

    fn matching(&self, key: FactKey) -> Result<Option<Arc<StoredFact>>> {
        let Some(fact) = self.cache.get(key).filter(|fact| self.matches_filters(fact)) else {
            return Ok(None);
        };
        for part in self.parts(fact) {
            if !self.has_metadata(part)? {
                return Ok(None);
            }
        }
        Ok(Some(fact.masked(self.secrets())))
    }

    /// What a filter keeps out must not come back in through an insight, so each of its facts must pass.
    fn parts<'f>(&'f self, fact: &'f StoredFact) -> impl Iterator<Item = &'f StoredFact> {
        let evidence = fact.evidence.iter().filter(|_| fact.is_insight());
        let evidence = evidence.filter_map(|&key| self.cache.get(key)).map(|fact| &**fact);
        evidence.chain(Some(fact).filter(|fact| !fact.is_insight()))
    }

    /// Every filter but that on metadata.
    fn matches_filters(&self, fact: &StoredFact) -> bool {
        let query = self.query;
        let matches = |part: &StoredFact| {
            let needs_no_source = part.kind == FactKind::Manual || part.sources.is_empty();
            let stands_alone = needs_no_source && query.conversations.is_empty();
            part.sources.iter().any(|it| self.matches_source(it))
                || (stands_alone && self.in_time(part.valid_from))
        };
        query.matches_role(Role::User)
            && query.matches_agent(fact.agent.as_ref())
            && self.at.includes(fact.valid_from)
            && self.parts(fact).all(matches)
    }

    fn matches_source(&self, source: &Source) -> bool {
        let Query { conversations, exclude, .. } = self.query;
        self.in_time(source.time)
            && (conversations.is_empty() || conversations.contains(&source.conversation))
            && !exclude.iter().any(|other| source.is(&other.conversation, &other.id))
    }

    fn in_time(&self, time: Time) -> bool {
        self.at.includes(time)
            && self.query.since.is_none_or(|since| since.unix_micros() <= time.unix_micros())
            && self.query.until.is_none_or(|until| time.unix_micros() <= until.unix_micros())
    }

    /// Whether the fact, or a message of its that passes the other filters, has the wanted metadata.
    fn has_metadata(&self, fact: &StoredFact) -> Result<bool> {
        if self.query.matches_metadata(&fact.metadata) {
            return Ok(true);
        }
        let sources = fact.sources.iter().filter(|source| self.matches_source(source));
        let sources = sources.map(|source| (&source.conversation, &source.id));
        let keys = self.db.find_keys(self.user, sources)?;
        let messages = self.db.read_messages(self.user, &keys)?;
        Ok(messages.iter().flatten().any(|message| self.query.matches_metadata(&message.metadata)))
    }
}

pub(super) fn kind_of(fact: &StoredFact) -> HitKind {
    if fact.is_insight() { HitKind::Insight } else { HitKind::Fact }
}
