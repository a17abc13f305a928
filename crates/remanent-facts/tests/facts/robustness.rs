//! Any text is read without a panic, and spans stay in order.

use remanent_facts::{Reader, Turn};

use crate::support::{parse, read, trained};

const WORDS: &str = "I i I'm im my My our we and but , , . ? : - ( ) \" ' 's is was have got not no to of in at from for with \
    moved live work quit called named new now 3 5mg 2019 May sister dog Oslo car favourite the a it she which because \
    since when used going back off one only more anymore İ é ß 🙂 \n ``` > Ana Ana's je mi ich call me always said that";

fn check_random_words(reader: Reader, count: usize) {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(3);
    let (mut before, mut earlier) = (String::new(), parse(reader, ""));
    for _ in 0..count {
        let mut message = String::new();
        let longest = if random.u8(..20) == 0 { 400 } else { 14 };
        for _ in 0..random.usize(..longest) {
            message += words[random.usize(..words.len())];
            message += if random.u8(..12) == 0 { "" } else { " " };
        }
        let asked = Turn { speaker: None, is_new: false, ..Turn::new("", &before) };
        let reading = reader.read(&[vec![asked, Turn::new("Ana", &message)]]).remove(0);
        let mut end = 0;
        for statement in reading.statements {
            assert!(end <= statement.span.start, "{message:?}");
            let said = message.get(statement.span.clone());
            assert!(said.is_some_and(|said| !said.is_empty()), "{message:?}");
            end = statement.span.end;
        }
        assert!(reading.not_own.into_iter().all(|span| message.get(span).is_some()), "{message:?}");
        let later = parse(reader, &message);
        reader.relate(&[(&earlier, &later)]);
        (before, earlier) = (message, later);
    }
}

#[test]
fn random_words_give_ordered_spans() {
    check_random_words(Reader::without_model(), 10_000);
    trained().into_iter().for_each(|reader| check_random_words(reader, 1000));
}

#[test]
fn a_mebibyte_of_one_repeated_token_gives_no_fact() {
    for reader in trained().into_iter().chain([Reader::without_model()]) {
        for unit in [",", "I ", "\"", "and, ", "a", "\n"] {
            let message = unit.repeat((1 << 20) / unit.len());
            assert!(read(reader, &message).statements.is_empty(), "{unit:?}");
            parse(reader, &message);
        }
    }
}

#[test]
fn a_window_may_start_within_the_opening_that_it_follows() {
    let Some(reader) = trained() else { return };
    for length in 16..32 {
        let message = "so ".repeat(length) + ". I live in Oslo. " + &"zqxjkvzqxjkv ".repeat(20);
        assert!(read(reader, &message).statements.len() <= 1);
    }
}
