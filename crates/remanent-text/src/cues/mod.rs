//! Lexical cues to the style and intent of a message or a query.

mod message;
mod query;

pub use message::{MessageCues, question_share};
pub use query::{QueryCues, is_about_talking, is_relative_date};

use crate::{for_each_word, is_unspaced};

/// Whether most of `text` is in the Latin alphabet, and so usable with an English model.
pub fn is_mostly_latin(text: &str) -> bool {
    let (mut latin, mut other) = (0, 0);
    for c in text.chars().filter(|c| c.is_alphabetic()) {
        match c {
            '\0'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}' => latin += 1,
            // One such character carries about as much as a short word.
            c if is_unspaced(c) => other += 4,
            _ => other += 1,
        }
    }
    latin >= other
}

/// A text's words with one space around each, so that phrases can be matched whole.
struct Words(String);

impl Words {
    fn of(text: &str) -> Self {
        let mut joined = String::with_capacity(text.len() + 2);
        joined.push(' ');
        for_each_word(text, |word| {
            joined.push_str(word);
            joined.push(' ');
        });
        Self(joined)
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether any of the `|`-separated phrases occurs.
    fn has(&self, phrases: &str) -> bool {
        let is_whole = |(at, found): (usize, &str)| {
            self.0[..at].ends_with(' ') && self.0[at + found.len()..].starts_with(' ')
        };
        phrases
            .split('|')
            .any(|phrase| self.0.contains(phrase) && self.0.match_indices(phrase).any(is_whole))
    }
}
