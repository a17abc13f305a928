//! Tokens such as `[SEP]`, which are matched whole wherever they occur in a text.

use std::cmp::Reverse;

use serde::Deserialize;

use super::normalizer::Normalizer;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AddedToken {
    id: u32,
    content: String,
    single_word: bool,
    lstrip: bool,
    rstrip: bool,
    normalized: bool,
}

/// Longest first, since the longest match wins.
pub(super) struct AddedTokens(Vec<AddedToken>);

pub(super) enum Part<'a> {
    Text(&'a str),
    Token(u32),
}

impl AddedTokens {
    /// Separates the tokens that match raw text from those that match normalised text.
    pub fn raw_and_normalized(mut tokens: Vec<AddedToken>, normalizer: &Normalizer) -> [Self; 2] {
        for token in tokens.iter_mut().filter(|token| token.normalized) {
            token.content = normalizer.apply(&token.content).into_owned();
        }
        tokens.retain(|token| !token.content.is_empty());
        tokens.sort_by_key(|token| Reverse(token.content.len()));
        let (normalized, raw) = tokens.into_iter().partition(|token| token.normalized);
        [Self(raw), Self(normalized)]
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|token| token.id)
    }

    /// Emits the added tokens in `text`, and the non-empty stretches between them.
    pub fn split(&self, text: &str, mut emit: impl FnMut(Part)) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut emitted = 0;
        for (start, &byte) in text.as_bytes().iter().enumerate() {
            // A byte equal to a token's first is at the start of a character.
            let matches = |token: &&AddedToken| {
                token.content.as_bytes()[0] == byte && text[start..].starts_with(&token.content)
            };
            let Some(token) = self.0.iter().find(matches).filter(|_| start >= emitted) else {
                continue;
            };
            let after = &text[start + token.content.len()..];
            if token.single_word && (text[..start].ends_with(is_word) || after.starts_with(is_word))
            {
                continue;
            }
            let before = &text[emitted..start];
            let before = if token.lstrip { before.trim_end() } else { before };
            if !before.is_empty() {
                emit(Part::Text(before));
            }
            emit(Part::Token(token.id));
            emitted = text.len() - if token.rstrip { after.trim_start() } else { after }.len();
        }
        if emitted < text.len() {
            emit(Part::Text(&text[emitted..]));
        }
    }
}
