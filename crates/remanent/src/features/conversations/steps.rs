//! Stores and reads the steps of an agent's trace.

use std::collections::{BTreeMap, BTreeSet};

use remanent_store::{Batch, KeyRange, Partition};

use super::Conversations;
use crate::model::{Error, Result, Step, setters};
use crate::storage::{self, STEPS, StoredStep};

/// Which steps [`Memory::steps`](crate::Memory::steps) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StepQuery {
    /// The user.
    pub user: String,
    /// The conversation that they are in.
    pub conversation: String,
    /// Only this operation's.
    pub operation: Option<String>,
    /// The maximum number of steps, counted from the last.
    pub last: Option<usize>,
}

impl StepQuery {
    /// All of a user's steps in a conversation.
    pub fn new(user: impl Into<String>, conversation: impl Into<String>) -> Self {
        Self { user: user.into(), conversation: conversation.into(), operation: None, last: None }
    }

    setters! {
        /// Filters by operation.
        operation(operation: impl Into<String>) { operation = Some(operation.into()) }
        /// Returns only the last `count` steps.
        last(count: usize) { last = Some(count) }
    }
}

impl Conversations<'_> {
    pub fn save_steps(&self, steps: impl IntoIterator<Item = Step>) -> Result<()> {
        let limits = self.db.limits();
        let (mut by_user, mut writers) = (BTreeMap::new(), BTreeMap::new());
        for (position, mut step) in steps.into_iter().enumerate() {
            limits.check_count("steps", position + 1).map_err(Error::invalid)?;
            step.check(limits).map_err(|it| Error::invalid(format!("steps[{position}]: {it}")))?;
            self.db.check_user(&step.user)?;
            self.db.secrets().on_write().mask_object(&mut step.data);
            let users: &mut BTreeSet<_> = writers.entry(step.conversation.clone()).or_default();
            users.insert(step.user.clone());
            by_user.entry(step.user.clone()).or_insert_with(Vec::new).push(step);
        }
        for (conversation, users) in &writers {
            self.join(conversation, users)?;
        }
        for (user, steps) in by_user {
            let user = self.live_partition(&user, None)?;
            self.db.transact(|| Ok((Some(self.plan_steps(&user, &steps)?), ())))?;
        }
        Ok(())
    }

    pub fn steps(&self, query: &StepQuery) -> Result<Vec<Step>> {
        let StepQuery { user, conversation, operation, last } = query;
        let user = self.live_partition(user, Some(conversation))?;
        let range = KeyRange::prefix(&storage::conversation_prefix(conversation));
        let mut found = Vec::new();
        self.db.for_each_page(&user, STEPS, range, |records| {
            for record in records {
                let stored: StoredStep = storage::decode_json(record)?;
                if operation.is_none() || stored.step.operation == *operation {
                    found.push(stored);
                }
            }
            Ok(())
        })?;
        found.sort_by_key(|stored| (stored.step.index, stored.arrival));
        let earlier = last.map_or(0, |last| found.len().saturating_sub(last));
        Ok(found.into_iter().skip(earlier).map(|stored| stored.step).collect())
    }

    fn plan_steps(&self, user: &Partition, steps: &[Step]) -> Result<Batch> {
        let (db, mut batch) = (self.db, self.db.batch_in_epoch(user)?);
        let keys: Vec<_> =
            steps.iter().map(|it| storage::step_key(&it.conversation, &it.id)).collect();
        let records = db.get_many(user, STEPS, &keys)?;
        let mut arrivals = BTreeMap::new();
        let numbered = steps.iter().zip(self.db.arrivals(steps.len())..);
        for (((step, arrival), key), record) in numbered.zip(keys).zip(records) {
            let stored = record.as_ref().map(storage::decode_json::<StoredStep>).transpose()?;
            let arrival =
                *arrivals.entry(key.clone()).or_insert(stored.map_or(arrival, |it| it.arrival));
            batch.expect(STEPS, &*key, record.map(|record| record.version));
            let value = storage::encode_json(&StoredStep { step: step.clone(), arrival })?;
            batch.put(STEPS, key, value);
        }
        Ok(batch)
    }
}
