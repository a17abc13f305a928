//! From messages to facts.

use remanent::{Config, FactKind, FactQuery, MessageId, NewFact, NewMessage, Options, Role};

use super::*;

#[test]
fn a_fact_names_its_subject_agent_and_source() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [on("2024-01-10", "Hi! I live in Ghent. Any tips?").name("Ana").agent("guide")],
    );
    let [fact] = &all(&memory)[..] else { panic!("{:?}", all(&memory)) };
    let source = MessageId::new("2024-01-10", "2024-01-10");
    assert_eq!((&*fact.text, &*fact.subject), ("I live in Ghent.", "Ana"));
    assert_eq!((fact.kind, fact.agent.as_deref()), (FactKind::Observation, Some("guide")));
    assert_eq!(
        (fact.valid_from, fact.valid_to, &fact.sources),
        (time("2024-01-10"), None, &vec![source])
    );
    assert_eq!(memory.fact("ana", &fact.id).unwrap().as_ref(), Some(fact));
    assert_eq!(memory.fact("ben", &fact.id).unwrap(), None);
}

#[test]
fn only_the_users_side_gives_facts() {
    let store = Scratch::new();
    let memory = store.keywords();
    let say = |role, text| NewMessage::new("ana", text).role(role);
    let round = [
        say(Role::System, "I am Bo, a cooking helper. My user owns a smoker."),
        say(Role::User, "cheers, ok"),
        say(Role::Assistant, "I bet you are a chef! I live in a data centre."),
    ];
    remember(&memory, round.iter().cycle().take(60).cloned());
    assert_eq!((all(&memory), profile(&memory)), (vec![], String::new()));
}

#[test]
fn the_same_words_are_one_fact_by_any_route_and_in_any_order() {
    let routes: [&dyn Fn(&remanent::Memory); 3] = [
        &|memory| drop(memory.add_fact(&NewFact::new("ana", "Prefers window seats")).unwrap()),
        &|memory| remember(memory, [note("said", "Prefers window seats")]),
        &|memory| {
            let line = r#"{"user": "ana", "id": "file", "text": "Prefers window seats"}"#;
            memory.import_from(line.as_bytes(), None).unwrap();
        },
    ];
    for first in 0..3 {
        let store = Scratch::new();
        let memory = store.keywords();
        (0..3).for_each(|step| routes[(first + step) % 3](&memory));
        let fact = fact_with(&memory, "window");
        assert_eq!((&*fact.text, fact.kind), ("Prefers window seats", FactKind::Manual));
        assert!(fact.sources.iter().any(|source| source.id == "file"));

        remember(&memory, [note("reworded", "I prefer window seats.")]);
        assert_eq!(current(&memory), ["Prefers window seats", "I prefer window seats."]);
    }
}

#[test]
fn saying_it_again_without_a_pause_adds_sources_and_no_facts() {
    let store = Scratch::new();
    let memory = store.open(Options::new().model("none"));
    let say =
        || memory.add([NewMessage::new("ana", "我叫周岚，是一名园艺师，平时喜欢骑车")]).unwrap();
    (0..3).for_each(|_| drop(say()));
    memory.settle(None).unwrap();
    assert_eq!(all(&memory).iter().map(|fact| fact.sources.len()).collect::<Vec<_>>(), [3, 3, 3]);
}

#[test]
fn the_same_words_about_other_days_are_not_merged() {
    let store = Scratch::new();
    let memory = store.keywords();
    let text = "My exam is tomorrow.";
    remember(&memory, [on("2024-01-10", text), on("2024-06-10", text)]);
    let days: Vec<_> = all(&memory).iter().map(|fact| fact.dates[0].from.to_string()).collect();
    assert_eq!(days, ["2024-01-11", "2024-06-11"]);
}

#[test]
fn a_habit_that_is_told_again_in_another_week_is_one_fact() {
    for text in ["我周末喜欢爬山", "I usually swim on Friday."] {
        let store = Scratch::new();
        let memory = store.keywords();
        remember(&memory, [on("2024-01-10", text), on("2024-06-10", text)]);
        let [fact] = &all(&memory)[..] else { panic!("{:?}", all(&memory)) };
        assert_eq!((fact.sources.len(), fact.dates.len()), (2, 0), "{text}");
    }
}

