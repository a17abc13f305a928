//! Finds the parts of a text that could identify what it says: names, uncommon words, identifiers
//! and long numbers.

mod common;

use std::ops::Range;

use crate::sentences;
use crate::terms::{for_each_word, is_unspaced, is_word_character, term};

/// A shorter number is an age, a size or a count, which unrelated texts share.
const MIN_DIGITS: usize = 3;
const MIN_LETTERS: usize = 3;
/// A longer number is known by its end, since a phone number's prefix varies.
const MAX_DIGITS: usize = 9;

/// How much a term says about the text that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distinctiveness {
    /// An everyday word or a small number.
    Common,
    /// Any other word, or an everyday one that is capitalised as a name is.
    Uncommon,
    /// A name, an identifier or a long number.
    Specific,
}

/// The words of `text`, folded, with their byte ranges. In an unspaced script each character is one.
pub fn word_ranges(text: &str) -> Vec<(Range<usize>, String)> {
    let (mut words, mut characters) = (Vec::new(), text.char_indices().peekable());
    while let Some((start, first)) = characters.next() {
        let mut end = start + first.len_utf8();
        if is_word_character(first) {
            while let Some((at, c)) = characters.next_if(|&(_, c)| is_word_character(c)) {
                end = at + c.len_utf8();
            }
        } else if !is_unspaced(first) {
            continue;
        }
        let mut folded = String::new();
        for_each_word(&text[start..end], |word| folded += word);
        words.push((start..end, folded));
    }
    words
}

/// Calls `each` with the byte range, key and distinctiveness of every term. Ranges may overlap.
///
/// Keys are equal whatever the case, accents, inflection or grouping of digits. An everyday word
/// that may be a name, such as Hope, has a key only where it is capitalised.
pub fn for_each_term(text: &str, mut each: impl FnMut(Range<usize>, &str, Distinctiveness)) {
    let mut start = 0;
    for sentence in sentences(text) {
        let mut each = |range: Range<usize>, key: &str, kind| {
            each(start + range.start..start + range.end, key, kind);
        };
        let words = word_ranges(sentence);
        spaced_words(sentence, &words, &mut each);
        unspaced_pairs(sentence, &words, &mut each);
        numbers(sentence, &words, &mut each);
        email_addresses(sentence, &mut each);
        start += sentence.len();
    }
}

type Word = (Range<usize>, String);
type Each<'a> = &'a mut dyn FnMut(Range<usize>, &str, Distinctiveness);

fn spaced_words(sentence: &str, words: &[Word], each: Each<'_>) {
    // In a heading or in shouting, a capital marks no name.
    let has_lower_case =
        words.iter().any(|it| sentence[it.0.clone()].starts_with(char::is_lowercase));
    for (position, (range, word)) in words.iter().enumerate() {
        if is_number(word) || word.starts_with(is_unspaced) {
            continue;
        }
        let Some(stem) = term(word) else { continue };
        let is_capitalised = sentence[range.clone()].starts_with(char::is_uppercase);
        let is_name = is_capitalised && position > 0 && has_lower_case;
        let length = word.chars().count();
        let kind = if word.contains(|c: char| c.is_ascii_digit()) {
            // A word may be typed with its amount: "Biktarvy50mg".
            let letters =
                sentence[range.clone()].split(char::is_numeric).next().unwrap_or_default();
            if letters.len() > MIN_LETTERS {
                let within = &mut |inner: Range<usize>, key: &str, kind| {
                    each(range.start + inner.start..range.start + inner.end, key, kind);
                };
                spaced_words(letters, &word_ranges(letters), within);
            }
            // "3rd" and "5mg" are small numbers.
            let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_small = length - unit.chars().count() < MIN_DIGITS && unit.len() < MIN_LETTERS;
            if is_small { Distinctiveness::Common } else { Distinctiveness::Specific }
        } else if common::is_common(&stem) {
            if is_capitalised && !common::is_always_capitalised(&stem) {
                let kind =
                    if is_name { Distinctiveness::Uncommon } else { Distinctiveness::Common };
                each(range.clone(), &format!("^{stem}"), kind);
            }
            continue;
        } else if is_name && length > 1 {
            Distinctiveness::Specific
        } else if length >= MIN_LETTERS {
            Distinctiveness::Uncommon
        } else {
            Distinctiveness::Common
        };
        each(range.clone(), &stem, kind);
    }
}

/// A pair of characters is uncommon unless one of them belongs to an everyday word.
fn unspaced_pairs(sentence: &str, words: &[Word], each: Each<'_>) {
    let is_joined = |a: &Word, b: &Word| {
        a.0.end == b.0.start && a.1.starts_with(is_unspaced) && b.1.starts_with(is_unspaced)
    };
    for run in words.chunk_by(is_joined).filter(|run| run.len() > 1) {
        let mut is_common = vec![false; run.len()];
        for length in 1..=common::LONGEST_UNSPACED {
            for (at, window) in run.windows(length).enumerate() {
                let word = &sentence[window[0].0.start..window[length - 1].0.end];
                if common::is_common_unspaced(word) {
                    is_common[at..at + length].fill(true);
                }
            }
        }
        for (pair, is_common) in run.windows(2).zip(is_common.windows(2)) {
            let range = pair[0].0.start..pair[1].0.end;
            let is_common = is_common.contains(&true);
            let kind = if is_common { Distinctiveness::Common } else { Distinctiveness::Uncommon };
            each(range.clone(), &sentence[range], kind);
        }
    }
}

/// Groups of digits are one number in "85,000" and "2024-03-01". With spaces between them, they
/// may be one or several.
fn numbers(sentence: &str, words: &[Word], each: Each<'_>) {
    let are_joined = |marks: &'static str, longest: usize| {
        move |a: &Word, b: &Word| {
            let between = &sentence[a.0.end..b.0.start];
            is_number(&a.1)
                && is_number(&b.1)
                && between.len() <= longest
                && between.chars().all(|c| marks.contains(c))
        }
    };
    let (tight, loose) = (are_joined(",./-", 1), are_joined(" ()./-", 2));
    let spaced = words.chunk_by(loose).filter(|groups| groups.len() > 1);
    for groups in words.chunk_by(tight).chain(spaced).filter(|groups| is_number(&groups[0].1)) {
        let digits: String = groups.iter().map(|(_, digits)| &**digits).collect();
        let range = groups[0].0.start..groups[groups.len() - 1].0.end;
        // The start of a timestamp, whose day is joined to a T.
        let is_cut = sentence[range.end..].starts_with('-') && groups.len() > 1;
        if digits.len() >= MIN_DIGITS && !is_cut {
            each(
                range,
                &digits[digits.len().saturating_sub(MAX_DIGITS)..],
                Distinctiveness::Specific,
            );
        }
    }
}

/// An address may consist of everyday words.
fn email_addresses(sentence: &str, each: Each<'_>) {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "@._+-".contains(c);
    for part in sentence.split(|c| !is_inside(c)).filter(|part| part.contains('@')) {
        let address = part.trim_end_matches('.');
        let start = part.as_ptr().addr() - sentence.as_ptr().addr();
        if address.len() > MIN_LETTERS {
            let key = address.to_ascii_lowercase();
            each(start..start + address.len(), &key, Distinctiveness::Specific);
        }
    }
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
