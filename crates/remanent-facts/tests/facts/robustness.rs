//! Any text is read without a panic, and spans stay in order.

use remanent_facts::Reader;

use crate::support::statements;

const WORDS: &str = "I i I'm im my My our we and but , , . ? : - ( ) \" ' 's is was have got not no to of in at from for with \
    moved live work quit called named new now 3 5mg 2019 May sister dog Oslo car favourite the a it she which because \
    since when used going back off one only more anymore İ é ß 🙂 \n ``` > Ana Ana's je mi ich call me always said that";

#[test]
fn random_words_give_ordered_spans() {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(3);
    let reader = Reader::new(None);
    let mut earlier = reader.parse("", "", None);
    for _ in 0..10_000 {
        let mut message = String::new();
        for _ in 0..random.usize(..14) {
            message += words[random.usize(..words.len())];
            message += if random.u8(..12) == 0 { "" } else { " " };
        }
        let mut end = 0;
        for statement in statements(&reader, &message) {
            assert!(end <= statement.span.start, "{message:?}");
            assert!(
                message.get(statement.span.clone()).is_some_and(|s| !s.is_empty()),
                "{message:?}"
            );
            end = statement.span.end;
        }
        let later = reader.parse(&message, "Ana", None);
        reader.relate(&earlier, &later);
        earlier = later;
    }
}

#[test]
fn a_mebibyte_of_one_repeated_token_gives_no_fact() {
    let reader = Reader::new(None);
    for unit in [",", "I ", "\"", "and, ", "a", "\n"] {
        let message = unit.repeat((1 << 20) / unit.len());
        assert!(statements(&reader, &message).is_empty(), "{unit:?}");
        reader.parse(&message, "Ana", None);
    }
}
