//! Clear-cut rankings, which any sound weights must give.

use remanent::{Memory, NewMessage, Role};

use crate::support::*;

/// Runs `check` on these messages by keywords alone, and then with the default model.
fn both_ways(messages: &[NewMessage], check: impl Fn(&Memory)) {
    let store = Scratch::new();
    store.keywords().add(messages.to_vec()).unwrap();
    println!("by keywords");
    check(&store.keywords());
    need!(MINILM);
    let memory = store.with_model(MINILM);
    memory.settle(None).unwrap();
    println!("with the model");
    check(&memory);
}

fn among_filler(messages: impl IntoIterator<Item = NewMessage>) -> Vec<NewMessage> {
    filler(24).into_iter().chain(messages).collect()
}

/// A conversation whose turns are (speaker, text), with ids that count from 0.
fn chat(name: &str, turns: &[(&str, &str)]) -> Vec<NewMessage> {
    let turn = |(n, &(speaker, text)): (usize, &(&str, &str))| {
        note(&format!("{name}{n}"), text).conversation(name).name(speaker)
    };
    turns.iter().enumerate().map(turn).collect()
}

/// Small talk between Ida and Tom.
fn small_talk() -> Vec<NewMessage> {
    let notes = filler(24).into_iter().zip(["Ida", "Tom"].into_iter().cycle());
    notes.map(|(note, name)| note.name(name)).collect()
}

#[track_caller]
fn assert_among_first(memory: &Memory, query: &str, id: &str, places: usize) {
    let ids = found(memory, &ask(query).limit(places));
    assert!(ids.iter().any(|found| found == id), "{query}: {id} is not in {ids:?}");
}

#[test]
fn three_unrelated_notes_each_answer_their_own_question_in_any_order() {
    need!(MINILM);
    let mut notes = [
        ("food", "Shellfish makes my throat swell up.", "What am I allergic to?"),
        ("car", "I drive a green Skoda estate.", "Which car do I own?"),
        ("job", "I teach chemistry at a secondary school.", "What is my profession?"),
    ];
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    for tenant in ["1", "2", "3"] {
        let memory = memory.tenant(tenant).unwrap();
        remember(&memory, notes.map(|(id, text, _)| note(id, text)));
        for (id, text, question) in notes {
            assert_eq!([best(&memory, question), best(&memory, text)], [id; 2], "{question}");
        }
        notes.rotate_left(1);
    }
}

#[test]
fn a_named_speaker_is_preferred_but_others_are_still_found() {
    let mut messages = small_talk();
    messages.extend(chat("ida", &[("Tom", "Hi!"), ("Ida", "I bought a red bicycle.")]));
    messages.extend(chat("tom", &[("Ida", "Hi!"), ("Tom", "I bought a blue bicycle.")]));
    both_ways(&messages, |memory| {
        assert_eq!(best(memory, "Which bicycle did Ida buy?"), "ida1");
        assert_eq!(best(memory, "What colour is Tom's bicycle?"), "tom1");
        assert_among_first(memory, "Which bicycle did Ida buy?", "tom1", 5);
    });
}

#[test]
fn a_period_in_the_query_picks_among_like_messages() {
    let days = ["2024-02-13", "2024-05-15", "2024-06-04"];
    let swim = |day| note(day, "I went swimming in the lake.").conversation(day).time(time(day));
    both_ways(&among_filler(days.map(swim)), |memory| {
        let periods = ["in February 2024", "last month", "last week"];
        for (period, day) in periods.into_iter().zip(days) {
            let query = ask(&format!("Where did I swim {period}?"));
            assert_eq!(found(memory, &query.clone().now(time("2024-06-12")))[0], day);
            assert_eq!(found(memory, &query.as_of(time("2024-06-12")))[0], day);
        }
    });
}

#[test]
fn an_answer_is_found_through_its_question() {
    let turns = [
        ("Tom", "Good to hear from you!"),
        ("Ida", "It has been ages."),
        ("Tom", "Which city did you move to?"),
        ("Ida", "Ghent, in the end."),
        ("Tom", "Lovely."),
    ];
    both_ways(&[small_talk(), chat("move", &turns)].concat(), |memory| {
        assert_among_first(memory, "Which city did Ida move to?", "move3", 2);
    });
}

