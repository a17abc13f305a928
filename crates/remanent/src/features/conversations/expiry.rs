//! Ends conversations that are deleted or have expired.
//!
//! The registry and each member's messages are in different partitions. So the record is first
//! marked as closed, which queues it, and is removed last. Any process can finish what another began.

use remanent_store::Partition;

use crate::model::Result;
use crate::storage::{ENDINGS, Engine, Registry, Shelf, StoredConversation};

impl Engine {
    /// Finishes the ended conversations that a user is in. Whatever reads or writes their messages
    /// calls it first.
    pub fn expire(&self, user: &Partition) -> Result<()> {
        Registry::new(self, &user.tenant).finish_all(&Shelf::endings_for(&user.user))
    }

    /// Finishes every tenant's. It visits only those with a conversation that is to end.
    pub fn sweep(&self) -> Result<()> {
        let tenants = self.store.backlog(ENDINGS)?;
        let swept: Vec<_> =
            tenants.iter().map(|it| Registry::new(self, &it.tenant).sweep()).collect();
        swept.into_iter().collect()
    }
}

impl Registry<'_> {
    /// Finishes the tenant's ended conversations.
    pub fn sweep(&self) -> Result<()> {
        self.finish_all(&Shelf::endings())
    }

    fn finish_all(&self, shelf: &Shelf) -> Result<()> {
        let now = self.engine.now();
        if !self.reaches_back_to(shelf, now)? {
            return Ok(());
        }
        let ended = self.all::<StoredConversation>(shelf, Some(now))?;
        ended.iter().try_for_each(|stored| self.finish(&stored.shown.id))
    }

    /// Removes a conversation and what is in it, if it has ended.
    pub(super) fn finish(&self, id: &str) -> Result<()> {
        let closed = self.change(id, |slot: &mut Option<StoredConversation>| {
            Ok(slot.as_mut().filter(|it| it.has_ended(self.engine.now())).map(|stored| {
                stored.closed = true;
                stored.clone()
            }))
        })?;
        let Some(closed) = closed else { return Ok(()) };
        let is_same = |stored: &StoredConversation| {
            stored.closed && stored.shown.created_at == closed.shown.created_at
        };
        for member in closed.members() {
            let member = Partition::user(&self.partition.tenant, member);
            self.engine.transact(|| {
                let (batch, _) = self.engine.plan_clearing(&member, Some(id))?;
                // Asked after the messages were read, so none is of a new conversation with this id.
                let is_due = self.get(id)?.as_ref().is_some_and(is_same);
                Ok((batch.filter(|_| is_due), ()))
            })?;
        }
        self.change(id, |slot| {
            slot.take_if(|stored| is_same(stored));
            Ok(())
        })
    }
}
