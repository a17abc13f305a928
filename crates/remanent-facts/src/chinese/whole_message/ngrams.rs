//! An n-gram logistic classifier of whether a short text states a fact. It needs no embedding
//! model.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use super::weights::WEIGHTS;

static TENTHS: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| {
    let entries = WEIGHTS.split_whitespace().filter_map(|entry| entry.split_once(':'));
    entries.filter_map(|(ngram, tenths)| Some((ngram, tenths.parse().ok()?))).collect()
});

/// The log-odds that `text` is a fact and not chatter.
pub(super) fn odds(text: &str) -> f32 {
    ngrams(text).iter().filter_map(|ngram| TENTHS.get(ngram.as_str())).sum::<i32>() as f32 / 10.0
}

/// The unigrams and bigrams of words or Chinese characters. Every number becomes "0".
fn ngrams(text: &str) -> BTreeSet<String> {
    let text = text.to_lowercase();
    let (mut words, mut rest) = (vec!["^"], text.as_str());
    while let Some(first) = rest.chars().next() {
        let run = |fits: fn(&u8) -> bool| rest.bytes().take_while(fits).count();
        let length = run(u8::is_ascii_lowercase).max(run(u8::is_ascii_digit)).max(first.len_utf8());
        match first {
            '0'..='9' => words.push("0"),
            'a'..='z' | '\u{3400}'..='\u{9FFF}' => words.push(&rest[..length]),
            _ => {}
        }
        rest = &rest[length..];
    }
    words.push("$");
    let pairs = words.windows(2).map(|pair| pair.join("_"));
    words.iter().map(|word| word.to_string()).chain(pairs).collect()
}
