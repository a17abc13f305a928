//! Removes conversations that are deleted or have expired.
//!
//! The registry and each member's messages are in different partitions. So the record is first
//! marked as closed, which queues it, and is removed last. Any process can finish what another began.

use remanent_store::{Partition, Store};

use super::Conversations;
use crate::model::Result;
use crate::storage::{EXPIRY_QUEUE, Registry, SecondaryIndex, StoredConversation};

impl Conversations<'_> {
    /// Removes a user's conversations and messages that are deleted, expired or too old. It runs
    /// before each access to their messages or facts.
    pub fn expire(&self, user: &Partition) -> Result<()> {
        self.remove_expired(&user.tenant, &SecondaryIndex::expiring_for(&user.user))?;
        self.expire_messages(user)?;
        self.forget_old(user)
    }

    /// Validates the ids, [expires](Self::expire) the user's conversations, and returns their partition.
    pub fn live_partition(&self, user: &str, conversation: Option<&str>) -> Result<Partition> {
        let user = self.db.partition(user)?;
        conversation.iter().try_for_each(|id| self.db.check_id("conversation", id))?;
        self.expire(&user).map(|()| user)
    }

    /// Removes the expired and deleted conversations of one user, or of the caller's whole tenant.
    pub fn sweep(&self, user: Option<&str>) -> Result<()> {
        match user {
            Some(user) => self.expire(&self.db.partition(user)?),
            None => self.remove_expired(&self.db.access.tenant, &SecondaryIndex::expiring()),
        }
    }

    /// The same, with every user's messages.
    pub fn sweep_with_messages(&self, user: Option<&str>) -> Result<()> {
        self.sweep(user)?;
        let tenant = Some(&*self.db.access.tenant);
        match user {
            Some(_) => Ok(()),
            None => self.expire_messages_of(tenant).and_then(|()| self.forget_old_of(tenant)),
        }
    }

    /// Removes the conversations of every tenant. It visits only those with a conversation that expires.
    pub fn sweep_all_tenants(&self) -> Result<()> {
        let tenants = self.db.backlog(EXPIRY_QUEUE)?.into_iter();
        let swept: Vec<_> = tenants
            .map(|it| self.remove_expired(&it.tenant, &SecondaryIndex::expiring()))
            .collect();
        swept.into_iter().collect()
    }

    fn remove_expired(&self, tenant: &str, index: &SecondaryIndex) -> Result<()> {
        let (registry, now) = (Registry::new(self.db, tenant), self.db.now());
        if !registry.has_entry_until(index, now)? {
            return Ok(());
        }
        let expired = registry.all::<StoredConversation>(index, Some(now))?;
        expired.iter().try_for_each(|stored| self.remove_if_expired(tenant, &stored.shown.id))
    }

    /// Any caller may complete a removal, although it deletes every member's messages.
    pub(super) fn remove_if_expired(&self, tenant: &str, id: &str) -> Result<()> {
        let db = &self.db.unchecked().using_reserve();
        let registry = Registry::new(db, tenant);
        let closed = registry.change(id, |slot: &mut Option<StoredConversation>| {
            Ok(slot.as_mut().filter(|it| it.has_expired(db.now())).map(|stored| {
                stored.closed = true;
                stored.clone()
            }))
        })?;
        let Some(closed) = closed else { return Ok(()) };
        let is_same = |stored: &StoredConversation| {
            stored.closed && stored.shown.created_at == closed.shown.created_at
        };
        // Format 1 recorded no choice, and always kept the facts.
        let keep_facts = closed.shown.keep_facts.unwrap_or(true);
        for member in closed.members().map(|member| Partition::user(tenant, member)) {
            db.transact(|| {
                let (batch, _) = self.plan_clearing(&member, Some(id), keep_facts)?;
                // Checked after the messages were read, so none is of a new conversation with this id.
                let is_due = registry.get(id)?.as_ref().is_some_and(is_same);
                Ok((batch.filter(|_| is_due), ()))
            })?;
        }
        registry.change(id, |slot| {
            slot.take_if(|stored| is_same(stored));
            Ok(())
        })
    }
}
