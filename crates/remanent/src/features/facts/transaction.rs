//! Changes to one user's facts, gathered in memory and committed as one batch.
//!
//! Every such batch expects and rewrites the user's revision record. So writers are serialised
//! without a lock, and one that has read stale facts gets a conflict.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use parking_lot::RwLockReadGuard;
use remanent_facts::{FactIndex, Labels, ParsedFact, Reader};
use remanent_search::Embedding;
use remanent_store::{Batch, Condition, Partition, Store};

use super::Facts;
use super::supersession::is_retimed;
use crate::index::{FactCache, UserCache};
use crate::inference::Model;
use crate::model::{
    AsOf, Cause, DateRange, Fact, FactKind, Message, Result, Time, dates_in_order, dates_like,
};
use crate::storage::{
    self, FACT_REVISION, FACT_STATE, FACT_VECTORS, FACTS, FactKey, FactScope, Source, StoredFact,
    Supersession, UNEMBEDDED_FACTS,
};

pub(crate) type KeyedFact = (FactKey, Arc<StoredFact>);

/// `None` stands for a fact that is erased.
type Changes = BTreeMap<FactKey, Option<Arc<StoredFact>>>;

pub(crate) struct FactTransaction<'a> {
    pub facts: Facts<'a>,
    pub user: Partition,
    /// The store's model, if it is wanted and available.
    pub model: Option<&'a Model>,
    pub now: Time,
    /// Whether it may load a model.
    has_models: bool,
    cached: Arc<UserCache>,
    epoch: u64,
    revision: Option<u64>,
    /// What will be written.
    staged: Changes,
    /// Later changes, which are dropped unless they are staged.
    unstaged: Changes,
    /// New vectors, each with the text that it was made from.
    vectors: HashMap<FactKey, (String, Vec<f32>)>,
    /// New facts that have not been compared with the others.
    pub(super) unreconciled: Vec<FactKey>,
    /// The parsed forms of the new facts that have been compared.
    pub(super) parsed_facts: HashMap<FactScope, FactIndex>,
}

impl<'a> FactTransaction<'a> {
    /// A transaction that loads no model. Any new text waits for its vector.
    pub fn without_model(facts: Facts<'a>, user: &Partition) -> Result<Self> {
        Self::begin(facts, user, None, false)
    }

    pub fn new(facts: Facts<'a>, user: &Partition) -> Result<Self> {
        Self::begin(facts, user, facts.models.store_model()?, true)
    }

    fn begin(
        facts: Facts<'a>,
        user: &Partition,
        model: Option<&'a Model>,
        indexed: bool,
    ) -> Result<Self> {
        // In this order, whatever is newer than the revision makes the commit fail.
        let revision = facts.db.get_one(user, FACT_STATE, FACT_REVISION)?;
        let head = facts.db.head(user)?;
        // A revision beyond the head is from before an erasure, and its number may be reused.
        let revision = revision.map(|record| record.version).filter(|&it| it <= head.version);
        let cached = facts.indexes.cached(user, head);
        facts.indexes.sync_facts(user, head, &cached, model, indexed)?;
        Ok(Self {
            facts,
            user: user.clone(),
            model,
            now: facts.db.now(),
            has_models: indexed,
            cached,
            epoch: head.epoch,
            revision,
            staged: Changes::new(),
            unstaged: Changes::new(),
            vectors: HashMap::new(),
            unreconciled: Vec::new(),
            parsed_facts: HashMap::new(),
        })
    }

