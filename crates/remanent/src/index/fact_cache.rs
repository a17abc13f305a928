//! One user's facts in memory, kept up to date with the store.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use remanent_facts::{FactIndex, Labels, ParsedFact};
use remanent_search::Index;
use remanent_store::{Head, Partition, Record};

use super::{Cursor, Labeller, Update, fact_document};
use crate::model::{AsOf, Fact, Result};
use crate::storage::{self, Db, FACT_VECTORS, FACTS, FactKey, FactScope, StoredFact};

/// A fact's size without its strings: its record, and its entries in the maps.
const OVERHEAD_BYTES: usize = size_of::<StoredFact>() + 250;

#[derive(Default)]
pub(crate) struct FactCache {
    /// The searchable facts. It is empty until a sync asks for `indexed`.
    pub index: Index,
    is_indexed: bool,
    facts: BTreeMap<FactKey, Arc<StoredFact>>,
    /// A hash of each source's identity, and its fact.
    by_source: BTreeSet<(u64, FactKey)>,
    hasher: RandomState,
    /// Only consolidation needs these, so they are parsed on demand.
    parsed_facts: HashMap<FactScope, FactIndex>,
    unparsed: BTreeSet<FactKey>,
    cursor: Cursor,
    /// The model whose vectors are loaded.
    fingerprint: Option<u64>,
    bytes: usize,
}

impl FactCache {
    /// Whether it holds everything up to `head`, with a model's vectors if one is named.
    pub fn is_up_to_date(&self, head: Head, fingerprint: Option<u64>, indexed: bool) -> bool {
        self.cursor.has_reached(head)
            && (self.is_indexed || !indexed)
            && fingerprint.is_none_or(|_| self.fingerprint == fingerprint)
    }