#[test]
fn speakers_and_agents_do_not_merge_or_supersede_across() {
    let store = Scratch::new();
    let memory = store.keywords();
    let [ghent, lyon, graz] = moves();
    let again = on("2024-06-10", "I live in Ghent.").agent("coach");
    remember(&memory, [ghent, lyon.name("Tom"), graz.agent("tutor"), again]);
    assert_eq!(current(&memory).len(), 4);
    assert_eq!(list(&memory, FactQuery::new("ana").subject("TOM"))[0].text, "I moved to Lyon.");
    assert_eq!(list(&memory, FactQuery::new("ana").agent("tutor"))[0].text, "I moved to Graz.");
}

#[test]
fn replacing_a_message_derives_its_facts_again() {
    let store = Scratch::new();
    let memory = store.keywords();
    let [ghent, lyon, _] = moves();
    remember(&memory, [ghent, lyon]);
    remember(&memory, [on("2024-03-10", "I play the viola.")]);
    assert_eq!(current(&memory), ["I live in Ghent.", "I play the viola."]);
    assert_eq!(all(&memory).len(), 2);

    remember(&memory, [on("2024-03-10", "I play the viola.").time(time("2023-01-01"))]);
    assert_eq!(fact_with(&memory, "viola").valid_from, time("2023-01-01"));
    remember(&memory, [on("2024-03-10", "I play the viola.").role(Role::Assistant)]);
    assert_eq!(current(&memory), ["I live in Ghent."]);
    assert!(!profile(&memory).contains("viola"));
}

#[test]
fn messages_wait_for_a_process_that_reads_facts() {
    let store = Scratch::new();
    let mut config = Config::default();
    config.facts = false;
    let idle = store.open(Options::new().model("none").config(config));
    remember(&idle, moves());
    assert_eq!((all(&idle).len(), idle.unfinished(None).unwrap().len()), (0, 3));

    let _worker = store.open(Options::new().model("none"));
    wait_until("the background has read them", || idle.unfinished(None).unwrap().is_empty());
    assert_eq!(current(&idle), ["I moved to Graz."]);
}

#[test]
fn pages_give_every_fact_once_and_in_order() {
    let store = Scratch::new();
    let memory = store.keywords();
    let texts: Vec<_> = (1..=7).map(|n| format!("I own a boat called Gull {n}.")).collect();
    texts.iter().for_each(|text| drop(memory.add_fact(&NewFact::new("ana", text)).unwrap()));
    let (mut listing, mut seen) = (FactQuery::new("ana").all(true).limit(3), Vec::new());
    loop {
        let page = memory.facts(&listing).unwrap();
        seen.extend(page.items.into_iter().map(|fact| fact.text));
        let Some(next) = page.next else { break };
        listing = listing.cursor(next);
    }
    assert_eq!(seen, texts);
    assert_refused(memory.facts(&listing.cursor("1_2")), "`cursor`");
}

#[test]
fn the_profile_groups_the_current_facts() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    remember(
        &memory,
        moves().into_iter().take(1).chain([on("2024-02-01", "I'm allergic to latex.")]),
    );
    assert!(profile(&memory).contains("Lives in: Ghent\n"), "{}", profile(&memory));
    remember(&memory, moves().into_iter().skip(1));
    assert_eq!(profile(&memory), "Lives in: Graz\nAllergies: latex\n");
    assert_eq!(memory.profile("ana").unwrap()[0].sources[0].id, "2024-05-10");
    assert_healthy(&memory);
}

#[test]
fn a_fact_stays_in_its_language_with_its_names() {
    let store = Scratch::new();
    let memory = store.keywords();
    let said = "Io abito a Cefalù con la mia gatta Nerina.";
    remember(&memory, [note("m", said)]);
    assert_eq!(current(&memory), [said]);
}

#[test]
fn a_fact_with_no_time_keeps_the_day_that_was_meant_when_it_was_received() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [note("m", "My exam is tomorrow.")]);
    let received: jiff::civil::Date =
        messages(&memory, "ana")[0].time.to_string()[..10].parse().unwrap();
    let meant = received.tomorrow().unwrap().to_string();

    let later = time(&(received + jiff::Span::new().months(1)).to_string());
    let recalled = memory.recall(&ask("When is my exam?").now(later)).unwrap();
    assert_eq!(fact_with(&memory, "exam").dates[0].from.to_string(), meant);
    assert_eq!(recalled.hits[0].dates[0].from.to_string(), meant);
    assert!(recalled.context.contains(&meant), "{}", recalled.context);
}
