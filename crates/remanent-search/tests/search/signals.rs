//! The values of individual signals, independent of their weights.

use remanent_search::{Document, Embedding, Index, Key, Query, Signal};

use crate::support::*;

/// One conversation between two people, with keys that count from 0.
fn chat(turns: &[&str]) -> Index {
    let mut index = Index::default();
    for ((key, text), name) in (0..).zip(turns).zip(["Ida", "Tom"].into_iter().cycle()) {
        index.insert(Document { key, speaker: Some(name), text, ..Document::default() });
    }
    index
}

fn value(index: &Index, query: &Query<'_>, key: Key, wanted: Signal) -> f32 {
    signal(index.search(query).hits.iter().find(|hit| hit.key == key).unwrap(), wanted)
}

#[test]
fn a_phrase_needs_its_words_in_order_and_with_only_stop_words_between() {
    let index = chat(&[
        "The book club meets on Fridays.",
        "I left a book at the tennis club.",
        "The club book is full.",
        "Books and clubs, mostly.",
    ]);
    assert_eq!(keys_with(&index, "Which book club?", Signal::Phrase), [0, 3]);
    assert_eq!(keys_with(&index, "the book of Ida's club", Signal::Phrase), [0, 3]);
    assert_eq!(keys_with(&index, "club", Signal::Phrase), [0; 0]);
}

#[test]
fn more_of_a_phrase_counts_for_more_in_any_script() {
    for (whole, parts, asked) in [
        ("red wine glass", "glass of red wine", "red wine glass"),
        ("海滨公园", "公园海滨", "海滨公园"),
    ] {
        let index = chat(&[whole, parts]);
        let [whole, parts] = [0, 1].map(|key| value(&index, &query(asked), key, Signal::Phrase));
        assert!(whole > parts && parts > 0.0, "{asked}: {whole} and {parts}");
    }
}

#[test]
fn a_phrase_is_found_at_the_start_of_a_long_message_and_the_end_of_a_long_query() {
    let padding = Vec::from_iter((0..500).map(|n| format!("w{n}"))).join(" ");
    let index = chat(&[&format!("book club {padding}"), "book club", "club book"]);
    assert_eq!(keys_with(&index, "book club", Signal::Phrase), [0, 1]);
    assert_eq!(keys_with(&index, &format!("{padding} book club"), Signal::Phrase), [0, 1]);
}

#[test]
fn an_earlier_query_term_decays_with_each_message() {
    let turns: Vec<_> = ["the kiln"].into_iter().chain(["so hot"; 20]).collect();
    let (index, query) = (chat(&turns), query("hot kiln"));
    let lately = |key| value(&index, &query, key, Signal::WordsLately);
    assert!(lately(1) > lately(8) && lately(8) > lately(16) && lately(16) > 0.0);
    assert_eq!([lately(0), lately(17)], [0.0; 2]);
}

#[test]
fn the_conversation_counts_for_more_the_more_detailed_the_query() {
    let index = chat(&["the kiln"]);
    let occasion = |text| value(&index, &query(text), 0, Signal::Occasion);
    assert!(occasion("kiln") < 0.0);
    assert!(occasion("Which blue glaze cracked in the old kiln during firing?") > 0.0);
}

#[test]
fn the_news_signal_follows_message_time_and_not_insertion_order() {
    let mut index = Index::default();
    let messages = [(3, "a kiln"), (2, "A kiln, how fine!"), (1, "a kiln")];
    for (key, text) in messages {
        index.insert(Document { key, text, from_assistant: key == 2, ..Document::default() });
    }
    assert_eq!(keys_with(&index, "kiln", Signal::News), [1, 2]);
    index.remove(1);
    index.remove(2);
    assert_eq!(keys_with(&index, "kiln", Signal::News), [3]);
}

#[test]
fn overlap_needs_both_matches_and_only_advice_counts_meaning_again() {
    let mut index = chat(&["tea", "tea", "oolong"]);
    for (key, vector) in [(0, [1.0, 0.0]), (1, [-1.0, 0.0]), (2, [1.0, 0.0])] {
        index.set_vectors(key, &[Embedding::new(&vector, 3)]);
    }
    let positive = |text, wanted| {
        let query = Query { vector: query_vector(&[1.0, 0.0]), ..query(text) };
        [0, 1, 2].map(|key| value(&index, &query, key, wanted) > 0.0)
    };
    assert_eq!(positive("tea", Signal::Overlap), [true, false, false]);
    assert_eq!(positive("Can you suggest a tea?", Signal::MeaningForAdvice), [true, false, true]);
    assert_eq!(positive("Which tea did I buy?", Signal::MeaningForAdvice), [false; 3]);
}

#[test]
fn chinese_question_words_count_for_less_than_the_subject() {
    let index = chat(&["今天过得怎么样？", "新冰箱很安静。"]);
    let words = |key| value(&index, &query("我的冰箱怎么样？"), key, Signal::Words);
    assert!(words(1) > words(0));
}
