//! Stores the records of an export. The store's own version of one may be newer, and is kept.

use std::collections::BTreeMap;

use remanent_store::Batch;

use super::Transfer;
use super::records::{ExportedRecord, ExportedSummary, ExportedVector};
use crate::features::conversations::{Scope, read_summaries};
use crate::features::vectors::{VectorItem, Vectors};
use crate::model::{ErrorKind, Result};
use crate::storage::{self, Registered, STEPS, SUMMARIES, StoredStep, Summary, TURNS};

impl Transfer<'_> {
    /// Returns how many of them the store lacked.
    pub(super) fn write_records(&self, records: Vec<ExportedRecord>) -> Result<u64> {
        let (mut conversations, mut runs, mut added) = (Vec::new(), Vec::new(), 0);
        let mut steps = BTreeMap::<_, Vec<_>>::new();
        let mut vectors = BTreeMap::<_, Vec<_>>::new();
        for record in records {
            match record.masked(self.0.db.secrets().on_write()) {
                ExportedRecord::Conversation(stored) => conversations.push(stored),
                ExportedRecord::WorkflowState(state) => runs.push(state),
                ExportedRecord::Step(it) => steps.entry(it.step.user.clone()).or_default().push(it),
                ExportedRecord::Vector(ExportedVector { collection, item }) => {
                    vectors.entry(collection).or_default().push(item);
                }
                ExportedRecord::Summary(summary) => added += self.import_summary(&summary)?,
                ExportedRecord::WorkingMemory { user, content } => {
                    let (conversations, scope) = (self.0.conversations(), Scope::User(&user));
                    match conversations
                        .set_working_memory(scope, Some(&content), |old| old.is_none())
                    {
                        Err(error) if error.kind() == ErrorKind::ConditionFailed => {}
                        set => added += set.map(|()| 1)?,
                    }
                }
            }
        }
        added += self.import_registered(&conversations)? + self.import_registered(&runs)?;
        for (user, steps) in steps {
            added += self.import_steps(&user, &steps)?;
        }
        for (collection, items) in vectors {
            added += self.import_vectors(&collection, items)?;
        }
        Ok(added)
    }

    fn import_registered<T: Registered>(&self, records: &[T]) -> Result<u64> {
        let registry = self.0.db.registry();
        let by_id: BTreeMap<_, _> = records.iter().map(|record| (record.id(), record)).collect();
        self.0.db.transact(|| {
            let (mut batch, mut added) = (Batch::new(registry.partition.clone()), 0);
            for (id, &record) in &by_id {
                registry.stage(&mut batch, id, |slot: &mut Option<T>| {
                    added += u64::from(slot.is_none());
                    slot.get_or_insert_with(|| record.clone());
                    Ok(())
                })?;
            }
            Ok((Some(batch), added))
        })
    }

    fn import_steps(&self, user: &str, steps: &[StoredStep]) -> Result<u64> {
        let user = self.0.db.partition(user)?;
        let keys: Vec<_> = steps
            .iter()
            .map(|stored| storage::step_key(&stored.step.conversation, &stored.step.id))
            .collect();
        self.0.db.transact(|| {
            let mut batch = Batch::new(user.clone());
            let present = self.0.db.get_many(&user, STEPS, &keys)?;
            for ((step, key), _) in steps.iter().zip(&keys).zip(present).filter(|it| it.1.is_none())
            {
                batch.expect(STEPS, &**key, None);
                batch.put(STEPS, &**key, storage::encode_json(step)?);
            }
            let added = batch.writes.len() as u64;
            Ok((Some(batch), added))
        })
    }

    fn import_vectors(&self, collection: &str, items: Vec<VectorItem>) -> Result<u64> {
        let (vectors, mut new) = (Vectors::new(&self.0.db, collection), Vec::new());
        for item in items {
            if vectors.get(&item.id)?.is_none() {
                new.push(item);
            }
        }
        let most = self.0.db.limits().messages_per_request.max(1);
        new.chunks(most).try_for_each(|items| vectors.upsert(items))?;
        Ok(new.len() as u64)
    }

    /// Skips the summary unless the conversation has exactly the messages that it covers.
    fn import_summary(&self, summary: &ExportedSummary) -> Result<u64> {
        let ExportedSummary { user, conversation, through, messages, text } = summary;
        let (db, user) = (&self.0.db, self.0.db.partition(user)?);
        let prefix = storage::conversation_prefix(conversation);
        self.0.db.transact(|| {
            let mut batch = db.batch_at_head(&user)?;
            let Some(through) = db.find_key(&user, conversation, through)? else {
                return Ok((None, 0));
            };
            let (range, mut count) = (storage::turns_through(conversation, through), 0);
            db.for_each_page(&user, TURNS, range, |turns| {
                count += turns.len() as u64;
                Ok(())
            })?;
            let mut kept = read_summaries(db, &user, conversation)?;
            if count != *messages || kept.iter().any(|other| other.through == through) {
                return Ok((None, 0));
            }
            kept.push(Summary { through, messages: count, text: text.clone() });

            batch.put(SUMMARIES, &*prefix, storage::encode_json(&kept)?);
            Ok((Some(batch), 1))
        })
    }
}
