//! Conversations that are created by name: their records, their steps and their ends.

use crate::memory::Memory;
use crate::model::{Conversation, Error, ErrorKind, Result};
use crate::storage::{Registry, StoredConversation};

impl Memory {
    /// Registers a conversation, and returns it with both of its times set to now.
    ///
    /// Its id is unique in the tenant: of rival calls one wins, and the others fail with
    /// [`AlreadyExists`](ErrorKind::AlreadyExists).
    pub fn create_conversation(&self, mut conversation: Conversation) -> Result<Conversation> {
        conversation.check(&self.engine.options.limits).map_err(Error::invalid)?;
        self.check_user(&conversation.user)?;
        let now = self.engine.now();
        (conversation.created_at, conversation.updated_at) = (now, now);
        let (guests, private) = ([].into(), self.only.is_some());
        let stored = StoredConversation { shown: conversation, guests, private, closed: false };
        if self.registry().insert_conversation(&stored)? {
            return Ok(stored.shown);
        }
        Err(Error::new(ErrorKind::AlreadyExists, "a conversation with this `id` already exists"))
    }

    /// The conversation that was created with this id, unless it is deleted or has expired.
    pub fn conversation(&self, id: &str) -> Result<Option<Conversation>> {
        self.check_id("conversation", id)?;
        let shown = self.registry().conversation(id)?.map(|stored| stored.shown);
        Ok(shown.filter(|shown| self.reaches(Some(&shown.user))))
    }

    /// Changes a conversation atomically, sets `updated_at` to now, and returns it.
    ///
    /// `edit` runs again if another writer was first. It cannot change `id` or `created_at`. With a
    /// new `user`, the messages stay with those who wrote them.
    pub fn update_conversation(
        &self,
        id: &str,
        mut edit: impl FnMut(&mut Conversation),
    ) -> Result<Conversation> {
        self.check_id("conversation", id)?;
        self.change_conversation(id, |stored| {
            let StoredConversation { shown, guests, private, .. } = stored;
            let (owner, created_at, end) = (shown.user.clone(), shown.created_at, shown.expires_at);
            edit(shown);
            (shown.id, shown.created_at) = (id.into(), created_at);
            shown.updated_at = self.engine.now();
            shown.check(&self.engine.options.limits).map_err(Error::invalid)?;
            self.check_user(&shown.user)?;
            *private &= shown.user == owner;
            guests.insert(owner);
            guests.remove(&shown.user);
            if shown.expires_at != end {
                self.claim_end(stored)?;
            }
            Ok(stored.shown.clone())
        })
    }

    /// Deletes a conversation with its messages, steps and working memory, whoever
    /// [appended](Self::append) them. Their facts stay; [`forget`](Self::forget) erases those too.
    pub fn delete_conversation(&self, id: &str) -> Result<()> {
        self.check_id("conversation", id)?;
        self.change_conversation(id, |stored| {
            stored.closed = true;
            self.claim_end(stored)
        })?;
        self.registry().finish(id)
    }

    /// A conversation's end takes its guests' messages, which one user must not bring about.
    fn claim_end(&self, stored: &mut StoredConversation) -> Result<()> {
        stored.private |= self.only.is_some();
        if stored.guests.is_empty() {
            return Ok(());
        }
        self.require_whole_tenant("end a conversation in which others have written")
    }

    /// Fails with `NotFound` if it is missing, has ended, or is out of this handle's reach.
    pub(crate) fn change_conversation<R>(
        &self,
        id: &str,
        mut change: impl FnMut(&mut StoredConversation) -> Result<R>,
    ) -> Result<R> {
        self.registry().change(id, |slot: &mut Option<StoredConversation>| {
            let live = slot.as_mut().filter(|stored| {
                !stored.has_ended(self.engine.now()) && self.reaches(Some(&stored.shown.user))
            });
            change(live.ok_or_else(no_conversation)?)
        })
    }

    pub(crate) fn registry(&self) -> Registry<'_> {
        Registry::new(&self.engine, &self.tenant)
    }
}

impl Registry<'_> {
    /// The conversation, unless it has ended.
    pub fn conversation(&self, id: &str) -> Result<Option<StoredConversation>> {
        Ok(self.get::<StoredConversation>(id)?.filter(|it| !it.has_ended(self.engine.now())))
    }

    /// Returns whether the id was free.
    pub fn insert_conversation(&self, new: &StoredConversation) -> Result<bool> {
        self.change(&new.shown.id, |slot: &mut Option<StoredConversation>| {
            match slot {
                Some(old) if !old.has_ended(self.engine.now()) => return Ok(false),
                // Its messages must not pass to the new one. This try then fails, and the next works.
                Some(old) => self.finish(&old.shown.id)?,
                None => {}
            }
            *slot = Some(new.clone());
            Ok(true)
        })
    }
}

pub(crate) fn no_conversation() -> Error {
    Error::new(ErrorKind::NotFound, "there is no conversation with this id")
}
