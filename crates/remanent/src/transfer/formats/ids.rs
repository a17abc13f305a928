//! Ids for messages and chats that have none, such that importing a file again adds nothing.
//!
//! Stores hold these ids, so what is hashed, and how, must never change.

use std::collections::HashMap;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::model::NewMessage;

/// Counts what one file has held so far, so that a true repeat gets an id of its own.
#[derive(Default)]
pub(super) struct Ids {
    seen: HashMap<[u8; 12], u32>,
}

impl Ids {
    pub fn message(&mut self, message: &NewMessage) -> String {
        self.next("m", std::slice::from_ref(message))
    }

    pub fn conversation(&mut self, opening: &[NewMessage]) -> String {
        self.next("chat", opening)
    }

    fn next(&mut self, prefix: &str, messages: &[NewMessage]) -> String {
        let mut hash = Hash(Sha256::new());
        hash.text(prefix);
        messages.iter().for_each(|message| hash.message(message));
        let mut digest = [0; 12];
        digest.copy_from_slice(&hash.0.finalize()[..12]);

        let count = self.seen.entry(digest).or_default();
        *count = count.saturating_add(1);
        let hex = digest.iter().fold(0u128, |number, &byte| number << 8 | u128::from(byte));
        match count {
            1 => format!("{prefix}-{hex:024x}"),
            _ => format!("{prefix}-{hex:024x}-{count}"),
        }
    }
}

/// Every value goes in with a tag and a length, so that no two messages give the same bytes.
/// JSON text would not do: its key order and its way of writing floats can vary.
struct Hash(Sha256);

impl Hash {
    fn tag(&mut self, tag: u8, number: u64) {
        self.0.update([tag]);
        self.0.update(number.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.tag(b's', text.len() as u64);
        self.0.update(text);
    }

    fn message(&mut self, message: &NewMessage) {
        for field in [
            Some(message.user.as_str()),
            message.conversation.as_deref(),
            Some(message.role.as_str()),
            message.name.as_deref(),
            Some(message.text.as_str()),
            message.agent.as_deref(),
        ] {
            match field {
                Some(text) => self.text(text),
                None => self.value(&Value::Null),
            }
        }
        // The instant alone: a file written again in another zone holds the same messages.
        self.value(&message.time.map(|time| time.unix_micros()).into());
        // A copy, so that the message does not keep the parsed form.
        self.array(&message.parts.clone().unwrap_or_default());
    }

    fn array(&mut self, items: &[Value]) {
        self.tag(b'a', items.len() as u64);
        items.iter().for_each(|item| self.value(item));
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.tag(b'n', 0),
            Value::Bool(flag) => self.tag(b'b', u64::from(*flag)),
            Value::Number(number) => self.tag(b'f', number.as_f64().map_or(0, f64::to_bits)),
            Value::String(text) => self.text(text),
            Value::Array(items) => self.array(items),
            Value::Object(object) => {
                self.tag(b'o', object.len() as u64);
                let mut entries: Vec<_> = object.iter().collect();
                entries.sort_by_key(|&(key, _)| key);
                for (key, value) in entries {
                    self.text(key);
                    self.value(value);
                }
            }
        }
    }
}
