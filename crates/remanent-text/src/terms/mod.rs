//! From text to the terms that keyword search matches.
//!
//! Tokenising and stemming are separate, so that an index can cache each word's term.

mod english;
mod words;

use std::borrow::Cow;

pub(crate) use words::is_word_character;
pub use words::{for_each_word, is_unspaced};

/// Chinese particles and pronouns. They are stop words alone, but still form bigrams with other
/// characters.
const CHINESE_STOP_CHARACTERS: &str =
    "的了是我你您他她它们在和就都也很吗呢吧啊呀哦嗯这那个么什哪們這個麼嗎";

/// The term for a word from [`for_each_word`], or `None` for one too common to search by.
pub fn term(word: &str) -> Option<Cow<'_, str>> {
    if word.is_ascii() {
        english::term(word)
    } else if word.chars().all(|c| CHINESE_STOP_CHARACTERS.contains(c)) {
        None
    } else {
        Some(Cow::Borrowed(word))
    }
}

/// Every term of `text`, in order.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for_each_word(text, |word| terms.extend(term(word).map(Cow::into_owned)));
    terms
}
