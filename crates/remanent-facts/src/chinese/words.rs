//! Sets of words, matched in text that has no spaces.

use std::sync::OnceLock;

/// A [`Words`] written where it is used.
macro_rules! words {
    ($list:literal) => {{
        static WORDS: $crate::chinese::words::Words = $crate::chinese::words::Words::new($list);
        &WORDS
    }};
}
pub(super) use words;

/// Words between spaces. A `|` divides them into groups, each named by its first word.
/// Of two words that match at one place, the longer wins. A Latin word matches only whole.
pub struct Words {
    list: &'static str,
    index: OnceLock<Index>,
}

struct Index {
    /// First character, word and group, sorted by character and then longest first.
    entries: Vec<(char, &'static str, &'static str)>,
    /// A bit for the low byte of each first character, which rules out most places at once.
    firsts: [u64; 4],
    longest: usize,
}

/// A word found in a text.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub before: &'a str,
    pub word: &'static str,
    pub group: &'static str,
    pub after: &'a str,
}

impl Words {
    pub const fn new(list: &'static str) -> Self {
        Self { list, index: OnceLock::new() }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index { entries: Vec::new(), firsts: [0; 4], longest: 0 };
            for group in self.list.split('|') {
                let name = group.split_whitespace().next().unwrap_or_default();
                for word in group.split_whitespace() {
                    let first = word.chars().next().unwrap_or_default();
                    index.entries.push((first, word, name));
                    index.firsts[first as usize / 64 % 4] |= 1 << (first as usize % 64);
                    index.longest = index.longest.max(word.len());
                }
            }
            index.entries.sort_by_key(|&(first, word, _)| (first, usize::MAX - word.len()));
            index
        })
    }

    fn at<'a>(&self, text: &'a str, at: usize, first: char) -> Option<Found<'a>> {
        let index = self.index();
        if index.firsts[first as usize / 64 % 4] >> (first as usize % 64) & 1 == 0 {
            return None;
        }
        let (before, rest) = text.split_at(at);
        let is_letter = |c: char| c.is_ascii_alphabetic();
        if is_letter(first) && before.ends_with(is_letter) {
            return None;
        }
        let from = index.entries.partition_point(|entry| entry.0 < first);
        let mut entries = index.entries[from..].iter().take_while(|entry| entry.0 == first);
        entries.find_map(|&(_, word, group)| {
            let after = rest.strip_prefix(word)?;
            let is_cut = word.ends_with(is_letter) && after.starts_with(is_letter);
            (!is_cut).then_some(Found { before, word, group, after })
        })
    }

    /// The word that `text` starts with.
    pub fn first<'a>(&self, text: &'a str) -> Option<Found<'a>> {
        self.at(text, 0, text.chars().next()?)
    }

    /// The word that `text` ends with.
    pub fn last<'a>(&self, text: &'a str) -> Option<Found<'a>> {
        let from = text.len().saturating_sub(self.index().longest);
        let places = text.char_indices().rev().take_while(|&(at, _)| at >= from);
        places.filter_map(|(at, c)| self.at(text, at, c).filter(|f| f.after.is_empty())).last()
    }

    /// The words in `text`, from the left. They may overlap.
    pub fn all<'a>(&self, text: &'a str) -> impl Iterator<Item = Found<'a>> {
        text.char_indices().filter_map(move |(at, c)| self.at(text, at, c))
    }

    pub fn find<'a>(&self, text: &'a str) -> Option<Found<'a>> {
        self.all(text).next()
    }

    /// The word that `text` is.
    pub fn whole<'a>(&self, text: &'a str) -> Option<Found<'a>> {
        self.first(text).filter(|found| found.after.is_empty())
    }

    pub fn after<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.first(text).map(|found| found.after.trim_start())
    }

    pub fn before<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.last(text).map(|found| found.before.trim_end())
    }

    pub fn starts(&self, text: &str) -> bool {
        self.first(text).is_some()
    }

    pub fn ends(&self, text: &str) -> bool {
        self.last(text).is_some()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// The place of a group in the list.
    pub fn number(&self, group: &str) -> usize {
        self.list.split('|').take_while(|it| it.split_whitespace().next() != Some(group)).count()
    }

    pub fn has(&self, word: &str) -> bool {
        self.whole(word).is_some()
    }

    /// `text` without any of these words at its start.
    pub fn trim_start<'a>(&self, mut text: &'a str) -> &'a str {
        while let Some(after) = self.after(text) {
            text = after;
        }
        text
    }

    /// `text` without any of these words at its end.
    pub fn trim_end<'a>(&self, mut text: &'a str) -> &'a str {
        while let Some(before) = self.before(text) {
            text = before;
        }
        text
    }
}
