//! The profile, with the fact model.

use remanent::{FactKind, NewFact, Time};

use super::*;

#[test]
fn attributes_come_first_and_are_not_repeated() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    let said = [
        "I've played the cello since I was nine.",
        "ugh, on my way home now",
        "I'm a welder at Vestas.",
        "I'm allergic to latex.",
        "My name is Ana Weiss.",
        "im allergic to wasps too",
    ];
    remember(&memory, (10..).zip(said).map(|(day, text)| on(&format!("2024-01-{day}"), text)));
    let lines = "Name: Ana Weiss\nEmployer: Vestas\nJob: welder\nAllergies: latex, wasps\n";
    assert_eq!(profile(&memory), format!("{lines}Interests: {}\n", said[0]));
}

#[test]
fn plans_and_temporary_states_lapse_and_stay_in_the_list() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    let said =
        ["I'm on crutches for a sprained ankle this week.", "We're going to Peru in 40 days."];
    remember(&memory, [note("a", said[0]), note("b", said[1])]);
    let shown = |days: i64| {
        let later = Time::from_unix_micros(Time::now().unix_micros() + days * 86_400_000_000, 0);
        let query = FactQuery::new("ana").kinds([FactKind::Insight]).as_of(later.unwrap());
        let lines: String = list(&memory, query).into_iter().map(|it| it.text).collect();
        ["ankle", "Peru"].map(|word| lines.contains(word))
    };
    assert_eq!([0, 30, 60].map(shown), [[true, true], [false, true], [false, false]]);
    assert_eq!(current(&memory).len(), 2);
}

#[test]
fn a_value_is_never_shown_without_the_words_that_mask_it() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    memory
        .add_fact(&NewFact::new("ana", "I work at Vestas, and my password is Tulip4471x."))
        .unwrap();
    memory.settle(None).unwrap();
    let profile = profile(&memory);
    assert!(profile.contains("Vestas") && !profile.contains("Tulip"), "{profile}");
}
