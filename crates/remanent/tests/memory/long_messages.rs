//! All of a long message can be found, and the right part is shown.

use remanent::Memory;

use crate::support::*;

const ENDING: &str = "At the hospital the surgeon operated on my knee, and the nurses were kind. \
    The physiotherapist says that the torn ligament will heal, and I am off crutches already.";

#[track_caller]
fn assert_excerpt(memory: &Memory, query: &str, wanted: &str) {
    let hit = memory.recall(&ask(query)).unwrap().hits.remove(0);
    let excerpt = hit.excerpt.unwrap();
    assert_eq!(hit.id, "long");
    assert!(excerpt.contains(wanted) && excerpt.len() < 1000, "{query}: {excerpt}");
    assert!(hit.text.contains(&excerpt) && hit.text.len() > 5000);
}

#[test]
fn the_end_is_found_by_its_meaning() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let long = note("long", &format!("{}{ENDING}", padding(6000)));
    remember(&memory, filler(12).into_iter().chain([long]));
    assert_excerpt(&memory, "Have I had medical treatment for a leg injury?", "ligament");
    assert_eq!(
        memory.recall(&ask("printer").conversation("filler-0")).unwrap().hits[0].excerpt,
        None
    );
}

#[test]
fn the_end_is_found_by_its_words() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add([note("long", &format!("{}{ENDING}", padding(6000)))]).unwrap();
    assert_excerpt(&memory, "Which ligaments are healing?", "ligament");
}

#[test]
fn a_word_that_is_looked_up_is_in_the_excerpt_wherever_the_vectors_point() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let medical = "The physician at the clinic examined my leg and prescribed some tablets. ";
    let text = format!("{}{}Doctor. {}", medical.repeat(12), padding(3000), padding(3000));
    remember(&memory, [note("long", &text)]);
    assert_excerpt(&memory, "doctor", "Doctor.");
}

#[test]
fn the_largest_message_is_kept_and_searched_whole() {
    let mut text = padding((1 << 20) - ENDING.len()) + ENDING;
    text.extend(std::iter::repeat_n(' ', (1 << 20) - text.len()));
    let store = Scratch::new();
    let memory = store.keywords();
    assert_refused(memory.add([note("long", &format!("{text}!"))]), "text_bytes");
    memory.add([note("long", &text)]).unwrap();
    assert!(texts(&memory, "ana") == [text]);
    assert_excerpt(&memory, "crutches", "crutches");
}
