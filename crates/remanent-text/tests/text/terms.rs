//! Words, and the terms that they match by.

use remanent_text::{for_each_word, terms};
use unicode_normalization::UnicodeNormalization;

use crate::random_text::{long_repeats, random_texts};

fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(word.to_owned()));
    words
}

#[test]
fn text_is_split_into_folded_words() {
    let cases = [
        ("Hello, WORLD! re-use snake_case", "hello world re use snake case"),
        ("Flight KX41 costs $3.50", "flight kx41 costs 3 50"),
        ("Ida's sure we’ll see O'Neil", "ida sure we see o neil"),
        ("Don won, but I don't and WON’T", "don won but i and"),
        ("op't strand", "op strand"),
        ("Crème BRÛLÉE Straße Łódź İzmir", "creme brulee strasse lodz izmir"),
        ("ＡＢＣ１２ ﬁsh co\u{AD}op", "abc12 fish coop"),
        ("Velcro™ straps", "velcro straps"),
        ("ΟΔΟΣ οδός Ёлка", "οδοσ οδοσ елка"),
        ("שָׁלוֹם كِتَـاب", "שלום كتاب"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("去北京。好", "去 去北 北 北京 京 好"),
        ("买iPad了", "买 ipad 了"),
        ("ｶﾞｽ", "ガ ガス ス"),
        ("서울에", "서 서울 울 울에 에"),
        ("น้ำ", "น้ํ น้ํา า"),
        ("pizza🍕👍🏽 ❤️", "pizza 🍕 👍 ❤"),
        (" \0…\u{200B}\u{301}", ""),
    ];
    for (text, expected) in cases {
        assert_eq!(words(text).join(" "), expected, "{text}");
    }
}

#[test]
fn forms_of_a_word_share_a_term() {
    let cases = [
        ("painting", "painted"),
        ("cities", "city's"),
        ("went", "going"),
        ("bought", "buys"),
        ("children", "kids"),
        ("Mum", "mother"),
        ("cafés", "cafe"),
        ("colour", "colors"),
    ];
    for (one, other) in cases {
        assert_eq!((terms(one).len(), terms(one)), (1, terms(other)), "{one} and {other}");
    }
}

#[test]
fn only_the_commonest_words_have_no_term() {
    assert!(terms("What did you do with it? 的 了 我的").is_empty());
    assert_eq!(terms("Will in May"), ["will", "may"]);
    assert_eq!(terms("我家"), ["我家", "家"]);
}

#[test]
fn encoded_data_is_matched_by_its_start() {
    for letter in ["x", "ж", "xह"] {
        let long = words(&letter.repeat(500));
        assert_eq!((long.len(), &long), (1, &words(&letter.repeat(100))));
    }
}

#[test]
fn words_are_never_blank_and_do_not_depend_on_the_normal_form() {
    for text in random_texts().chain(long_repeats()) {
        let found = words(&text);
        assert!(found.iter().all(|word| !word.is_empty() && !word.contains(' ')), "{text:?}");
        assert_eq!(words(&text.nfd().collect::<String>()), found, "{text:?}");
        assert!(terms(&text).len() <= found.len());
    }
}