    /// Applies the change log, or reloads everything after an erasure or if the log was trimmed.
    pub fn sync(
        &mut self,
        db: &Db,
        user: &Partition,
        fingerprint: Option<u64>,
        indexed: bool,
    ) -> Result<()> {
        if indexed && !std::mem::replace(&mut self.is_indexed, true) {
            for (&key, fact) in self.facts.iter().filter(|(_, fact)| fact.is_searchable()) {
                let text = db.secrets().mask(&fact.text);
                self.index.insert(fact_document(key, fact, &text, Labeller::Local));
            }
        }
        let (update, cursor) = self.cursor.next(db, user)?;
        match update {
            Update::Apply(changed) if !self.index.is_fragmented() => {
                for keys in changed.of(&[FACTS, FACT_VECTORS]).chunks(500) {
                    self.apply(db, user, keys)?;
                }
            }
            _ => {
                *self = Self { is_indexed: self.is_indexed, ..Self::default() };
                db.for_each(user, FACTS, |record| self.insert(db, record))?;
            }
        }
        self.cursor = cursor;
        if let Some(wanted) = fingerprint.filter(|_| self.fingerprint != fingerprint) {
            db.for_each(user, FACT_VECTORS, |record| self.set_vectors(record, wanted))?;
            self.fingerprint = fingerprint;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    pub fn get(&self, key: FactKey) -> Option<&Arc<StoredFact>> {
        self.facts.get(&key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FactKey, &Arc<StoredFact>)> {
        self.facts.iter().map(|(&key, fact)| (key, fact))
    }

    /// The facts that have a message among their sources.
    pub fn said_in(
        &self,
        conversation: &str,
        id: &str,
    ) -> impl Iterator<Item = (FactKey, &Arc<StoredFact>)> {
        let hash = self.source_hash(conversation, id);
        let entries = self.by_source.range((hash, FactKey(0))..=(hash, FactKey(u128::MAX)));
        entries
            .filter_map(|&(_, key)| Some((key, self.get(key)?)))
            .filter(move |(_, fact)| fact.sources.iter().any(|source| source.is(conversation, id)))
    }

    pub fn to_fact(&self, user: &str, key: FactKey, fact: &StoredFact, at: AsOf) -> Fact {
        let evidence = fact.evidence.iter().filter_map(|&key| self.get(key));
        fact.to_fact(user, key, evidence.map(|fact| &**fact), at)
    }

    /// The facts that wait to be parsed, and have no stored labels.
    pub fn unlabelled(&self) -> Vec<(FactKey, Arc<StoredFact>)> {
        let facts = self.unparsed.iter().filter_map(|&key| Some((key, self.get(key)?)));
        facts.filter(|(_, it)| it.labels.is_none()).map(|(key, it)| (key, Arc::clone(it))).collect()
    }

    /// Parses the facts that have not been parsed yet, for [`Self::parsed_facts`].
    pub fn parse_new(&mut self, labels: &HashMap<FactKey, Labels>) {
        for key in std::mem::take(&mut self.unparsed) {
            let Some(fact) = self.facts.get(&key) else { continue };
            let made = labels.get(&key).filter(|labels| labels.are_for(&fact.text));
            let parsed = ParsedFact::new(&fact.text, &fact.subject, fact.labels.as_ref().or(made));
            self.parsed_facts.entry(fact.scope()).or_default().insert(key.0, parsed.into());
        }
    }

    pub fn parsed_facts(&self, scope: &FactScope) -> Option<&FactIndex> {
        self.parsed_facts.get(scope)
    }

    pub fn parsed(&self, scope: &FactScope, key: FactKey) -> Option<&Arc<ParsedFact>> {
        self.parsed_facts(scope)?.get(key.0)
    }

    /// Its approximate size in memory.
    pub fn bytes(&self) -> usize {
        self.bytes
            + self.index.bytes()
            + self.parsed_facts.values().map(FactIndex::bytes).sum::<usize>()
    }

    fn source_hash(&self, conversation: &str, id: &str) -> u64 {
        self.hasher.hash_one((conversation, id))
    }

    fn apply(&mut self, db: &Db, user: &Partition, keys: &[&[u8]]) -> Result<()> {
        for (key, record) in keys.iter().zip(db.get_many(user, FACTS, keys)?) {
            self.remove(FactKey::decode(key)?);
            record.iter().try_for_each(|record| self.insert(db, record))?;
        }
        let Some(fingerprint) = self.fingerprint else { return Ok(()) };
        let vectors = db.get_many(user, FACT_VECTORS, keys)?;
        vectors.iter().flatten().try_for_each(|record| self.set_vectors(record, fingerprint))
    }

    fn insert(&mut self, db: &Db, record: &Record) -> Result<()> {
        let key = FactKey::decode(&record.key)?;
        // One damaged fact must not take recall down. `Memory::check` reports it.
        let Ok(fact) = StoredFact::decode(&record.value) else { return Ok(()) };
        for source in &fact.sources {
            self.by_source.insert((self.source_hash(&source.conversation, &source.id), key));
        }
        if !fact.is_old_wording() && !fact.is_insight() {
            self.unparsed.insert(key);
        }
        if self.is_indexed && fact.is_searchable() {
            let text = db.secrets().mask(&fact.text);
            self.index.insert(fact_document(key, &fact, &text, Labeller::Local));
        }
        self.bytes += size(&fact);
        self.facts.insert(key, Arc::new(fact));
        Ok(())
    }

    fn remove(&mut self, key: FactKey) {
        let Some(fact) = self.facts.remove(&key) else { return };
        for source in &fact.sources {
            self.by_source.remove(&(self.source_hash(&source.conversation, &source.id), key));
        }
        if let Some(known) = self.parsed_facts.get_mut(&fact.scope()) {
            known.remove(key.0);
        }
        self.index.remove(key.0);
        self.bytes -= size(&fact);
    }

    fn set_vectors(&mut self, record: &Record, fingerprint: u64) -> Result<()> {
        if let Some(vectors) = storage::decode_vectors(&record.value, fingerprint) {
            self.index.set_vectors(FactKey::decode(&record.key)?.0, &vectors);
        }
        Ok(())
    }

    /// An insight that quotes facts is out of date as soon as one of them is.
    pub fn has_stale_quote(&self, fact: &StoredFact, at: AsOf) -> bool {
        let is_stale = |&key: &FactKey| self.holding(key, at).is_none();
        fact.is_quoting_insight() && fact.evidence.iter().any(is_stale)
    }

    fn holding(&self, key: FactKey, at: AsOf) -> Option<&Arc<StoredFact>> {
        let has_lapsed = |fact: &StoredFact| {
            fact.labels.as_ref().is_some_and(|it| fact.has_lapsed(it.kind(), at))
        };
        self.get(key).filter(|fact| fact.holds_at(at) && !has_lapsed(fact))
    }

    /// A fact as of a time. A quoting insight drops the facts that no longer hold, and is `None` if
    /// none is left. This is done on read, since no write happens when a fact expires.
    pub fn requoted(&self, fact: &Arc<StoredFact>, at: AsOf) -> Option<Arc<StoredFact>> {
        if !self.has_stale_quote(fact, at) {
            return Some(Arc::clone(fact));
        }
        let holding = |&key: &FactKey| Some((key, self.holding(key, at)?));
        let (evidence, quoted): (Vec<_>, Vec<&Arc<_>>) =
            fact.evidence.iter().filter_map(holding).unzip();
        let line =
            storage::profile_line(fact.attribute.as_deref()?, quoted.iter().map(|it| &***it));
        let text = fact.text.strip_suffix(fact.value())?.to_owned() + &line;
        let dates = fact.dates.iter().filter(|it| text.contains(&it.text)).cloned().collect();
        let fact = StoredFact { text, dates, evidence, ..(**fact).clone() };
        (!line.is_empty()).then(|| Arc::new(fact))
    }
}

fn size(fact: &StoredFact) -> usize {
    OVERHEAD_BYTES + fact.text.len() + 200 * fact.sources.len() + 16 * fact.evidence.len()
}
