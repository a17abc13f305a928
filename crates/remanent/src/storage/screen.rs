//! Finds the credentials that only the turn before a message gives away, and redacts.

use std::collections::HashMap;

use remanent_store::{KeyRange, Order, Partition};
use remanent_text::{credentials_in_reply, has_unusual_word};

use super::{Db, MessageKey, TURNS, conversation_prefix, turn_key};
use crate::model::{Message, Result, Secrets};

/// Reads one user's messages in the order said.
pub(crate) struct Screen<'a> {
    db: &'a Db,
    user: &'a Partition,
    /// The last message of each conversation so far, before it was redacted.
    latest: HashMap<String, Message>,
}

impl<'a> Screen<'a> {
    pub fn new(db: &'a Db, user: &'a Partition) -> Self {
        Self { db, user, latest: HashMap::new() }
    }

    /// Prepares a message to be stored, perhaps in place of an `earlier` version.
    pub fn apply(
        &mut self,
        key: MessageKey,
        message: &mut Message,
        earlier: Option<&Message>,
    ) -> Result<()> {
        message.known_credentials = earlier.map_or(Vec::new(), |it| it.known_credentials.clone());
        self.annotate(key, message)?;
        if self.db.secrets() == Secrets::Redact {
            message.redact();
        }
        Ok(())
    }

    /// Adds to the message's `known_credentials`.
    pub(super) fn annotate(&mut self, key: MessageKey, message: &mut Message) -> Result<()> {
        if self.db.secrets() == Secrets::Keep {
            return Ok(());
        }
        let mut previous = self.latest.remove(&message.conversation);
        if has_unusual_word(&message.text) {
            if previous.is_none() {
                let start = conversation_prefix(&message.conversation);
                let range = KeyRange { start, end: Some(turn_key(&message.conversation, key)) };
                previous = self.db.first_message(self.user, TURNS, &range, Order::Descending)?;
            }
            if let Some(previous) = previous {
                let found =
                    credentials_in_reply(&previous.text, &previous.credentials(), &message.text);
                message.known_credentials.extend(found.into_iter().map(String::from));
            }
        }
        message.known_credentials.retain(|value| message.text.contains(value));
        message.known_credentials.sort();
        message.known_credentials.dedup();
        self.latest
            .insert(message.conversation.clone(), Message { parts: None, ..message.clone() });
        Ok(())
    }
}
