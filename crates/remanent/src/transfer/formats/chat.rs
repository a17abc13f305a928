//! Converts one chat's records to messages, and gives them the defaults that they share.

use remanent_json::{JsonObject, text};
use serde_json::{Map, Value};

use super::output::{Origin, Output};
use crate::model::fields::{self, Fields};
use crate::model::{DEFAULT_CONVERSATION, NewMessage, Role, Time};

/// The most messages that a chat's opening runs to. Like the greetings, it is part of what derived
/// ids mean, and must never change.
const LONGEST_OPENING: usize = 8;
const GREETINGS: [&str; 14] = [
    "hi",
    "hello",
    "hey",
    "there",
    "good",
    "morning",
    "afternoon",
    "evening",
    "hola",
    "bonjour",
    "hallo",
    "你好",
    "您好",
    "在吗",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    /// Top-level records, which are not a conversation of their own.
    #[default]
    Lines,
    /// A bare array: a chat, or message lines in another wrapping if they name their user.
    Array,
    Wrapped,
    /// Its header is faulty, so there is no telling whose its messages are.
    LeftOut,
}

#[derive(Default)]
pub(super) struct Chat {
    kind: Kind,
    user: Option<String>,
    conversation: Option<String>,
    agent: Option<String>,
    time: Option<Time>,
    metadata: JsonObject,
    /// Messages held back until there are enough to derive the conversation's id from.
    opening: Vec<NewMessage>,
}

/// Whether a wrapper's keys say whose its messages are, or where they belong.
pub(super) fn names_owner(header: &Value) -> bool {
    let owners = [fields::USER, fields::CONVERSATION, fields::ID];
    header.as_object().is_some_and(|header| owners.iter().any(|names| fields::has(header, names)))
}

impl Chat {
    pub fn lines() -> Self {
        Self::default()
    }

    pub fn array() -> Self {
        Self { kind: Kind::Array, ..Self::default() }
    }

    pub fn left_out() -> Self {
        Self { kind: Kind::LeftOut, ..Self::default() }
    }

    /// A conversation of its own, with or without an id.
    pub fn conversation(id: Option<String>, title: Option<&str>) -> Self {
        let title = title.filter(|title| !title.is_empty());
        let metadata = title.map(|title| ("title".into(), title.into())).into_iter().collect();
        Self { kind: Kind::Wrapped, conversation: id, metadata, ..Self::default() }
    }

    /// The chat of an object with `messages`, given its other keys.
    pub fn wrapped(header: &str, origin: Origin, output: &mut Output) -> Result<Self, String> {
        let mut header = Fields::of(header);
        let id = match header.string(fields::CONVERSATION)? {
            None => header.string(fields::ID)?,
            id => id,
        };
        let mut chat = Self::conversation(id, header.label(&["title"])?.as_deref());
        chat.user = header.string(fields::USER)?;
        chat.agent = header.label(fields::AGENT)?;
        chat.time = header.time()?;
        chat.metadata.merge(&fields::parse("metadata", &text::object(header.metadata()?))?);
        for (field, id) in [("user", &chat.user), ("conversation", &chat.conversation)] {
            id.as_ref().map_or(Ok(()), |id| output.options.limits.check_id(field, id))?;
        }
        // Anthropic's requests keep the system prompt beside the messages.
        if let Some((_, prompt)) = header.take(&["system"]).filter(|it| it.1 != r#""""#) {
            let json = text::object([("role", r#""system""#), ("content", prompt)]);
            chat.add_record(&fields::parse("system", &json)?, &json, origin, output);
        }
        Ok(chat)
    }

    pub fn add_record(
        &mut self,
        record: &Map<String, Value>,
        json: &str,
        origin: Origin,
        output: &mut Output,
    ) {
        if self.kind == Kind::LeftOut {
            return;
        }
        let has_user = fields::has(record, fields::USER);
        let is_message = fields::has(record, fields::TEXT)
            || fields::has(record, &["parts", "toolcalls", "functioncall"]);
        let user = self.user.as_deref().or(output.options.user.as_deref());
        if is_message {
            output.recognise();
            if !has_user && user.is_none() {
                return output.missing_user(origin, 1);
            }
        }
        let added = NewMessage::from_json(json, user).and_then(|mut message| {
            let is_line = self.kind == Kind::Lines || self.kind == Kind::Array && has_user;
            if is_line && message.conversation.is_none() {
                message.conversation = Some(DEFAULT_CONVERSATION.into());
            }
            self.add(message, output)
        });
        match added {
            Ok(()) => {}
            Err(cause) if is_message => output.problem(origin.problem(cause)),
            Err(cause) => output.unreadable(origin.problem(cause)),
        }
    }

    pub fn add(&mut self, mut message: NewMessage, output: &mut Output) -> Result<(), String> {
        message.conversation = message.conversation.or_else(|| self.conversation.clone());
        message.agent = message.agent.or_else(|| self.agent.clone());
        message.time = message.time.or(self.time);
        if !self.metadata.is_empty() {
            let own = message.metadata.clone();
            // Its own keys come first, and its own values win.
            message.metadata.merge(&self.metadata);
            message.metadata.merge(&own);
        }
        message.prepare(&output.options.limits)?;

        if message.conversation.is_some() {
            output.message(message);
            return Ok(());
        }
        // System prompts and hellos are shared by many chats. What the user first asks is not.
        let is_distinctive = message.role == Role::User && !is_greeting(&message.text);
        self.opening.push(message);
        if is_distinctive || self.opening.len() == LONGEST_OPENING {
            self.finish(output);
        }
        Ok(())
    }

    /// Sends any buffered messages.
    pub fn finish(&mut self, output: &mut Output) {
        if !self.opening.is_empty() {
            let id = output.ids.conversation(&self.opening);
            for message in self.opening.drain(..) {
                output.message(message.conversation(&id));
            }
            self.conversation = Some(id);
        }
    }
}

fn is_greeting(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    !text.is_empty()
        && words.all(|word| GREETINGS.iter().any(|greeting| word.eq_ignore_ascii_case(greeting)))
}
