//! An inverted index of one subject's facts, by their terms, owners and attributes.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::ParsedFact;
use crate::claim::{Attribute, Term};
use crate::relate::SAME_SUBJECT;

/// The most facts returned per key, newest first. A more common key is unselective, and the same
/// fact's rarer keys find what it misses.
const MAX_PER_KEY: usize = 48;

/// How many of the newest facts the judge sees, even if they share no key with the new one.
const NEWEST: u32 = 16;

/// One subject's facts. Finds those that may be related to a new fact, without a full scan.
#[derive(Default)]
pub struct FactIndex {
    serials: HashMap<u128, u32>,
    facts: HashMap<u32, (u128, Arc<ParsedFact>)>,
    /// The facts that announce a change, which may share no word with what they change.
    changes: BTreeSet<u32>,
    index: BTreeSet<(Term, u32)>,
    next_serial: u32,
    fact_bytes: usize,
}

impl FactIndex {
    /// Adds a fact, replacing any with the same id.
    pub fn insert(&mut self, id: u128, fact: Arc<ParsedFact>) {
        self.remove(id);
        let serial = self.next_serial;
        self.next_serial = serial.wrapping_add(1);
        self.index.extend(keys(&fact).into_iter().map(|key| (key, serial)));
        self.changes.extend(fact.announces_change().then_some(serial));
        self.fact_bytes += fact.bytes();
        self.serials.insert(id, serial);
        self.facts.insert(serial, (id, fact));
    }

    /// Removes a fact, if it is here.
    pub fn remove(&mut self, id: u128) {
        let Some(serial) = self.serials.remove(&id) else { return };
        let Some((_, fact)) = self.facts.remove(&serial) else { return };
        for key in keys(&fact) {
            self.index.remove(&(key, serial));
        }
        self.changes.remove(&serial);
        self.fact_bytes -= fact.bytes();
    }

    /// Returns the fact with this id.
    pub fn get(&self, id: u128) -> Option<&Arc<ParsedFact>> {
        self.facts.get(self.serials.get(&id)?).map(|(_, fact)| fact)
    }

    /// Returns the ids of the facts that share a key or a subject with `fact`, in order of insertion.
    pub fn candidates(&self, fact: &ParsedFact) -> Vec<u128> {
        let under = |key| self.index.range((key, 0)..=(key, u32::MAX)).rev().take(MAX_PER_KEY);
        let mut serials: Vec<u32> =
            keys(fact).into_iter().flat_map(under).map(|&(_, serial)| serial).collect();
        if let Some(labels) = &fact.labels {
            let if_near = |(&serial, (_, other)): (&u32, &(u128, Arc<ParsedFact>))| {
                let similarity = other.labels.as_ref()?.similarity(labels);
                (similarity >= SAME_SUBJECT).then_some((similarity, serial))
            };
            let mut near: Vec<_> = if labels.announces_change() {
                self.facts.iter().filter_map(if_near).collect()
            } else {
                let changes = self.changes.iter().filter_map(|it| self.facts.get_key_value(it));
                changes.filter_map(if_near).collect()
            };
            near.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
            serials.extend(near.iter().take(MAX_PER_KEY).map(|&(_, serial)| serial));
        }
        serials.sort_unstable();
        serials.dedup();
        serials.iter().filter_map(|serial| Some(self.facts.get(serial)?.0)).collect()
    }

    /// The facts for [`judge`](crate::judge): the candidates, and the newest few.
    pub fn neighbours(&self, fact: &ParsedFact) -> Vec<u128> {
        if fact.surface.is_none() {
            return Vec::new();
        }
        let newest = (1..=NEWEST).map(|age| self.next_serial.wrapping_sub(age));
        let mut ids = self.candidates(fact);
        ids.extend(newest.filter_map(|serial| Some(self.facts.get(&serial)?.0)));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// How many facts there are.
    pub fn count(&self) -> usize {
        self.facts.len()
    }

    /// Roughly how much memory this holds.
    pub fn bytes(&self) -> usize {
        // B-tree nodes are about two thirds full.
        let index = self.index.len() * size_of::<(Term, u32)>() * 3 / 2;
        let tables = self.facts.capacity() * 2 * size_of::<(u128, u32)>();
        self.fact_bytes + index + tables
    }
}

fn keys(fact: &ParsedFact) -> Vec<Term> {
    let parse = &fact.parse;
    let mut keys = vec![Term(fact.text_hash as u32), parse.terms.digest()];
    keys.extend(parse.terms.iter());
    keys.extend(fact.values().map(|(slot, _)| Term::new(slot.name())));
    // Finds a repeat or a new value that has no word in common with it.
    keys.extend(fact.labels.iter().map(|labels| Term::new(labels.topic.name(false))));
    for claim in &parse.claims {
        keys.extend(claim.value.iter());
        let owner = &claim.owner;
        let speaker = owner.is_speaker().then_some(Term(0));
        keys.extend([owner.noun, owner.name].into_iter().flatten());
        if let Attribute::One(attribute) | Attribute::Many(attribute) = claim.attribute {
            let owners = [speaker, owner.noun, owner.name].into_iter().flatten();
            keys.extend(owners.map(|owner| owner.and(attribute)));
            keys.push(attribute.and(claim.value.digest()));
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}
