//! Words and punctuation, with contractions and chat spellings undone.

mod context;
mod spelling;

use context::settle;
use spelling::{compound_number, digits, is_date_or_clock, push_word};
use std::borrow::Cow;
use std::ops::Range;

use crate::claim::Term;
use crate::english::lexicon::*;

#[derive(Clone)]
pub(super) struct Token<'a> {
    /// In lower case.
    pub word: Cow<'a, str>,
    pub span: Range<usize>,
    pub tags: Tags,
    pub verb: &'static str,
    pub form: Form,
    pub is_capital: bool,
    synonym: Option<&'static str>,
}

impl<'a> Token<'a> {
    pub fn new(word: impl Into<Cow<'a, str>>, span: Range<usize>) -> Self {
        let word = word.into();
        let Entry { mut tags, verb, form, synonym } = look_up(&word);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            tags = NUMBER | if is_date_or_clock(&word) { TIME | DATE } else { 0 };
        }
        if compound_number(&word).is_some() {
            tags = NUMBER;
        }
        Self { word, span, tags, verb, form, is_capital: false, synonym }
    }

    /// Whether it has any of the tags.
    pub fn has(&self, tags: Tags) -> bool {
        self.tags & tags != 0
    }

    /// Whether it is one of the words, which spaces separate.
    pub fn is(&self, words: &str) -> bool {
        is_among(&self.word, words)
    }

    /// Whether it is a form of one of the verbs.
    pub fn is_verb(&self, verbs: &str) -> bool {
        is_among(self.verb, verbs)
    }

    pub fn is_content(&self) -> bool {
        !self.has(FUNCTION)
    }

    pub fn is_plural(&self) -> bool {
        (self.word.ends_with('s') && !self.word.ends_with("ss")) || self.is("children people")
    }

    /// The same for all forms of the word and its synonyms.
    pub fn term(&self) -> Term {
        if self.has(NUMBER) {
            return Term::new(&digits(&self.word));
        }
        let word = self.synonym.unwrap_or(&self.word);
        let word = if self.has(DATE) && self.synonym.is_none() {
            word.get(..3).unwrap_or(word)
        } else {
            word
        };
        Term::new(&remanent_text::term(word).unwrap_or(word.into()))
    }
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    let (word, words) = (word.as_bytes(), words.as_bytes());
    let Some(&first) = word.first() else { return false };
    let is_edge = |at: usize| words.get(at).is_none_or(|&byte| byte == b' ');
    let is_at = |at: usize| {
        is_edge(at + word.len()) && is_edge(at.wrapping_sub(1)) && words[at..].starts_with(word)
    };
    words.iter().enumerate().any(|(at, &byte)| byte == first && is_at(at))
}

/// Where the words of `phrase` first occur together.
pub(super) fn find(tokens: &[Token], phrase: &str) -> Option<usize> {
    find_bytes(tokens, phrase.as_bytes())
}

fn find_bytes(tokens: &[Token], phrase: &[u8]) -> Option<usize> {
    let begins = |at: &usize| {
        tokens[*at].word.as_bytes().first() == phrase.first()
            && starts_with_bytes(&tokens[*at..], phrase)
    };
    (0..tokens.len()).find(begins)
}

pub(super) fn starts_with(tokens: &[Token], phrase: &str) -> bool {
    starts_with_bytes(tokens, phrase.as_bytes())
}

fn starts_with_bytes(tokens: &[Token], mut phrase: &[u8]) -> bool {
    for token in tokens {
        match phrase.strip_prefix(token.word.as_bytes()) {
            Some([]) => return true,
            Some([b' ', rest @ ..]) => phrase = rest,
            _ => break,
        }
    }
    false
}

/// Whether any of the phrases, which commas separate, occurs.
pub(super) fn mentions(tokens: &[Token], phrases: &str) -> bool {
    let mut phrases = phrases.as_bytes().split(|&byte| byte == b',');
    phrases.any(|phrase| find_bytes(tokens, phrase.trim_ascii_start()).is_some())
}

pub(super) fn any(tokens: &[Token], tags: Tags) -> bool {
    tokens.iter().any(|token| token.has(tags))
}

/// The tokens of one sentence. Their spans count from `offset`.
pub(super) fn tokens(text: &str, offset: usize) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let mut end = at + first.len_utf8();
        if first.is_alphanumeric() {
            end = at + word_length(&text[at..]);
            push_word(&mut tokens, &text[at..end], offset + at);
        } else if first == '&' {
            tokens.push(Token::new("and", offset + at..offset + end));
        } else if let Some(mark) = punctuation(first, &text[end..]) {
            tokens.push(Token { tags: PUNCTUATION, ..Token::new(mark, offset + at..offset + end) });
        }
        at = end;
    }
    (0..tokens.len()).for_each(|at| settle(&mut tokens, at));
    tokens
}

fn punctuation(mark: char, after: &str) -> Option<&'static str> {
    match mark {
        ',' => Some(","),
        ':' => Some(":"),
        ';' | '—' | '–' | '…' => Some(";"),
        '-' if after.starts_with([' ', '-']) => Some(";"),
        '.' if after.starts_with('.') => Some(";"),
        '(' => Some("("),
        ')' => Some(")"),
        _ => None,
    }
}

/// Addresses, decimals, times and hyphenated words are one token.
fn word_length(text: &str) -> usize {
    let mut characters = text.char_indices().peekable();
    let mut previous = ' ';
    while let Some((at, c)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        let joins = match c {
            '\'' | '’' | '-' | '.' | '@' | '_' | '/' => next.is_alphanumeric(),
            ',' => previous.is_ascii_digit() && next.is_ascii_digit(),
            ':' => {
                next.is_ascii_digit() && previous.is_ascii_digit()
                    || next.is_uppercase() && previous.is_uppercase()
            }
            '+' | '#' => true,
            _ => c.is_alphanumeric(),
        };
        if !joins {
            return at;
        }
        previous = c;
    }
    text.len()
}
