//! The conversation-aware ranker.

mod leads;
mod meaning;
mod neighbours;
mod relevance;
mod scan;
mod signals;
mod spread;
mod weights;
mod words;

use std::ops::Range;

use neighbours::Neighbours;
pub use relevance::{Closeness, RELEVANT};
use scan::Scan;
pub use signals::Signal;
use signals::Values;

use crate::{Index, Key, Query};

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Best first.
    pub hits: Vec<Ranked>,
    /// What chose the weights.
    pub setting: Setting,
}

/// A message that a search found.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// Which message.
    pub key: Key,
    /// The weighted sum of `signals`. It orders one query's hits, and means nothing beyond that.
    pub score: f32,
    /// The value of each of [`Signal::ALL`].
    pub signals: [f32; Signal::ALL.len()],
    /// What its relevance is made of.
    pub closeness: Closeness,
    /// The bytes of its text that come nearest to the query in meaning.
    pub passage: Option<Range<usize>>,
    /// The message just before it in its conversation.
    pub previous: Option<Key>,
    /// Someone else's question that it answers.
    pub question: Option<Key>,
}

/// What kind of memory is searched. No one set of weights suits them all.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The share of messages that are in chats with an assistant that writes at length.
    pub long_replies: f32,
    /// The share that are one person's notes. The rest are in dialogues of short turns.
    pub notes: f32,
    /// No vectors could be used.
    pub words_only: bool,
}

impl Setting {
    /// How much each set of weights counts: those for dialogues, for long replies and for notes,
    /// and the addition for words only.
    pub fn mix(self) -> [f32; 4] {
        let dialogues = 1.0 - self.long_replies - self.notes;
        [dialogues, self.long_replies, self.notes, f32::from(self.words_only)]
    }

    /// The weight of each of [`Signal::ALL`].
    pub fn weights(self) -> [f32; Signal::ALL.len()] {
        let mix = self.mix();
        weights::RANKING
            .map(|(_, row)| row.iter().zip(mix).map(|(weight, share)| weight * share).sum())
    }

    /// The weight of the cross-encoder's score, when it is added to the ranker's.
    pub fn reranker_weight(self) -> f32 {
        weights::RERANKER
    }
}

impl Index {
    /// The messages that best answer `query`.
    pub fn search(&self, query: &Query<'_>) -> Ranking {
        let scan = Scan::new(self, query);
        let (with_assistant, notes) = self.conversations.shares();
        let setting = Setting {
            long_replies: with_assistant * self.wordiness(),
            notes,
            words_only: scan.meaning.is_none(),
        };
        let weights = setting.weights();
        let key = |slot| self.details[slot as usize].key;

        let mut scored: Vec<(f32, _, Values)> = scan
            .candidates
            .iter()
            .map(|&slot| {
                let signals = signals::measure(&scan, slot, &Neighbours::of(self, slot));
                (
                    signals.iter().zip(weights).map(|(value, weight)| value * weight).sum(),
                    slot,
                    signals,
                )
            })
            .collect();
        scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| key(b.1).cmp(&key(a.1))));
        let hits = scored
            .into_iter()
            .take(if query.all_candidates { usize::MAX } else { query.limit })
            .map(|(score, slot, signals)| {
                let around = Neighbours::of(self, slot);
                Ranked {
                    key: key(slot),
                    score,
                    signals,
                    closeness: Closeness::measure(&scan, slot, &around),
                    passage: scan.meaning.as_ref().and_then(|meaning| meaning.passage(self, slot)),
                    previous: around.before.slots().first().copied().map(key),
                    question: around.question(self).map(key),
                }
            });
        Ranking { hits: hits.collect(), setting }
    }

    /// 0 for an assistant whose turns are about as short as its user's, so that their chats read
    /// like those between people; 1 for one that answers in essays.
    fn wordiness(&self) -> f32 {
        let [user, assistant] =
            self.voices.map(|voice| (voice.terms + 1) as f32 / (voice.messages + 1) as f32);
        ((assistant / user - 1.5) / 1.5).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_weights_are_in_the_signals_order() {
        assert_eq!(weights::RANKING.map(|(name, _)| name), Signal::ALL.map(Signal::name));
    }
}