#[test]
fn an_answer_is_found_through_a_burst_of_short_messages() {
    let turns = [
        ("Tom", "hey"),
        ("Tom", "what did you name the new kitten"),
        ("Tom", "been meaning to ask"),
        ("Ida", "haha"),
        ("Ida", "we went with Biscuit"),
        ("Tom", "aww"),
    ];
    both_ways(&[small_talk(), chat("cat", &turns)].concat(), |memory| {
        assert_among_first(memory, "What did Ida name her kitten?", "cat4", 3);
    });
}

#[test]
fn what_the_user_said_comes_before_the_assistants_echo() {
    let turns = filler(24).into_iter().zip([Role::User, Role::Assistant].into_iter().cycle());
    let mut messages: Vec<_> = turns.map(|(note, role)| note.role(role)).collect();
    messages.push(note("said", "My daughter plays the bassoon."));
    messages
        .push(note("echo", "How nice that your daughter plays the bassoon!").role(Role::Assistant));
    both_ways(&messages, |memory| assert_eq!(best(memory, "What does my daughter play?"), "said"));
}

#[test]
fn a_misspelt_word_matches_on_either_side() {
    let notes = [
        note("right", "We tried the Ethiopian restaurant.").conversation("1"),
        note("wrong", "my saxaphone needs a reed").conversation("2"),
    ];
    both_ways(&among_filler(notes), |memory| {
        assert_eq!([best(memory, "restuarant"), best(memory, "saxophone")], ["right", "wrong"]);
    });
}

#[test]
fn other_scripts_are_found_by_their_words() {
    let cases = [
        ("我对花生过敏，不能吃坚果。", "我对什么过敏？"),
        ("我姐姐在成都当建筑师。", "姐姐在哪里工作？"),
        ("週末は京都でラーメンを食べました。", "ラーメン"),
        ("저는 부산에서 태어났어요.", "부산"),
        ("ฉันชอบกินมะม่วงมาก", "มะม่วง"),
        ("Моя собака любит снег.", "СОБАКА"),
        ("أعمل في المَكْتَبَة", "المكتبة"),
        ("मेरी बहन दिल्ली में रहती है।", "दिल्ली"),
        ("Wir wohnen in der Mühlenstraße.", "muhlenstrasse"),
        ("Ho comprato un caffè a Forlì.", "Forli"),
    ];
    let notes = cases.map(|(text, query)| note(query, text).conversation(query));
    both_ways(&among_filler(notes), |memory| {
        for (_, query) in cases {
            assert_eq!(best(memory, query), query);
        }
    });
}

#[test]
fn the_multilingual_model_finds_across_languages() {
    need!(MULTILINGUAL);
    let store = Scratch::new();
    let memory = store.with_model(MULTILINGUAL);
    let notes = [
        ("cat", "我家养了一只小猫。"),
        ("train", "Je prends le train chaque matin."),
        ("piano", "I play the piano."),
    ];
    remember(&memory, notes.map(|(id, text)| note(id, text).conversation(id)));
    let answers = ["Do I have a pet?", "How do I commute?", "我会什么乐器？"]
        .map(|query| best(&memory, query));
    assert_eq!(answers, notes.map(|(id, _)| id));
}

#[test]
fn hits_are_in_order_and_their_shares_add_up_to_their_scores() {
    both_ways(&small_talk(), |memory| {
        let query = ask("What did Ida say about the printer in January 2023?");
        let hits = memory.recall(&query.clone().explain(true)).unwrap().hits;
        assert!(hits.len() > 3 && hits.is_sorted_by(|a, b| a.score >= b.score));
        for hit in &hits {
            let sum: f32 = hit.explain.as_ref().unwrap().values().sum();
            assert!((sum - hit.score).abs() < 1e-3, "{hit:?}");
        }
        let plain = memory.recall(&query).unwrap().hits;
        assert!(hits.iter().map(|hit| &hit.id).eq(plain.iter().map(|hit| &hit.id)));
    });
}
