//! Measuring text, and cutting it to fit.

use remanent_text::{estimate_tokens, passages};

use crate::random_text::{long_repeats, random_texts};

#[test]
fn estimates_err_high_but_not_wildly() {
    // With the fewest tokens that common tokenisers make of each.
    let cases = [
        ("", 0),
        ("The cat sat on the mat and looked out of the window.", 13),
        ("我明天要去北京看朋友", 7),
        ("2024-03-01", 6),
    ];
    for (text, tokens) in cases {
        assert!((tokens..=2 * tokens).contains(&estimate_tokens(text)), "{text}");
    }
}

#[test]
fn cuts_fall_between_sentences_then_words_then_characters() {
    let cases = [
        ("Short enough. Both stay.", 10),
        ("The oven is hot. |The dough has risen. |Bake it now.", 7),
        ("alpha beta |gamma delta |omega", 3),
        ("我们先去超市，|然后回家做饭", 10),
        ("abcdefgh|ijklmnop|qr", 2),
        ("🙂|🙂", 1),
        ("a|b", 0),
        ("No limit. At all.", usize::MAX),
    ];
    for (case, limit) in cases {
        assert_eq!(passages(&case.replace('|', ""), limit).join("|"), case);
    }
    assert!(passages("", 5).is_empty());
}

#[test]
fn a_text_just_over_the_limit_is_halved() {
    let text = "The tide came in. ".repeat(22);
    let parts = passages(&text, estimate_tokens(&text) - 1);
    assert_eq!(parts.iter().map(|part| part.len()).collect::<Vec<_>>(), [text.len() / 2; 2]);
}

#[test]
fn passages_concatenate_to_the_text_and_fit_the_limit() {
    for (text, limit) in random_texts().chain(long_repeats()).zip((0..40).cycle()) {
        let parts = passages(&text, limit);
        assert_eq!(parts.concat(), text);
        for part in parts {
            let fits = estimate_tokens(part) <= limit || part.chars().count() == 1;
            assert!(fits && !part.is_empty(), "{part:?} within {limit}");
        }
    }
}
