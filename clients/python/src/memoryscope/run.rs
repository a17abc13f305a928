//! The calls that a Python worker can make on its run.

use remanent::internal::{Turn, generate};
use remanent::{FactEdit, JsonObject, MessageId, NewFact, Role, Run, Time};
use remanent_api::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::requests::Requester;
use crate::json::{encode, parse};

/// The set that new facts go to.
const NEW: &str = "new_observations";

#[derive(Deserialize)]
struct Added {
    text: String,
    time: Time,
    metadata: JsonObject,
    /// The source message. Without one, it is a manual fact.
    source: Option<MessageId>,
}

#[derive(Deserialize)]
struct Edited {
    id: String,
    text: Option<String>,
    expires_at: Option<Time>,
    metadata: Option<JsonObject>,
}

#[derive(Deserialize)]
struct GenerateRequest {
    step: String,
    llm: Option<String>,
    messages: Vec<(Role, String)>,
    params: Map<String, Value>,
}

pub fn call(run: &Run<'_>, python: &Requester, name: &str, input: &str) -> Result<String> {
    match name {
        "get" => return encode(&run.get(&parse::<String>(input)?)),
        "messages" => return encode(&run.messages()),
        "facts" => return encode(&run.facts(&parse::<String>(input)?)?),
        "add_fact" => return encode(&add(run, parse(input)?)?),
        "retrieved" => {
            let mut all = Vec::new();
            run.rescore(|found| {
                all.push(found.clone());
                Some(found.score)
            });
            return encode(&all);
        }
        "generate" => {
            let GenerateRequest { step, llm, messages, params } = parse(input)?;
            let turns = messages.into_iter().map(|(role, text)| Turn { role: role.as_str(), text });
            let turns: Vec<_> = turns.collect();
            return encode(&generate(run, &step, llm.as_deref(), &turns, params)?);
        }
        "embed" => return encode(&run.memory().embed(&parse::<Vec<String>>(input)?)?),
        "rank" => {
            let (query, texts): (String, Vec<String>) = parse(input)?;
            return encode(&run.rank(&query, &Vec::from_iter(texts.iter().map(String::as_str)))?);
        }
        "set" => {
            let (name, value): (String, Value) = parse(input)?;
            run.set(&name, value);
        }
        "retain_messages" => {
            let kept: Vec<MessageId> = parse(input)?;
            run.retain_messages(|message| {
                kept.iter().any(|it| it.id == message.id && it.conversation == message.conversation)
            });
        }
        "set_facts" => {
            let (set, ids): (String, Vec<String>) = parse(input)?;
            run.set_facts(&set, ids.iter().map(String::as_str))?;
        }
        "edit_fact" => {
            let (given, mut edit) = (parse::<Edited>(input)?, FactEdit::new());
            (edit.text, edit.metadata) = (given.text, given.metadata);
            edit.expires_at = given.expires_at.map(Some);
            run.edit_fact(&given.id, &edit)?;
        }
        "forget_fact" => run.forget_fact(&parse::<String>(input)?)?,
        "rescore" => {
            let mut scores = parse::<Vec<Option<f32>>>(input)?.into_iter();
            run.rescore(|_| scores.next().flatten());
        }
        "store" => run.store()?,
        _ => return super::call(run.memory(), python, name, input),
    }
    encode(&())
}

/// Returns the fact's id, or `None` if it was already extracted from this message.
fn add(run: &Run<'_>, added: Added) -> Result<Option<String>> {
    let Added { text, time, metadata, source } = added;
    let Some(source) = source else {
        let new = NewFact::new(run.user(), text).time(time).metadata(metadata);
        return Ok(Some(run.add_fact(&new)?));
    };
    let mut messages = run.messages().into_iter();
    let message = messages.find(|it| it.id == source.id && it.conversation == source.conversation);
    run.observe(&message.ok_or_else(|| Error::invalid("its message has left the run"))?, &text)?;
    let fact = run.facts(NEW)?.into_iter().rfind(|fact| fact.text == text.trim());
    if let Some(fact) = fact.as_ref().filter(|_| !metadata.is_empty()) {
        run.edit_fact(&fact.id, &FactEdit::new().metadata(metadata))?;
    }
    Ok(fact.map(|fact| fact.id))
}
