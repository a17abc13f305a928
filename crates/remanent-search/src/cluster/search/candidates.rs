//! Retrieves candidates from the server. Every request includes all the filters.

use remanent_text::QueryCues;
use serde_json::{Value, json};

use super::terms::{Terms, constant_score};
use super::{ClusterSearcher, best_first};
use crate::cluster::digest::token;
use crate::cluster::entry::{hits, key_text, keys_only, time};
use crate::cluster::vectors::MAX_HITS;
use crate::rank::bm25::idf;
use crate::rank::dense::{centre, is_comparable};
use crate::rank::expansion::MAX_DOC_FREQ;
use crate::{Days, Filter, Index, Key, Query, Result, SearchMode};

const EXPANSION_HITS: usize = 24;
const PREFERENCES: usize = 24;
/// Well below the limit on the size of a `terms` query.
const KEYS_PER_CLAUSE: usize = 20_000;
/// BM25's length normalisation, for a term frequency of 1.
const BY_LENGTH: &str = "_score * 2.2 / (1.36 + 0.84 * doc['length'].value * params.per_length)";

/// A subset of the documents from which the top `size` are retrieved.
struct Pool {
    role: usize,
    /// An extra filter. Documents that pass it are candidates even if they have no query term.
    condition: Option<Value>,
    size: usize,
}

impl ClusterSearcher<'_> {
    /// Returns the candidates' keys. `partial` has corpus statistics, but no documents yet.
    pub(super) fn candidates(
        &self,
        query: &Query<'_>,
        terms: &Terms,
        partial: &Index,
    ) -> Result<Vec<Key>> {
        let vector = query.usable_vector().filter(|vector| is_comparable(partial, vector));
        let by_words = vector.is_none() || query.tuning.mode != SearchMode::Dense;
        let mut nearest = None;
        if let Some((vector, model)) = vector.zip(self.model)
            && self.stats.embedded(model) > 0
        {
            let (_, centred) = centre(partial, &vector.values);
            nearest = self.space.index.storage(model)?.map(|storage| (storage, model, centred));
        }

        let mut searches = Vec::new();
        for Pool { role, condition, size } in self.pools(query) {
            let (mut filters, size) = (self.filters(&query.filter), size.min(MAX_HITS));
            let least = usize::from(condition.is_none());
            filters.extend(condition.into_iter().chain([json!({ "term": { "voice": role } })]));
            let clauses = terms.clauses(&self.space.digests, self.stats, role);
            if by_words && clauses.len() >= least {
                let totals = self.stats.by_role[role];
                let params =
                    json!({ "per_length": totals.messages as f32 / totals.terms.max(1) as f32 });
                let matching =
                    json!({ "filter": filters, "should": clauses, "minimum_should_match": least });
                searches.push(
                    json!({ "size": size, "sort": best_first(), "query": { "script_score": {
                        "query": { "bool": matching },
                        "script": { "source": BY_LENGTH, "params": params },
                    }}}),
                );
            }
            if let Some((storage, model, centred)) = &nearest {
                filters.push(json!({ "term": { "model": token(*model) } }));
                searches.extend(storage.search(*model, centred, filters, size));
            }
        }
        let mut keys = self.keys(searches)?;
        keys.extend(self.recent.iter().map(|(key, _)| key));
        Ok(keys)
    }

    /// Query expansion: returns the documents that best match the rare ones among `terms`.
    pub(super) fn expansion_hits(&self, query: &Query<'_>, terms: &Terms) -> Result<Vec<Key>> {
        let rare = terms.0.iter().filter(|term| (2..=MAX_DOC_FREQ).contains(&term.total()));
        let clauses = rare.map(|term| {
            constant_score(
                self.space.digests.exact(&term.text),
                idf(term.total(), self.stats.len()),
            )
        });
        let clauses: Vec<_> = clauses.collect();
        if clauses.is_empty() {
            return Ok(Vec::new());
        }
        let filters = self.filters(&query.filter);
        let matching = json!({ "filter": filters, "should": clauses, "minimum_should_match": 1 });
        self.keys(vec![
            json!({ "size": EXPANSION_HITS, "sort": best_first(), "query": { "bool": matching } }),
        ])
    }

    /// Each role gets its own pool. So do documents that the ranker boosts, since they may match
    /// the query poorly otherwise.
    fn pools(&self, query: &Query<'_>) -> Vec<Pool> {
        let (cues, seeds) = (QueryCues::of(query.text), query.seeds());
        let replies = if cues.asks_about_replies { seeds } else { query.limit.max(seeds / 3) };
        let mut pools = Vec::new();
        for (role, size) in [seeds, replies].into_iter().enumerate() {
            pools.push(Pool { role, condition: None, size });
            if !query.periods.is_empty() {
                pools.push(Pool { role, condition: Some(in_periods(&query.periods)), size });
            }
        }
        if cues.asks_advice {
            let condition = Some(json!({ "term": { "preference": true } }));
            pools.push(Pool { role: 0, condition, size: PREFERENCES });
        }
        pools.retain(|pool| self.stats.by_role[pool.role].messages > 0);
        pools
    }

    fn filters(&self, filter: &Filter) -> Vec<Value> {
        let mut filters = self.space.scope(self.kind().name());
        for group in &filter.labels {
            let labels: Vec<_> = group.iter().copied().map(token).collect();
            filters.push(json!({ "terms": { "labels": labels } }));
        }
        if let Some(keys) = &filter.keys {
            let range = json!({ "gte": time(*keys.start()), "lte": time(*keys.end()) });
            filters.push(json!({ "range": { "time": range } }));
        }
        for keys in filter.excluded.chunks(KEYS_PER_CLAUSE) {
            let keys: Vec<_> = keys.iter().copied().map(key_text).collect();
            filters.push(json!({ "bool": { "must_not": { "terms": { "key": keys } } } }));
        }
        filters
    }

    fn keys(&self, searches: Vec<Value>) -> Result<Vec<Key>> {
        let replies = self.searches(&Vec::from_iter(searches.into_iter().map(keys_only)))?;
        Ok(replies.iter().flat_map(hits).map(|(key, _)| key).collect())
    }
}

/// A filter for documents that were said in or near one of the periods, or mention a day in one.
fn in_periods(periods: &[Days]) -> Value {
    let ways = periods.iter().flat_map(|period| {
        let (first, last) = (i64::from(*period.start()), i64::from(*period.end()));
        [
            json!({ "range": { "day": { "gte": first - 2, "lte": last + 7 } } }),
            json!({ "bool": { "filter": [
                { "range": { "first_day": { "lte": last } } },
                { "range": { "last_day": { "gte": first } } },
            ]}}),
        ]
    });
    json!({ "bool": { "should": Vec::from_iter(ways), "minimum_should_match": 1 } })
}
