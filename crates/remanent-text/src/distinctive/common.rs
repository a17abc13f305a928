//! Everyday words, which say nothing about a person by themselves.
//!
//! Frequent words for illness, belief, sexuality, crime and money troubles are left out on purpose.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use crate::terms::term;

/// In characters.
pub(super) const LONGEST_UNSPACED: usize = 3;

const ALWAYS_CAPITALISED: &str = "monday tuesday wednesday thursday friday saturday sunday january \
    february march july september october november december mr mrs dr ok okay pin id";

static WORDS: LazyLock<HashSet<Cow<'_, str>>> = LazyLock::new(|| {
    include_str!("common_words.txt").split_whitespace().filter_map(term).collect()
});
static CAPITALISED: LazyLock<HashSet<Cow<'_, str>>> =
    LazyLock::new(|| ALWAYS_CAPITALISED.split_whitespace().filter_map(term).collect());

pub(super) fn is_common(stem: &str) -> bool {
    WORDS.contains(stem) || is_always_capitalised(stem)
}

pub(super) fn is_always_capitalised(stem: &str) -> bool {
    CAPITALISED.contains(stem)
}

/// Hiragana mostly spell Japanese grammar.
pub(super) fn is_common_unspaced(word: &str) -> bool {
    term(word).is_none() || WORDS.contains(word) || word.starts_with(|c| ('ぁ'..='ゖ').contains(&c))
}
