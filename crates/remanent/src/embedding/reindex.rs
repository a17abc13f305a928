//! Makes again whatever was derived from messages and is missing or out of date.

use remanent_store::{Batch, Condition, KeyRange, Partition};
use serde::Serialize;

use crate::engine::Engine;
use crate::layout::{self, MESSAGES, UNEMBEDDED, VECTORS};
use crate::transcript::dates_in;
use crate::{Error, ErrorKind, Memory, Result};

/// What [`Memory::reindex`] did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reindexed {
    /// The model that the store now uses.
    pub model: String,
    /// How many messages were looked at.
    pub messages: u64,
    /// How many of them were given new vectors.
    pub embedded: u64,
}

impl Memory {
    /// Moves the whole store, for every tenant, to the model in use: it embeds each message that
    /// lacks that model's vectors, and resolves dates again.
    ///
    /// Recall works meanwhile. If it is interrupted, running it again does only what is left.
    pub fn reindex(&self) -> Result<Reindexed> {
        let engine = &self.engine;
        let model = engine.model()?;
        engine.adopt_model(model, true)?;
        let mut done = Reindexed { model: model.info().name.clone(), messages: 0, embedded: 0 };
        engine.for_each_user(None, |user| {
            layout::for_each_page(&*engine.store, user, MESSAGES, KeyRange::default(), |records| {
                let keys: Vec<&[u8]> = records.iter().map(|record| &*record.key).collect();
                done.messages += keys.len() as u64;
                done.embedded +=
                    engine.transact(|| plan(engine, user, &keys, model.info().fingerprint))?;
                Ok(())
            })
        })?;
        if self.settle_users(&engine.store.backlog(UNEMBEDDED)?)?.is_empty() {
            return Ok(done);
        }
        Err(Error::new(ErrorKind::Model, "another reindex has moved the store to another model"))
    }
}

/// Queues the messages that lack the model's vectors, and counts them.
fn plan(
    engine: &Engine,
    user: &Partition,
    keys: &[&[u8]],
    fingerprint: u64,
) -> Result<(Option<Batch>, u64)> {
    let mut batch = Batch::new(user.clone());
    batch.conditions.push(Condition::Epoch(engine.store.head(user)?.epoch));
    let messages = layout::get(&*engine.store, user, MESSAGES, keys)?;
    let vectors = layout::get(&*engine.store, user, VECTORS, keys)?;
    let mut queued = 0;
    for (record, vectors) in messages.iter().zip(vectors) {
        let Some(record) = record else { continue };
        let mut message = layout::decode_message(user, record)?;
        batch.expect(MESSAGES, &*record.key, Some(record.version));
        let is_embedded = vectors
            .is_some_and(|vectors| layout::decode_vectors(&vectors.value, fingerprint).is_some());
        if !is_embedded && !message.text.trim().is_empty() {
            batch.put(UNEMBEDDED, &*record.key, []);
            queued += 1;
        }
        let dates = dates_in(&message.text, message.time);
        if dates != message.dates {
            message.dates = dates;
            batch.put(MESSAGES, &*record.key, layout::encode_message(&message)?);
        }
    }
    Ok(((!batch.writes.is_empty()).then_some(batch), queued))
}
