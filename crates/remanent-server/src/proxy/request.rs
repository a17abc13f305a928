//! Reads a chat request, and adds the context block and the default model to it.

use axum::http::HeaderMap;
use remanent::Limits;
use remanent_api::{Api, Error, Result};
use serde_json::{Map, Value, json};

use super::turn::{content_text, stored_role};

pub(super) const CONVERSATION_HEADER: &str = "Remanent-Conversation";
pub(super) const MEMORY_HEADER: &str = "Remanent-Memory";

/// The options set by the `Remanent-*` headers.
pub(super) struct ProxyOptions {
    pub conversation: Option<String>,
    pub recalls: bool,
    pub stores: bool,
}

/// A request with at least one message. The upstream server validates its other fields.
pub(super) struct ChatRequest(Map<String, Value>);

impl ProxyOptions {
    pub fn of(headers: &HeaderMap) -> Result<Self> {
        let text = |name: &str| {
            let bytes = headers.get(name).map_or(&[][..], |value| value.as_bytes());
            str::from_utf8(bytes).map_err(|_| Error::invalid(format!("`{name}` is not UTF-8")))
        };
        let (recalls, stores) = match &*text(MEMORY_HEADER)?.to_ascii_lowercase() {
            "" | "on" => (true, true),
            "recall" => (true, false),
            "off" => (false, false),
            _ => {
                return Err(Error::invalid(format!("`{MEMORY_HEADER}` must be on, recall or off")));
            }
        };
        let conversation = Some(text(CONVERSATION_HEADER)?).filter(|id| !id.is_empty());
        Ok(Self { conversation: conversation.map(Into::into), recalls, stores })
    }
}

impl ChatRequest {
    pub fn new(fields: Map<String, Value>) -> Result<Self> {
        let this = Self(fields);
        if this.messages().is_empty() {
            return Err(Error::invalid("`messages` must be an array of at least one message"));
        }
        match this.messages().iter().position(|message| !message["role"].is_string()) {
            Some(index) => Err(Error::invalid(format!("`messages[{index}]` needs a `role`"))),
            None => Ok(this),
        }
    }

    pub fn fields(&self) -> &Map<String, Value> {
        &self.0
    }

    pub fn messages(&self) -> &[Value] {
        self.0.get("messages").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// Returns the user id. There is no default, because all callers would then share one memory.
    pub fn user(&self, api: &Api) -> Result<String> {
        let given = |name: &str| match self.0.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(id)) => Ok(Some(id.as_str()).filter(|id| !id.is_empty())),
            Some(_) => Err(Error::invalid(format!("`{name}` must be a string"))),
        };
        // `safety_identifier` is often a hash of the id, so the key's user takes priority over it.
        let user = given("user")?.or(api.user()).or(given("safety_identifier")?);
        user.map(Into::into).ok_or_else(|| {
            Error::invalid(format!(
                "say whose memory to use: send `user`, or use a key that is bound to a user \
                 (`{MEMORY_HEADER}: off` uses none)"
            ))
        })
    }

    /// Rejects a new turn that is too long to store, before any other work is done.
    pub fn check_new_turn(&self, limits: &Limits) -> Result<()> {
        let latest = self.messages().iter().enumerate().rev();
        let new = latest.take_while(|(_, message)| message["role"] != "assistant");
        for (index, message) in new.filter(|(_, message)| stored_role(message).is_some()) {
            let (size, most) = (content_text(&message["content"]).len(), limits.text_bytes);
            if size > most {
                return Err(Error::invalid(format!(
                    "`messages[{index}]` has {size} bytes of text, over the limit of {most} (text_bytes)"
                )));
            }
        }
        Ok(())
    }

    /// Removes the user's id, which is none of the upstream server's business. Mistral also
    /// refuses the field.
    pub fn remove_user(&mut self, api: &Api) {
        let user = self.user(api).ok();
        self.0.shift_remove("user");
        if self.0.get("safety_identifier").is_some_and(|given| given.as_str() == user.as_deref()) {
            self.0.shift_remove("safety_identifier");
        }
    }

    pub fn default_to_model(&mut self, model: &str) {
        if self.0.get("model").is_none_or(|given| given.is_null() || given == "") {
            self.0.insert("model".into(), model.into());
        }
    }

    /// Prepends the block to the last user message. Earlier messages stay unchanged for prompt
    /// caching, and stored text never gets the authority of a system prompt.
    pub fn add_block(&mut self, block: &str) {
        let messages = self.0.get_mut("messages").and_then(Value::as_array_mut);
        let last = messages.into_iter().flatten().rfind(|message| message["role"] == "user");
        match last.and_then(|message| message.get_mut("content")) {
            Some(Value::String(text)) => text.insert_str(0, &format!("{block}\n\n")),
            Some(Value::Array(parts)) => {
                parts.insert(0, json!({ "type": "text", "text": format!("{block}\n\n") }));
            }
            _ => {}
        }
    }
}
