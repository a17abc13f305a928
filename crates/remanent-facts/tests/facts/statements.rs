//! Fact extraction from English messages, by grammar alone.

use remanent_facts::{Reader, Topic};

use crate::support::{parsed_fact, statements, texts};

#[test]
fn each_clause_is_a_fact_that_stands_alone() {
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
        assert_eq!(texts(&Reader::new(None), message), expected);
    }
}

#[test]
fn a_span_covers_the_statements_words() {
    let message = "Héllo! I live in Åre and work as a baker, do you?";
    let spans = statements(&Reader::new(None), message).into_iter().map(|s| &message[s.span]);
    assert_eq!(spans.collect::<Vec<_>>(), ["I live in Åre", "work as a baker"]);
}

#[test]
fn what_is_not_asserted_or_does_not_last_is_no_fact() {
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
        "Merci, je ne sais pas.",
    ] {
        assert_eq!(texts(&Reader::new(None), message), [""; 0], "{message}");
    }
}

#[test]
fn notes_instructions_and_other_languages_are_kept_as_written() {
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
        assert_eq!(texts(&Reader::new(None), message), [message]);
    }
}

#[test]
fn grammar_knows_the_plain_topics() {
    let reader = Reader::new(None);
    for (message, topic) in [
        ("I live in Graz.", Topic::Home),
        ("I'm a welder.", Topic::Work),
        ("My cat is called Mo.", Topic::Pets),
        ("My uncle lives in Cork.", Topic::People),
        ("I'm allergic to dust.", Topic::Health),
    ] {
        assert_eq!(reader.topic(&parsed_fact(&reader, message)), topic, "{message}");
    }
}
