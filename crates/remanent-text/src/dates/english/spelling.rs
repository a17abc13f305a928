//! Typo correction for date words.

use super::words;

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
    if one_edit_apart(word.as_bytes(), meant.as_bytes()) { meant } else { word }
}

/// Whether a letter was added, dropped, changed, or swapped with its neighbour.
fn one_edit_apart(a: &[u8], b: &[u8]) -> bool {
    if a.len().abs_diff(b.len()) > 1 {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    match (&a[same..], &b[same..]) {
        ([w, x, a @ ..], [y, z, b @ ..]) if (w, x, a) == (z, y, b) => true,
        (a, b) => a.get(1..) == Some(b) || b.get(1..) == Some(a) || a.get(1..) == b.get(1..),
    }
}
