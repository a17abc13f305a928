//! Properties that hold after any history of writes and erasures.

use std::collections::BTreeMap;

use fastrand::Rng;
use remanent::{Conversation, Scope, Step, Time};
use serde_json::{Value, json};

use super::*;
use crate::conversations::{fact_texts, object};

const CONVERSATIONS: [&str; 3] = ["a", "b", "c"];
const SENTENCES: [&str; 14] = [
    "I keep bees.",
    "I play the cello.",
    "I live in Ghent.",
    "I moved to Lyon.",
    "I live in Lyon.",
    "I moved to Graz.",
    "I work at Brightwell.",
    "I work at Norvane.",
    "My brother is called Ivo.",
    "My brother's name is Ivo.",
    "I love jazz.",
    "I hate jazz.",
    "Thanks!",
    "What time is it?",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Every fact with its period, successor and sources, and the profile. Ids may differ.
fn derived(memory: &Memory) -> Vec<String> {
    let facts = memory.facts(&FactQuery::new("ana").all(true).limit(1000)).unwrap().items;
    let lines = facts.iter().map(|fact| {
        let successor = facts.iter().find(|it| Some(&it.id) == fact.superseded_by.as_ref());
        let sources: Vec<_> =
            fact.sources.iter().map(|it| format!("{}{}", it.conversation, it.id)).collect();
        let (text, from, to) = (&fact.text, fact.valid_from, fact.valid_to);
        format!("{text} {from} {to:?} {:?} {sources:?}", successor.map(|it| &it.text))
    });
    let profile = memory.profile("ana").unwrap().into_iter().map(|insight| insight.text);
    let mut lines: Vec<_> = lines.chain(profile).collect();
    lines.sort();
    lines
}

fn change_at_random(rng: &mut Rng, memory: &Memory) {
    let (conversation, id) = (pick(rng, &CONVERSATIONS), &*rng.u8(..4).to_string());
    match rng.u8(..12) {
        0 => _ = memory.delete_messages("ana", conversation, &[id]).unwrap(),
        1 => _ = forget_message(memory, conversation, id),
        2 if rng.bool() => _ = memory.clear_messages("ana", Some(conversation)).unwrap(),
        2 => _ = memory.forget("ana", Forget::Conversation(conversation)).unwrap(),
        3 => {
            let facts = memory.facts(&FactQuery::new("ana").all(true)).unwrap().items;
            if let Some(fact) = rng.choice(&facts) {
                memory.forget("ana", Forget::Fact(&fact.id)).unwrap();
            }
        }
        4 | 5 => {
            if let Some(old) = rng.choice(messages(memory, "ana")) {
                let text = format!("{} {}", old.text, pick(rng, &SENTENCES));
                memory.add([said(&old.conversation, &old.id, &text)]).unwrap();
            }
        }
        _ => {
            let text: Vec<_> = (0..rng.usize(1..3)).map(|_| pick(rng, &SENTENCES)).collect();
            let time = Time::from_unix_micros(rng.i64(1_600_000_000..1_700_000_000) * 1_000_000, 0);
            memory.add([said(conversation, id, &text.join(" ")).time(time.unwrap())]).unwrap();
        }
    }
}

#[test]
fn appending_to_a_message_keeps_its_facts() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    for text in ["I keep bees. I play the cello.", "I keep bees. I play the cello. Thanks!"] {
        remember(&memory, [note("m1", text)]);
        assert_eq!(fact_texts(&memory, "ana"), ["I keep bees.", "I play the cello."]);
    }
}

#[test]
fn a_message_that_arrives_late_keeps_the_order_within_a_later_one() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [note("b", "I moved to Lyon. I live in Lyon.").time(time("2023-10-06"))]);
    remember(&memory, [note("a", "I moved to Lyon.").time(time("2023-02-26"))]);
    assert_eq!(fact_texts(&memory, "ana"), ["I moved to Lyon."]);
}

#[test]
fn the_facts_equal_those_of_a_fresh_import_of_the_surviving_messages() {
    for seed in 0..seeds() {
        let (mut rng, store) = (Rng::with_seed(seed), Scratch::new());
        let memory = store.keywords();
        for step in 0..40 {
            change_at_random(&mut rng, &memory);
            if rng.u8(..4) == 0 && step % 10 != 9 {
                continue;
            }
            memory.settle(None).unwrap();
            if step % 5 == 4 {
                let lines = messages(&memory, "ana")
                    .into_iter()
                    .map(|it| serde_json::to_string(&it).unwrap());
                let (file, fresh) = (Vec::from_iter(lines).join("\n"), Scratch::new());
                let fresh = fresh.keywords();
                fresh.import_from(file.as_bytes(), None).unwrap();
                assert_eq!(derived(&memory), derived(&fresh), "seed {seed}, step {step}\n{file}");
            }
        }
    }
}

fn seeds() -> u64 {
    std::env::var("REMANENT_TEST_SEEDS").map_or(12, |count| count.parse().unwrap())
}

/// Each states a fact with one private term.
const SECRETS: [(&str, &str); 6] = [
    ("I take Biktarvy every morning.", "Biktarvy"),
    ("My locker code is 44170.", "44170"),
    ("I live in Besançon.", "Besançon"),
    ("My sister is called Femke.", "Femke"),
    ("I have psoriasis.", "psoriasis"),
    ("我住在杭州。", "杭州"),
];

