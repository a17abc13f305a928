//! The conversation-aware ranker.

pub(crate) mod bm25;
mod branchless_vec;
pub(crate) mod dense;
mod distinctness;
pub(crate) mod expansion;
mod fusion;
pub(crate) mod neighbours;
mod phrases;
mod profile;
mod relevance;
mod running_stats;
pub(crate) mod scan;
mod signals;
mod weights;

use std::ops::Range;

use neighbours::Neighbours;
use phrases::QueryPhrases;
pub use profile::RankingProfile;
use profile::weighted_sum;
pub use relevance::{RELEVANT, RelevanceFeatures};
use scan::Scan;
pub use signals::Signal;
use signals::Values;

use crate::{Index, Key, Query};

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Best first.
    pub hits: Vec<Ranked>,
    /// The profile that selected the weights.
    pub profile: RankingProfile,
}

/// A message that a search found.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// The message's key.
    pub key: Key,
    /// The weighted sum of `signals`. It orders one query's hits, and means nothing beyond that.
    pub score: f32,
    /// The value of each of [`Signal::ALL`].
    pub signals: [f32; Signal::ALL.len()],
    /// The inputs of its relevance estimate.
    pub relevance_features: RelevanceFeatures,
    /// The byte range of its passage that is most similar to the query.
    pub passage: Option<Range<usize>>,
    /// The message just before it in its conversation.
    pub previous: Option<Key>,
    /// The message just after it.
    pub next: Option<Key>,
    /// Someone else's question that it answers.
    pub question: Option<Key>,
}

impl Ranked {
    /// Recomputes the score, after the deep signals have been filled in.
    pub fn rescore(&mut self, profile: RankingProfile) {
        self.score = weighted_sum(&self.signals, &profile.weights());
    }
}

impl Index {
    /// The messages that best answer `query`.
    pub fn search(&self, query: &Query<'_>) -> Ranking {
        let scan = Scan::new(self, query);
        let profile = RankingProfile::of(self, scan.dense.is_none(), scan.fusion);
        let weights = profile.weights();
        let key = |slot| self.details[slot as usize].key;

        let phrases = QueryPhrases::of(self, query.text);
        let mut scratch = vec![0; self.keywords.id_count()];
        let measure = |&slot| {
            signals::measure(&scan, &phrases, slot, &Neighbours::of(self, slot), &mut scratch)
        };
        let measured: Vec<Values> = scan.candidates.iter().map(measure).collect();
        let weigh = |(&slot, signals)| (weighted_sum(signals, &weights), slot, signals);
        let mut scored: Vec<_> = scan.candidates.iter().zip(&measured).map(weigh).collect();
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| key(b.1).cmp(&key(a.1))));
        let hits = scored
            .into_iter()
            .take(if query.all_candidates { usize::MAX } else { query.limit })
            .map(|(score, slot, &signals)| {
                let around = Neighbours::of(self, slot);
                Ranked {
                    key: key(slot),
                    score,
                    signals,
                    relevance_features: RelevanceFeatures::measure(&scan, slot, &around),
                    passage: scan.dense.as_ref().and_then(|dense| dense.passage(self, slot)),
                    previous: around.before.slots().first().copied().map(key),
                    next: around.after.slots().first().copied().map(key),
                    question: around.question(self).map(key),
                }
            });
        let mut hits: Vec<_> = hits.collect();
        for hit in hits.iter_mut().take(query.distinct) {
            hit.signals[Signal::Distinct as usize] = self.distinctness(hit.key);
        }
        Ranking { hits, profile }
    }
}
