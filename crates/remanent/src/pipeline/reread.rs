//! Queues a user's messages to be read for facts again.

use remanent_store::{Batch, Condition, KeyRange, Partition, Store};

use super::Pipeline;
use crate::model::{Result, Role};
use crate::storage::{self, FACT_STATE, MESSAGES, READ_WITHOUT_MODEL, Retry, UNCONSOLIDATED};

impl Pipeline {
    pub(super) fn queue_again(&self, user: &Partition) -> Result<()> {
        let db = &self.db;
        db.for_each_page(user, MESSAGES, KeyRange::default(), |records| {
            self.db.transact(|| {
                let (mut batch, epoch) = (Batch::new(user.clone()), db.head(user)?.epoch);
                batch.conditions.push(Condition::Epoch(epoch));
                let keys: Vec<_> = records.iter().map(|record| &*record.key).collect();
                for (record, queued) in
                    records.iter().zip(db.get_many(user, UNCONSOLIDATED, &keys)?)
                {
                    if storage::decode_message(user, record).is_ok_and(|it| it.role == Role::User) {
                        let is_new = queued.is_some_and(|it| Retry::decode(&it.value).is_new);
                        let again = Retry { again: true, is_new, ..Retry::default() };
                        batch.put(UNCONSOLIDATED, &*record.key, again.encode());
                    }
                }
                Ok(((epoch != 0).then_some(batch), ()))
            })
        })
    }

    /// Records that messages were just read while the fact model could not be loaded.
    pub(super) fn note_missing_fact_model(&self, user: &Partition) -> Result<()> {
        if !self.models.lacks_fact_model() {
            return Ok(());
        }
        let mut batch = self.db.batch_in_epoch(user)?;
        batch.put(FACT_STATE, READ_WITHOUT_MODEL, []);
        self.db.commit_unless_changed(batch)
    }

    /// Has those read again once it can be. Otherwise an outage would lose their facts for good.
    pub(super) fn catch_up_with_fact_model(&self, user: &Partition) -> Result<()> {
        let Some(note) = self.db.get_one(user, FACT_STATE, READ_WITHOUT_MODEL)? else {
            return Ok(());
        };
        if self.models.fact_model().is_err() {
            return Ok(());
        }
        self.queue_again(user)?;
        let mut batch = Batch::new(user.clone());
        batch.expect(FACT_STATE, READ_WITHOUT_MODEL, Some(note.version));
        batch.delete(FACT_STATE, READ_WITHOUT_MODEL);
        self.db.commit_unless_changed(batch)
    }
}
