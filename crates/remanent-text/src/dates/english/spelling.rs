//! Typo correction for date words.

use super::words;
use crate::typos::single_edit;

/// The first of two words that were run together, as in "nextweek", or else all of `word`.
pub fn first_word(word: &str) -> &str {
    match word.split_at_checked(4) {
        Some((head @ ("next" | "last" | "this"), tail))
            if words::unit(tail).is_some() || words::weekday(tail).is_some() =>
        {
            head
        }
        _ => word,
    }
}

/// Corrects a date word that has one typo. Only words too long to resemble others are corrected.
pub fn correct_spelling(word: &str) -> &str {
    let meant = match word.as_bytes() {
        b"wensday" | b"wendsday" => return "wednesday",
        b"tomoro" | b"tomorro" | b"tmrow" => return "tomorrow",
        // "Saturdays" is habitual, not a typo.
        [.., b's'] => return word,
        [b'j', b'a', ..] => "january",
        [b'f', b'e', ..] => "february",
        [b's', b'e', ..] => "september",
        [b'o', b'c', ..] => "october",
        [b'n', b'o', ..] => "november",
        [b'd', b'e', ..] => "december",
        [b't', b'u' | b'e', ..] => "tuesday",
        [b'w', b'e', ..] => "wednesday",
        [b't', b'h', ..] => "thursday",
        [b's', b'a', ..] => "saturday",
        [b't', b'o', ..] => "tomorrow",
        [b'y', b'e', ..] => "yesterday",
        [b'b', b'e', ..] => "beginning",
        _ => return word,
    };
    if single_edit(word, meant).is_some() { meant } else { word }
}
