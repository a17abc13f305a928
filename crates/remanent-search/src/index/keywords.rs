//! The inverted index: the vocabulary and each term's postings.

use foldhash::HashMap;
use remanent_text::{Edit, for_each_word, single_edit, term};

use super::{Bigram, BigramFilter, Slot, TermHash};

pub(crate) type TermId = u32;

/// Shorter terms have too many false fuzzy matches.
const MIN_PREFIX_LETTERS: usize = 4;
const MIN_MISSPELT_LETTERS: usize = 5;
/// A term that occurs in more messages is not treated as a misspelling.
const MAX_MISSPELLING_DOC_FREQ: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub slot: Slot,
    pub count: u32,
}

#[derive(Default)]
pub(crate) struct Keywords {
    ids: HashMap<Box<str>, TermId>,
    /// Caches each word's term, so that it is stemmed once.
    words: HashMap<Box<str>, Option<TermId>>,
    /// The same cache for words of up to 16 bytes. Inline keys avoid a pointer dereference.
    short_words: HashMap<[u64; 2], Option<TermId>>,
    /// Alphabetic terms by their first two letters, to narrow the search for fuzzy matches.
    by_start: HashMap<[u8; 2], Vec<(Box<str>, TermId)>>,
    /// By term, each in slot order.
    postings: Vec<Vec<Posting>>,
    /// By term.
    hashes: Vec<TermHash>,
    posting_count: usize,
}

impl Keywords {
    /// Indexes `text` under `slot`, which must be the highest so far. Returns its distinct terms,
    /// its bigrams and its length in terms.
    pub fn insert(&mut self, slot: Slot, text: &str) -> (Box<[TermId]>, BigramFilter, u32) {
        let (mut distinct, mut length) = (Vec::with_capacity(32), 0);
        let (mut bigrams, mut previous) = (BigramFilter::default(), None);
        for_each_word(text, |word| {
            let Some(id) = self.intern(word) else { return };
            let hash = self.hashes[id as usize];
            if let Some(previous) = previous.replace(hash) {
                bigrams.insert(length as usize, Bigram::new(previous, hash));
            }
            length += 1;
            let postings = &mut self.postings[id as usize];
            match postings.last_mut() {
                Some(last) if last.slot == slot => last.count += 1,
                _ => {
                    postings.push(Posting { slot, count: 1 });
                    distinct.push(id);
                }
            }
        });
        distinct.sort_unstable();
        self.posting_count += distinct.len();
        (distinct.into(), bigrams, length)
    }

    pub fn remove(&mut self, slot: Slot, terms: &[TermId]) {
        for &id in terms {
            let postings = &mut self.postings[id as usize];
            if let Ok(at) = postings.binary_search_by_key(&slot, |posting| posting.slot) {
                postings.remove(at);
            }
        }
    }

    /// The term's id, if some message uses it.
    pub fn find(&self, term: &str) -> Option<TermId> {
        self.ids.get(term).copied().filter(|&id| !self.postings(id).is_empty())
    }

    /// Every term, with its id.
    pub fn all(&self) -> impl Iterator<Item = (&str, TermId)> {
        self.ids.iter().map(|(term, &id)| (&**term, id))
    }

    /// One more than the highest id.
    pub fn id_count(&self) -> usize {
        self.postings.len()
    }

    pub fn postings(&self, id: TermId) -> &[Posting] {
        &self.postings[id as usize]
    }

    /// Returns the fuzzy matches of `term`: its prefixes, its extensions and likely typos.
    pub fn spellings(&self, term: &str) -> Vec<TermId> {
        let Some(others) = spelling_group(term).and_then(|start| self.by_start.get(&start)) else {
            return Vec::new();
        };
        let unknown = self.find(term).is_none();
        let mut found: Vec<_> = others
            .iter()
            .filter(|(other, id)| {
                let (shorter, longer) =
                    if other.len() < term.len() { (&**other, term) } else { (term, &**other) };
                let extra = longer.len() - shorter.len();
                let is_prefix = (1..=4).contains(&extra)
                    && longer.as_bytes()[2..4] == shorter.as_bytes()[2..4]
                    && longer.starts_with(shorter);
                let is_typo = extra <= 1
                    && longer.len() >= MIN_MISSPELT_LETTERS
                    // A changed letter turns most short words into other words.
                    && single_edit(shorter, longer).is_some_and(|edit| {
                        edit != Edit::Substitution || shorter.len() > MIN_MISSPELT_LETTERS
                    })
                    && (unknown || self.postings(*id).len() <= MAX_MISSPELLING_DOC_FREQ);
                (is_prefix || is_typo) && !self.postings(*id).is_empty()
            })
            .collect();
        found.sort_unstable();
        found.into_iter().map(|&(_, id)| id).collect()
    }

    pub fn bytes(&self) -> usize {
        // Includes allocator overhead, two copies of the text, and entries in two lists.
        const TERM_BYTES: usize = 140;
        const WORD_BYTES: usize = 48;
        const GROUP_BYTES: usize = 100;
        (table_bytes(&self.ids) + self.ids.len() * TERM_BYTES)
            + (table_bytes(&self.words) + self.words.len() * WORD_BYTES)
            + (table_bytes(&self.by_start) + self.by_start.len() * GROUP_BYTES)
            + table_bytes(&self.short_words)
            + self.postings.capacity() * size_of::<Vec<Posting>>()
            + self.hashes.capacity() * size_of::<TermHash>()
            + self.posting_count * size_of::<Posting>() * 3 / 2
    }

    fn intern(&mut self, word: &str) -> Option<TermId> {
        let packed = packed(word);
        if let Some(&known) =
            packed.map_or_else(|| self.words.get(word), |packed| self.short_words.get(&packed))
        {
            return known;
        }
        let id = term(word).map(|term| {
            *self.ids.entry(term.as_ref().into()).or_insert_with(|| {
                let id = self.postings.len() as TermId;
                self.postings.push(Vec::new());
                self.hashes.push(TermHash::of(&term));
                if let Some(start) = spelling_group(&term) {
                    self.by_start.entry(start).or_default().push((term.as_ref().into(), id));
                }
                id
            })
        });
        match packed {
            Some(packed) => self.short_words.insert(packed, id),
            None => self.words.insert(word.into(), id),
        };
        id
    }
}

/// A hash table has a control byte per bucket, and keeps an eighth of its buckets empty.
fn table_bytes<K, V>(table: &HashMap<K, V>) -> usize {
    table.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}

/// Packs a word of up to 16 bytes into two integers. This is unambiguous, as no word has a zero
/// byte.
fn packed(word: &str) -> Option<[u64; 2]> {
    let pack = |bytes: &[u8]| bytes.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
    let (first, second) = word.as_bytes().split_at(word.len().min(8));
    (second.len() <= 8).then(|| [pack(first), pack(second)])
}

/// The first two letters of a term, if it is eligible for fuzzy matching.
pub(crate) fn spelling_group(term: &str) -> Option<[u8; 2]> {
    let bytes = term.as_bytes();
    (bytes.len() >= MIN_PREFIX_LETTERS && bytes.iter().all(u8::is_ascii_lowercase))
        .then(|| [bytes[0], bytes[1]])
}
