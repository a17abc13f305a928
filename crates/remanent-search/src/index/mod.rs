//! One user's index.

mod bigrams;
mod binary_vectors;
mod conversations;
mod corpus_stats;
mod dot_products;
mod keywords;
mod speakers;
mod vectors;

use foldhash::HashMap;
use remanent_text::{MessageCues, question_share};

pub(crate) use bigrams::{Bigram, BigramFilter, TermHash};
pub(crate) use conversations::{ConversationMix, Conversations};
pub(crate) use corpus_stats::{CorpusStats, Sample};
pub(crate) use keywords::{Keywords, TermId, spelling_group};
pub(crate) use speakers::{SpeakerId, Speakers};
pub(crate) use vectors::{QuantisedQuery, Vectors, highest};

use crate::{Days, Document, Embedding, Key, Label};

const REPLY_ENDING_BYTES: usize = 400;

/// A message's place in the index's arrays. A removed message leaves its slot empty.
pub(crate) type Slot = u32;

/// The terms, vectors and turn order of one user's messages.
///
/// Search results do not depend on the order of insertion, except for the estimated similarities
/// with which a large index shortlists candidates.
#[derive(Default)]
pub struct Index {
    slots: HashMap<Key, Slot>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) details: Vec<Details>,
    /// A dense copy of [`Entry::from_assistant`], for loops that need nothing else.
    pub(crate) from_assistant: Vec<bool>,
    pub(crate) keywords: Keywords,
    pub(crate) vectors: Vectors,
    pub(crate) conversations: Conversations,
    pub(crate) speakers: Speakers,
    /// By [`Entry::role`].
    pub(crate) by_role: [Totals; 2],
    /// Set when this index holds only some of the user's messages.
    pub(crate) corpus: Option<Box<CorpusStats>>,
    detail_bytes: usize,
}

/// The data that a search reads for every message. It is kept small to fit the CPU's cache.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub conversation: u32,
    pub speaker: SpeakerId,
    /// In terms.
    pub length: u32,
    pub day: i32,
    pub from_assistant: bool,
    /// The first and last of all the days that it mentions.
    pub mentioned: Option<(i32, i32)>,
    pub states_preference: bool,
    pub live: bool,
}

/// The data that a search reads only for candidates.
pub(crate) struct Details {
    pub key: Key,
    /// Sorted and distinct.
    pub terms: Box<[TermId]>,
    pub bigrams: BigramFilter,
    pub dates: Box<[Days]>,
    pub labels: Box<[Label]>,
    pub question_share: f32,
    pub cues: MessageCues,
}

/// Counts of messages and terms.
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub messages: usize,
    pub terms: usize,
}

impl Entry {
    /// 0 for a person and 1 for an assistant. They write so differently that each role has its own
    /// statistics.
    pub fn role(&self) -> usize {
        usize::from(self.from_assistant)
    }
}

impl Details {
    fn heap_bytes(&self) -> usize {
        const ALLOCATION_OVERHEAD: usize = 16;
        [size_of_val(&*self.terms), size_of_val(&*self.dates), size_of_val(&*self.labels)]
            .map(|bytes| if bytes == 0 { 0 } else { bytes + ALLOCATION_OVERHEAD })
            .iter()
            .sum()
    }
}

