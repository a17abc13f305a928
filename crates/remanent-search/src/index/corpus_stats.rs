//! Statistics of all of a user's messages, for ranking in an index that holds only some of them.

use foldhash::HashMap;

use super::{ConversationMix, Index, TermId, Vectors};

#[derive(Default)]
pub(crate) struct CorpusStats {
    /// Document frequencies by role, for the terms that were counted.
    pub doc_freqs: HashMap<TermId, [usize; 2]>,
    /// For each window in this index, the BM25 score of its whole conversation.
    pub conversations: Vec<f32>,
    pub mix: ConversationMix,
    /// How many messages have vectors.
    pub embedded: usize,
    pub sample: Sample,
}

/// A sample of the messages' vectors, independent of the query.
#[derive(Default)]
pub(crate) struct Sample {
    pub vectors: Vectors,
    /// By slot.
    pub from_assistant: Vec<bool>,
    /// How many messages each sampled one represents.
    pub weight: f64,
}

impl Index {
    /// How many messages the user has.
    pub(crate) fn total(&self) -> usize {
        self.by_role[0].messages + self.by_role[1].messages
    }

    /// How many of them have vectors.
    pub(crate) fn embedded(&self) -> usize {
        self.corpus.as_ref().map_or(self.vectors.message_count(), |corpus| corpus.embedded)
    }

    pub(crate) fn mix(&self) -> ConversationMix {
        self.corpus.as_ref().map_or(self.conversations.mix(), |corpus| corpus.mix)
    }

    pub(crate) fn sample(&self) -> Option<&Sample> {
        self.corpus.as_ref().map(|corpus| &corpus.sample)
    }

    /// A term's document frequency among all the user's messages, if known.
    pub(crate) fn known_doc_freq(&self, term: TermId) -> Option<usize> {
        match &self.corpus {
            Some(corpus) => corpus.doc_freqs.get(&term).map(|by_role| by_role[0] + by_role[1]),
            None => Some(self.keywords.postings(term).len()),
        }
    }

    /// Like [`Self::known_doc_freq`], but falls back to the frequency in this index.
    pub(crate) fn doc_freq(&self, term: TermId) -> usize {
        self.known_doc_freq(term).unwrap_or_else(|| self.keywords.postings(term).len())
    }

    pub(crate) fn human_doc_freq(&self, term: TermId) -> usize {
        let counted = self.corpus.as_ref().and_then(|corpus| corpus.doc_freqs.get(&term));
        let here = self.keywords.postings(term).iter();
        let by_people = here.filter(|posting| !self.from_assistant[posting.slot as usize]);
        counted.map_or_else(|| by_people.count(), |by_role| by_role[0])
    }
}
