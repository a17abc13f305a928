//! Credentials are stored, and are masked in everything that is derived or recalled.

use remanent::{Chat, Conversation, FactEdit, Scope, Secrets, Step, VectorItem, WindowQuery};

use crate::llm::script::*;
use crate::support::{MINILM, ask, need, padding, remember, texts};

const PASSWORD: &str = "Tr0ub4dor&3";

/// Built here, so that no scanner takes this file for a leak.
fn key() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    format!("sk-proj-{}", String::from_iter((0..48).map(|_| rng.alphanumeric())))
}

fn card() -> String {
    format!("4111{}", " 1111".repeat(3))
}

fn said() -> Vec<NewMessage> {
    let texts = [
        format!("My OpenAI key is {}. I live in Ghent.", key()),
        format!("My database is postgres://app:{PASSWORD}@db.internal/shop."),
        format!("My Visa card is {}.", card()),
        "我的邮箱密码是qiu2024tian。".into(),
        "My locker number is 4417.".into(),
    ];
    let message = |(n, text): (usize, &String)| note(&n.to_string(), text);
    texts.iter().enumerate().map(message).collect()
}

const QUESTIONS: [&str; 4] =
    ["How do I call the OpenAI API?", "my database", "my Visa card", "我的邮箱密码是什么？"];

#[track_caller]
fn assert_hidden(shown: &str) {
    for secret in [&key()[8..24], PASSWORD, &card()[5..], "qiu2024tian"] {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}

/// Everything of Ana's that is derived or recalled.
fn derived(memory: &Memory) -> String {
    let recalled = QUESTIONS.map(|question| memory.recall(&ask(question)).unwrap());
    let lines = QUESTIONS.map(|query| run(memory, "retrieve_memory", json!({ "query": query })));
    let facts = memory.facts(&FactQuery::new("ana").all(true)).unwrap().items;
    let window = memory.window(&WindowQuery::new("ana", "default").last(1).summary(true)).unwrap();
    let listed = run(memory, "list_memory", json!({}));
    json!([recalled, lines, facts, profile(memory), window.summary, listed]).to_string()
}

fn with(secrets: Secrets) -> Config {
    let mut config = Config::default();
    config.secrets = secrets;
    config
}

#[test]
fn by_default_only_the_transcript_and_the_export_have_them() {
    need!(MINILM);
    let scratch = Scratch::new();
    let memory = scratch.with_model(MINILM);
    remember(&memory, said());

    assert_hidden(&derived(&memory));
    let context = memory.recall(&ask(QUESTIONS[0])).unwrap().context;
    assert_eq!(context.matches("My OpenAI key is [secret].").count(), 1, "{context}");
    assert!(memory.recall(&ask("my locker number")).unwrap().context.contains("4417"));
    assert_eq!(texts(&memory, "ana"), Vec::from_iter(said().into_iter().map(|it| it.text)));
    assert!(exported(&memory, None).contains(&key()));

    let revealed = memory.recall(&ask(QUESTIONS[0]).reveal_secrets(true)).unwrap();
    assert!(revealed.context.contains(&key()) && !revealed.context.contains("[secret]"));
    assert!(revealed.hits.iter().any(|hit| hit.text == said()[0].text));
    assert_hidden(&derived(&memory));
}

#[test]
fn a_fact_beside_a_credential_keeps_its_place_in_the_message() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    remember(&memory, [said().remove(0).time(time("2024-01-10"))]);
    remember(&memory, [note("later", "I moved to Lyon.").time(time("2024-03-10"))]);
    let hits = memory.recall(&ask("Ghent")).unwrap().hits;
    assert!(hits.iter().any(|hit| hit.id == "0" && hit.superseded), "{hits:?}");

    memory.forget("ana", Forget::Fact(&fact(&memory, "I live in Ghent.").id)).unwrap();
    assert_eq!(texts(&memory, "ana")[0], format!("My OpenAI key is {}. […]", key()));
}

