//! Makes and stores the vectors of queued texts.
//!
//! Only the store's own model does. Otherwise a process that still runs the old model would undo
//! a reindex as it went.

use remanent_store::{Batch, Collection, Condition, Partition, Record};

use super::Model;
use crate::Result;
use crate::engine::Engine;
use crate::layout::{
    self, FACT_VECTORS, FACTS, MESSAGES, StoredFact, UNEMBEDDED, UNEMBEDDED_FACTS, VECTORS,
};

/// A second or two of work, which is what a crash can waste.
const STEP_BYTES: usize = 96 << 10;

/// Records with text, their vectors and their queue, which all share keys.
pub(crate) struct Texts {
    pub records: Collection,
    pub vectors: Collection,
    pub queue: Collection,
    read: fn(&Partition, &Record) -> Result<String>,
}

pub(crate) static MESSAGE_TEXTS: Texts = Texts {
    records: MESSAGES,
    vectors: VECTORS,
    queue: UNEMBEDDED,
    read: |user, record| Ok(layout::decode_message(user, record)?.text),
};
pub(crate) static FACT_TEXTS: Texts = Texts {
    records: FACTS,
    vectors: FACT_VECTORS,
    queue: UNEMBEDDED_FACTS,
    read: |_, record| Ok(StoredFact::decode(&record.value)?.text),
};

impl Texts {
    /// Empty for a record that has gone or is damaged, so that it cannot block the queue.
    pub fn of(&self, user: &Partition, record: Option<&Record>) -> String {
        record.and_then(|record| (self.read)(user, record).ok()).unwrap_or_default()
    }
}

impl Engine {
    /// Embeds the first of the waiting items, and says how many.
    pub fn embed(
        &self,
        kind: &Texts,
        user: &Partition,
        waiting: &[Record],
        model: &Model,
    ) -> Result<usize> {
        let (mut keys, mut texts, mut bytes) = (Vec::new(), Vec::new(), 0);
        'reading: for chunk in waiting.chunks(32) {
            let chunk: Vec<&[u8]> = chunk.iter().map(|record| &*record.key).collect();
            let records = layout::get(&*self.store, user, kind.records, &chunk)?;
            for (key, record) in chunk.iter().zip(records) {
                let text = kind.of(user, record.as_ref());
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

        // A text may have been rewritten or forgotten meanwhile. Its vectors are then dropped.
        self.transact(|| {
            let epoch = self.store.head(user)?.epoch;
            let mut batch = Batch::new(user.clone());
            batch.conditions.push(Condition::Epoch(epoch));
            let current = layout::get(&*self.store, user, kind.records, &keys)?;
            let queued = layout::get(&*self.store, user, kind.queue, &keys)?;
            // A reindex that starts after this check queues the texts anew, and so conflicts.
            if self.adopt_model(model, false)?.is_some() {
                return Ok((None, waiting.len()));
            }
            let mut rewritten = None;
            for (at, (record, queued)) in current.into_iter().zip(queued).enumerate() {
                let (key, text, Some(queued)) = (keys[at], &texts[at], queued) else { continue };
                if kind.of(user, record.as_ref()) != *text {
                    rewritten.get_or_insert(at);
                    continue;
                }
                batch.expect(kind.records, key, record.map(|record| record.version));
                batch.expect(kind.queue, key, Some(queued.version));
                batch.delete(kind.queue, key);
                if !text.is_empty() {
                    let value = layout::encode_vectors(model.info().fingerprint, &vectors[at]);
                    batch.put(kind.vectors, key, value);
                }
            }
            Ok(((!batch.writes.is_empty()).then_some(batch), rewritten.unwrap_or(keys.len())))
        })
    }
}
