//! Forgetting follows provenance, stays forgotten, and leaves everything else alone.

mod exposure;
mod histories;
mod importing;
mod retention;

use remanent::{FactQuery, Forget, Forgotten, Memory, NewMessage, RecordId, Role};

use crate::support::*;

fn said(conversation: &str, id: &str, text: &str) -> NewMessage {
    note(id, text).conversation(conversation)
}

fn reply(conversation: &str, id: &str, text: &str) -> NewMessage {
    said(conversation, id, text).role(Role::Assistant)
}

#[track_caller]
fn fact_id(memory: &Memory, word: &str) -> String {
    let facts = memory.facts(&FactQuery::new("ana").all(true)).unwrap().items;
    facts.into_iter().find(|fact| fact.text.contains(word)).expect(word).id
}

#[track_caller]
fn forget_fact(memory: &Memory, word: &str) -> Forgotten {
    let forgotten = memory.forget("ana", Forget::Fact(&fact_id(memory, word))).unwrap();
    memory.settle(None).unwrap();
    forgotten
}

fn forget_message(memory: &Memory, conversation: &str, id: &str) -> Forgotten {
    memory.forget("ana", Forget::Message { conversation, id }).unwrap()
}

fn ids(records: &[RecordId]) -> Vec<&str> {
    records.iter().map(|record| &*record.id).collect()
}
