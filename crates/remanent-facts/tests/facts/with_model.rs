//! What the default model adds.

use remanent_facts::{Reader, Relation, Statement, Topic, Utterance};

use crate::support::{assert_pairs_score, embedder, parsed_fact, statements, texts};

#[test]
fn much_chatter_that_grammar_lets_through_is_dropped() {
    let Some(embedder) = embedder() else { return };
    let chatter = [
        "I love the vibe of late evenings.",
        "I have a tricky riddle.",
        "I'm in a queue.",
        "I have a text file with two columns.",
        "I hate slow websites.",
        "I'm reheating some soup.",
        "I have a quick errand.",
        "I cherish quiet moments.",
    ];
    let kept =
        |reader: &Reader| chatter.iter().filter(|text| !texts(reader, text).is_empty()).count();
    let reader = Reader::new(Some(embedder));
    let (by_grammar, by_model) = (kept(&Reader::new(None)), kept(&reader));
    assert!(by_model * 2 <= by_grammar && by_grammar > 0, "{by_model} of {by_grammar}");
    assert_eq!(texts(&reader, "I breed canaries."), ["I breed canaries."]);
}

#[test]
fn a_switch_replaces_only_a_thing_of_its_kind() {
    let Some(embedder) = embedder() else { return };
    let reader = Reader::new(Some(embedder));
    let later = parsed_fact(&reader, "I've switched to green tea.");
    let relation = |earlier| reader.relate(&parsed_fact(&reader, earlier), &later);
    assert_eq!(relation("I drink black coffee."), Relation::Replaces);
    assert_eq!(relation("I play the tuba."), Relation::Unrelated);
}

#[test]
fn a_topic_is_found_by_meaning() {
    let Some(embedder) = embedder() else { return };
    let reader = Reader::new(Some(embedder));
    assert_eq!(
        reader.topic(&parsed_fact(&reader, "I owe the bank a lot of money.")),
        Topic::Possessions
    );
}

#[test]
fn a_messages_vector_is_reused_only_for_a_statement_of_the_whole_message() {
    let Some(embedder) = embedder() else { return };
    let given = embedder.embed_passages(&["I breed canaries."]).unwrap().remove(0);
    let utterance = ["I live in Graz.", "Hi! I live in Graz."].map(|text| Utterance {
        text,
        speaker: "Ana",
        vector: Some(&given),
    });
    let statements = Reader::new(Some(embedder.clone())).statements(&utterance).unwrap();
    assert_eq!(statements[0][0].vector.as_ref(), Some(&given));
    assert_eq!(
        statements[1][0].vector,
        embedder.embed_passages(&["I live in Graz."]).unwrap().pop()
    );
}

/// The pairs are model-labelled, and the grammar was tuned on them.
#[test]
fn the_development_pairs_keep_their_score() {
    let Some(embedder) = embedder() else { return };
    let reader = Reader::new(Some(embedder));
    let parsed = |message: &str| -> Vec<_> {
        let read = |s: &Statement| reader.parse(&s.text, "Ana", s.vector.as_deref());
        statements(&reader, message).iter().map(read).collect()
    };
    let pairs = include_str!("../../../../benchmarks/facts/development-english.jsonl");
    assert_pairs_score(pairs, 90, parsed, |a, b| reader.relate(a, b));
}
