//! Erases from the steps, summaries and working memory in the user's own partition.

use remanent_store::Batch;

use super::Forget;
use super::plan::Plan;
use super::review::Review;
use crate::model::{RecordId, RecordKind, Result};
use crate::storage::{self, OWN_NOTE, STEPS, SUMMARIES, StoredStep, WORKING_MEMORY};

impl Plan<'_> {
    pub fn review_own(&mut self) -> Result<()> {
        let (db, mut findings) = (self.db, std::mem::take(&mut self.findings));
        db.for_each(self.user, STEPS, |record| {
            let Ok(mut stored) = storage::decode_json::<StoredStep>(record) else { return Ok(()) };
            let id = RecordId::step(&stored.step.conversation, &stored.step.id);
            findings.note_or_erase(id, self.review_step(&mut stored)?);
            Ok(())
        })?;
        if let Some(record) = db.get_one(self.user, WORKING_MEMORY, OWN_NOTE)? {
            let review = self.review_note(&mut storage::decode_json(&record)?, record.version);
            findings.note(RecordId::new(RecordKind::WorkingMemory, &self.user.user), &review);
        }
        self.findings = findings;
        Ok(())
    }

    /// Adds the changes to them to `batch`.
    pub fn erase_own(&self, batch: &mut Batch) -> Result<()> {
        let db = self.db;
        for RecordId { id, conversation, .. } in self.findings.changes_of(RecordKind::Step) {
            let key = storage::step_key(conversation.as_deref().unwrap_or_default(), id);
            let Some(record) = db.get_one(self.user, STEPS, &key)? else { continue };
            let mut stored = storage::decode_json(&record)?;
            batch.expect(STEPS, &*key, Some(record.version));
            match self.review_step(&mut stored)? {
                Some(_) => batch.put(STEPS, key, storage::encode_json(&stored)?),
                None => batch.delete(STEPS, key),
            }
        }
        if self.wording.is_literal() {
            // An LLM's summary may have a string that none of its messages has.
            db.for_each(self.user, SUMMARIES, |record| {
                if self.wording.has_trace(&String::from_utf8_lossy(&record.value)) {
                    batch.delete(SUMMARIES, &*record.key);
                }
                Ok(())
            })?;
        }
        if let Some(record) = db.get_one(self.user, WORKING_MEMORY, OWN_NOTE)? {
            let mut note = storage::decode_json(&record)?;
            batch.expect(WORKING_MEMORY, OWN_NOTE, Some(record.version));
            if self.review_note(&mut note, record.version).is_redacted {
                batch.put(WORKING_MEMORY, OWN_NOTE, storage::encode_json(&note)?);
            }
        }
        Ok(())
    }

    /// `None` if it is erased whole. A step can be saved again, so its order proves nothing.
    fn review_step(&self, stored: &mut StoredStep) -> Result<Option<Review<'_>>> {
        let conversation = &stored.step.conversation;
        if self.what == Forget::Conversation(conversation)
            || self.is_old(self.db.time_of(stored.arrival))
        {
            return Ok(None);
        }
        let mut review = Review::new(&self.wording, self.exposure.has_conversation(conversation));
        review.json(&mut stored.step.data, review.reach())?;
        Ok(Some(review))
    }

    fn review_note(&self, note: &mut String, version: u64) -> Review<'_> {
        let mut review = Review::new(&self.wording, self.exposure.precedes_version(version));
        review.text(note, review.reach());
        review
    }
}
