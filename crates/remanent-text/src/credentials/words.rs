//! Splits the text around a label into the words and quoted strings that could be its value.

use std::ops::Range;

use crate::is_unspaced;

const LONGEST_QUOTATION: usize = 200;
/// Only so much of a word is read, and so many bytes in all, which keeps the search linear.
const LONGEST_WORD: usize = 200;
const REACH: usize = 240;

const QUOTES: [(&str, &str); 8] = [
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("&quot;", "&quot;"),
];

pub(super) struct Word<'a> {
    /// What is between it and the word before: spaces, punctuation, and Chinese.
    pub gap: &'a str,
    /// Without its quotation marks, or the punctuation after it.
    pub text: &'a str,
    pub range: Range<usize>,
    pub is_quoted: bool,
    /// The rest of the text.
    pub after: &'a str,
}

impl Word<'_> {
    /// Its range, with the rest of it if it was too long to read.
    pub fn whole(&self) -> Range<usize> {
        let is_cut = !self.is_quoted && self.text.len() + 8 > LONGEST_WORD;
        self.range.start..self.range.end + if is_cut { bare_length(self.after) } else { 0 }
    }

    pub fn ends_clause(&self) -> bool {
        let rest = self.after.trim_start_matches([' ', '\t']);
        !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "\"'`".contains(c))
    }
}

/// The words from `at` on.
pub(super) fn words(text: &str, mut at: usize) -> impl Iterator<Item = Word<'_>> {
    // The label may be quoted itself, as a key in JSON is.
    let closers = text[at..].bytes().take(4).take_while(|byte| b"\\\"'`]".contains(byte)).count();
    if !text[at + closers..].starts_with(|c: char| c.is_ascii_alphanumeric()) {
        at += closers;
    }
    let limit = at + REACH;
    std::iter::from_fn(move || {
        let gap_start = at;
        loop {
            let rest = &text[at..text.floor_char_boundary(at + LONGEST_WORD)];
            let first = rest.chars().next().filter(|_| at < limit)?;
            let (offset, length) = match quotation(rest) {
                Some(quoted) => quoted,
                None if rest.starts_with("\\n") || rest.starts_with("\\\"") => {
                    at += 2;
                    continue;
                }
                None => (0, if is_in_gap(first) { 0 } else { bare_length(rest) }),
            };
            if length == 0 {
                at += first.len_utf8();
                continue;
            }
            let (gap, range) = (&text[gap_start..at], at + offset..at + offset + length);
            at = range.end + offset;
            let (is_quoted, after) = (offset > 0, &text[at..]);
            return Some(Word { gap, text: &text[range.clone()], range, is_quoted, after });
        }
    })
}

/// The word after `at`, if only a space comes between.
pub(super) fn next_word(text: &str, at: usize) -> Option<Word<'_>> {
    words(text, at).next().filter(|next| next.gap == " ")
}

/// The lengths of the opening mark, and of what it quotes.
fn quotation(text: &str) -> Option<(usize, usize)> {
    let (opening, closing) = QUOTES.iter().find(|(opening, _)| text.starts_with(opening))?;
    let rest = &text[opening.len()..text.floor_char_boundary(LONGEST_QUOTATION)];
    let (quoted, after) = rest.split_once(closing)?;
    let is_apostrophe = after.starts_with(|c: char| c.is_ascii_alphanumeric());
    let fits = !(is_apostrophe || quoted.contains('\n') || quoted.starts_with([' ', ',']));
    fits.then_some((opening.len(), quoted.len()))
}

fn is_in_gap(c: char) -> bool {
    ends_word(c) || ":=>,;|-?.()*'/".contains(c)
}

fn ends_word(c: char) -> bool {
    match c {
        '"' | '`' => true,
        '\0'..='\x7F' => !c.is_ascii_graphic(),
        '£' | '€' | '§' | '’' => false,
        _ => is_unspaced(c) || !c.is_alphanumeric(),
    }
}

fn bare_length(text: &str) -> usize {
    let word = &text[..text.find(ends_word).unwrap_or(text.len())];
    // What follows may be a closing tag, an escape, or the next field of a URL or a connection string.
    let is_field = |rest: &str| {
        let name = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        matches!(name.count(), length @ 1.. if rest[length..].starts_with('='))
    };
    let end = word.char_indices().find(|&(at, c)| match c {
        '&' | ';' | ',' => is_field(&word[at + 1..]),
        '<' => word[at + 1..].starts_with('/'),
        '\\' => word[at + 1..].starts_with('n') || at + 1 == word.len(),
        _ => false,
    });
    let word = &word[..end.map_or(word.len(), |(at, _)| at)];
    let word = word.trim_end_matches(['.', ',', ';', ':', '?', ')', '}', '\'', '’']);
    word.strip_suffix("**").unwrap_or(word).len()
}
