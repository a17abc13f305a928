//! Other products' exports, in which a record is a whole conversation.

mod branch;
mod chatgpt;
mod claude;
mod long_numbers;

use serde_json::{Map, Value};

use super::chat::Chat;
use super::output::{Origin, Output};
use crate::model::fields;
use crate::model::{Limits, NewMessage, Time, quoted};

/// The branch of a conversation that its owner last saw.
pub(super) struct Thread<'a> {
    id: Option<String>,
    title: Option<&'a str>,
    created: Option<Time>,
    turns: Vec<Turn>,
}

struct Turn {
    id: Option<String>,
    /// The export does not say who its owner is, so the user is left empty.
    message: Result<NewMessage, String>,
}

/// Reads `record` if it is a conversation in one of these formats.
pub(super) fn read<'a>(record: &'a Map<String, Value>, limits: &Limits) -> Option<Thread<'a>> {
    // A message may have any other key, as metadata.
    if fields::has(record, fields::TEXT) || fields::has(record, &["parts"]) {
        return None;
    }
    if let Some(Value::Object(nodes)) = record.get("mapping") {
        return Some(chatgpt::read(record, nodes));
    }
    if let Some(Value::Array(messages)) = record.get("chat_messages") {
        return Some(claude::read(record, messages, limits));
    }
    None
}

impl Thread<'_> {
    /// Gives its parts back the digits that they have in `record`, from which it was read.
    pub fn with_numbers_of(mut self, record: &str) -> Self {
        let messages = self.turns.iter_mut().filter_map(|turn| turn.message.as_mut().ok());
        long_numbers::restore(messages.filter_map(|message| message.parts.as_mut()), record);
        self
    }

    pub fn send(self, origin: Origin, output: &mut Output) {
        output.recognise();
        let Some(user) = &output.options.user else {
            return output.missing_user(origin, self.turns.len());
        };
        let first_time = self.turns.iter().find_map(|turn| turn.message.as_ref().ok()?.time);
        let mut latest = first_time.or(self.created);
        let mut chat = Chat::conversation(self.id.clone(), self.title);
        for Turn { id, message } in self.turns {
            let added = message.and_then(|message| {
                // Messages are read back by time, which must therefore agree with the branch.
                latest = latest.into_iter().chain(message.time).max_by_key(|t| t.unix_micros());
                let (user, id) = (user.clone(), id.clone());
                chat.add(NewMessage { user, id, time: latest, ..message }, output)
            });
            if let Err(cause) = added {
                let mut problem = origin.problem(cause);
                let names = [("conversation", &self.id), ("message", &id)];
                let names = names.iter().filter_map(|(kind, id)| {
                    id.as_ref().map(|id| format!("{kind} {}", quoted(id)))
                });
                let place: Vec<_> = problem.place.take().into_iter().chain(names).collect();
                problem.place = (!place.is_empty()).then(|| place.join(", "));
                output.problem(problem);
            }
        }
        chat.finish(output);
    }
}

fn id(value: Option<&Value>) -> Option<String> {
    match value? {
        Value::String(id) if !id.is_empty() => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    }
}

/// Exports write null, zero or nothing where they have no time.
fn time(value: &Value) -> Result<Option<Time>, String> {
    if value.is_null() || value == "" || value.as_f64() == Some(0.0) {
        return Ok(None);
    }
    Time::from_json(value).map(Some).map_err(|error| error.to_string())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A message of these paragraphs and parts, unless there is nothing in it.
fn message(paragraphs: &[&str], parts: Vec<Value>) -> Option<NewMessage> {
    let paragraphs: Vec<_> = paragraphs.iter().copied().filter(|p| !p.trim().is_empty()).collect();
    let message = NewMessage::new("", paragraphs.join("\n\n"));
    match parts.is_empty() {
        true => (!paragraphs.is_empty()).then_some(message),
        false => Some(message.parts(parts)),
    }
}
