//! Reads the records for an export.

use remanent_store::Partition;

use super::Transfer;
use super::records::{ExportedRecord, ExportedSummary, ExportedVector};
use crate::features::vectors::{Origin, Vectors};
use crate::model::{Result, WorkflowState};
use crate::storage::{
    self, Registered, STEPS, SUMMARIES, SecondaryIndex, StoredConversation, Summary, WORKING_MEMORY,
};

/// It is given an error for a record that is damaged.
type Sink<'a> = &'a mut dyn FnMut(Result<ExportedRecord>) -> Result<()>;

impl Transfer<'_> {
    /// The steps, summaries and working memory in a user's partition.
    pub(super) fn own_records(&self, user: &Partition, sink: Sink<'_>) -> Result<()> {
        let db = &self.0.db;
        db.for_each(user, STEPS, |it| sink(storage::decode_json(it).map(ExportedRecord::Step)))?;
        db.for_each(user, WORKING_MEMORY, |record| {
            let (user, content) = (user.user.clone(), storage::decode_json(record));
            sink(content.map(|content| ExportedRecord::WorkingMemory { user, content }))
        })?;
        db.for_each(user, SUMMARIES, |record| {
            let summaries: Vec<Summary> = storage::decode_json(record).unwrap_or_default();
            for Summary { through, messages, text } in summaries {
                if let Some(last) = db.read_message(user, through)? {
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
        let db = &self.0.db;
        let registry = db.registry();
        if let Some(user) = user {
            for stored in registry.all(&SecondaryIndex::conversations_of(user), None)? {
                // Who else was there is not this user's data.
                let stored = StoredConversation { guests: [].into(), ..stored };
                sink(Ok(ExportedRecord::Conversation(stored)))?;
            }
            for state in registry.all(&SecondaryIndex::runs_of(user), None)? {
                sink(Ok(ExportedRecord::WorkflowState(state)))?;
            }
        } else {
            db.for_each(&registry.partition, StoredConversation::RECORDS, |record| {
                sink(storage::decode_json(record).map(ExportedRecord::Conversation))
            })?;
            db.for_each(&registry.partition, WorkflowState::RECORDS, |record| {
                sink(storage::decode_json(record).map(ExportedRecord::WorkflowState))
            })?;
        }
        for name in Vectors::names(db)? {
            Vectors::new(db, &name).for_each(|item| {
                if user.is_some() && Origin::of(&item).user.as_deref() != user {
                    return Ok(());
                }
                sink(Ok(ExportedRecord::Vector(ExportedVector { collection: name.clone(), item })))
            })?;
        }
        Ok(())
    }
}