/// The records of an export, without facts and summaries, each under a name.
fn records(memory: &Memory) -> BTreeMap<String, String> {
    let export = exported(memory, None);
    let named = export.lines().filter_map(|line| {
        let value: Value = serde_json::from_str(line).unwrap();
        let record = &value["remanent_record"];
        let id = [&value["id"], &record["step"]["id"], &record["conversation"]["id"]];
        let id = id.into_iter().find_map(Value::as_str);
        let id = id.or(record["working_memory"].is_object().then_some("note"))?;
        Some((format!("{}/{id}", value["user"].as_str().unwrap_or("ana")), line.to_owned()))
    });
    named.collect()
}

/// A term as an agent may write it, and perhaps with text of no relation around it.
fn mention(rng: &mut Rng, term: &str) -> String {
    let escaped: String = term.chars().map(|c| format!("\\u{:04x}", c as u32)).collect();
    match rng.u8(..4) {
        0 => format!("About {}, see page 12.", term.to_uppercase()),
        1 => format!(r#"{{"query": "{escaped}", "limit": 12}}"#),
        2 => json!({ "args": format!(r#"{{"{escaped}": 12}}"#) }).to_string(),
        _ => format!("Good morning! ({term})"),
    }
}

fn holds(line: &str, term: &str) -> bool {
    let escaped: String = term.chars().map(|c| format!("u{:04x}", c as u32)).collect();
    line.to_lowercase().contains(&term.to_lowercase()) || line.replace('\\', "").contains(&escaped)
}

#[test]
fn no_exposed_record_keeps_a_private_term_and_no_other_record_changes() {
    let (mut redacted, mut spared) = (0, 0);
    for seed in 0..3 * seeds() {
        let (mut rng, store) = (Rng::with_seed(seed), Scratch::new());
        let memory = store.keywords();
        let (sentence, term) = SECRETS[rng.usize(..SECRETS.len())];
        let (home, moment) = (pick(&mut rng, &CONVERSATIONS), rng.usize(..15));
        // A model of the rules: the conversations that have seen it, and the records that did.
        let (mut seen, mut exposed) = (Vec::new(), vec!["ana/source".to_owned()]);
        let mut in_conversations = Vec::new();
        for id in CONVERSATIONS {
            let title = mention(&mut rng, term);
            memory.create_conversation(Conversation::new(id, "ana").title(title)).unwrap();
            in_conversations.push((id, id.to_owned()));
        }
        for step in 0..30 {
            if step == moment {
                remember(&memory, [said(home, "source", sentence)]);
                seen.push(home);
            }
            let (conversation, id) = (pick(&mut rng, &CONVERSATIONS), format!("r{step}"));
            let about = if rng.bool() { term } else { SECRETS[rng.usize(..SECRETS.len())].1 };
            let text = mention(&mut rng, about);
            let mut message = reply(conversation, &id, &text);
            match rng.u8(..8) {
                0 => {
                    let step =
                        Step::new("ana", conversation, &id).data(object(json!({ "out": text })));
                    memory.save_steps([step]).unwrap();
                    in_conversations.push((conversation, id));
                    continue;
                }
                1 => {
                    memory
                        .set_working_memory(Scope::User("ana"), Some(&format!("{step}: {text}")))
                        .unwrap();
                    exposed.extend((step >= moment).then(|| "ana/note".into()));
                    continue;
                }
                2 => message.user = "ben".into(),
                3 => message = said(conversation, &id, "My son is 12. Good morning!"),
                4 => {
                    message = reply(conversation, &id, "")
                        .role(Role::Tool)
                        .parts(vec![json!({ "out": text })])
                }
                5 if step >= moment => {
                    let fact = RecordId::new(remanent::RecordKind::Fact, fact_id(&memory, term));
                    let shown = if rng.bool() { fact } else { RecordId::message(home, "source") };
                    message = message.exposed_to([shown]);
                    seen.push(conversation);
                }
                _ => {}
            }
            if seen.contains(&conversation) && message.user == "ana" && message.role != Role::User {
                exposed.push(format!("ana/{id}"));
            }
            memory.add([message]).unwrap();
        }
        let related =
            in_conversations.iter().filter(|(conversation, _)| seen.contains(conversation));
        exposed.extend(related.map(|(_, id)| format!("ana/{id}")));

        let before = records(&memory);
        let forgotten = match rng.bool() {
            true => forget_fact(&memory, term),
            false => forget_message(&memory, home, "source"),
        };
        let after = records(&memory);
        for (name, line) in &before {
            if exposed.contains(name) && holds(line, term) {
                assert!(
                    after.get(name).is_none_or(|it| !holds(it, term)),
                    "seed {seed}: {:?}",
                    after.get(name)
                );
                redacted += 1;
            } else {
                assert_eq!(after.get(name), Some(line), "seed {seed}");
                spared += usize::from(holds(line, term));
            }
        }
        let left =
            after.iter().filter(|(name, line)| name.starts_with("ana/") && holds(line, term));
        assert_eq!(forgotten.possible_copies.len(), left.count(), "seed {seed}");
    }
    assert!(redacted > 100 && spared > 100, "{redacted} {spared}");
}
