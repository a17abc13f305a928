//! Prints the facts in a chat log, to be read: `read_chats [--cost] [--model=NAME|none] FILE`.
//!
//! Each line is `fact`, `same` or `replaces`, then tab-separated details. With `--cost` it prints
//! how long reading takes beside embedding the messages once. The file has a message a line:
//! `{"user": "…", "role": "user", "name": "…", "text": "…"}`.

mod support;

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use remanent_facts::{Reader, Relation, Said};
use serde_json::Value;
use support::Memory;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let path = arguments.iter().find(|argument| !argument.starts_with("--")).ok_or("no file")?;
    let lines = std::fs::read_to_string(path)?;
    let messages = lines.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    let spoken: Vec<&Value> = messages.iter().filter(|m| field(m, "role") == "user").collect();
    let said: Vec<Said> = (spoken.iter())
        .map(|m| Said { text: field(m, "text"), speaker: field(m, "name"), vector: None })
        .collect();

    let embedder = support::embedder(&arguments)?;
    let reader = Reader::new(embedder.clone());
    let mut memories: HashMap<_, Memory> = HashMap::new();
    let mut report = Vec::new();
    let started = Instant::now();
    for (number, statements) in reader.statements(&said)?.iter().enumerate() {
        let speaker = said[number].speaker;
        let memory = memories.entry((field(spoken[number], "user"), speaker)).or_default();
        for statement in statements {
            let related = memory.add(&reader, speaker, number, statement);
            for &(relation, earlier) in &related {
                let label = if relation == Relation::Same { "same" } else { "replaces" };
                report.push(format!("{label}\t{}\t{}", memory.facts[earlier].text, statement.text));
            }
            if related.iter().all(|&(relation, _)| relation != Relation::Same) {
                let reading = reader.read(&statement.text, speaker, statement.vector.as_deref());
                report.push(format!("fact\t{:?}\t{}", reader.topic(&reading), statement.text));
            }
        }
    }
    let reading = started.elapsed();

    if !arguments.iter().any(|argument| argument == "--cost") {
        report.iter().for_each(|line| println!("{line}"));
        return Ok(());
    }
    println!("reading {} messages: {reading:.2?}", said.len());
    if let Some(embedder) = embedder {
        let texts: Vec<&str> = messages.iter().map(|message| field(message, "text")).collect();
        let started = Instant::now();
        embedder.embed_passages(&texts)?;
        let share = 100.0 * reading.as_secs_f64() / started.elapsed().as_secs_f64();
        println!(
            "embedding {}: {:.2?}; reading takes {share:.0}% of that",
            texts.len(),
            started.elapsed()
        );
    }
    Ok(())
}

fn field<'a>(message: &'a Value, name: &str) -> &'a str {
    message[name].as_str().unwrap_or_default()
}
