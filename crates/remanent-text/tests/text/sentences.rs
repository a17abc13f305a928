//! Where sentences end.

use remanent_text::sentences;

use crate::random_text::{long_repeats, random_texts};

#[test]
fn boundaries_fall_at_the_bars() {
    let cases = [
        "It rained. |We stayed in! |Did you? |No",
        "  Leading space stays.  \n\n|So does trailing. ",
        "no stops here\n|just lines\r\n|three of them",
        "Really?! |Well... |fine.",
        "She said \"Go home.\" |(I did.) |Then I slept.",
        "Dr. Okafor met Mrs. Lind on St. Kitts. |They talked.",
        "He shouted \"Mr. Vane\" twice.",
        "Ask\u{A0}Dr. Vane.",
        "Bring fruit, e.g. pears, and J. K. Moss.",
        "So did I. |Then we left.",
        "We met at 5 p.m. on the pier. |It shut at 6 p.m. |Nobody minded.",
        "It costs 3.50 at shop.example.org today.",
        "1. Boil water\n|2. Add rice. |I ate 12. |Too many.",
        "今天下雨。|你带伞了吗？|他说：“带了！”|很好",
        "मैं ठीक हूँ। |كيف حالك؟ |Good.",
    ];
    for case in cases {
        let text = case.replace('|', "");
        assert_eq!(sentences(&text).collect::<Vec<_>>().join("|"), case);
    }
    assert_eq!(sentences("").count(), 0);
}

#[test]
fn sentences_concatenate_to_the_text() {
    for text in random_texts().chain(long_repeats()) {
        assert_eq!(sentences(&text).collect::<String>(), text);
    }
}