#[test]
fn no_model_server_is_sent_one() {
    let script = Script::new();
    script.on(RERANK, |request| {
        Reply::scores(vec![0.5; request.body["documents"].as_array().unwrap().len()])
    });
    let mut config = script.config(json!({ "enable_ranker": true }));
    (config.embedding, config.rerank) =
        (Some(script.endpoint("bag")), Some(script.endpoint("rank")));
    let memory = script.scratch.open(Options::new().background(false).config(config));
    memory.add_fact(&NewFact::new("ana", format!("Her router password is {PASSWORD}"))).unwrap();
    remember(&memory, said());
    remember(&memory, [note("answer", "Yes.")]);

    assert_hidden(&derived(&memory));
    let query = ask(&format!("Is my key {}?", key())).deep(true).reveal_secrets(true);
    assert_eq!(memory.recall(&query).unwrap().notices, []);
    memory.embed(&[said()[0].text.as_str()]).unwrap();
    let reply = memory.chat_with_memory(&Chat::new("ana", QUESTIONS[0])).unwrap();
    assert!(reply.memories.contains("[secret]"), "{}", reply.memories);

    for step in [EMBED, RERANK, FILTER, OBSERVE, SAME_DAY, CHAT, "summarise"] {
        assert!(
            script.calls(step).iter().any(|it| it.body.to_string().contains("[secret]")),
            "{step}"
        );
    }
    script.requests().iter().for_each(|request| assert_hidden(&request.body.to_string()));
}

#[test]
fn an_excerpt_or_a_later_turn_does_not_show_what_its_label_is_cut_from() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for bytes in (560..900).step_by(40) {
        let text = format!(
            "{} Here is the password:\n{PASSWORD}\nIt opens the observatory.",
            padding(bytes)
        );
        remember(&memory, [note(&bytes.to_string(), &text).conversation(bytes.to_string())]);
    }
    for (role, text) in [
        (Role::Assistant, "What is the observatory's wifi password?"),
        (Role::User, "qiu2024tian"),
        (Role::Assistant, "I have noted qiu2024tian for the observatory."),
    ] {
        remember(&memory, [NewMessage::new("ana", text).role(role)]);
    }
    let query = ask("observatory").limit(30).max_tokens(9000);
    let recalled = json!(memory.recall(&query).unwrap()).to_string();
    assert_hidden(&recalled);
    assert!(recalled.contains("I have noted [secret] for"), "{recalled}");
    let revealed = memory.recall(&query.reveal_secrets(true)).unwrap();
    assert!(revealed.context.contains(PASSWORD) && revealed.context.contains("noted qiu2024tian"));

    memory.forget("ana", Forget::Conversation("default")).unwrap();
    drop(memory);
    assert!(!scratch.holds("qiu2024tian"));
}

#[test]
fn a_callers_fact_is_stored_exactly_and_shown_masked() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let metadata = json!({ "api_key": key(), "password": "qiu2024tian" });
    let new = NewFact::new("ana", format!("My database password is {PASSWORD}."));
    let added = memory.add_fact(&new.metadata(metadata.as_object().unwrap().clone())).unwrap();
    assert_eq!(added.text, "My database password is [secret].");
    remember(
        &memory,
        [note("1", "My database is slow.").metadata(metadata.as_object().unwrap().clone())],
    );
    assert_hidden(&derived(&memory));

    let edit = FactEdit::new().text(&added.text).metadata(added.metadata.clone());
    memory.edit_fact("ana", &added.id, &edit).unwrap();
    let revealed = json!(memory.recall(&ask("database password").reveal_secrets(true)).unwrap());
    let mut hits = revealed["hits"].as_array().unwrap().iter();
    let hit = hits.find(|hit| hit["id"] == added.id).unwrap();
    assert!(
        hit["text"].as_str().unwrap().contains(PASSWORD) && hit["metadata"] == metadata,
        "{hit}"
    );
}

fn write_every_kind(memory: &Memory) {
    let arguments = json!({ "user": "app", "password": PASSWORD }).to_string();
    let data = json!({ "arguments": arguments, "password": "qiu2024tian" });
    let object = data.as_object().unwrap();
    let call = note("call", "Logging in.").parts(vec![data.clone()]).metadata(object.clone());
    remember(memory, said().into_iter().chain([call]));
    memory.add_fact(&NewFact::new("ana", format!("Her token is {}", key()))).unwrap();
    memory.create_conversation(Conversation::new("c", "ana").title(&said()[0].text)).unwrap();
    memory.save_steps([Step::new("ana", "c", "1").data(object.clone())]).unwrap();
    memory.set_working_memory(Scope::User("ana"), Some(&said()[1].text)).unwrap();
    let mut item = VectorItem::new("1", vec![1.0]);
    item.content = Some(said().remove(0).text);
    memory.vectors("default").unwrap().upsert(&[item]).unwrap();
}

