//! The ranker compares a message with all of its user's. An index that holds only some of them is
//! told what it needs to know of the rest.

use foldhash::HashMap;

use super::{Index, Mix, TermId, Vectors};

#[derive(Default)]
pub(crate) struct Whole {
    /// How many messages of each voice use the terms that were counted.
    pub uses: HashMap<TermId, [usize; 2]>,
    /// For each conversation here, which is a stretch of a real one: that one's score by words.
    pub conversations: Vec<f32>,
    pub mix: Mix,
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
        self.voices[0].messages + self.voices[1].messages
    }

    /// How many of them have vectors.
    pub(crate) fn embedded(&self) -> usize {
        self.whole.as_ref().map_or(self.vectors.message_count(), |whole| whole.embedded)
    }

    pub(crate) fn mix(&self) -> Mix {
        self.whole.as_ref().map_or(self.conversations.mix(), |whole| whole.mix)
    }

    pub(crate) fn sample(&self) -> Option<&Sample> {
        self.whole.as_ref().map(|whole| &whole.sample)
    }

    /// How many messages use a term, if that is known.
    pub(crate) fn counted_uses(&self, term: TermId) -> Option<usize> {
        match &self.whole {
            Some(whole) => whole.uses.get(&term).map(|uses| uses[0] + uses[1]),
            None => Some(self.keywords.postings(term).len()),
        }
    }

    /// The same or, failing that, how many of those here do.
    pub(crate) fn uses(&self, term: TermId) -> usize {
        self.counted_uses(term).unwrap_or_else(|| self.keywords.postings(term).len())
    }

    pub(crate) fn uses_by_people(&self, term: TermId) -> usize {
        let counted = self.whole.as_ref().and_then(|whole| whole.uses.get(&term));
        let here = self.keywords.postings(term).iter();
        let by_people = here.filter(|posting| !self.from_assistant[posting.slot as usize]);
        counted.map_or_else(|| by_people.count(), |uses| uses[0])
    }
}
