//! Facts and the profile, without an LLM.

mod editing;
mod erasure;
mod given;
mod history;
mod messy;
mod profile;
mod reading;
mod recall;
mod rereading;
mod transfer;

use remanent::{Fact, FactQuery, FactStatus, Memory, NewMessage};

use crate::support::*;

/// What Ana said on a day, which is also the message's id and its conversation.
fn on(day: &str, text: &str) -> NewMessage {
    note(day, text).conversation(day).time(time(day))
}

fn list(memory: &Memory, listing: FactQuery) -> Vec<Fact> {
    memory.facts(&listing.limit(1000)).unwrap().items
}

/// All of Ana's facts, superseded ones too.
fn all(memory: &Memory) -> Vec<Fact> {
    list(memory, FactQuery::new("ana").all(true))
}

fn current(memory: &Memory) -> Vec<String> {
    list(memory, FactQuery::new("ana")).into_iter().map(|fact| fact.text).collect()
}

/// The one fact of Ana's that has a word.
#[track_caller]
fn fact_with(memory: &Memory, word: &str) -> Fact {
    let mut facts = all(memory);
    facts.retain(|fact| fact.text.contains(word));
    assert_eq!(facts.len(), 1, "{word}: {facts:#?}");
    facts.remove(0)
}

fn is_current(memory: &Memory, word: &str) -> bool {
    fact_with(memory, word).status == FactStatus::Current
}

fn profile(memory: &Memory) -> String {
    memory.profile("ana").unwrap().into_iter().map(|insight| insight.text + "\n").collect()
}

/// Ana lives in Ghent, moves to Lyon, and then to Graz.
fn moves() -> [NewMessage; 3] {
    [
        on("2024-01-10", "I live in Ghent."),
        on("2024-03-10", "I moved to Lyon."),
        on("2024-05-10", "I moved to Graz."),
    ]
}