impl Index {
    /// Adds a message. One with the same key is replaced, and loses its vectors.
    pub fn insert(&mut self, document: Document<'_>) {
        self.remove(document.key);
        if !document.is_searchable() {
            return;
        }
        let slot = self.entries.len() as Slot;
        let (terms, bigrams, length) = self.keywords.insert(slot, document.text);
        // Cues carry no signal in an assistant's text, and only a question at the end of its reply
        // gets answered.
        let (cues, ending) = if document.from_assistant {
            let start = document.text.len().saturating_sub(REPLY_ENDING_BYTES);
            (MessageCues::default(), &document.text[document.text.floor_char_boundary(start)..])
        } else {
            (MessageCues::of(document.text), document.text)
        };
        let entry = Entry {
            conversation: self.conversations.id(document.conversation),
            speaker: self.speakers.insert(document.speaker, document.from_assistant),
            length,
            day: document.day,
            from_assistant: document.from_assistant,
            mentioned: document.mentioned(),
            states_preference: cues.states_preference,
            live: true,
        };
        let details = Details {
            key: document.key,
            terms,
            bigrams,
            dates: document.dates.into(),
            labels: document.labels.into(),
            question_share: question_share(ending),
            cues,
        };
        self.conversations.insert(slot, document.key, &entry);
        self.by_role[entry.role()].messages += 1;
        self.by_role[entry.role()].terms += length as usize;
        self.detail_bytes += details.heap_bytes();
        self.slots.insert(document.key, slot);
        self.from_assistant.push(entry.from_assistant);
        self.entries.push(entry);
        self.details.push(details);
    }

    /// Removes a message, if it is here.
    pub fn remove(&mut self, key: Key) {
        let Some(slot) = self.slots.remove(&key) else { return };
        let entry = &mut self.entries[slot as usize];
        entry.live = false;
        self.keywords.remove(slot, &self.details[slot as usize].terms);
        self.vectors.set(slot, &[]);
        self.conversations.remove(key, entry);
        self.speakers.remove(entry.speaker);
        self.by_role[entry.role()].messages -= 1;
        self.by_role[entry.role()].terms -= entry.length as usize;
    }

    /// Replaces the vectors of a message's passages. All of an index's vectors come from one model.
    pub fn set_vectors(&mut self, key: Key, passages: &[Embedding]) {
        if let Some(&slot) = self.slots.get(&key) {
            self.vectors.set(slot, passages);
        }
    }

    /// The vector of a message's first passage.
    pub fn vector(&self, key: Key) -> Option<Vec<f32>> {
        Some(self.vectors.values(self.vectors.rows(self.slot(key)?).next()?).collect())
    }

    /// How many messages can be found.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there is nothing to find.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// How many messages have no vectors.
    pub fn unembedded_count(&self) -> usize {
        self.len() - self.vectors.message_count()
    }

    /// The messages that have no vectors, latest arrival first.
    pub fn unembedded(&self) -> impl Iterator<Item = Key> {
        let slots = (0..self.entries.len()).rev();
        let lacking =
            slots.filter(|&slot| self.entries[slot].live && !self.vectors.has(slot as Slot));
        lacking.map(|slot| self.details[slot].key).take(self.unembedded_count())
    }

    /// Whether so much has been removed or replaced that a new index would be far smaller.
    pub fn is_fragmented(&self) -> bool {
        self.entries.len() > 2 * self.len() + 1000 || self.vectors.is_fragmented()
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let per_slot = size_of::<Entry>() + size_of::<Details>() + 2 * size_of::<(Key, Slot)>();
        size_of::<Self>()
            + self.entries.capacity() * per_slot
            + self.detail_bytes
            + self.keywords.bytes()
            + self.vectors.bytes()
            + self.conversations.bytes()
            + self.speakers.bytes()
    }

    /// Rewrites speakers' names in the first person, as they would write: "Ana's dog" becomes "my
    /// dog".
    pub fn text_to_embed(&self, query: &str) -> String {
        self.speakers.named_in(query).in_first_person
    }

    /// Moves a message to another conversation.
    pub(crate) fn move_to_conversation(&mut self, key: Key, conversation: u32) {
        let Some(slot) = self.slot(key) else { return };
        let entry = &mut self.entries[slot as usize];
        self.conversations.remove(key, entry);
        entry.conversation = conversation;
        self.conversations.insert(slot, key, entry);
    }

    pub(crate) fn slot(&self, key: Key) -> Option<Slot> {
        self.slots.get(&key).copied()
    }
}
