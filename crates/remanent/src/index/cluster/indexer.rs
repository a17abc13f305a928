//! Sends a user's changes to the index.
//!
//! The position in the change log is kept in the index itself, and written last. So an interrupted
//! update restarts from the same place, and a lost index is rebuilt.

use remanent_search::cluster::{DocumentKind, UserSpace, Writer};
use remanent_store::{Head, KeyRange, Partition, Record, Store};

use super::{OpenIndex, SearchEngine};
use crate::index::{ChangedKeys, Cursor, Labeller, Update, document, fact_document};
use crate::model::{Error, ErrorKind, Result, Stage};
use crate::storage::{
    self, FACT_TEXTS, FactKey, MESSAGE_TEXTS, MessageKey, StoredFact, Texts, UNINDEXED,
    UNINDEXED_KEY,
};

static KINDS: [(DocumentKind, &Texts); 2] =
    [(DocumentKind::Messages, &MESSAGE_TEXTS), (DocumentKind::Facts, &FACT_TEXTS)];

impl SearchEngine {
    /// Updates the index, and removes the user from the backlog.
    pub fn sync(&self, user: &Partition, awaited: bool) -> Result<()> {
        let mut batch = self.db.batch_in_epoch(user)?;
        if let Some(mark) = self.db.get_one(user, UNINDEXED, UNINDEXED_KEY)? {
            batch.expect(UNINDEXED, UNINDEXED_KEY, Some(mark.version));
            batch.delete(UNINDEXED, UNINDEXED_KEY);
        }
        self.with_index(|open| open.update(user, awaited))?;
        self.db.commit_unless_changed(batch)
    }
}

impl OpenIndex {
    /// Brings the index up to the user's head, and returns that. If it is `awaited`, searches see
    /// it all at once.
    pub fn update(&self, user: &Partition, awaited: bool) -> Result<Head> {
        loop {
            let (head, lag) = self.lag(user)?;
            let space = self.space(user, head.epoch);
            let (open, space, writer) = (self, &space, space.writer(head.version));
            let mut indexer =
                Indexer { open, user, head, space, writer, awaited, done: 0, total: 0 };
            let result = match lag {
                None => return Ok(head),
                Some(Update::Apply(changed)) => indexer.changes(&changed),
                Some(Update::Reload) => indexer.everything(),
            };
            let result = result.and_then(|()| Ok(indexer.writer.finish(awaited)?));
            if self.db.head(user)?.epoch == head.epoch {
                return result.map(|()| head);
            }
            // An erasure ran meanwhile, and may have cleared the index before the last write.
            self.purge(user)?;
        }
    }

    /// The user's head, and what the index lacks up to there, if anything.
    pub(super) fn lag(&self, user: &Partition) -> Result<(Head, Option<Update>)> {
        let head = self.db.head(user)?;
        if head.epoch == 0 {
            return Ok((head, None));
        }
        let Some(version) = self.space(user, head.epoch).position()? else {
            return Ok((head, Some(Update::Reload)));
        };
        let (update, Cursor(latest)) = Cursor(Head { version, ..head }).next(&self.db, user)?;
        if latest.epoch == head.epoch && latest.version < version {
            let text = "the search index is ahead of the store, as it is after a backup is restored: \
                        run `remanent reindex`";
            return Err(Error::new(ErrorKind::Store, text));
        }
        Ok((latest, Some(update).filter(|update| latest.epoch != 0 && !update.is_empty())))
    }
}

struct Indexer<'a> {
    open: &'a OpenIndex,
    user: &'a Partition,
    /// Records may be newer than this. They are then sent again, under a later version.
    head: Head,
    space: &'a UserSpace<'a>,
    writer: Writer<'a>,
    awaited: bool,
    done: u64,
    total: u64,
}

impl Indexer<'_> {
    fn everything(&mut self) -> Result<()> {
        let (db, user) = (&self.open.db, self.user);
        for (_, texts) in &KINDS {
            self.total += db.count(user, texts.records)?;
        }
        for &(kind, texts) in &KINDS {
            db.for_each_page(user, texts.records, KeyRange::default(), |records| {
                let keys: Vec<_> = records.iter().map(|record| &record.key).collect();
                let vectors = db.get_many(user, texts.vectors, &keys)?;
                for (record, vectors) in records.iter().zip(vectors) {
                    self.put(kind, record, vectors)?;
                    self.advance()?;
                }
                Ok(())
            })?;
        }
        self.flush()?;
        Ok(self.writer.delete_stale()?)
    }

    fn changes(&mut self, changed: &ChangedKeys) -> Result<()> {
        let (db, user) = (&self.open.db, self.user);
        let changed = KINDS.map(|(_, texts)| changed.of(&[texts.records, texts.vectors]));
        self.total = changed.iter().map(|keys| keys.len() as u64).sum();
        for (&(kind, texts), keys) in KINDS.iter().zip(&changed) {
            for keys in keys.chunks(500) {
                let records = db.get_many(user, texts.records, keys)?;
                let vectors = db.get_many(user, texts.vectors, keys)?;
                for ((key, record), vectors) in keys.iter().zip(records).zip(vectors) {
                    if record.map(|it| self.put(kind, &it, vectors)).transpose()? != Some(true) {
                        self.writer.delete(kind, MessageKey::decode(key)?.number());
                    }
                    self.advance()?;
                }
            }
        }
        self.flush()
    }

    /// Returns false if the record is not searchable. [`Memory::check`](crate::Memory::check)
    /// reports a damaged one.
    fn put(
        &mut self,
        kind: DocumentKind,
        record: &Record,
        vectors: Option<Record>,
    ) -> Result<bool> {
        let labeller = Labeller::Keyed(&self.space.digests);
        let db = &self.open.db;
        let (message, fact, text);
        let document = match kind {
            DocumentKind::Messages => {
                message = storage::decode_message(self.user, record).ok().map(|it| db.sanitise(it));
                let key = MessageKey::decode(&record.key)?;
                message.as_ref().map(|message| document(key, message, labeller))
            }
            DocumentKind::Facts => {
                fact = StoredFact::decode(&record.value).ok().filter(StoredFact::is_searchable);
                let key = FactKey::decode(&record.key)?;
                text = db.secrets().mask(fact.as_ref().map_or("", |fact| &fact.text));
                fact.as_ref().map(|fact| fact_document(key, fact, &text, labeller))
            }
        };
        let Some(document) = document.filter(|it| it.is_searchable()) else { return Ok(false) };
        let vectors = vectors.and_then(|record| storage::decode_any_vectors(&record.value));
        self.writer.put(kind, &document, vectors.as_ref().map(|(model, it)| (*model, &it[..])))?;
        Ok(true)
    }

    fn advance(&mut self) -> Result<()> {
        self.done += 1;
        if self.writer.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.open.db.head(self.user)?.epoch != self.head.epoch {
            return Err(Error::new(ErrorKind::ConditionFailed, "the user was erased meanwhile"));
        }
        self.writer.flush()?;
        if self.awaited {
            let total = self.total.max(self.done);
            self.open.progress.report(Stage::Indexing, "", self.done, Some(total));
        }
        Ok(())
    }
}
