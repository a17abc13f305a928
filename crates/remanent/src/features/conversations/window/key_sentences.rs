//! An extractive summary, for use without an LLM: the most informative sentences, in order.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use remanent_text::{estimate_tokens, is_unspaced, question_share, sentences, terms};

use crate::model::{Message, Role};

pub(super) const SUMMARY_TOKENS: usize = 400;
const LONGEST_SENTENCE: usize = 240;
/// Terms beyond this many add nothing to a sentence's score.
const ENOUGH_TERMS: usize = 6;

/// The best of a summary's lines and of the messages' sentences, a line each.
pub(super) fn extend(summary: &str, messages: &[Message]) -> String {
    let said = messages.iter().flat_map(|message| {
        let own = sentences(&message.text);
        own.map(|sentence| format!("{}: {}", message.role, shortened(sentence.trim())))
    });
    let lines: Vec<String> = summary.lines().map(Into::into).chain(said).collect();
    let mut ranked: Vec<_> = (0..lines.len()).collect();
    ranked.sort_by_cached_key(|&position| Reverse((importance(&lines[position]), position)));

    let (mut kept, mut seen_terms, mut room) = (BTreeSet::new(), HashSet::new(), SUMMARY_TOKENS);
    for position in ranked {
        let line = &lines[position];
        let (own, tokens) = (terms(split(line).1), estimate_tokens(line) + 1);
        if tokens <= room && own.iter().any(|term| !seen_terms.contains(term)) {
            seen_terms.extend(own);
            room -= tokens;
            kept.insert(position);
        }
    }
    kept.into_iter().map(|position| &*lines[position]).collect::<Vec<_>>().join("\n")
}

/// Splits a line into its speaker and its sentence.
fn split(line: &str) -> (&str, &str) {
    line.split_once(": ").unwrap_or(("", line))
}

fn shortened(sentence: &str) -> String {
    match sentence.floor_char_boundary(LONGEST_SENTENCE) {
        end if end < sentence.len() => format!("{}…", &sentence[..end]),
        _ => sentence.into(),
    }
}

/// Names, numbers and the user's own statements are what a later turn is likely to need.
fn importance(line: &str) -> usize {
    let (speaker, sentence) = split(line);
    let mut count = terms(sentence).len();
    if sentence.chars().any(is_unspaced) {
        // Such text gives a term for each character and each pair.
        count /= 3;
    }
    let has_number = sentence.contains(|c: char| c.is_ascii_digit());
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase) && word.split(['\'', '’']).next() != Some("I")
    };
    let has_name = sentence.split_whitespace().skip(1).any(is_name);
    count.min(ENOUGH_TERMS)
        + 4 * usize::from(has_number)
        + 3 * usize::from(has_name)
        + 4 * usize::from(speaker == Role::User.as_str())
        + 3 * usize::from(question_share(sentence) < 0.5)
}
