//! Finds credentials: keys, tokens, passwords and card numbers. Every rule runs in linear time.

mod cards;
mod formats;
mod labels;
mod replies;
mod shapes;
mod ties;
mod values;
mod words;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

pub use replies::{asked_credential, may_have_distinctive_value};

use crate::edits::{Edits, merged};

/// What is shown in place of a credential.
pub const MASK: &str = "[secret]";

/// A shorter value could be part of anything.
const SHORTEST_REPEAT: usize = 6;
/// Each value costs a pass over the text.
const MOST_REPEATED: usize = 32;

/// The byte ranges of the credentials in `text`, in order and without overlaps.
pub fn credentials(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    formats::find(text, &mut found);
    cards::find(text, &mut found);
    for label in labels::find(text) {
        // A label inside a value, as in "password123", needs no reading.
        let is_in_value = |last: &Range<usize>| last.contains(&label.range.start);
        if !found.last().is_some_and(is_in_value) {
            found.extend(ties::find(text, &label));
        }
    }
    found.retain(|range| !text[range.clone()].contains(MASK));

    for value in distinctive_values(text, &found) {
        found.extend(occurrences(text, value));
    }
    merged(found)
}

/// Of those `found`, the values that are credentials wherever they recur. A plain word, such as the password
/// "postgres", keeps its other meanings.
pub fn distinctive_values<'a>(text: &'a str, found: &[Range<usize>]) -> BTreeSet<&'a str> {
    let values = found.iter().map(|range| &text[range.clone()]);
    let values = values.filter(|it| it.len() >= SHORTEST_REPEAT && shapes::is_unlike_a_word(it));
    values.take(MOST_REPEATED).collect()
}

/// `text` with [`MASK`] in place of each credential.
pub fn mask_credentials(text: &str) -> Cow<'_, str> {
    Edits::new(credentials(text).into_iter().map(|range| (range, MASK))).apply(text)
}

/// Where `value` is in `text`, other than inside a longer word or number.
pub fn occurrences<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let ranges = text.match_indices(value).map(|(start, value)| start..start + value.len());
    ranges.filter(|range| stands_alone(text, range))
}

fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let continues = |c: char| c.is_ascii_alphanumeric();
    !(text[..range.start].ends_with(continues) || text[range.end..].starts_with(continues))
}

/// Whether `word` is in a list with spaces between its words, in any letter case.
fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// The maximal runs of the bytes that `belongs` accepts, which must all be ASCII.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|&byte| belongs(byte))?;
        end = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..end)
    })
}
