//! The ranker compares a message with all of its user's. An index that holds only some of them is
//! told what it needs to know of the rest.

use foldhash::HashMap;

use super::{ConversationMix, Index, TermId, Vectors};

#[derive(Default)]
pub(crate) struct CorpusStats {
    /// How many messages of each voice use the terms that were counted.
    pub doc_freqs: HashMap<TermId, [usize; 2]>,
    /// For each conversation here, which is a stretch of a real one: that one's score by words.
    pub conversations: Vec<f32>,
    pub mix: ConversationMix,
    /// How many messages have vectors.
    pub embedded: usize,
    pub sample: Sample,
}

/// Some messages' vectors, drawn without regard to the query.
#[derive(Default)]
pub(crate) struct Sample {
    pub vectors: Vectors,
    /// By slot.
    pub from_assistant: Vec<bool>,
    /// How many messages each stands for.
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

    /// How many messages use a term, if that is known.
    pub(crate) fn known_doc_freq(&self, term: TermId) -> Option<usize> {
        match &self.corpus {
            Some(corpus) => corpus.doc_freqs.get(&term).map(|by_role| by_role[0] + by_role[1]),
            None => Some(self.keywords.postings(term).len()),
        }
    }

    /// The same or, failing that, how many of those here do.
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
