//! Erases from a user's records outside their partition: conversations, workflow states, vector
//! items and files.

use std::collections::{BTreeMap, BTreeSet};

use remanent_store::{Batch, KeyRange, Order, Store};

use super::Forget;
use super::plan::{Findings, Plan};
use super::review::Review;
use super::wording::Reach;
use crate::features::conversations::METADATA_KEY;
use crate::features::files::{Files, Spaces};
use crate::features::vectors::{Origin, VectorItem, Vectors};
use crate::model::{ErrorKind, RecordId, RecordKind, Result, Role, WorkflowState};
use crate::storage::{self, Erased, MessageKey, SecondaryIndex, StoredConversation, TURNS};

impl Plan<'_> {
    pub fn review_shared(&mut self) -> Result<()> {
        self.read_owners()?;
        let mut findings = std::mem::take(&mut self.findings);
        self.review_registered(&mut findings)?;
        self.review_vectors(&mut findings)?;
        if self.what != Forget::All && !self.wording.is_empty() {
            let files = self.files()?;
            for path in files.versions("/")?.into_keys() {
                let Some(mut file) = files.read(&path)? else { continue };
                let mut review = Review::new(&self.wording, false);
                review.text(&mut file.content, Reach::Nothing);
                review.label(&path);
                findings.note(RecordId::new(RecordKind::File, path), &review);
            }
        }
        self.findings = findings;
        Ok(())
    }

    /// What a conversation's owner has said there is not private to a guest.
    fn read_owners(&mut self) -> Result<()> {
        let (db, index) = (self.db, SecondaryIndex::visited_by(&self.user.user));
        for StoredConversation { shown, .. } in db.registry().all(&index, None)? {
            if !(self.exposure.has_conversation(&shown.id)
                && db.access.can_access(Some(&shown.user)))
            {
                continue;
            }
            let (owner, mut wording) = (db.partition(&shown.user)?, self.wording.clone());
            let range = KeyRange::prefix(&storage::conversation_prefix(&shown.id));
            db.for_each_page(&owner, TURNS, range, |turns| {
                let messages = db.read_messages(&owner, &MessageKey::of_records(turns)?)?;
                let said = messages.iter().flatten().filter(|it| it.role == Role::User);
                said.for_each(|message| wording.survives(&message.text));
                Ok(())
            })?;
            self.visited.insert(shown.id, wording);
        }
        Ok(())
    }

    /// The log of erasures goes first, since a repeated call no longer finds what is gone.
    pub fn erase_shared(&self, user_exists: bool) -> Result<()> {
        let (db, registry) = (self.db, self.db.registry());
        db.transact(|| {
            let mut batch = Batch { erases: true, ..Batch::new(registry.partition.clone()) };
            self.log(&mut batch, user_exists);
            // Someone else's conversation may only lose a guest.
            let visited = registry
                .all::<StoredConversation>(&SecondaryIndex::visited_by(&self.user.user), None)?;
            let changed = self.findings.changes_of(RecordKind::Conversation).map(|it| &it.id);
            for id in BTreeSet::from_iter(changed.chain(visited.iter().map(|it| &it.shown.id))) {
                registry.stage(&mut batch, id, |slot| self.review_conversation(slot).map(drop))?;
            }
            for RecordId { id, .. } in self.findings.changes_of(RecordKind::WorkflowState) {
                registry.stage(&mut batch, id, |slot| self.review_run(slot).map(drop))?;
            }
            // Records that were deleted earlier may have left their bytes.
            let is_needed = !batch.writes.is_empty() || db.head(&registry.partition)?.epoch != 0;
            Ok((is_needed.then_some(batch), ()))
        })?;
        for name in Vectors::names(db)? {
            let items = self.findings.changes_of(RecordKind::Vector);
            let items = items.filter(|it| it.collection.as_ref() == Some(&name));
            Vectors::new(db, &name).erase(&Vec::from_iter(items.map(|it| &it.id)))?;
        }
        if self.what == Forget::All {
            return self.files()?.erase();
        }
        self.findings.changes_of(RecordKind::File).try_for_each(|file| self.redact_file(&file.id))
    }

    fn log(&self, batch: &mut Batch, user_exists: bool) {
        let (db, user) = (self.db, &*self.user.user);
        if self.what != Forget::All {
            db.log_erasures(batch, self.findings.changes().map(|id| Erased::Record { user, id }));
        }
        // What the caller names is logged even if it was deleted earlier.
        match self.what {
            _ if !user_exists => {}
            Forget::All => db.log_erasures(batch, [Erased::User(user)]),
            Forget::Conversation(conversation) => {
                db.log_erasures(batch, [Erased::Transcript { user, conversation }]);
            }
            Forget::Message { conversation, id } => {
                let id = &RecordId::message(conversation, id);
                db.log_erasures(batch, [Erased::Record { user, id }]);
            }
            _ => {}
        }
    }

    fn files(&self) -> Result<Files> {
        Spaces(self.db).open(&Files::space_of(&self.user.user))
    }

    fn redact_file(&self, path: &str) -> Result<()> {
        let files = self.files()?;
        while let Some(mut file) = files.read(path)? {
            Review::new(&self.wording, false).text(&mut file.content, Reach::Nothing);
            match files.write_if(path, &file.content, Some(file.version)) {
                Err(error) if error.kind() == ErrorKind::ConditionFailed => {}
                written => return written.map(drop),
            }
        }
        Ok(())
    }

    fn review_registered(&self, findings: &mut Findings) -> Result<()> {
        let (registry, user) = (self.db.registry(), &self.user.user);
        let mut places: BTreeSet<_> = self.exposure.conversations().cloned().collect();
        for index in [SecondaryIndex::conversations_of(user), SecondaryIndex::visited_by(user)] {
            for stored in registry.all::<StoredConversation>(&index, None)? {
                let id = RecordId::new(RecordKind::Conversation, &stored.shown.id);
                places.insert(id.id.clone());
                findings.note_or_erase(id, self.review_conversation(&mut Some(stored))?);
            }
        }
        let mut runs = registry.all::<WorkflowState>(&SecondaryIndex::runs_of(user), None)?;
        for id in &places {
            let found = registry.all::<WorkflowState>(&SecondaryIndex::runs_in(id), None)?;
            if !found.is_empty() && self.is_theirs(id)? {
                runs.extend(found.into_iter().filter(|it| it.user.is_none()));
            }
        }
        for run in runs {
            let id = RecordId::new(RecordKind::WorkflowState, &run.id);
            findings.note_or_erase(id, self.review_run(&mut Some(run))?);
        }
        Ok(())
    }

    /// Empties the slot, and returns `None`, if the record is erased whole.
    fn review_conversation(
        &self,
        slot: &mut Option<StoredConversation>,
    ) -> Result<Option<Review<'_>>> {
        let Some(StoredConversation { shown, guests, .. }) = slot else { return Ok(None) };
        let is_old = guests.is_empty()
            && self.is_old(shown.updated_at)
            && !self.has_newer_turn(&shown.id)?;
        if shown.user == self.user.user && (self.covers(&shown.id) || is_old) {
            *slot = None;
            return Ok(None);
        }
        if self.covers(&shown.id) {
            guests.remove(&self.user.user);
        }
        let own = Some(&self.wording).filter(|_| shown.user == self.user.user);
        let Some(wording) = own.or(self.visited.get(&shown.id)) else {
            return Ok(Some(Review::new(&self.wording, false)));
        };
        let mut review = Review::new(wording, self.exposure.has_conversation(&shown.id));
        if self.exposure.precedes_time(shown.updated_at)
            && let Some(mut note) = shown.metadata.get(METADATA_KEY).cloned()
        {
            review.json(&mut note, Reach::Exposed)?;
            if review.is_redacted {
                shown.metadata.insert(METADATA_KEY.into(), note);
            }
        }
        review.text(&mut shown.title, review.reach());
        review.json(&mut shown.metadata, review.reach())?;
        Ok(Some(review))
    }

    fn review_run(&self, slot: &mut Option<WorkflowState>) -> Result<Option<Review<'_>>> {
        slot.take_if(|run| {
            self.what == Forget::All
                || run.conversation.as_ref().is_some_and(|it| self.covers(it))
                || self.is_old(run.updated_at)
        });
        let Some(run) = slot else { return Ok(None) };
        let is_exposed =
            run.conversation.as_ref().is_some_and(|it| self.exposure.has_conversation(it));
        let mut review = Review::new(&self.wording, is_exposed);
        review.json(&mut run.data, review.reach())?;
        review.json(&mut run.metadata, review.reach())?;
        Ok(Some(review))
    }

    fn review_vectors(&self, findings: &mut Findings) -> Result<()> {
        let mut owned = BTreeMap::new();
        for name in Vectors::names(self.db)? {
            Vectors::new(self.db, &name).for_each(|mut item| {
                let origin = Origin::of(&item);
                let is_theirs = match (&origin.user, &origin.conversation) {
                    (Some(user), _) => *user == self.user.user,
                    (None, Some(id)) => match owned.get(id) {
                        Some(&is_theirs) => is_theirs,
                        None => *owned.entry(id.clone()).or_insert(self.is_theirs(id)?),
                    },
                    (None, None) => false,
                };
                if is_theirs {
                    let id = RecordId::vector(&name, &item.id);
                    findings.note_or_erase(id, self.review_item(&mut item, &origin)?);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// An item is never redacted, since its vector was made from the text.
    fn review_item(&self, item: &mut VectorItem, origin: &Origin) -> Result<Option<Review<'_>>> {
        let conversation = origin.conversation.as_deref();
        let is_derived = self.origins.has_any(&origin.derived_from)
            || self.rewritten.has_any(&origin.derived_from);
        if self.what == Forget::All || conversation.is_some_and(|it| self.covers(it)) || is_derived
        {
            return Ok(None);
        }
        let is_exposed = conversation.is_some_and(|it| self.exposure.has_conversation(it));
        // One that was made from another message stands or falls with that message.
        let mut review = Review::new(&self.wording, is_exposed && origin.derived_from.is_empty());
        review.json(&mut item.content, review.reach())?;
        review.json(&mut item.metadata, review.reach())?;
        Ok(Some(review).filter(|review| !review.is_redacted))
    }

    /// Returns true if all that the user has in the conversation is forgotten.
    fn covers(&self, conversation: &str) -> bool {
        self.what == Forget::All || self.what == Forget::Conversation(conversation)
    }

    /// Returns true if the user owns the conversation. Used for records without a user id.
    fn is_theirs(&self, conversation: &str) -> Result<bool> {
        // Anyone can claim a conversation's id, so that proves nothing about a limited caller.
        if !self.db.access.can_access(None) {
            return Ok(false);
        }
        match self.db.registry().get::<StoredConversation>(conversation)? {
            Some(stored) => Ok(stored.shown.user == self.user.user),
            None => Ok(self.exposure.has_conversation(conversation)
                || self.last_turn(conversation)?.is_some()),
        }
    }

    fn has_newer_turn(&self, conversation: &str) -> Result<bool> {
        let Forget::Before(time) = self.what else { return Ok(true) };
        Ok(self.last_turn(conversation)?.is_some_and(|key| key.unix_micros() >= time.unix_micros()))
    }

    pub fn last_turn(&self, conversation: &str) -> Result<Option<MessageKey>> {
        let range = KeyRange::prefix(&storage::conversation_prefix(conversation));
        let last = self.db.scan(self.user, TURNS, &range, Order::Descending, 1)?.pop();
        last.map(|turn| MessageKey::decode(&turn.key)).transpose()
    }
}
