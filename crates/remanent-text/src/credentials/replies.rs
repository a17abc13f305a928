//! Credentials that are known only from the turn before: one that is repeated, or was asked for.

use std::ops::Range;

use super::{SHORTEST_REPEAT, credentials, distinctive, labels, occurrences, runs, shapes};
use crate::sentences;

const LONGEST_QUESTION: usize = 200;
const LONGEST_ANSWER: usize = 300;
/// An answer of more words is about something else too.
const ANSWER_WORDS: usize = 8;

/// Whether a text has a word that [`credentials_in_reply`] could return.
pub fn has_unusual_word(text: &str) -> bool {
    let mut words = runs(text, |byte| byte.is_ascii_graphic());
    words.any(|word| word.len() >= SHORTEST_REPEAT && shapes::is_unlike_a_word(&text[word]))
}

/// The credentials in `reply` that the `previous` turn, whose own are `known`, gives away.
pub fn credentials_in_reply<'a>(
    previous: &str,
    known: &[Range<usize>],
    reply: &'a str,
) -> Vec<&'a str> {
    let values = distinctive(previous, known).into_iter();
    let repeated = values.filter_map(|value| occurrences(reply, value).next());
    let asked = answer(previous, reply);
    let own = credentials(reply);
    repeated.chain(asked).filter(|range| !own.contains(range)).map(|range| &reply[range]).collect()
}

/// "What is the password?", and then "hunter22".
fn answer(previous: &str, reply: &str) -> Option<Range<usize>> {
    if reply.len() > LONGEST_ANSWER || reply.split_whitespace().count() > ANSWER_WORDS {
        return None;
    }
    let end =
        &previous[previous.ceil_char_boundary(previous.len().saturating_sub(LONGEST_QUESTION))..];
    let question = sentences(end).last()?;
    let label = labels::find(question).pop().filter(|_| credentials(question).is_empty())?;
    let label = &question[label.range];
    let is_lone = !reply.trim().contains(char::is_whitespace);
    let start = format!("{label}{}", if is_lone { ": " } else { "? " });
    let found = credentials(&format!("{start}{reply}")).pop()?;
    let found = found.start.checked_sub(start.len())?..found.end - start.len();
    distinctive(reply, std::slice::from_ref(&found)).first().map(|_| found)
}
