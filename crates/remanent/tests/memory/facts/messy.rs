//! Facts from chat as people write it. Ana has said before where she lives and works.

use remanent::{Forget, NewMessage, Role};

use super::*;

const KNOWN: [&str; 2] = ["I live in Ghent.", "I work at Norvik."];

/// The current facts beside those known before, which must still be current. A turn that starts
/// with `A: ` is the assistant's. The result must not depend on whether they are read together.
#[track_caller]
fn after(turns: &[&str]) -> Vec<String> {
    let [together, apart] = [turns.len(), 1].map(|size| {
        let store = Scratch::new();
        let memory = store.reading();
        remember(&memory, [on("2024-01-10", KNOWN[0]), on("2024-01-11", KNOWN[1])]);
        said(turns).chunks(size).for_each(|messages| remember(&memory, messages.to_vec()));
        current(&memory)
    });
    assert_eq!(together, apart);
    assert!(together.starts_with(&KNOWN.map(String::from)), "{turns:?}: {together:?}");
    together[KNOWN.len()..].into()
}

fn said(turns: &[&str]) -> Vec<NewMessage> {
    let message = |(number, turn): (usize, &&str)| {
        let (role, text) =
            turn.strip_prefix("A: ").map_or((Role::User, *turn), |it| (Role::Assistant, it));
        let time = time(&format!("2024-06-01T10:{number:02}Z"));
        note(&number.to_string(), text).conversation("c").role(role).time(time)
    };
    turns.iter().enumerate().map(message).collect()
}

/// Each case leaves one current fact for each list of words, which has them all, and no other.
#[track_caller]
fn assert_facts(cases: &[(&[&str], &[&str])]) {
    let wrong = cases.iter().filter_map(|(turns, expected)| {
        let facts = after(turns);
        let has = |(fact, words): (&String, &&str)| {
            words.split(' ').all(|it| fact.to_lowercase().contains(it))
        };
        (facts.len() != expected.len() || !facts.iter().zip(*expected).all(has))
            .then_some((turns, facts))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn someone_elses_words_are_not_the_users() {
    need!(MINILM);
    assert_facts(&[
        (
            &[
                "I got this from a client. Help me reply?\n\nHello,\n\nMy name is Piet Oakes. I live in Leeds and I work at Harrow Mills.",
            ],
            &[],
        ),
        (&["What should I answer?\n\nRuta: I moved to Riga last week."], &[]),
        (&["tidy this up, it's my cousin's bio: I'm a 31 year old pilot in Perth"], &[]),
        (&["draft a letter as my gran", "put in that I am 84 and a widow"], &[]),
        (&["some people have all the luck", "Grew up by the sea, never had to work"], &[]),
    ]);
}

#[test]
fn what_is_made_up_is_no_fact() {
    need!(MINILM);
    let play = [
        "Let's role-play. I'll be a smuggler.",
        "A: Halt!",
        "I am Captain Vey. I live in Port Sable.",
    ];
    assert_facts(&[
        (&play, &[]),
        (
            &[&play[..], &["ok that's enough, let's stop", "I'm allergic to latex."]].concat(),
            &["latex"],
        ),
        (&["Hypothetically, I live in Dubai and earn 200k. What tax is due?"], &[]),
    ]);
}

#[test]
fn answers_and_fragments_are_readable_alone() {
    need!(MINILM);
    assert_facts(&[
        (
            &["A: Any allergies?", "codeine. and shellfish, badly"],
            &["allerg codeine", "allerg shellfish"],
        ),
        (&["A: Who is your dentist?", "Dr Okafor"], &["my dentist okafor"]),
        (
            &["hey. few rules first: US spelling, fahrenheit, no emoji. cant stand them"],
            &["spelling", "fahrenheit", "emoji"],
        ),
    ]);
}

#[test]
fn a_change_retires_only_what_it_changes() {
    need!(MINILM);
    assert_facts(&[
        (&["doc started me on ramipril 5mg", "they bumped the ramipril to 10"], &["ramipril 10"]),
        (&["im vegan", "been eating eggs again lately"], &["eggs"]),
        (&["I have a cat and a dog.", "My cat died."], &["have dog", "cat died"]),
        (&["I'm from Bavaria.", "I'm from Munich, born there."], &["bavaria", "munich"]),
        (
            &["In shopfront, the database is PostgreSQL.", "In ledger, the database is SQLite."],
            &["shopfront postgresql", "ledger sqlite"],
        ),
        (&["I have a cat called Miso.", "We adopted a puppy last week."], &["miso", "puppy"]),
    ]);
    let facts = after(&["My sister lives in West Virginia.", "My sister moved to Virginia."]);
    assert_eq!(facts.last().map(String::as_str), Some("My sister moved to Virginia."));
    for passing in ["I was so moved by the murals in Mexico City", "studying at the café today"] {
        let facts = after(&["I study geology.", passing]);
        assert_eq!(facts.first().map(String::as_str), Some("I study geology."));
    }
}

#[test]
fn old_values_do_not_crowd_out_the_current_one() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    let weighing =
        |month| on(&format!("2024-{month:02}-10"), &format!("I weigh {} kg.", 95 - month));
    remember(&memory, (1..=12).map(weighing));
    assert_eq!(current(&memory), ["I weigh 83 kg."]);
}

#[test]
fn the_user_can_correct_and_withdraw() {
    need!(MINILM);
    assert_facts(&[
        (
            &[
                "the wedding is on the 7th",
                "sorry, i got that wrong, the wedding is on the 9th not the 7th",
            ],
            &["wedding 9th"],
        ),
        (
            &["I don't like jazz.", "Change what you saved about jazz: I do like it"],
            &["jazz do like"],
        ),
        (&["I am allergic to kiwi.", "Please forget that I am allergic to kiwi."], &[]),
        (&["Don't forget that I am allergic to kiwi."], &["allergic kiwi"]),
        (
            &[
                "I am allergic to kiwi.",
                "Please forget that I am allergic to kiwi.",
                "A: Done.",
                "I am allergic to kiwi.",
            ],
            &["allergic kiwi"],
        ),
    ]);
}

#[test]
fn a_fact_goes_with_a_forgotten_message_whose_words_it_has() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    remember(&memory, said(&["A: Who is your therapist?", "Dr Amadi"]));
    assert!(is_current(&memory, "therapist"));
    memory.forget("ana", Forget::Message { conversation: "c", id: "0" }).unwrap();
    memory.settle(None).unwrap();
    drop(memory);
    assert!(!store.holds("therapist"));
}

#[test]
fn the_facts_do_not_depend_on_the_stores_embedder() {
    need!(MINILM, E5);
    let turns = ["im vegan", "been bouldering since uni lol", "been eating eggs again lately"];
    let store = Scratch::new();
    let memory = store.with_model(E5);
    remember(&memory, said(&turns));
    assert_eq!(current(&memory), after(&turns));
    assert_eq!(all(&memory).len(), 3);
}
