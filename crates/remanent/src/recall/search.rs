//! Runs a query on the user's index, wherever that is, and fetches the messages that it finds.

use std::ops::Range;
use std::sync::Arc;

use remanent_search::{Index, Ranked, RankingProfile, Searcher};
use remanent_store::{Partition, Store};
use remanent_text::without_blocks;

use super::excerpt::Excerpts;
use super::facts::{FactView, FoundFact};
use super::{HitKind, Query, Recall, deep, filter, in_cluster, in_memory};
use crate::index::{FactCache, Labeller, UserCache};
use crate::inference::Model;
use crate::model::{AsOf, Error, Notice, NoticeKind, Result, Sanitised, Secrets, Time, quoted};
use crate::storage::{FactKey, MessageKey};

type Search<'a> = remanent_search::Query<'a>;

/// A query in progress, with the steps that both kinds of index share.
pub(super) struct Request<'a> {
    pub recall: Recall<'a>,
    pub user: Partition,
    query: &'a Query,
    now: Time,
    /// Still without its filter and its vector.
    search: Search<'a>,
    facts: usize,
}

pub(super) struct Found {
    pub user: Partition,
    pub cached: Arc<UserCache>,
    pub now: Time,
    pub at: AsOf,
    /// Best first, as are the facts.
    pub candidates: Vec<Candidate>,
    pub facts: Vec<FoundFact>,
    pub profile: RankingProfile,
    pub notices: Vec<Notice>,
}

#[derive(Clone)]
pub(crate) struct Candidate {
    pub ranked: Ranked,
    pub message: Sanitised,
    /// The bytes of the text that match best: all of a short one.
    pub passage: Range<usize>,
    /// A fact of that passage's that no longer holds, and since when.
    pub superseded: Option<(FactKey, Time)>,
}

impl Candidate {
    pub fn relevance(&self) -> f32 {
        self.ranked.relevance_features.relevance()
    }

    /// Unmasks its credentials.
    pub(super) fn reveal(&mut self) {
        let passage = self.message.stored_range(&self.passage);
        self.message = Sanitised::new(self.message.stored().clone(), Secrets::Keep);
        self.passage = self.message.own_range(&passage);
    }
}

impl Recall<'_> {
    /// The query as models and search engines may see it. Every recall starts here.
    pub(super) fn sanitised(&self, mut query: Query) -> Result<Query> {
        self.db.limits().check_query(&query.text).map_err(Error::invalid)?;
        query.text = self.db.secrets().mask(&without_blocks(&query.text)).into();
        Ok(query)
    }

    /// The best messages and facts for the query, each by the ranker alone. With no limit on
    /// messages, every candidate.
    pub(super) fn search(
        &self,
        query: &Query,
        messages: Option<usize>,
        facts: usize,
    ) -> Result<Found> {
        let db = self.db;
        let user = self.conversations.live_partition(&query.user, None)?;
        if !(0.0..=1.0).contains(&query.min_relevance) {
            let cause =
                format!("`min_relevance` is {}, and must be from 0 to 1", query.min_relevance);
            return Err(Error::invalid(cause));
        }
        let now = query.now.or(query.as_of).unwrap_or_else(|| db.now());
        let (subject, periods) =
            filter::subject_and_periods(&query.text, now, || db.date_order(&user, &[]));
        let search = Search {
            text: &subject,
            periods,
            limit: messages.unwrap_or(query.limit),
            all_candidates: messages.is_none(),
            distinct: if query.deep { deep::CANDIDATES } else { 0 },
            tuning: self.indexes.tuning,
            ..Search::default()
        };
        let head = db.head(&user)?;
        let request = Request { recall: *self, user, query, now, search, facts };
        let Some(cluster) = self.indexes.search.as_ref().filter(|_| head.epoch != 0) else {
            return in_memory::search(&request, head);
        };
        let attempt = || cluster.with_index(|open| in_cluster::search(&request, open));
        cluster.outage().map_or_else(attempt, Err).or_else(|cause| {
            // If the store is at fault, this fails too.
            let mut found = in_memory::search(&request, db.head(&request.user)?)?;
            let text = format!("recall used the built-in index instead: {cause}");
            found.notices.push(Notice::new(NoticeKind::SearchUnavailable, text));
            Ok(found)
        })
    }
}

impl<'a> Request<'a> {
    /// Adds the filter and the query vector to the search, with a notice if there is no vector.
    pub fn prepare(
        &self,
        messages: &dyn Searcher,
        labeller: Labeller<'_>,
        is_empty: bool,
        model: Option<Result<&Model>>,
        vector_notice: impl FnOnce(&Model) -> Option<Notice>,
    ) -> Result<(Search<'a>, Vec<Notice>)> {
        let filter = filter::filter(self.recall.db, &self.user, self.query, labeller)?;
        let (mut search, mut notices) = (Search { filter, ..self.search.clone() }, Vec::new());
        match model {
            _ if is_empty => {
                let text = format!("user {} has no messages", quoted(&self.query.user));
                notices.push(Notice::new(NoticeKind::NoMessages, text));
            }
            None => {}
            Some(Err(cause)) => notices.push(Notice::keywords_only(cause)),
            Some(Ok(model)) => {
                notices.extend(vector_notice(model));
                let embed = || model.embed_query(&messages.text_to_embed(search.text));
                match model.supports(&self.query.text).then(embed).transpose() {
                    Ok(vector) => search.vector = vector,
                    Err(cause) => notices.push(Notice::keywords_only(cause)),
                }
            }
        }
        Ok((search, notices))
    }

    /// Ranks the messages, and reads the best from the store.
    pub fn messages(
        &self,
        index: &dyn Searcher,
        search: &Search<'_>,
        labeller: Labeller<'_>,
    ) -> Result<(Vec<Candidate>, RankingProfile)> {
        let ranking = match self.query.wants(HitKind::Message) && search.limit > 0 {
            true => index.search(search)?,
            false => Index::default().search(search),
        };
        let keys: Vec<MessageKey> = ranking.hits.iter().map(|hit| hit.key.into()).collect();
        let stored = self.recall.db.read_sanitised(&self.user, &keys)?;
        let excerpts = Excerpts::new(&self.query.text);
        let candidates = ranking.hits.into_iter().zip(stored).filter_map(|(ranked, message)| {
            let message =
                message.filter(|it| filter::still_matches(&search.filter, it, labeller))?;
            // It may have been only a context block.
            if message.is_changed() && message.text.trim().is_empty() {
                return None;
            }
            let passage = excerpts.choose(&message.text, ranked.passage.clone());
            Some(Candidate { ranked, message, passage, superseded: None })
        });
        Ok((candidates.collect(), ranking.profile))
    }

    /// Ranks the facts, and marks the messages that they have superseded.
    pub fn finish(
        &self,
        cached: &Arc<UserCache>,
        cache: &FactCache,
        index: (&dyn Searcher, Labeller<'_>),
        search: Search<'_>,
        (mut candidates, profile): (Vec<Candidate>, RankingProfile),
        notices: Vec<Notice>,
    ) -> Result<Found> {
        let Self { recall, query, now, .. } = *self;
        let (user, at) = (self.user.clone(), AsOf::new(now, query.as_of));
        let view = FactView { db: recall.db, user: &user, cache, query, at };
        candidates.iter_mut().for_each(|it| it.superseded = view.superseded(it));
        let facts = view.search(index, search, self.facts)?;
        Ok(Found { user, cached: Arc::clone(cached), now, at, candidates, facts, profile, notices })
    }
}
