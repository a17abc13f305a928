//! Query expansion by pseudo-relevance feedback, for the `lead` signal: finds messages that share a
//! rare term with one of the top matches.
//!
//! "Where does the one with the doctorate work?" matches "my cousin has a doctorate", and the
//! answer is in "my cousin works in Hangzhou".

use foldhash::HashMap;

use super::bm25::{Bm25Scores, idf};
use crate::Index;
use crate::index::Slot;

pub(crate) const FEEDBACK_HITS: usize = 3;
/// More frequent terms are too unspecific to expand with.
pub(crate) const MAX_DOC_FREQ: usize = 12;

/// Scores, from 0 to 1, the messages that share rare terms with the first few of `best`.
pub(super) fn scores(index: &Index, bm25: &Bm25Scores, best: &[(f32, Slot)]) -> HashMap<Slot, f32> {
    let sources = &best[..best.len().min(FEEDBACK_HITS)];
    let source_weight = |score: f32| ((score - sources[0].0) / 2.0).exp();
    let total_weight: f32 = sources.iter().map(|&(score, _)| source_weight(score)).sum();
    let mut scores = HashMap::default();
    for &(score, source) in sources {
        let mut shared: HashMap<Slot, f32> = HashMap::default();
        for &term in &index.details[source as usize].terms {
            let postings = index.keywords.postings(term);
            let doc_freq = index.known_doc_freq(term).unwrap_or(usize::MAX);
            if doc_freq <= MAX_DOC_FREQ && !bm25.terms.contains(&term) {
                let weight = idf(doc_freq, index.total());
                // A message with the same query terms as the source is an alternative match, not a
                // second hop.
                let matched = |slot: Slot| bm25.masks[slot as usize];
                let is_hop = |slot| matched(slot) != matched(source);
                for posting in postings.iter().filter(|posting| is_hop(posting.slot)) {
                    *shared.entry(posting.slot).or_default() += weight;
                }
            }
        }
        // Long messages share terms by chance.
        for (&slot, weight) in &mut shared {
            *weight /= (index.details[slot as usize].terms.len() as f32).sqrt();
        }
        let scale = source_weight(score)
            / total_weight
            / (shared.values().copied().fold(0.0, f32::max) + 1.5);
        for (slot, weight) in shared {
            *scores.entry(slot).or_default() += weight * scale;
        }
    }
    scores
}