    /// The facts as they are stored. Release the guard before anything slow, since recall needs it too.
    pub fn cache(&self) -> RwLockReadGuard<'_, FactCache> {
        self.cached.facts.read_recursive()
    }

    pub fn reader(&self) -> Reader<'a> {
        if self.has_models { self.facts.models.reader() } else { Reader::without_model() }
    }

    /// Parses the cached facts that have not been parsed yet.
    pub fn parse_stored_facts(&self) {
        let unlabelled = self.cache().unlabelled();
        let labels = self.make_labels(&unlabelled);
        self.cached.facts.write().parse_new(&labels);
    }

    pub fn parse(&self, fact: &StoredFact) -> ParsedFact {
        match fact.labels {
            Some(_) => fact.parsed(),
            None => self.parse_text(&fact.text, &fact.subject),
        }
    }

    pub(super) fn parse_text(&self, text: &str, subject: &str) -> ParsedFact {
        ParsedFact::new(text, subject, self.reader().label(&[text]).pop().flatten().as_ref())
    }

    /// Gives labels to those of the facts that lack them.
    pub(super) fn label(&mut self, mut facts: Vec<KeyedFact>) {
        facts.retain(|(_, fact)| fact.labels.is_none());
        for (key, labels) in self.make_labels(&facts) {
            self.change(key, |fact| fact.labels = Some(labels));
        }
    }

    fn make_labels(&self, facts: &[KeyedFact]) -> HashMap<FactKey, Labels> {
        let labels = self.reader().label(&Vec::from_iter(facts.iter().map(|(_, it)| &*it.text)));
        facts.iter().zip(labels).filter_map(|((key, _), labels)| Some((*key, labels?))).collect()
    }

    pub fn user_exists(&self) -> bool {
        self.epoch != 0
    }

    pub fn as_of(&self) -> AsOf {
        AsOf::Now(self.now)
    }

    pub fn get(&self, key: FactKey) -> Option<Arc<StoredFact>> {
        match self.unstaged.get(&key).or(self.staged.get(&key)) {
            Some(changed) => changed.clone(),
            None => self.cache().get(key).cloned(),
        }
    }

    pub fn to_fact(&self, key: FactKey) -> Option<Fact> {
        let fact = self.get(key)?.masked(self.facts.db.secrets());
        let evidence: Vec<_> = fact.evidence.iter().filter_map(|&key| self.get(key)).collect();
        let evidence = evidence.iter().map(|fact| &**fact);
        Some(fact.to_fact(&self.user.user, key, evidence, self.as_of()))
    }

    /// The facts that are `wanted`, oldest first.
    pub fn select(&self, wanted: impl Fn(&StoredFact) -> bool) -> Vec<KeyedFact> {
        let cache = self.cache();
        let mut found = self.with_changes(cache.iter(), wanted);
        found.sort_by_key(|(key, fact)| (fact.first_position(), *key));
        found
    }

    /// The facts that have a message among their sources.
    pub fn said_in(&self, conversation: &str, id: &str) -> Vec<KeyedFact> {
        let has_it = |fact: &StoredFact| fact.sources.iter().any(|it| it.is(conversation, id));
        self.with_changes(self.cache().said_in(conversation, id), has_it)
    }

    fn with_changes<'l>(
        &'l self,
        stored: impl Iterator<Item = (FactKey, &'l Arc<StoredFact>)>,
        wanted: impl Fn(&StoredFact) -> bool,
    ) -> Vec<KeyedFact> {
        let stored = stored.filter(|(key, fact)| {
            wanted(fact) && !self.staged.contains_key(key) && !self.unstaged.contains_key(key)
        });
        let staged = self.staged.iter().filter(|(key, _)| !self.unstaged.contains_key(key));
        let changed = staged.chain(&self.unstaged).filter_map(|(&key, fact)| {
            fact.as_ref().filter(|fact| wanted(fact)).map(|fact| (key, fact))
        });
        stored.chain(changed).map(|(key, fact)| (key, Arc::clone(fact))).collect()
    }

    pub fn put(&mut self, key: FactKey, mut fact: Option<StoredFact>) {
        fact.iter_mut().for_each(StoredFact::drop_stale_labels);
        self.unstaged.insert(key, fact.map(Arc::new));
    }

    pub fn change(&mut self, key: FactKey, change: impl FnOnce(&mut StoredFact)) {
        if let Some(fact) = self.get(key) {
            let mut changed = (*fact).clone();
            change(&mut changed);
            if changed != *fact {
                self.put(key, Some(changed));
            }
        }
    }

    /// Adds a fact under a new key, made from its text and first source.
    pub fn insert(&mut self, fact: StoredFact, vector: Option<Vec<f32>>) -> FactKey {
        let (conversation, id) =
            fact.sources.first().map_or(("", ""), |source| (&source.conversation, &source.id));
        // An id is shown, so it must not let anyone test guesses at a credential.
        let text = self.facts.db.secrets().mask(&fact.text);
        let mut key = FactKey::new(fact.valid_from, &[conversation, id, &text]);
        while self.get(key).is_some() {
            key.0 = key.0.wrapping_add(1);
        }
        if let Some(vector) = vector {
            self.set_vector(key, &fact.text, vector);
        }
        self.put(key, Some(fact));
        key
    }

    /// Adds a fact that is still to be [reconciled](Self::reconcile) with the others.
    pub fn propose(&mut self, fact: StoredFact, vector: Option<Vec<f32>>) -> FactKey {
        let key = self.insert(fact, vector);
        self.unreconciled.push(key);
        key
    }

    /// An observation of what `source` says, unless it was already extracted from the message.
    pub fn observation(
        &self,
        message: &Message,
        arrival: u64,
        source: Source,
        text: String,
    ) -> Option<StoredFact> {
        let has_it = |fact: &Arc<StoredFact>| {
            let own = fact.sources.iter().filter(|own| own.is(&source.conversation, &source.id));
            own.map(|own| own.wording.as_ref().unwrap_or(&fact.text)).any(|said| *said == text)
        };
        if self
            .cache()
            .said_in(&source.conversation, &source.id)
            .any(|(key, _)| self.get(key).as_ref().is_some_and(has_it))
        {
            return None;
        }
        let subject = message.subject();
        Some(StoredFact {
            agent: message.agent.clone(),
            arrival,
            sources: vec![source],
            dates: dates_like(&text, message.time, &message.dates),
            ..StoredFact::new(FactKind::Observation, subject, text, message.time, self.now)
        })
    }

    /// The dates in a text that a caller gave, with day and month in the user's order.
    pub(super) fn dates_in(&self, text: &str, said: Time) -> Vec<DateRange> {
        dates_in_order(text, said, || self.facts.db.date_order(&self.user, &[]))
    }

    /// Supersedes `key` with `by`, from the first time after it that `by` was said.
    pub fn supersede_with(&mut self, key: FactKey, by: FactKey, cause: Cause) {
        let (Some(fact), Some(successor)) = (self.get(key), self.get(by)) else { return };
        let said = successor.said_after(fact.last_said());
        let valid_to = std::cmp::max_by_key(said, fact.valid_from, |time| time.unix_micros());
        let supersession = Supersession { by, cause, valid_to, recorded_at: self.now, until: None };
        self.change(key, |fact| fact.retired = Some(supersession));
    }

    pub fn set_vector(&mut self, key: FactKey, text: &str, vector: Vec<f32>) {
        self.vectors.insert(key, (text.into(), vector));
    }

    pub fn vector(&self, key: FactKey) -> Option<Vec<f32>> {
        let made = self.vectors.get(&key).map(|(_, vector)| vector.clone());
        made.or_else(|| self.cache().index.vector(key.0))
    }

    /// Marks changes for writing: those to some facts and to the facts that they name, or all.
    pub fn stage(&mut self, keys: Option<Vec<FactKey>>) {
        let mut keys = keys.unwrap_or_else(|| self.unstaged.keys().copied().collect());
        let (mut retimed, mut may_lapse) = (BTreeMap::new(), false);
        while let Some(key) = keys.pop() {
            let Some(change) = self.unstaged.remove(&key) else { continue };
            if let Some(fact) = &change {
                let before = self.get(key).filter(|before| is_retimed(before, fact));
                may_lapse |= fact.retired.is_some() || fact.kind == FactKind::Manual;
                retimed.extend(before.map(|before| (key, before)));
                keys.extend(fact.evidence.iter().copied().chain(fact.retired.map(|it| it.by)));
            }
            self.staged.insert(key, change);
        }
        let mut reviewed = self.review_predecessors(&retimed);
        if may_lapse {
            reviewed.extend(self.review_expiries());
        }
        if !reviewed.is_empty() {
            self.stage(Some(reviewed));
        }
    }

    /// The staged changes that make a difference: each fact as it was, and as it will be.
    pub fn differences(&self) -> Vec<(FactKey, [Option<Arc<StoredFact>>; 2])> {
        let cache = self.cache();
        let both =
            |(&key, after): (&FactKey, &Option<_>)| (key, [cache.get(key).cloned(), after.clone()]);
        self.staged.iter().map(both).filter(|(_, [before, after])| before != after).collect()
    }

    /// The staged changes, on condition that the facts are as they were when the transaction began.
    pub fn batch(&self) -> Result<Batch> {
        let mut batch = Batch::new(self.user.clone());
        batch.conditions.push(Condition::Epoch(self.epoch));
        batch.expect(FACT_STATE, FACT_REVISION, self.revision);
        for (key, [before, after]) in self.differences() {
            let bytes = key.bytes();
            match &after {
                Some(fact) => batch.put(FACTS, bytes, storage::encode_json(&**fact)?),
                None => batch.delete(FACTS, bytes),
            }
            let (old, new) =
                (before.as_ref().map(|it| &it.text), after.as_ref().map(|it| &it.text));
            if old == new {
                continue;
            }
            if old.is_some() {
                batch.delete(FACT_VECTORS, bytes);
                batch.delete(UNEMBEDDED_FACTS, bytes);
            }
            let made = self.vectors.get(&key).filter(|(text, _)| Some(text) == new);
            if let Some(((text, vector), model)) = made.zip(self.model) {
                let passages = [Embedding::new(vector, text.len() as u32)];
                let value = storage::encode_vectors(model.fingerprint(), &passages);
                batch.put(FACT_VECTORS, bytes, value);
            } else if new.is_some() {
                batch.put(UNEMBEDDED_FACTS, bytes, []);
            }
        }
        if !batch.writes.is_empty() {
            batch.put(FACT_STATE, FACT_REVISION, []);
        }
        Ok(batch)
    }

    /// Returns a batch with every change, which also queues the dependent tasks.
    pub fn finish(&mut self) -> Result<Batch> {
        self.stage(None);
        let mut batch = self.batch()?;
        if !batch.writes.is_empty() {
            self.facts.queue_dependents(&mut batch, None);
        }
        Ok(batch)
    }
}
