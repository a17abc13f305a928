//! Finds copies of sentences, whatever their case, accents, spacing and punctuation.

use std::collections::HashMap;
use std::ops::Range;

use remanent_text::word_ranges;

/// Phrases are looked up by this many of their first words.
const KEY_WORDS: usize = 2;

#[derive(Clone)]
struct Phrase {
    words: Vec<String>,
    /// The marks before its first word and after its last.
    edges: [String; 2],
    /// The caller's number for it.
    number: usize,
}

#[derive(Clone, Default)]
pub(super) struct Phrases(HashMap<Vec<String>, Vec<Phrase>>);

/// One occurrence of a phrase.
pub(super) struct Occurrence {
    pub number: usize,
    pub range: Range<usize>,
    /// It has the phrase's marks at both ends, apart from those that end a sentence.
    pub has_edges: bool,
}

impl Phrases {
    pub fn add(&mut self, text: &str, number: usize) {
        let (ranges, words): (Vec<_>, Vec<_>) = word_ranges(text).into_iter().unzip();
        let Some((first, last)) = ranges.first().zip(ranges.last()) else { return };
        let edges = [&text[..first.start], &text[last.end..]].map(|it| it.trim().to_owned());
        let key = words[..words.len().min(KEY_WORDS)].to_vec();
        self.0.entry(key).or_default().push(Phrase { words, edges, number });
    }

    pub fn find(&self, text: &str) -> Vec<Occurrence> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (ranges, words): (Vec<_>, Vec<_>) = word_ranges(text).into_iter().unzip();
        let mut found = Vec::new();
        for at in 0..words.len() {
            let keys = (1..=KEY_WORDS).filter_map(|length| words.get(at..at + length));
            let phrases = keys.filter_map(|key| self.0.get(key)).flatten();
            for phrase in phrases.filter(|phrase| words[at..].starts_with(&phrase.words)) {
                let (start, end) = (ranges[at].start, ranges[at + phrase.words.len() - 1].end);
                let [opening, closing] = &phrase.edges;
                let before = text[..start].strip_suffix(opening).map(str::len);
                let is_closed = text[end..].starts_with(closing);
                let end = if is_closed { end + closing.len() } else { end };
                let is_optional = closing.chars().all(|c| ".!?。！？".contains(c));
                found.push(Occurrence {
                    number: phrase.number,
                    range: before.unwrap_or(start)..end,
                    has_edges: before.is_some() && (is_closed || is_optional),
                });
            }
        }
        found
    }
}