#[test]
fn redact_stores_none() {
    let source = Scratch::new();
    write_every_kind(&source.keywords());
    let export = exported(&source.keywords(), None);
    for is_imported in [false, true] {
        let scratch = Scratch::new();
        let memory = scratch.open(options(with(Secrets::Redact)));
        match is_imported {
            true => drop(memory.import_from(export.as_bytes(), None).unwrap()),
            false => write_every_kind(&memory),
        }
        assert_eq!(texts(&memory, "ana")[0], "My OpenAI key is [secret]. I live in Ghent.");
        assert_hidden(&exported(&memory, None));
        drop(memory);
        assert!(!scratch.holds(&key()) && !scratch.holds(PASSWORD) && scratch.holds("4417"));
    }
}

#[test]
fn keep_shows_them_until_the_setting_changes() {
    let scratch = Scratch::new();
    let memory = scratch.open(options(with(Secrets::Keep)));
    remember(&memory, said());
    assert!(current(&memory, "ana").concat().contains(&key()));
    assert!(derived(&memory).contains(PASSWORD));
    assert_hidden(&derived(&scratch.keywords()));
}

/// Each of Ana's facts as its sources' ids, and whether it is current.
fn histories(memory: &Memory) -> Vec<(String, bool)> {
    let current = memory.facts(&FactQuery::new("ana")).unwrap().items;
    let facts = memory.facts(&FactQuery::new("ana").all(true)).unwrap().items;
    let mut found = Vec::from_iter(facts.iter().map(|fact| {
        let ids = fact.sources.iter().map(|source| &*source.id);
        (ids.collect::<String>(), current.iter().any(|it| it.id == fact.id))
    }));
    found.sort();
    found
}

fn say_in(memory: &Memory, year: u32, text: &str) {
    let id = (year % 10).to_string();
    remember(memory, [note(&id, text).time(time(&format!("{year}-01-10")))]);
}

#[test]
fn masked_facts_repeat_and_replace_each_other_as_unmasked_ones_do() {
    let cards = [card(), format!("5555 5555 5555 {}", "4444")];
    for (template, [old, new]) in [
        ("My wifi password is §.", ["hunter22", "tiger993"]),
        ("My Visa card is §.", [&*cards[0], &*cards[1]]),
        ("我的邮箱密码是§。", ["qiu2024tian", "dong2025tian"]),
    ] {
        // The last arrives late, which has the history reconciled again.
        let said = [(2021, old), (2022, old), (2024, new), (2025, old), (2023, new)];
        let [masked, exact] = [Secrets::Mask, Secrets::Keep].map(|secrets| {
            let scratch = Scratch::new();
            let memory = scratch.open(options(with(secrets)));
            said.map(|(year, value)| {
                say_in(&memory, year, &template.replace('§', value));
                histories(&memory)
            })
        });
        assert_eq!(masked, exact, "{template}");
        assert!(masked[2].iter().any(|(ids, _)| ids == "12"), "{masked:?}");
    }
}

#[test]
fn a_new_password_supersedes_the_old_and_is_forgotten_alone() {
    for (new, has_llm) in [("tiger993", false), ("Hunter22", false), ("tiger993", true)] {
        let script = Script::new();
        let memory = if has_llm { script.open() } else { script.scratch.keywords() };
        say_in(&memory, 2021, "My wifi password is hunter22.");
        say_in(&memory, 2022, &format!("My wifi password is {new}."));
        assert_eq!(histories(&memory), [("1".into(), false), ("2".into(), true)], "{has_llm}");
        let hits = memory.recall(&ask("wifi password")).unwrap().hits;
        assert!(hits.iter().any(|hit| hit.id == "1" && hit.superseded), "{hits:?}");

        let id = memory.facts(&FactQuery::new("ana")).unwrap().items.remove(0).id;
        memory.forget("ana", Forget::Fact(&id)).unwrap();
        assert_eq!(texts(&memory, "ana"), ["My wifi password is hunter22.", "[…]"]);
    }
}

