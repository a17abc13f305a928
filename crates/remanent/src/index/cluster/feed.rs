//! Sends a user's changes to the index.
//!
//! The position in the change log is kept in the index itself, and written last. So a feed that is
//! cut short starts again from the same place, and an index that is lost is filled again.

use std::collections::BTreeSet;

use remanent_search::cluster::{Shelf, UserSpace, Writer};
use remanent_store::{Batch, Change, Condition, Head, KeyRange, Partition, Record, Write};

use super::{OpenIndex, SearchEngine};
use crate::index::{Labeller, document, fact_document};
use crate::model::{Error, ErrorKind, Result, Stage};
use crate::storage::{
    self, Engine, FACT_TEXTS, FactKey, MESSAGE_TEXTS, MessageKey, StoredFact, Texts, UNINDEXED,
};

const MARK: &str = "changes";
static SHELVES: [(Shelf, &Texts); 2] =
    [(Shelf::Messages, &MESSAGE_TEXTS), (Shelf::Facts, &FACT_TEXTS)];

/// Whether the index is made from a collection.
pub(crate) fn is_indexed(collection: &str) -> bool {
    SHELVES.iter().any(|(_, texts)| holds(texts, collection))
}

fn holds(texts: &Texts, collection: &str) -> bool {
    texts.records.name == collection || texts.vectors.name == collection
}

/// Has a batch that bears on the index put its user in the backlog.
pub(crate) fn mark_unindexed(batch: &mut Batch) {
    let bears = |write: &Write| {
        let (Write::Put { collection, .. } | Write::Delete { collection, .. }) = write;
        is_indexed(collection.name)
    };
    if !batch.partition.user.is_empty() && (batch.erases || batch.writes.iter().any(bears)) {
        batch.put(UNINDEXED, MARK, []);
    }
}

/// What the index lacks of a user.
pub(super) enum Lag {
    None,
    Changes(Vec<Change>),
    Everything,
}

impl SearchEngine {
    /// Feeds the index, and takes the user out of the backlog.
    pub fn catch_up(&self, engine: &Engine, user: &Partition, awaited: bool) -> Result<()> {
        let mut batch = Batch::new(user.clone());
        batch.conditions.push(Condition::Epoch(engine.store.head(user)?.epoch));
        if let Some(mark) = storage::get_one(&*engine.store, user, UNINDEXED, MARK)? {
            batch.expect(UNINDEXED, MARK, Some(mark.version));
            batch.delete(UNINDEXED, MARK);
        }
        self.with_index(engine, |open| open.feed(engine, user, awaited))?;
        engine.commit_unless_changed(batch)
    }
}

impl OpenIndex {
    /// Brings the index up to the user's head, and returns that. If it is `awaited`, searches see
    /// it all at once.
    pub fn feed(&self, engine: &Engine, user: &Partition, awaited: bool) -> Result<Head> {
        loop {
            let (head, lag) = self.lag(engine, user)?;
            let space = self.space(user, head.epoch);
            let writer = space.writer(head.version);
            let mut feed =
                Feed { engine, user, head, space: &space, writer, awaited, done: 0, total: 0 };
            let fed = match lag {
                Lag::None => return Ok(head),
                Lag::Changes(changes) => feed.changes(&changes),
                Lag::Everything => feed.everything(),
            };
            let fed = fed.and_then(|()| Ok(feed.writer.finish(awaited)?));
            if engine.store.head(user)?.epoch == head.epoch {
                return fed.map(|()| head);
            }
            // An erasure has come between, and may have cleared the index before the last write.
            self.purge(engine, user)?;
        }
    }

    pub(super) fn lag(&self, engine: &Engine, user: &Partition) -> Result<(Head, Lag)> {
        let head = engine.store.head(user)?;
        if head.epoch == 0 {
            return Ok((head, Lag::None));
        }
        let Some(version) = self.space(user, head.epoch).position()? else {
            return Ok((head, Lag::Everything));
        };
        let changes = engine.store.changes(user, Head { version, ..head })?;
        if changes.head.epoch == head.epoch && changes.head.version < version {
            let text = "the search index is ahead of the store, as it is after a backup is restored: \
                        run `remanent reindex`";
            return Err(Error::new(ErrorKind::Store, text));
        }
        let lag = match changes.keys {
            Some(keys) if keys.iter().any(|key| is_indexed(&key.collection)) => Lag::Changes(keys),
            None if changes.head.epoch != 0 => Lag::Everything,
            _ => Lag::None,
        };
        Ok((changes.head, lag))
    }
}

