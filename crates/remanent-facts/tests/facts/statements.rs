//! Fact extraction from English messages, by the trained reader.

use remanent_facts::{Kind, Slot, Topic};

use crate::support::{assert_pairs_score, parse, read, texts, trained};

#[test]
fn each_clause_is_a_fact_that_stands_alone() {
    let Some(reader) = trained() else { return };
    let cases: [(&str, &[&str]); 8] = [
        (
            "I grow figs, I play the tuba and I live in Graz.",
            &["I grow figs.", "I play the tuba.", "I live in Graz."],
        ),
        (
            "My uncle is a vet and lives in Cork.",
            &["My uncle is a vet.", "My uncle lives in Cork."],
        ),
        ("Oh, by the way, I'm vegan. Any recipes?", &["I'm vegan."]),
        ("I'm a welder, can you help with my CV?", &["I'm a welder."]),
        ("im diabetic what can i eat", &["im diabetic"]),
        ("What should I pack, since I live in Oulu?", &["I live in Oulu."]),
        ("I adopted a cat. Her name is Mo. It was great!", &["I adopted a cat. Her name is Mo."]),
        ("I like figs and dates.", &["I like figs and dates."]),
    ];
    for (message, expected) in cases {
        assert_eq!(texts(reader, message), expected);
    }
}

#[test]
fn a_span_covers_the_statements_words() {
    let Some(reader) = trained() else { return };
    let message = "Héllo! I live in Malmö and work as a baker, do you?";
    let spans = read(reader, message).statements.into_iter().map(|s| &message[s.span]);
    assert_eq!(spans.collect::<Vec<_>>(), ["I live in Malmö", "work as a baker"]);
}

#[test]
fn what_is_not_asserted_or_does_not_last_is_no_fact() {
    let Some(reader) = trained() else { return };
    for message in [
        "Do I live in Graz?",
        "If I had a boat, I would live in Split.",
        "Pretend you are my editor. I live in a lighthouse.",
        "Translate into Czech: I have two sons.",
        "He wrote \"I work at the mint\" on the form.",
        "> I live in Graz\n```\nI own a yacht\n```",
        "I'm so tired today.",
        "I think you live in Graz.",
        "Thanks, I really appreciate it!",
        "It was wonderful!",
        "Patience is a virtue.",
        "I have a text file with two columns.",
        "I'm reheating some soup.",
        "shorten the second verse",
        "ferry times to oslo",
        "Merci, je ne sais pas.",
    ] {
        assert_eq!(texts(reader, message), [""; 0], "{message}");
    }
}

#[test]
fn notes_instructions_and_other_languages_are_kept_as_written() {
    let Some(reader) = trained() else { return };
    for message in [
        "Prefers quiet hotels",
        "Always give me distances in miles.",
        "Bin 3 holds reel 3",
        "Ines is a surgeon at Birch Hospital.",
        "Mi sono trasferito a Lecce con la mia gatta Nina.",
        "Ich wohne seit Mai in Kiel.",
        "Tengo dos hijos.",
        "J'habite à Nantes.",
    ] {
        assert_eq!(texts(reader, message), [message]);
    }
}

#[test]
fn a_fact_has_a_topic() {
    let Some(reader) = trained() else { return };
    for (message, topic) in [
        ("I live in Graz.", Topic::Home),
        ("I'm a welder.", Topic::Work),
        ("My cat is called Mo.", Topic::Pets),
        ("My uncle lives in Cork.", Topic::People),
        ("I'm allergic to dust.", Topic::Health),
        ("I owe the bank a lot of money.", Topic::Possessions),
    ] {
        assert_eq!(parse(reader, message).topic(), topic, "{message}");
    }
}

#[test]
fn a_fact_says_how_long_it_holds_and_what_it_is_for() {
    let Some(reader) = trained() else { return };
    for (text, kind) in [
        ("I breed canaries.", Kind::Lasting),
        ("I ran the Oslo marathon last autumn.", Kind::Event),
        ("I used to be a postman.", Kind::Past),
        ("We're going to Peru next April.", Kind::Plan),
        ("I'm on crutches for the next two weeks.", Kind::Temporary),
    ] {
        assert_eq!(parse(reader, text).kind(), kind, "{text}");
    }
    let [rule, drug, hobby] = ["Never use bullet points.", "I take warfarin.", "I breed canaries."]
        .map(|text| parse(reader, text))
        .map(|fact| (fact.is_instruction(), fact.matters_to_safety()));
    assert_eq!([rule, drug, hobby], [(true, false), (false, true), (false, false)]);
}

#[test]
fn only_the_speakers_present_attributes_have_values() {
    let Some(reader) = trained() else { return };
    let fact = parse(reader, "I'm a welder at Vestas.");
    assert_eq!(Vec::from_iter(fact.values()), [(Slot::Job, "welder"), (Slot::Employer, "Vestas")]);
    for text in [
        "My uncle lives in Cork.",
        "I used to live in Cork.",
        "I was so moved by the murals in Lodz.",
    ] {
        assert_eq!(parse(reader, text).values().count(), 0, "{text}");
    }
}

/// The networks were trained on most of these pairs, so this catches only a fault in running them.
#[test]
fn the_development_pairs_keep_their_score() {
    let Some(reader) = trained() else { return };
    let parsed =
        |message: &str| Vec::from_iter(texts(reader, message).iter().map(|it| parse(reader, it)));
    let pairs = include_str!("../../../../benchmarks/facts/development-english.jsonl");
    assert_pairs_score(pairs, 90, parsed, |a, b| reader.relate(&[(a, b)])[0]);
}
