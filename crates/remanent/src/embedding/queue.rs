//! Works through the messages that wait for vectors.
//!
//! A message enters the queue in the batch that stores it, and leaves in the batch that stores its
//! vectors. So the work resumes after a crash, and is safe to repeat.
//!
//! Only the store's own model takes from the queue. Otherwise a process that still runs the old
//! model would undo a reindex as it went.

use std::time::Duration;

use remanent_store::{Batch, Condition, KeyRange, Lease, Order, Partition, Record};

use super::Model;
use crate::engine::Engine;
use crate::layout::{self, MESSAGES, UNEMBEDDED, VECTORS};
use crate::{Memory, Notice, Result, Stage};

const STEP_MESSAGES: usize = 512;
/// A second or two of work, which is what a crash can waste.
const STEP_BYTES: usize = 96 << 10;
/// The lease only saves doing work twice; the batch's conditions keep it correct.
const LEASE_TIME: Duration = Duration::from_secs(10);
const WAIT_FOR_OTHERS: Duration = Duration::from_millis(25);

pub(super) enum Step {
    /// Nothing waits.
    Idle,
    /// Another worker has the user.
    Taken,
    /// The store has another model.
    Refused(Notice),
    /// So many messages left the queue.
    Embedded(u64),
}

impl Memory {
    /// Finishes the work that follows a write, for one user or for all, so that their messages can
    /// be recalled by meaning. Without the store's model it leaves the work waiting, and says so.
    pub fn settle(&self, user: Option<&str>) -> Result<Vec<Notice>> {
        let mut users = match user {
            Some(user) => vec![self.partition(user)?],
            None => self.engine.store.backlog(UNEMBEDDED)?,
        };
        users.retain(|partition| *partition.tenant == *self.tenant);
        self.settle_users(&users)
    }

    pub(crate) fn settle_users(&self, users: &[Partition]) -> Result<Vec<Notice>> {
        let engine = &self.engine;
        let waiting = users
            .iter()
            .map(|user| engine.store.count(user, UNEMBEDDED))
            .collect::<Result<Vec<_>, _>>()?;
        let total = waiting.iter().sum();
        if total == 0 {
            return Ok(Vec::new());
        }
        let model = match engine.model() {
            Ok(model) => model,
            Err(cause) => return Ok(vec![Notice::keywords_only(cause)]),
        };
        let mut done = 0;
        for (user, &waiting) in users.iter().zip(&waiting).filter(|&(_, &waiting)| waiting > 0) {
            // Messages that keep arriving must not keep the caller for ever.
            let last = engine
                .store
                .scan(user, UNEMBEDDED, &KeyRange::default(), Order::Descending, 1)?
                .pop();
            let range = KeyRange {
                start: Vec::new(),
                end: Some(last.map_or(Vec::new(), |last| [last.key, vec![0]].concat())),
            };
            let mut embedded = 0;
            loop {
                engine.options.progress.report(
                    Stage::Embedding,
                    "",
                    done + waiting.min(embedded),
                    Some(total),
                );
                match engine.embed_step(user, &range, model)? {
                    Step::Idle => break,
                    Step::Taken => std::thread::sleep(WAIT_FOR_OTHERS),
                    Step::Refused(notice) => return Ok(vec![notice]),
                    Step::Embedded(count) => embedded += count,
                }
            }
            done += waiting;
        }
        engine.options.progress.report(Stage::Embedding, "", total, Some(total));
        Ok(Vec::new())
    }
}

impl Engine {
    /// Embeds the first few of a user's waiting messages whose keys are in `range`.
    pub(super) fn embed_step(
        &self,
        user: &Partition,
        range: &KeyRange,
        model: &Model,
    ) -> Result<Step> {
        let waiting = |limit| self.store.scan(user, UNEMBEDDED, range, Order::Ascending, limit);
        if waiting(1)?.is_empty() {
            return Ok(Step::Idle);
        }
        if let Some(notice) = self.adopt_model(model, false)? {
            return Ok(Step::Refused(notice));
        }
        let lease = Lease { name: "embed", holder: uuid::Uuid::new_v4().as_u64_pair().1 };
        if !self.store.acquire(user, lease, LEASE_TIME)? {
            return Ok(Step::Taken);
        }
        let embedded = waiting(STEP_MESSAGES)
            .map_err(Into::into)
            .and_then(|waiting| self.embed(user, &waiting, model));
        self.store.release(user, lease)?;
        embedded.map(Step::Embedded)
    }

    fn embed(&self, user: &Partition, waiting: &[Record], model: &Model) -> Result<u64> {
        let (mut keys, mut texts, mut bytes) = (Vec::new(), Vec::new(), 0);
        'reading: for chunk in waiting.chunks(32) {
            let chunk: Vec<&[u8]> = chunk.iter().map(|record| &*record.key).collect();
            for (key, record) in
                chunk.iter().zip(layout::get(&*self.store, user, MESSAGES, &chunk)?)
            {
                let text = text_of(user, record.as_ref());
                bytes += text.len();
                keys.push(*key);
                texts.push(text);
                if bytes >= STEP_BYTES {
                    break 'reading;
                }
            }
        }
        let vectors =
            model.embed_messages(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;

        // A message may have been rewritten or forgotten meanwhile. Its vectors are then dropped.
        self.transact(|| {
            let epoch = self.store.head(user)?.epoch;
            let mut batch = Batch::new(user.clone());
            batch.conditions.push(Condition::Epoch(epoch));
            let mut count = 0;
            let current = layout::get(&*self.store, user, MESSAGES, &keys)?;
            let queued = layout::get(&*self.store, user, UNEMBEDDED, &keys)?;
            // A reindex that starts after this check queues the messages anew, and so conflicts.
            if self.adopt_model(model, false)?.is_some() {
                return Ok((None, 0));
            }
            for (at, (record, queued)) in current.into_iter().zip(queued).enumerate() {
                let (key, text) = (keys[at], &texts[at]);
                let Some(queued) = queued.filter(|_| text_of(user, record.as_ref()) == *text)
                else {
                    continue;
                };
                batch.expect(MESSAGES, key, record.map(|record| record.version));
                batch.expect(UNEMBEDDED, key, Some(queued.version));
                batch.delete(UNEMBEDDED, key);
                if !text.is_empty() {
                    let value = layout::encode_vectors(model.info().fingerprint, &vectors[at]);
                    batch.put(VECTORS, key, value);
                }
                count += 1;
            }
            Ok(((count > 0).then_some(batch), count))
        })
    }
}

/// Empty for a message that has gone or is damaged, so that it cannot block the queue.
fn text_of(user: &Partition, record: Option<&Record>) -> String {
    record
        .and_then(|record| layout::decode_message(user, record).ok())
        .map(|message| message.text)
        .unwrap_or_default()
}
