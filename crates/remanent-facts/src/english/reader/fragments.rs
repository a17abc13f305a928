//! Recognises spans that are too little to be a statement. The reader is too fond of them in prose.

use std::ops::Range;

use crate::english::words::{FIRST_PERSON, has_word, is_among, plain};

/// A message that is longer, and starts with a capital, is written in whole clauses.
const SHORTEST_PROSE: usize = 120;
const SUBJECTS: &str = "i im ive id ill we weve were";
/// The words after which a clause can start.
const JOINTS: &str = "and but so or since because cause that as when while if though although now \
    also yeah yes well plus think guess know say said mean honestly actually personally";

/// Whether it has at most two words, and neither is the speaker.
pub(super) fn is_bare(text: &str) -> bool {
    text.split_whitespace().nth(2).is_none() && !has_word(text, FIRST_PERSON)
}

/// Whether a span of prose is a phrase from the middle of a clause: "thinking about *my budget*".
pub(super) fn is_fragment(message: &str, span: &Range<usize>) -> bool {
    let (before, said) = (message[..span.start].trim_end_matches(' '), &message[span.clone()]);
    let is_prose = message.len() >= SHORTEST_PROSE && message.starts_with(char::is_uppercase);
    let first = plain(said.split(' ').next().unwrap_or_default());
    let last = plain(before.rsplit(char::is_whitespace).next().unwrap_or_default());
    let is_inside = before.ends_with(char::is_alphanumeric) && !is_among(&last, JOINTS);
    remanent_text::terms(said).is_empty()
        || is_prose
            && !is_among(&first, SUBJECTS)
            && (is_inside || said.split(' ').nth(2).is_none())
}
