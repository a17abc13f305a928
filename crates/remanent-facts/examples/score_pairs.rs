//! Scores pairs of messages: `score_pairs [--misses] [--model=NAME|none] FILE…`.
//!
//! Each line of a file is `{"expect": "replaces|both|same|none", "messages": [first, second]}`.

mod support;

use std::collections::BTreeMap;
use std::error::Error;

use remanent_facts::{Reader, Said};
use support::{Fact, Memory};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let shows_misses = arguments.iter().any(|argument| argument == "--misses");
    let reader = Reader::new(support::embedder(&arguments)?);
    for path in arguments.iter().filter(|argument| !argument.starts_with("--")) {
        let mut tallies: BTreeMap<(&str, String), (usize, usize)> = BTreeMap::new();
        let mut wrongly_superseded = 0;
        for line in std::fs::read_to_string(path)?.lines().filter(|line| !line.trim().is_empty()) {
            let pair: serde_json::Value = serde_json::from_str(line)?;
            let expect = pair["expect"].as_str().ok_or("a pair has no `expect`")?;
            let messages: [String; 2] = serde_json::from_value(pair["messages"].clone())?;
            let facts = remember(&reader, &messages)?;
            let is_right = is_right(expect, &facts).ok_or("unknown `expect`")?;
            let is_wrongly_superseded =
                expect != "replaces" && facts.iter().any(|fact| fact.is_superseded);
            wrongly_superseded += usize::from(is_wrongly_superseded);
            let is_chinese = messages.concat().contains(remanent_text::is_unspaced);
            let language = if is_chinese { "Chinese" } else { "English" };
            let tally = tallies.entry((language, expect.to_owned())).or_default();
            *tally = (tally.0 + usize::from(is_right), tally.1 + 1);
            if shows_misses && !is_right {
                println!("{expect}: {messages:?}");
                for fact in &facts {
                    let state = if fact.is_superseded { "superseded" } else { "current" };
                    println!("    {state} {:?} {}", fact.sources, fact.text);
                }
            }
        }
        println!("{path}");
        for ((language, expect), (right, all)) in &tallies {
            println!("  {language} {expect:<8} {right}/{all}");
        }
        let (right, all) = tallies.values().fold((0, 0), |sum, t| (sum.0 + t.0, sum.1 + t.1));
        let share = 100.0 * right as f64 / all.max(1) as f64;
        println!("  right {right}/{all} ({share:.1}%), wrongly superseded {wrongly_superseded}");
    }
    Ok(())
}

fn remember(reader: &Reader, messages: &[String; 2]) -> remanent_models::Result<Vec<Fact>> {
    let said = messages.each_ref().map(|text| Said { text, speaker: "user", vector: None });
    let mut memory = Memory::default();
    for (message, statements) in reader.statements(&said)?.iter().enumerate() {
        for statement in statements {
            memory.add(reader, "user", message, statement);
        }
    }
    Ok(memory.facts)
}

fn is_right(expect: &str, facts: &[Fact]) -> Option<bool> {
    let from = |message| facts.iter().filter(move |fact| fact.sources.contains(&message));
    let is_merged = |fact: &Fact| fact.sources.contains(&0) && fact.sources.contains(&1);
    Some(match expect {
        "replaces" => from(0).any(|f| f.is_superseded) && from(1).any(|f| !f.is_superseded),
        "both" => from(0).count() > 0 && !facts.iter().any(|f| f.is_superseded || is_merged(f)),
        "same" => matches!(facts, [fact] if is_merged(fact)),
        "none" => facts.is_empty(),
        _ => return None,
    })
}
