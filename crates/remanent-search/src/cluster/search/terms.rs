//! Document frequencies and term weights, within one user's documents.
//!
//! The server's own BM25 is never used, since its statistics cover every user on the shard.

use foldhash::{HashMap, HashSet};
use remanent_text::{QueryCues, terms};
use serde_json::{Value, json};

use super::{ClusterSearcher, IndexStats};
use crate::Result;
use crate::cluster::Digests;
use crate::cluster::entry::{buckets, count};
use crate::rank::bm25::{SPELLING_WEIGHT, boost, conversation_scale, idf, saturated_tf};

/// Keeps a request within a server's limits on clauses and buckets.
pub(super) const MAX_COUNTED: usize = 192;
const MAX_MATCHED: usize = 64;
const CONVERSATIONS_PER_TERM: usize = 128;
/// The extra weight of a term that occurs more than once in a document.
const REPEAT_WEIGHT: f32 = 0.4;

pub(super) struct Term {
    pub text: String,
    /// By role.
    doc_freqs: [usize; 2],
    /// The conversations that use it most, each with its document frequency there.
    conversations: Vec<(u64, usize)>,
}

#[derive(Default)]
pub(super) struct Terms(pub Vec<Term>);

impl ClusterSearcher<'_> {
    /// Counts the query's terms. Those of the question come before those of its background.
    pub(super) fn query_terms(&self, query: &str) -> Result<Terms> {
        let named = self.stats.speakers().named_in(query);
        let distinct = |text: &str| {
            let (mut all, asked) =
                (terms(text), HashSet::from_iter(terms(QueryCues::of(query).question)));
            all.sort_unstable();
            all.dedup();
            all.sort_by_key(|term| !asked.contains(term));
            all
        };
        let counted = self.count_terms(distinct(&named.without_names), true)?;
        match counted.0.iter().all(|term| term.total() == 0) && !named.speakers.is_empty() {
            // No other term matches, so search for the speaker's name too.
            true => self.count_terms(distinct(query), true),
            false => Ok(counted),
        }
    }

    pub(super) fn count_terms(
        &self,
        mut texts: Vec<String>,
        by_conversation: bool,
    ) -> Result<Terms> {
        texts.truncate(MAX_COUNTED);
        if texts.is_empty() {
            return Ok(Terms::default());
        }
        let tokens: Vec<_> = texts.iter().map(|text| self.space.digests.exact(text)).collect();
        let each = tokens.iter().map(|token| json!({ "term": { "terms": token } }));
        let mut within = json!({ "replies": { "sum": { "field": "voice" } } });
        if by_conversation {
            within["conversations"] =
                json!({ "terms": { "field": "conversation", "size": CONVERSATIONS_PER_TERM } });
        }
        let mut filters = self.space.scope(self.kind().name());
        filters.push(json!({ "terms": { "terms": tokens } }));
        let replies = self.searches(&[json!({
            "size": 0,
            "query": { "bool": { "filter": filters } },
            "aggs": { "each": { "filters": { "filters": Vec::from_iter(each) }, "aggs": within } },
        })])?;
        let counted = texts.into_iter().zip(buckets(&replies[0]["aggregations"]["each"]));
        let term = |(text, bucket): (String, &Value)| {
            let (all, replies) = (count(&bucket["doc_count"]), count(&bucket["replies"]["value"]));
            let conversations = buckets(&bucket["conversations"])
                .map(|it| (count(&it["key"]) as u64, count(&it["doc_count"])));
            Term {
                text,
                doc_freqs: [all.saturating_sub(replies), replies],
                conversations: conversations.collect(),
            }
        };
        Ok(Terms(counted.map(term).collect()))
    }
}

impl Term {
    pub fn total(&self) -> usize {
        self.doc_freqs[0] + self.doc_freqs[1]
    }

    fn weight(&self, stats: &IndexStats, role: usize) -> f32 {
        boost(&self.text)
            * match role {
                0 => idf(self.doc_freqs[0].max(1), stats.by_role[0].messages),
                _ => idf(self.total().max(1), stats.len()),
            }
    }
}

impl Terms {
    pub fn doc_freqs(&self) -> HashMap<String, [usize; 2]> {
        self.0.iter().map(|term| (term.text.clone(), term.doc_freqs)).collect()
    }

    /// Returns clauses whose sum approximates a document's BM25, before length normalisation.
    pub fn clauses(&self, digests: &Digests, stats: &IndexStats, role: usize) -> Vec<Value> {
        let mut weighted: Vec<_> = self.0.iter().map(|it| (it.weight(stats, role), it)).collect();
        weighted.sort_by(|(a, one), (b, other)| {
            (one.total() == 0).cmp(&(other.total() == 0)).then(b.total_cmp(a))
        });
        let mut clauses = Vec::new();
        for (weight, term) in weighted.into_iter().take(MAX_MATCHED) {
            let fuzzy = digests.fuzzy(&term.text);
            // An exact match also matches the prefix token, so that weight is subtracted from it.
            let near = if fuzzy.is_some() { weight * SPELLING_WEIGHT / 2.0 } else { 0.0 };
            if term.total() > 0 {
                clauses.push(constant_score(digests.exact(&term.text), weight - near));
                clauses.push(constant_score(digests.repeated(&term.text), weight * REPEAT_WEIGHT));
            }
            let fuzzy = fuzzy.into_iter().flatten().take(if term.total() > 0 { 1 } else { 2 });
            clauses.extend(fuzzy.map(|token| constant_score(token, near)));
        }
        clauses
    }

    /// BM25 of each conversation that has any of the terms, by digest. The best scores nearly 1.
    pub fn conversation_scores(&self, stats: &IndexStats) -> HashMap<u64, f32> {
        let total_length = stats.by_role[0].terms + stats.by_role[1].terms;
        let per_length = stats.conversations as f32 / total_length.max(1) as f32;
        let mut scores = HashMap::<u64, f32>::default();
        for term in &self.0 {
            let unlisted =
                term.total().saturating_sub(term.conversations.iter().map(|it| it.1).sum());
            let weight = idf(term.conversations.len() + unlisted, stats.conversations);
            for &(conversation, count) in &term.conversations {
                let length =
                    stats.lengths.get(&conversation).map_or(1.0, |&it| it as f32 * per_length);
                *scores.entry(conversation).or_default() +=
                    weight * saturated_tf(count as u32, length);
            }
        }
        let scale = conversation_scale(scores.values().copied());
        scores.values_mut().for_each(|score| *score *= scale);
        scores
    }
}

/// A clause that adds `score` for a token.
pub(super) fn constant_score(token: String, score: f32) -> Value {
    json!({ "constant_score": { "filter": { "term": { "terms": token } }, "boost": score } })
}
