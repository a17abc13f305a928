//! Gathers the records of an export.

use remanent_store::{Collection, KeyRange, Partition, Record};

use super::records::{ExportedRecord, ExportedSummary, ExportedVector};
use crate::features::vectors::Origin;
use crate::memory::Memory;
use crate::model::{Result, WorkflowState};
use crate::storage::{
    self, MESSAGES, Registered, STEPS, SUMMARIES, Shelf, StoredConversation, Summary,
    WORKING_MEMORY,
};

/// It is given an error for a record that is damaged.
type Sink<'a> = &'a mut dyn FnMut(Result<ExportedRecord>) -> Result<()>;

impl Memory {
    /// The steps, summaries and working memory in a user's partition.
    pub(super) fn own_records(&self, user: &Partition, sink: Sink<'_>) -> Result<()> {
        self.each_record(user, STEPS, |it| {
            sink(storage::decode_json(it).map(ExportedRecord::Step))
        })?;
        self.each_record(user, WORKING_MEMORY, |record| {
            let (user, content) = (user.user.clone(), storage::decode_json(record));
            sink(content.map(|content| ExportedRecord::WorkingMemory { user, content }))
        })?;
        self.each_record(user, SUMMARIES, |record| {
            let summaries: Vec<Summary> = storage::decode_json(record).unwrap_or_default();
            for Summary { through, messages, text } in summaries {
                let last = storage::get_one(&*self.engine.store, user, MESSAGES, through)?;
                if let Some(Ok(last)) = last.map(|last| storage::decode_message(user, &last)) {
                    let (user, conversation, through) = (last.user, last.conversation, last.id);
                    let summary = ExportedSummary { user, conversation, through, messages, text };
                    sink(Ok(ExportedRecord::Summary(summary)))?;
                }
            }
            Ok(())
        })
    }

    /// The conversations, workflow states and vectors of one user, or all of the tenant's.
    pub(super) fn shared_records(&self, user: Option<&str>, sink: Sink<'_>) -> Result<()> {
        let registry = self.registry();
        if let Some(user) = user {
            for stored in registry.all(&Shelf::conversations_of(user), None)? {
                // Who else was there is not this user's data.
                let stored = StoredConversation { guests: [].into(), ..stored };
                sink(Ok(ExportedRecord::Conversation(stored)))?;
            }
            for state in registry.all(&Shelf::runs_of(user), None)? {
                sink(Ok(ExportedRecord::WorkflowState(state)))?;
            }
        } else {
            self.each_record(&registry.partition, StoredConversation::RECORDS, |record| {
                sink(storage::decode_json(record).map(ExportedRecord::Conversation))
            })?;
            self.each_record(&registry.partition, WorkflowState::RECORDS, |record| {
                sink(storage::decode_json(record).map(ExportedRecord::WorkflowState))
            })?;
        }
        for name in self.collection_names()? {
            self.collection(&name).for_each(|item| {
                if user.is_some() && Origin::of(&item).user.as_deref() != user {
                    return Ok(());
                }
                sink(Ok(ExportedRecord::Vector(ExportedVector { collection: name.clone(), item })))
            })?;
        }
        Ok(())
    }

    fn each_record(
        &self,
        partition: &Partition,
        collection: Collection,
        mut each: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let (store, everything) = (&*self.engine.store, KeyRange::default());
        storage::for_each_page(store, partition, collection, everything, |records| {
            records.iter().try_for_each(&mut each)
        })
    }
}
