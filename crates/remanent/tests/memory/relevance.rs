//! Telling what bears on a query from what is merely the best there is.

use std::collections::BTreeSet;

use remanent::{Hit, HitKind, Memory};

use crate::support::*;

const OFF_TOPIC: [&str; 5] = [
    "What is the capital of Mongolia?",
    "Write a Python function that reverses a linked list.",
    "Explain how vaccines train the immune system.",
    "Who composed the Brandenburg Concertos?",
    "Integrate x squared from zero to three.",
];

fn fill(memory: &Memory) {
    let notes = [
        note("allergy", "I am allergic to penicillin.").conversation("1"),
        note("sister", "My sister Maren lives in Bergen.").conversation("2"),
    ];
    remember(memory, filler(24).into_iter().chain(notes));
}

const ASKED: [(&str, &str); 2] =
    [("What am I allergic to?", "penicillin"), ("Where does my sister live?", "Bergen")];

fn check_relevance(memory: &Memory) {
    check_when_there_is_context(memory);
    for (query, _) in ASKED {
        let context = memory.recall(&ask(query)).unwrap().context;
        assert!(!context.contains("printer"), "{query}: {context}");
    }
}

fn check_when_there_is_context(memory: &Memory) {
    fill(memory);
    for query in OFF_TOPIC {
        assert_eq!(memory.recall(&ask(query)).unwrap().context, "", "{query}");
        assert!(found(memory, &ask(query).min_relevance(Hit::RELEVANT)).is_empty(), "{query}");
    }
    for (query, answer) in ASKED {
        let recalled = memory.recall(&ask(query)).unwrap();
        assert!(recalled.hits[0].relevance >= Hit::RELEVANT, "{query}");
        assert!(recalled.context.contains(answer), "{query}");
        let mut others = recalled.hits.iter().filter(|hit| !hit.text.contains(answer));
        assert!(others.all(|hit| hit.relevance < recalled.hits[0].relevance), "{query}");
    }
}

#[test]
fn only_what_is_relevant_enters_the_context_by_meaning() {
    need!(MINILM);
    let store = Scratch::new();
    check_relevance(&store.with_model(MINILM));
}

/// Its cosines lie so close that unrelated notes may enter the block beside the answer.
#[test]
fn only_a_question_with_an_answer_gets_context_by_another_models_meaning() {
    need!(E5);
    let store = Scratch::new();
    check_when_there_is_context(&store.with_model(E5));
}

#[test]
fn only_what_is_relevant_enters_the_context_by_keywords() {
    let store = Scratch::new();
    check_relevance(&store.keywords());
}

#[test]
fn a_floor_on_relevance_drops_exactly_the_hits_below_it() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    fill(&memory);
    let query = ask("Where does my sister live?").limit(100);
    let mut hits = memory.recall(&query).unwrap().hits;
    let floor = hits[3].relevance;
    hits.retain(|hit| hit.relevance >= floor);
    let kept = memory.recall(&query.min_relevance(floor)).unwrap().hits;
    // A quoted fact follows its message only while that is a hit, so the floor may move it.
    let parts = |hits: Vec<Hit>| {
        let (messages, facts): (Vec<_>, Vec<_>) =
            hits.into_iter().partition(|hit| hit.kind == HitKind::Message);
        (messages, BTreeSet::from_iter(facts.into_iter().map(|fact| fact.id)))
    };
    assert_eq!(parts(kept), parts(hits));
}
