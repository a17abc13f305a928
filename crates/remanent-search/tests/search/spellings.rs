//! Which other spellings a word matches.

use remanent_search::Signal;

use crate::support::*;

#[test]
fn one_edit_matches_in_a_long_word_but_not_in_a_short_one() {
    let cases = [
        ("trombone", "trombne", true),
        ("trombone", "trommbone", true),
        ("trombone", "trobmone", true),
        ("saxophone", "saxaphone", true),
        ("photograph", "photog", true),
        ("trombone", "trambane", false),
        ("cart", "card", false),
        ("plant", "plank", false),
        ("room4711", "room4712", false),
    ];
    for (one, other, matches) in cases {
        for (said, asked) in [(one, other), (other, one)] {
            let found = keys_with(&index_of(&[(None, said)]), asked, Signal::Words);
            assert_eq!(!found.is_empty(), matches, "{asked} for {said}");
        }
    }
}

#[test]
fn the_exact_spelling_counts_for_more() {
    let index = index_of(&[(None, "saxophone"), (None, "saxaphone")]);
    let mut hits = index.search(&query("saxophone")).hits;
    hits.sort_by_key(|hit| hit.key);
    assert!(signal(&hits[0], Signal::Words) > signal(&hits[1], Signal::Words));
}
