//! A floor on recall quality, for each way of reading.

use std::collections::HashMap;

use remanent::{Chat, Config, Endpoint, Memory, NewMessage, Options, Provider};
use serde_json::{Value, json};

use crate::support::{MINILM, Scratch, ask, need, remember, time};

const NOTES: &str = include_str!("../../../../benchmarks/recall/notes/messages.jsonl");
const QUESTIONS: &str = include_str!("../../../../benchmarks/recall/notes/questions.jsonl");
/// Ten notes taken at random would give 26%.
const FLOOR: f64 = 0.9;

fn records(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn text<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap()
}

/// The set has three notes for each user, which any ranker would find, so one user gets them all.
fn one_user_with_every_note(scratch: &Scratch) -> Memory {
    let mut config = Config::default();
    config.llms.insert("chat".into(), Endpoint::new(Provider::Dummy, "dummy"));
    config.chat_llm = Some("chat".into());
    let memory = scratch.open(Options::new().model(MINILM).background(false).config(config));
    let notes = records(NOTES).map(|note| {
        let message = NewMessage::new("ana", text(&note, "text")).time(time(text(&note, "time")));
        message.conversation(format!("{}/{}", text(&note, "user"), text(&note, "id")))
    });
    remember(&memory, notes);
    memory
}

/// The share of questions whose note is among the first ten texts that `read` gives.
fn recall_at_10(read: impl Fn(&str) -> Vec<String>) -> f64 {
    let key = |record: &Value, id: &str| (text(record, "user").to_owned(), id.to_owned());
    let notes: HashMap<_, _> = records(NOTES).map(|it| (key(&it, text(&it, "id")), it)).collect();
    let found = records(QUESTIONS).filter_map(|question| {
        let note = &notes[&key(&question, question["messages"][0].as_str()?)];
        let wanted = text(note, "text").trim_end_matches('.');
        Some(read(text(&question, "question")).iter().take(10).any(|it| it.contains(wanted)))
    });
    let found: Vec<_> = found.collect();
    found.iter().filter(|&&is_found| is_found).count() as f64 / found.len() as f64
}

#[test]
fn recall_chat_and_retrieve_memory_find_the_right_note() {
    need!(MINILM);
    let scratch = Scratch::new();
    let memory = one_user_with_every_note(&scratch);
    let lines = |text: &str| text.lines().map(String::from).collect();

    let recall = recall_at_10(|question| {
        memory.recall(&ask(question)).unwrap().hits.into_iter().map(|hit| hit.text).collect()
    });
    let chat = recall_at_10(|question| {
        let mut chat = Chat::new("ana", question);
        chat.remember_response = false;
        lines(&memory.chat_with_memory(&chat).unwrap().memories)
    });
    let operation = recall_at_10(|question| {
        let answer = memory.run_operation("ana", "retrieve_memory", json!({ "query": question }));
        lines(answer.unwrap().result.as_str().unwrap_or_default())
    });
    let found = [recall, chat, operation];
    assert!(found.iter().all(|&share| share >= FLOOR), "{found:?}");
}