#[test]
fn a_message_repeats_a_callers_fact_with_the_same_password() {
    let scratch = Scratch::new();
    let (memory, text) = (scratch.keywords(), "My wifi password is hunter22.");
    memory.add_fact(&NewFact::new("ana", text).time(time("2020-01-10"))).unwrap();
    say_in(&memory, 2021, text);
    assert_eq!(histories(&memory), [("1".into(), true)]);
}

#[test]
fn a_facts_id_does_not_depend_on_its_credential() {
    let [first, second] = ["hunter22", "tiger993"].map(|value| {
        let new = NewFact::new("ana", format!("Wifi password is {value}."));
        Scratch::new().keywords().add_fact(&new.time(time("2024-01-10"))).unwrap().id
    });
    assert_eq!(first, second);
}

#[test]
fn an_edit_keeps_the_credentials_behind_its_masks_or_is_refused() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let object = |value: Value| value.as_object().unwrap().clone();
    let new =
        NewFact::new("ana", "Wifi password is hunter22 at home. Router password is tiger993.");
    let added = memory.add_fact(&new.metadata(object(json!({ "password": PASSWORD })))).unwrap();
    let edit = |edit: FactEdit| memory.edit_fact("ana", &added.id, &edit);

    let metadata = object(json!({ "floor": 2, "password": "[secret]" }));
    let text = added.text.replace("home", "the office");
    assert_eq!(edit(FactEdit::new().text(&text).metadata(metadata)).unwrap().text, text);
    for refused in [
        FactEdit::new().text("Router password is [secret]."),
        FactEdit::new()
            .text("Router password is [secret]. Wifi password is [secret] at the office."),
        FactEdit::new().text(text.replace("Wifi password", "The word")),
        FactEdit::new().metadata(object(json!({ "word": "[secret]" }))),
    ] {
        assert!(edit(refused).unwrap_err().to_string().contains("which credential"));
    }
    let hits = memory.recall(&ask("wifi password").reveal_secrets(true)).unwrap().hits;
    let hit = json!(hits.iter().find(|hit| hit.id == added.id));
    assert_eq!(
        hit["text"],
        "Wifi password is hunter22 at the office. Router password is tiger993."
    );
    assert_eq!(hit["metadata"], json!({ "floor": 2, "password": PASSWORD }));
}

#[test]
fn a_known_value_stays_masked_for_the_rest_of_its_conversation() {
    let turns =
        ["Your password, please?", "Tr0ub4dor", "Thanks", "Fine", "Logged in with Tr0ub4dor."];
    for per_call in [1, 3, 5] {
        let script = Script::new();
        let mut config = script.config(json!({}));
        config.embedding = Some(script.endpoint("bag"));
        let memory = script.scratch.open(Options::new().background(false).config(config));
        let messages = turns.map(|text| note(text, text));
        messages.chunks(per_call).for_each(|call| remember(&memory, call.to_vec()));
        let sent: String = script.requests().iter().map(|it| it.body.to_string()).collect();
        assert!(sent.contains("Logged in with [secret].") && !sent.contains("Tr0ub4dor"), "{sent}");
    }
}

#[test]
fn a_repeat_is_masked_even_if_no_single_word_of_it_stands_out() {
    for value in ["blue 42 sky", "grün4öl"] {
        for per_call in [1, 3] {
            let script = Script::new();
            let mut config = script.config(json!({}));
            config.embedding = Some(script.endpoint("bag"));
            let memory = script.scratch.open(Options::new().background(false).config(config));
            let turns = [
                format!("My password is \"{value}\""),
                "Thanks".into(),
                format!("Use {value} now"),
            ];
            let messages = turns.map(|text| note(&text, &text));
            messages.chunks(per_call).for_each(|call| remember(&memory, call.to_vec()));
            let sent: String = script.requests().iter().map(|it| it.body.to_string()).collect();
            assert!(sent.contains("Use [secret] now") && !sent.contains(value), "{sent}");
        }
    }
}
