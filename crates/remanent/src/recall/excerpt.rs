//! Chooses the passage of a long message that best matches a query.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use remanent_text::{for_each_word, passages, term, terms};

use crate::inference::PASSAGE_TOKENS;
use crate::model::spans;

/// A query with no more words than this looks something up, such as a name or a code.
const LOOK_UP_WORDS: usize = 3;

/// Chooses passages for one query. The query's terms are computed at the first long message.
pub(super) struct Excerpts<'a> {
    query: &'a str,
    terms: OnceCell<HashSet<String>>,
    words: OnceCell<HashSet<String>>,
}

impl<'a> Excerpts<'a> {
    pub fn new(query: &'a str) -> Self {
        Self { query, terms: OnceCell::new(), words: OnceCell::new() }
    }

    /// The passage that the vectors chose or, without them, the first with most of the query's terms.
    pub fn choose(&self, text: &str, by_meaning: Option<Range<usize>>) -> Range<usize> {
        // The message may have been replaced since it was ranked.
        match by_meaning.filter(|passage| text.get(passage.clone()).is_some()) {
            Some(passage) if passage.len() == text.len() => passage,
            Some(passage) => self.looked_up(text, &passage).unwrap_or(passage),
            None => self.by_terms(text),
        }
    }

    /// A passage with every word of a look-up, if `chosen` lacks one: one word barely affects a vector.
    fn looked_up(&self, text: &str, chosen: &Range<usize>) -> Option<Range<usize>> {
        let wanted = self.words.get_or_init(|| words(self.query, |word| term(word).is_some()));
        let has_all = |passage: &Range<usize>| {
            words(&text[passage.clone()], |word| wanted.contains(word)).len() == wanted.len()
        };
        if wanted.len() > LOOK_UP_WORDS || has_all(chosen) {
            return None;
        }
        spans(passages(text, PASSAGE_TOKENS)).find(has_all)
    }

    fn by_terms(&self, text: &str) -> Range<usize> {
        let ranges: Vec<_> = spans(passages(text, PASSAGE_TOKENS)).collect();
        if ranges.len() < 2 {
            return 0..text.len();
        }
        let wanted = self.terms.get_or_init(|| terms(self.query).into_iter().collect());
        let matched = |passage: &Range<usize>| {
            let terms = terms(&text[passage.clone()]).into_iter();
            terms.filter(|term| wanted.contains(term)).collect::<HashSet<_>>().len()
        };
        ranges.into_iter().rev().max_by_key(matched).unwrap_or(0..text.len())
    }
}

fn words(text: &str, keep: impl Fn(&str) -> bool) -> HashSet<String> {
    let mut words = HashSet::new();
    for_each_word(text, |word| words.extend(keep(word).then(|| word.to_owned())));
    words
}
