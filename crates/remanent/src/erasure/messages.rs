//! Redacts the messages that stay.

use remanent_store::Batch;
use remanent_text::{Edits, blocks};

use super::facts::{Statements, blanking, move_sources};
use super::plan::Plan;
use super::review::Review;
use super::wording::Reach;
use crate::features::conversations::delete_by_id;
use crate::features::facts::FactTransaction;
use crate::model::{Message, MessageId, RecordId, Result, Role, dates_like};
use crate::storage::{
    self, IDS, MESSAGES, MessageKey, Retry, Source, UNCONSOLIDATED, UNEMBEDDED, VECTORS,
};

impl Plan<'_> {
    /// In the order said, since a reply that repeats the text exposes those that recalled it.
    pub fn review_messages(&mut self, statements: &Statements) -> Result<()> {
        let (db, user, mut findings) = (self.db, self.user, std::mem::take(&mut self.findings));
        db.for_each_message(user, |key, mut message| {
            let id = MessageId::new(&message.conversation, &message.id);
            if self.deleted.has_message(&id.conversation, &id.id) {
                return Ok(());
            }
            let links = [&message.exposed_to, &message.derived_from];
            if links.iter().any(|links| self.exposure.sources.has_any(links)) {
                self.exposure.add_place(&id.conversation, key);
            }
            let is_exposed =
                message.role != Role::User && self.exposure.is_later(&id.conversation, key);
            let (review, edits) =
                self.review_message(&mut message, is_exposed, statements.get(&id))?;
            findings.note(id.clone().into(), &review);
            if review.is_redacted && !self.wording.is_literal() {
                self.exposure.sources.add_message(&id.conversation, &id.id);
            }
            if !edits.is_empty() {
                self.rewritten.add_message(&id.conversation, &id.id);
            }
            Ok(())
        })?;
        self.findings = findings;
        Ok(())
    }

    /// Also returns the edits to its text. `sources` are where it states a forgotten fact.
    fn review_message(
        &self,
        message: &mut Message,
        is_exposed: bool,
        sources: Option<&Vec<Source>>,
    ) -> Result<(Review<'_>, Edits)> {
        let mut review = Review::new(&self.wording, is_exposed);
        let beside = match self.exposure.has_conversation(&message.conversation) {
            true => Reach::Terms,
            false => Reach::Copies,
        };
        let edits = if let Some(sources) = sources {
            let edits = blanking(message, sources);
            (message.text, review.is_redacted) =
                (edits.apply(&message.text).into(), !edits.is_empty());
            review.text(&mut message.text, Reach::Nothing);
            review.json(&mut message.parts, Reach::Terms)?;
            edits
        } else if message.role == Role::User {
            let own = if blocks(&message.text).is_empty() { Reach::Nothing } else { Reach::Terms };
            let edits = review.text(&mut message.text, own);
            // Some APIs send a tool's result as the user's message.
            let is_tools = message.text.is_empty() && has_tool_result(message);
            review.json(&mut message.parts, if is_tools { beside } else { own })?;
            edits
        } else {
            review.json(&mut message.parts, review.reach())?;
            review.text(&mut message.text, review.reach())
        };
        message.name.iter().for_each(|name| review.label(name));
        // An application writes the metadata, and often copies the conversation's title into it.
        review.json(&mut message.metadata, if is_exposed { Reach::Exposed } else { beside })?;
        Ok((review, edits))
    }

    /// Adds the rewriting of one message to `batch`.
    pub fn redact_message(
        &self,
        tx: &mut FactTransaction<'_>,
        batch: &mut Batch,
        message: &MessageId,
        sources: Option<&Vec<Source>>,
    ) -> Result<()> {
        let is_exposed =
            self.findings.redacted.get(&RecordId::from(message.clone())) == Some(&true);
        let (db, MessageId { conversation, id }) = (self.db, message);
        let id_key = storage::id_key(conversation, id);
        let Some(entry) = db.get_one(self.user, IDS, &id_key)? else { return Ok(()) };
        let key = MessageKey::decode(&entry.value)?;
        batch.expect(IDS, &*id_key, Some(entry.version));
        let Some(mut message) = db.read_message(self.user, key)? else {
            // A damaged message cannot be redacted, and may still hold the words.
            return delete_by_id(db, batch, conversation, id).map(drop);
        };
        let before = Source::new(&message, 0..0);
        let (review, edits) = self.review_message(&mut message, is_exposed, sources)?;
        if !edits.is_empty() {
            message.dates = dates_like(&message.text, message.time, &message.dates);
            move_sources(tx, &before, &message, &edits);
            batch.delete(VECTORS, key);
            batch.put(UNEMBEDDED, key, []);
            // A fact that quoted more than the forgotten words has gone, and the rest is read again.
            if sources.is_some() && self.facts.models.settings.config.llm.is_none() {
                batch.put(UNCONSOLIDATED, key, Retry { again: true, ..Retry::default() }.encode());
            }
        }
        if review.is_redacted {
            batch.put(MESSAGES, key, storage::encode_message(&message)?);
            batch.put(IDS, id_key, key);
        }
        Ok(())
    }
}

fn has_tool_result(message: &Message) -> bool {
    message.parts.as_ref().is_some_and(|parts| parts.text().contains("\"tool_result\""))
}