struct Feed<'a> {
    engine: &'a Engine,
    user: &'a Partition,
    /// Records may be newer than this. They are then sent again, under a later version.
    head: Head,
    space: &'a UserSpace<'a>,
    writer: Writer<'a>,
    awaited: bool,
    done: u64,
    total: u64,
}

impl Feed<'_> {
    fn everything(&mut self) -> Result<()> {
        let (store, user) = (&*self.engine.store, self.user);
        for (_, texts) in &SHELVES {
            self.total += store.count(user, texts.records)?;
        }
        for &(shelf, texts) in &SHELVES {
            storage::for_each_page(store, user, texts.records, KeyRange::default(), |records| {
                let keys: Vec<_> = records.iter().map(|record| &record.key).collect();
                for (record, vectors) in
                    records.iter().zip(storage::get(store, user, texts.vectors, &keys)?)
                {
                    self.put(shelf, record, vectors)?;
                    self.advance()?;
                }
                Ok(())
            })?;
        }
        self.flush()?;
        Ok(self.writer.sweep()?)
    }

    fn changes(&mut self, changes: &[Change]) -> Result<()> {
        let (store, user) = (&*self.engine.store, self.user);
        let changed = SHELVES.map(|(_, texts)| {
            let own = changes.iter().filter(|change| holds(texts, &change.collection));
            Vec::from_iter(BTreeSet::from_iter(own.map(|change| &*change.key)))
        });
        self.total = changed.iter().map(|keys| keys.len() as u64).sum();
        for (&(shelf, texts), keys) in SHELVES.iter().zip(&changed) {
            for keys in keys.chunks(500) {
                let records = storage::get(store, user, texts.records, keys)?;
                let vectors = storage::get(store, user, texts.vectors, keys)?;
                for ((key, record), vectors) in keys.iter().zip(records).zip(vectors) {
                    if record.map(|it| self.put(shelf, &it, vectors)).transpose()? != Some(true) {
                        self.writer.delete(shelf, MessageKey::decode(key)?.number());
                    }
                    self.advance()?;
                }
            }
        }
        self.flush()
    }

    /// False if it is not one that recall can find. [`Memory::check`](crate::Memory::check) reports
    /// a damaged one.
    fn put(&mut self, shelf: Shelf, record: &Record, vectors: Option<Record>) -> Result<bool> {
        let labeller = Labeller::Keyed(&self.space.digests);
        let (message, fact);
        let document = match shelf {
            Shelf::Messages => {
                message = storage::decode_message(self.user, record).ok();
                let key = MessageKey::decode(&record.key)?;
                message.as_ref().map(|message| document(key, message, labeller))
            }
            Shelf::Facts => {
                fact = StoredFact::decode(&record.value).ok().filter(StoredFact::is_searchable);
                let key = FactKey::decode(&record.key)?;
                fact.as_ref().map(|fact| fact_document(key, fact, labeller))
            }
        };
        let Some(document) = document.filter(|it| it.is_searchable()) else { return Ok(false) };
        let vectors = vectors.and_then(|record| storage::decode_any_vectors(&record.value));
        self.writer.put(shelf, &document, vectors.as_ref().map(|(model, it)| (*model, &it[..])))?;
        Ok(true)
    }

    fn advance(&mut self) -> Result<()> {
        self.done += 1;
        if self.writer.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.engine.store.head(self.user)?.epoch != self.head.epoch {
            return Err(Error::new(ErrorKind::ConditionFailed, "the user was erased meanwhile"));
        }
        self.writer.flush()?;
        if self.awaited {
            let total = self.total.max(self.done);
            self.engine.options.progress.report(Stage::Indexing, "", self.done, Some(total));
        }
        Ok(())
    }
}
