//! Embeds queued texts, and stores their vectors.
//!
//! Only the store's own model may do so. Otherwise a process that still runs the old model would
//! undo a reindex as it went.

use remanent_store::{Partition, Record};

use super::Pipeline;
use crate::inference::Model;
use crate::model::Result;
use crate::storage::{self, Texts};

/// A second or two of work, which is what a crash can waste.
const STEP_BYTES: usize = 96 << 10;

impl Pipeline {
    /// Embeds the first of the waiting items, and returns how many.
    pub(super) fn embed(
        &self,
        kind: &Texts,
        user: &Partition,
        waiting: &[Record],
        model: &Model,
    ) -> Result<usize> {
        let (mut keys, mut texts, mut bytes) = (Vec::new(), Vec::new(), 0);
        'reading: for chunk in waiting.chunks(32) {
            let chunk: Vec<&[u8]> = chunk.iter().map(|record| &*record.key).collect();
            let records = self.db.get_many(user, kind.records, &chunk)?;
            for (key, record) in chunk.iter().zip(records) {
                let text = kind.of(&self.db, user, record.as_ref());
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
        self.db.transact(|| {
            let mut batch = self.db.batch_in_epoch(user)?;
            let current = self.db.get_many(user, kind.records, &keys)?;
            let queued = self.db.get_many(user, kind.queue, &keys)?;
            // A reindex that starts after this check queues the texts again, and so conflicts.
            if self.models.adopt_model(model, false)?.is_some() {
                return Ok((None, waiting.len()));
            }
            let mut rewritten = None;
            for (at, (record, queued)) in current.into_iter().zip(queued).enumerate() {
                let (key, text, Some(queued)) = (keys[at], &texts[at], queued) else { continue };
                if kind.of(&self.db, user, record.as_ref()) != *text {
                    rewritten.get_or_insert(at);
                    continue;
                }
                batch.expect(kind.records, key, record.map(|record| record.version));
                batch.expect(kind.queue, key, Some(queued.version));
                batch.delete(kind.queue, key);
                if !text.trim().is_empty() {
                    let value = storage::encode_vectors(model.fingerprint(), &vectors[at]);
                    batch.put(kind.vectors, key, value);
                }
            }
            Ok((Some(batch), rewritten.unwrap_or(keys.len())))
        })
    }
}
