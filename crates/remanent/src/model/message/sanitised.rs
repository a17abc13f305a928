//! A message as everything that is derived or recalled sees it.

use std::ops::{Deref, Range};

use remanent_text::{Edits, MASK, blocks, credentials, documents, marked_blocks, occurrences};
use serde_json::Value;

use super::Message;
use crate::model::Secrets;

/// A message whose text has its credentials masked, and is without the context blocks that it
/// repeats. Passages are ranges of this text, and a fact's sources are ranges of the stored one.
#[derive(Clone)]
pub(crate) struct Sanitised {
    message: Message,
    /// The message as it is stored, if that differs.
    stored: Option<Box<Message>>,
    edits: Edits,
}

impl Sanitised {
    pub fn new(message: Message, secrets: Secrets) -> Self {
        let removed = marked_blocks(&message.text).into_iter().map(|range| (range, "")).collect();
        Self::without(message, removed, secrets)
    }

    /// Only the speaker's own words, which leaves out attached documents too, and lines that may be
    /// copied out of a block.
    pub fn speech(message: Message, secrets: Secrets) -> Self {
        let blocks = blocks(&message.text).into_iter().map(|range| (range, ""));
        let documents = documents(&message.text).into_iter().map(|range| (range, "\n"));
        Self::without(message, blocks.chain(documents).collect(), secrets)
    }

    fn without(
        mut message: Message,
        removed: Vec<(Range<usize>, &'static str)>,
        secrets: Secrets,
    ) -> Self {
        let masked = if secrets == Secrets::Keep { Vec::new() } else { message.credentials() };
        let edits = Edits::new(removed.into_iter().chain(masked.into_iter().map(|it| (it, MASK))));
        let stored = (!edits.is_empty()).then(|| Box::new(message.clone()));
        if let Some(stored) = &stored {
            message.text = edits.apply(&stored.text).into();
            message.dates.retain(|date| message.text.contains(&date.text));
            message.known_credentials.clear();
        }
        Self { message, stored, edits }
    }

    pub fn is_changed(&self) -> bool {
        self.stored.is_some()
    }

    pub fn stored(&self) -> &Message {
        self.stored.as_deref().unwrap_or(&self.message)
    }

    /// Where a range of the stored text is in this one.
    pub fn own_range(&self, stored: &Range<usize>) -> Range<usize> {
        self.edits.to_edited(stored)
    }

    /// Where a range of this text is in the stored one.
    pub fn stored_range(&self, own: &Range<usize>) -> Range<usize> {
        self.edits.to_original(own)
    }

    pub fn into_message(self) -> Message {
        self.message
    }
}

impl Deref for Sanitised {
    type Target = Message;

    fn deref(&self) -> &Message {
        &self.message
    }
}

impl Message {
    /// The byte ranges of the credentials in its text. They may overlap.
    pub(crate) fn credentials(&self) -> Vec<Range<usize>> {
        let known = self.known_credentials.iter().flat_map(|it| occurrences(&self.text, it));
        credentials(&self.text).into_iter().chain(known).collect()
    }

    /// The credentials in a part of its text, in order.
    pub(crate) fn credentials_within(&self, span: &Range<usize>) -> Vec<&str> {
        let mut found = self.credentials();
        found.retain(|it| it.start < span.end && span.start < it.end);
        found.sort_by_key(|it| it.start);
        found.dedup_by(|next, last| next.start < last.end);
        found.into_iter().map(|it| &self.text[it]).collect()
    }

    /// Masks its credentials for good.
    pub(crate) fn redact(&mut self) {
        let edits = Edits::new(self.credentials().into_iter().map(|range| (range, MASK)));
        self.text = edits.apply(&self.text).into();
        self.dates.retain(|date| self.text.contains(&date.text));
        Secrets::Redact.mask_object(&mut self.metadata);
        let known = std::mem::take(&mut self.known_credentials);
        let Some(parts) = &mut self.parts else { return };
        if let Some(masked) = Secrets::Redact.masked_json(parts.text()) {
            *parts = masked.parse().unwrap_or_default();
        }
        // The text parts repeat the text.
        for value in known {
            for part in parts.iter_mut() {
                let text = if part.is_object() { part.get_mut("text") } else { Some(part) };
                if let Some(Value::String(text)) = text {
                    *text = text.replace(&value, MASK);
                }
            }
        }
    }
}
