//! Prints Recall@10 through recall, chat and `retrieve_memory`, for a folder that `remanent eval`
//! takes. A message counts as found if one of the first ten hits or lines has its whole text.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use remanent::{Chat, Config, Endpoint, HitKind, Options, Provider, Query};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

#[derive(Deserialize)]
struct Message {
    user: String,
    id: String,
    text: String,
}

#[derive(Deserialize)]
struct Question {
    user: String,
    question: String,
    messages: Vec<String>,
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Box<dyn Error>> {
    Ok(std::fs::read_to_string(path)?
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn main() -> Result<(), Box<dyn Error>> {
    let data = PathBuf::from(std::env::args().nth(1).ok_or("usage: chat_recall FOLDER")?);
    // An LLM for chat alone, so that facts are extracted locally.
    let mut config = Config::default();
    config.llms.insert("chat".into(), Endpoint::new(Provider::Dummy, "dummy"));
    config.chat_llm = Some("chat".into());
    let folder = tempfile::tempdir()?;
    let memory = Options::new().background(false).config(config).open(folder.path().join("db"))?;
    memory.import(data.join("messages.jsonl"), None)?;
    let messages = read::<Message>(&data.join("messages.jsonl"))?.into_iter();
    let texts: HashMap<_, _> = messages.map(|it| ((it.user, it.id), one_line(&it.text))).collect();

    let questions = read::<Question>(&data.join("questions.jsonl"))?;
    let mut totals = [0.0; 3];
    for Question { user, question, messages } in &questions {
        let hits = memory.recall(&Query::new(user, question).kind(HitKind::Message))?.hits;
        let hits: Vec<_> = hits.iter().map(|hit| one_line(&hit.text)).collect();
        let mut chat = Chat::new(user, question);
        chat.remember_response = false;
        let chat = memory.chat_with_memory(&chat)?.memories;
        let answer = memory.run_operation(user, "retrieve_memory", json!({ "query": question }))?;
        let lines = [&hits.join("\n"), &chat, answer.result.as_str().unwrap_or_default()];
        for (total, lines) in totals.iter_mut().zip(lines) {
            let wanted = messages.iter().filter_map(|id| texts.get(&(user.clone(), id.clone())));
            let found = wanted.filter(|text| lines.lines().take(10).any(|it| it.contains(*text)));
            *total += found.count() as f64 / messages.len() as f64;
        }
    }
    for (name, total) in ["recall", "chat", "retrieve_memory"].into_iter().zip(totals) {
        println!("{name}: {:.2}", 100.0 * total / questions.len() as f64);
    }
    Ok(())
}
