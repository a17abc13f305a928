//! Converts an OpenAI message to the form in which it is stored.

use std::hash::{DefaultHasher, Hash, Hasher};

use remanent::internal::without_reasoning;
use remanent::{Message, NewMessage, Role};
use remanent_text::{mask_credentials, without_blocks};
use serde_json::{Value, json};

/// A larger part holds inline image, audio or file data, rather than a URL.
const MAX_ATTACHMENT_BYTES: usize = 4096;

/// A hash of a message's content, used to match prompt turns with stored messages.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

pub(super) struct Turn {
    pub role: Role,
    pub text: String,
    pub fingerprint: Fingerprint,
    name: Option<String>,
    /// Attachments, tool calls, and a tool result's call id.
    extras: Vec<Value>,
}

impl Turn {
    /// Returns `None` for system and developer messages, and for those with nothing to store.
    pub fn of(message: &Value) -> Option<Self> {
        let role = stored_role(message)?;
        let said = [&message["content"], &message["refusal"], &message["audio"]["transcript"]];
        let said =
            said.into_iter().map(content_text).find(|text| !text.is_empty()).unwrap_or_default();
        let said = if role == Role::Assistant { without_reasoning(&said) } else { said };
        let text = without_blocks(&said);

        let attachments = items(&message["content"]).iter().filter(|_| role != Role::Assistant);
        let mut extras: Vec<_> = attachments.filter_map(attachment).collect();
        let calls = items(&message["tool_calls"]).iter().chain([&message["function_call"]]);
        let calls = calls.filter(|call| call.is_object());
        extras.extend(calls.map(|call| json!({ "type": "tool_call", "tool_call": call })));
        if let Some(id) = message["tool_call_id"].as_str() {
            extras.push(json!({ "type": "tool_result", "tool_call_id": id }));
        }
        let (name, fingerprint) = (message["name"].as_str(), Fingerprint::of(role, &text, &extras));
        let this = Self { role, text, fingerprint, name: name.map(Into::into), extras };
        (!this.text.trim().is_empty() || !this.extras.is_empty()).then_some(this)
    }

    pub fn to_message(&self, user: &str, conversation: &str) -> NewMessage {
        let mut message = NewMessage::new(user, &self.text).conversation(conversation);
        (message.role, message.name) = (self.role, self.name.clone());
        if !self.extras.is_empty() {
            // `parts` replaces the text when a message is read, so it must include the text.
            let text =
                (!self.text.is_empty()).then(|| json!({ "type": "text", "text": self.text }));
            message.parts = Some(text.into_iter().chain(self.extras.clone()).collect());
        }
        message
    }
}

impl Fingerprint {
    pub fn of_stored(message: &Message) -> Self {
        Self::of(message.role, &message.text, message.parts.as_deref().unwrap_or_default())
    }

    /// Ignores white space, because apps trim replies and re-serialise tool arguments, and
    /// credentials, which the stored message may have lost.
    pub fn of(role: Role, text: &str, parts: &[Value]) -> Self {
        let calls = parts.iter().flat_map(|part| {
            let call = &part["tool_call"];
            let function = call.get("function").unwrap_or(call);
            [&call["id"], &function["name"], &function["arguments"], &part["tool_call_id"]]
        });
        let texts = [text].into_iter().chain(calls.filter_map(Value::as_str));
        let mut hasher = DefaultHasher::new();
        role.hash(&mut hasher);
        for text in texts.map(mask_credentials) {
            text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
        }
        Self(hasher.finish())
    }
}

pub(super) fn stored_role(message: &Value) -> Option<Role> {
    match message["role"].as_str()? {
        "user" => Some(Role::User),
        "assistant" => Some(Role::Assistant),
        "tool" | "function" => Some(Role::Tool),
        _ => None,
    }
}

pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a `content`, which is a string or an array of parts.
pub(super) fn content_text(content: &Value) -> String {
    let texts = items(content).iter().filter_map(|part| match part["type"].as_str() {
        Some(kind @ ("text" | "refusal")) => part[kind].as_str(),
        _ => part.as_str(),
    });
    content.as_str().into_iter().chain(texts).collect::<Vec<_>>().join("\n")
}

/// Returns the part to store. Recall cannot search inline data, so a large part keeps only its
/// type.
fn attachment(part: &Value) -> Option<Value> {
    let kind = part["type"].as_str().filter(|&kind| kind != "text")?;
    let is_small = part.to_string().len() <= MAX_ATTACHMENT_BYTES;
    Some(if is_small { part.clone() } else { json!({ "type": kind }) })
}
