//! Creates, updates and deletes conversation records.

use super::Conversations;
use crate::model::{Conversation, Error, ErrorKind, Result};
use crate::storage::StoredConversation;

impl Conversations<'_> {
    pub fn create_conversation(&self, mut conversation: Conversation) -> Result<Conversation> {
        conversation.check(self.db.limits()).map_err(Error::invalid)?;
        self.db.check_user(&conversation.user)?;
        conversation.mask(self.db.secrets().on_write());
        let now = self.db.now();
        (conversation.created_at, conversation.updated_at) = (now, now);
        if conversation.expires_at.is_some() {
            conversation.keep_facts.get_or_insert(self.keeps_facts());
        }
        let (guests, private) = ([].into(), self.db.access.user.is_some());
        let stored = StoredConversation {
            shown: conversation,
            guests,
            private,
            closed: false,
            earlier_updates: Vec::new(),
        };
        if self.insert_conversation(&stored)? {
            return Ok(stored.shown);
        }
        Err(Error::new(ErrorKind::AlreadyExists, "a conversation with this `id` already exists"))
    }

    pub fn conversation(&self, id: &str) -> Result<Option<Conversation>> {
        self.db.check_id("conversation", id)?;
        let stored = self.db.registry().get::<StoredConversation>(id)?;
        let shown = stored.filter(|it| !it.has_expired(self.db.now())).map(|stored| stored.shown);
        Ok(shown.filter(|shown| self.db.access.can_access(Some(&shown.user))))
    }

    pub fn update_conversation(
        &self,
        id: &str,
        mut edit: impl FnMut(&mut Conversation),
    ) -> Result<Conversation> {
        self.db.check_id("conversation", id)?;
        self.change_conversation(id, |stored| {
            let StoredConversation { shown, guests, private, .. } = stored;
            let (owner, created_at, end) = (shown.user.clone(), shown.created_at, shown.expires_at);
            let had_choice = shown.keep_facts.is_some();
            edit(shown);
            shown.mask(self.db.secrets().on_write());
            (shown.id, shown.created_at) = (id.into(), created_at);
            shown.updated_at = self.db.now();
            shown.check(self.db.limits()).map_err(Error::invalid)?;
            self.db.check_user(&shown.user)?;
            *private &= shown.user == owner;
            guests.insert(owner);
            guests.remove(&shown.user);
            // An expiry of format 1, which has no choice recorded, keeps its facts when it is moved.
            if shown.expires_at.is_some() && (end.is_none() || had_choice) {
                shown.keep_facts.get_or_insert(self.keeps_facts());
            }
            if shown.expires_at != end {
                self.authorise_removal(stored)?;
            }
            Ok(stored.shown.clone())
        })
    }

    pub fn delete_conversation(&self, id: &str) -> Result<()> {
        self.db.check_id("conversation", id)?;
        let db = &self.db.using_reserve();
        Conversations { db, ..*self }.change_conversation(id, |stored| {
            stored.closed = true;
            let choice = self.keep_facts.or(stored.shown.keep_facts);
            stored.shown.keep_facts = choice.or(Some(self.config.keep_facts));
            self.authorise_removal(stored)
        })?;
        self.remove_if_expired(&self.db.access.tenant, id)
    }

    /// Expiry and deletion remove guests' messages, which a caller limited to one user must not cause.
    fn authorise_removal(&self, stored: &mut StoredConversation) -> Result<()> {
        stored.private |= self.db.access.user.is_some();
        if stored.guests.is_empty() {
            return Ok(());
        }
        self.db.access.require_whole_tenant("end a conversation in which others have written")
    }

    /// Fails with `NotFound` if it is missing, has expired, or is not accessible to the caller.
    pub fn change_conversation<R>(
        &self,
        id: &str,
        mut change: impl FnMut(&mut StoredConversation) -> Result<R>,
    ) -> Result<R> {
        self.db.registry().change(id, |slot: &mut Option<StoredConversation>| {
            let live = slot.as_mut().filter(|stored| {
                !stored.has_expired(self.db.now())
                    && self.db.access.can_access(Some(&stored.shown.user))
            });
            let stored = live.ok_or_else(no_conversation)?;
            let (before, outcome) = (stored.shown.updated_at, change(stored)?);
            if stored.shown.updated_at != before {
                stored.note_update(before);
            }
            Ok(outcome)
        })
    }

    /// Returns whether the id was free.
    fn insert_conversation(&self, new: &StoredConversation) -> Result<bool> {
        self.db.registry().change(&new.shown.id, |slot: &mut Option<StoredConversation>| {
            match slot {
                Some(old) if !old.has_expired(self.db.now()) => return Ok(false),
                // Its messages must not carry over. This attempt then conflicts, and is retried.
                Some(old) => self.remove_if_expired(&self.db.access.tenant, &old.shown.id)?,
                None => {}
            }
            *slot = Some(new.clone());
            Ok(true)
        })
    }
}

pub(super) fn no_conversation() -> Error {
    Error::new(ErrorKind::NotFound, "there is no conversation with this id")
}
