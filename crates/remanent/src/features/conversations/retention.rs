//! Deletes messages that have expired, and forgets those that are older than the setting allows.

use remanent_store::{KeyRange, Order, Partition, Store};

use super::Conversations;
use super::delete::delete_by_id;
use super::window::invalidate_summaries;
use crate::model::{Result, Time};
use crate::storage::{self, EXPIRING, IDS, MESSAGES, MessageKey};

const MICROS_PER_DAY: i64 = 86_400_000_000;
const MESSAGES_PER_BATCH: usize = 500;

impl Conversations<'_> {
    /// Expires the messages of every user of one tenant, or of all tenants.
    pub fn expire_messages_of(&self, tenant: Option<&str>) -> Result<()> {
        let users = self.db.backlog(EXPIRING)?.into_iter();
        let users = users.filter(|user| tenant.is_none_or(|tenant| user.tenant == tenant));
        Vec::from_iter(users.map(|user| self.expire_messages(&user))).into_iter().collect()
    }

    /// Applies `forget_after_days` to every user of one tenant, or of all tenants.
    pub fn forget_old_of(&self, tenant: Option<&str>) -> Result<()> {
        match self.oldest_kept() {
            Some(_) => self.db.for_each_user(tenant, |user| self.forget_old(user)),
            None => Ok(()),
        }
    }

    /// It moves once a day, since each erasure has the user's index built again.
    pub fn oldest_kept(&self) -> Option<Time> {
        let days = i64::from(self.config.forget_after_days?.get());
        let today = self.db.now().unix_micros().div_euclid(MICROS_PER_DAY);
        Time::from_unix_micros((today - days).checked_mul(MICROS_PER_DAY)?, 0)
    }

    pub(super) fn forget_old(&self, user: &Partition) -> Result<()> {
        let Some(kept) = self.oldest_kept() else { return Ok(()) };
        let oldest = self.db.scan(user, MESSAGES, &KeyRange::default(), Order::Ascending, 1)?;
        match MessageKey::of_records(&oldest)?.pop() {
            Some(key) if key.unix_micros() < kept.unix_micros() => {
                self.dependents.forget_before(user, kept)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn expire_messages(&self, user: &Partition) -> Result<()> {
        let db = &self.db.unchecked();
        let this = Conversations { db, ..*self };
        // The read is always the same, so a cache can answer it.
        let first = |limit| db.scan(user, EXPIRING, &KeyRange::default(), Order::Ascending, limit);
        let end = storage::expiry_key(db.now(), &[u8::MAX; 16]);
        while first(1)?.first().is_some_and(|entry| entry.key <= end) {
            db.transact(|| {
                let (mut batch, entries) = (db.batch_in_epoch(user)?, first(MESSAGES_PER_BATCH)?);
                let keep_facts = entries.first().is_some_and(|entry| !entry.value.is_empty());
                let due =
                    entries.iter().filter(|it| it.key <= end && it.value.is_empty() != keep_facts);
                for entry in due {
                    batch.expect(EXPIRING, &*entry.key, Some(entry.version));
                    batch.delete(EXPIRING, &*entry.key);
                    let id_key = storage::expiring_id_key(&entry.key);
                    let Some(record) = db.get_one(user, IDS, id_key)? else { continue };
                    batch.expect(IDS, id_key, Some(record.version));
                    let key = MessageKey::decode(&record.value)?;
                    // The entry stays when its message is replaced by one with another expiry.
                    let message = db.read_message(user, key)?.filter(|message| {
                        message
                            .expires_at
                            .is_some_and(|it| storage::expiry_key(it, id_key) == entry.key)
                    });
                    if let Some(message) = message {
                        delete_by_id(db, &mut batch, &message.conversation, &message.id)?;
                        invalidate_summaries(db, &mut batch, [(&*message.conversation, key)])?;
                    }
                }
                Ok((Some(this.with_facts(batch, keep_facts)?), ()))
            })?;
        }
        Ok(())
    }
}
