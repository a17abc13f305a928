//! Credentials that are known only from an earlier turn.

use super::{SHORTEST_REPEAT, credentials, distinctive_values, labels, shapes};
use crate::sentences;

const LONGEST_QUESTION: usize = 200;
const LONGEST_ANSWER: usize = 300;
/// An answer of more words is about something else too.
const ANSWER_WORDS: usize = 8;

/// Whether a text could contain one of the [`distinctive_values`], which may be several words.
pub fn may_have_distinctive_value(text: &str) -> bool {
    text.len() >= SHORTEST_REPEAT && shapes::is_unlike_a_word(text)
}

/// The credential that the `previous` turn asked for: "What is the password?", then "hunter22".
pub fn asked_credential<'a>(previous: &str, reply: &'a str) -> Option<&'a str> {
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
    distinctive_values(reply, std::slice::from_ref(&found)).pop_first()
}
