//! Reconciles new facts without an LLM: merges duplicates, and supersedes on a clear change.

use std::collections::HashMap;
use std::sync::Arc;

use remanent_facts::{ParsedFact, Relation, judge, leaves_items_unchanged};
use remanent_search::{Query, QueryVector};

use super::FactTransaction;
use super::unmasked::Unmasked;
use crate::model::{AsOf, Cause, FactKind, Time};
use crate::storage::{FactKey, FactScope, StoredFact, Supersession};

const NEAREST: usize = 60;

/// Whether reconciliation only merges duplicates, or also supersedes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Repeats,
    RepeatsAndChanges,
}

/// Another fact's relation to a new one.
struct Related {
    key: FactKey,
    fact: Arc<StoredFact>,
    is_later: bool,
    relation: Relation,
    /// Present if both have credentials: whether their texts are the same with those in place.
    is_same_unmasked: Option<bool>,
}

impl FactTransaction<'_> {
    /// Reconciles the proposed facts in the order said. Returns where each repeat was merged.
    pub fn reconcile(&mut self, depth: Depth) -> HashMap<FactKey, FactKey> {
        let proposed = std::mem::take(&mut self.unreconciled);
        let keyed = |this: &Self| -> Vec<_> {
            proposed.iter().filter_map(|&key| Some((key, this.get(key)?))).collect()
        };
        self.label(keyed(self));
        let mut proposed = keyed(self);
        proposed.sort_by_key(|(_, fact)| fact.first_position());
        if !proposed.is_empty() {
            self.parse_stored_facts();
        }
        // A replaced message's fact may have the key of its old version, which is still cached. It
        // must not be found as a repeat of itself, so each is put back when its turn comes.
        proposed.iter().for_each(|&(key, _)| self.put(key, None));
        let mut merged = HashMap::new();
        for (key, fact) in proposed {
            let (scope, vector) = (fact.scope(), self.vector(key));
            let parsed = Arc::new(fact.parsed());
            let unmasked = self.unmasked(&fact);
            let mut related_facts = self.related_facts(&scope, &fact, &parsed, unmasked.as_ref());
            if related_facts.is_empty() && depth == Depth::RepeatsAndChanges {
                related_facts.extend(self.judged(&scope, &fact, &parsed, unmasked.as_ref()));
            }
            let is_change =
                |it: &Related| it.relation == Relation::Replaces || it.fact.retired.is_some();
            let is_late = related_facts.iter().any(|other| other.is_later)
                && related_facts.iter().any(is_change);
            let unreconciled =
                fact.quoted && (is_late || !self.judged_later(&fact, &parsed).is_empty());
            if let Some(original) = original_of(&fact, &related_facts) {
                self.change(original, |original| {
                    original.absorb((*fact).clone());
                    original.unreconciled |= unreconciled;
                });
                let is_reworded = self.get(original).is_some_and(|it| it.text == fact.text);
                if let Some(vector) = vector.filter(|_| is_reworded) {
                    self.set_vector(original, &fact.text, vector);
                }
                merged.insert(key, original);
                continue;
            }
            self.put(key, Some(StoredFact { unreconciled, ..(*fact).clone() }));
            // What is left to an LLM is only what it can see.
            let is_local = depth == Depth::RepeatsAndChanges || fact.is_retraction();
            related_facts.retain(|it| is_local || it.is_same_unmasked.is_some());
            self.supersede(key, &fact, &related_facts);
            if self.cache().parsed(&scope, key).is_none() {
                self.parsed_facts.entry(scope).or_default().insert(key.0, parsed);
            }
        }
        merged
    }

    /// The facts that the local reader finds related to a stored one.
    pub fn related(&self, fact: &StoredFact) -> Vec<FactKey> {
        self.parse_stored_facts();
        let (parsed, unmasked) = (self.parse(fact), self.unmasked(fact));
        let related = self.related_facts(&fact.scope(), fact, &parsed, unmasked.as_ref());
        related.iter().rev().map(|other| other.key).collect()
    }

    /// The later facts that the judge of Chinese says repeat or replace this one.
    pub(super) fn judged_later(&self, fact: &StoredFact, parsed: &ParsedFact) -> Vec<FactKey> {
        let cache = self.cache();
        let Some(known) = cache.parsed_facts(&fact.scope()) else { return Vec::new() };
        let is_judged = |&key: &FactKey| {
            self.get(key).is_some_and(|other| other.last_position() > fact.first_position())
                && known.get(key.0).is_some_and(|later| judge([((), parsed)], later, 1).is_some())
        };
        known.neighbours(parsed).into_iter().map(FactKey).filter(is_judged).collect()
    }

    /// Whether `old` lists several things, of which `new` leaves some as they were.
    pub fn leaves_part(&self, old: &StoredFact, new: &StoredFact) -> bool {
        leaves_items_unchanged(&old.parsed(), &new.parsed())
    }

    /// The stored facts most similar to one by vector and keywords, in any scope.
    pub fn nearest(&self, key: FactKey, fact: &StoredFact) -> Vec<FactKey> {
        let model = self.model.filter(|model| model.supports(&fact.text));
        let vector = model.and_then(|model| {
            Some(QueryVector { values: self.vector(key)?, calibration: model.calibration().ok()? })
        });
        let query = Query { text: &fact.text, vector, limit: NEAREST, ..Query::default() };
        let mut hits = self.cache().index.search(&query).hits;
        hits.sort_by(|a, b| {
            b.relevance_features.relevance().total_cmp(&a.relevance_features.relevance())
        });
        hits.iter().map(|hit| FactKey(hit.key)).collect()
    }

    /// The facts that say the same as `new`, that it replaces, or that replace it; oldest first.
    fn related_facts(
        &self,
        scope: &FactScope,
        new: &StoredFact,
        parsed: &ParsedFact,
        unmasked: Option<&Unmasked>,
    ) -> Vec<Related> {
        let (reader, cache) = (self.reader(), self.cache());
        let mut candidates = Vec::new();
        for known in cache.parsed_facts(scope).into_iter().chain(self.parsed_facts.get(scope)) {
            for id in known.candidates(parsed) {
                let key = FactKey(id);
                let (Some(other), Some(fact)) = (known.get(id), self.get(key)) else { continue };
                candidates.push((key, is_said_after(&fact, new), fact, Arc::clone(other)));
            }
        }
        drop(cache);
        // The reader looks closely at only a few, and old values must not crowd out the current one.
        let group = |it: &(_, bool, Arc<StoredFact>, _)| (it.1, it.2.retired.is_some());
        candidates.sort_by_key(group);
        let groups = candidates.chunk_by(|a, b| group(a) == group(b));
        let relations = Vec::from_iter(groups.flat_map(|group| {
            let pairs = group.iter().map(|(_, is_later, _, other)| match is_later {
                true => (parsed, &**other),
                false => (&**other, parsed),
            });
            reader.relate(&Vec::from_iter(pairs))
        }));
        let related =
            candidates.into_iter().zip(relations).map(|((key, is_later, fact, _), relation)| {
                Related { key, fact, is_later, relation, is_same_unmasked: None }
            });
        let mut related_facts: Vec<_> = related.collect();
        related_facts.retain_mut(|other| {
            self.relate_unmasked(unmasked, other, |first, second| {
                reader.relate(&[(first, second)])[0]
            });
            self.may_relate(new, other)
        });
        related_facts.sort_by_key(|other| {
            (
                other.fact.said_after(new.valid_from).unix_micros(),
                other.fact.first_position(),
                other.key,
            )
        });
        related_facts
    }

    /// The one current, earlier fact that the judge of Chinese says `new` repeats or replaces.
    fn judged(
        &self,
        scope: &FactScope,
        new: &StoredFact,
        parsed: &ParsedFact,
        unmasked: Option<&Unmasked>,
    ) -> Option<Related> {
        let cache = self.cache();
        let known = [cache.parsed_facts(scope), self.parsed_facts.get(scope)];
        let count = known.iter().flatten().map(|known| known.count()).sum();
        let earlier = known.into_iter().flatten().flat_map(|known| {
            known.neighbours(parsed).into_iter().filter_map(move |id| {
                let (key, fact) = (FactKey(id), self.get(FactKey(id))?);
                let is_open = fact.retired.is_none_or(|it| has_lapsed(it, new.valid_from))
                    && fact.last_position() <= new.first_position()
                    && !is_from_same_message(new, &fact);
                is_open.then_some(((key, fact), &**known.get(id)?))
            })
        });
        let ((key, fact), relation) = judge(earlier, parsed, count)?;
        drop(cache);
        let mut other = Related { key, fact, is_later: false, relation, is_same_unmasked: None };
        self.relate_unmasked(unmasked, &mut other, |first, second| {
            judge([((), first)], second, count).map_or(Relation::Unrelated, |it| it.1)
        });
        Some(other).filter(|it| self.may_relate(new, it))
    }

    /// Relates two facts again if both have credentials, since all masks look alike.
    fn relate_unmasked(
        &self,
        new: Option<&Unmasked>,
        other: &mut Related,
        relate: impl Fn(&ParsedFact, &ParsedFact) -> Relation,
    ) {
        let Some(new) = new else { return };
        let Some(old) = &self.unmasked(&other.fact) else { return };
        let (first, second) = if other.is_later { (new, old) } else { (old, new) };
        other.relation = first.by_values(second, relate(&first.parsed, &second.parsed));
        other.is_same_unmasked = Some(new.text == old.text);
    }

    fn may_relate(&self, new: &StoredFact, other: &Related) -> bool {
        match other.relation {
            Relation::Same => self.may_merge(new, other),
            Relation::Replaces if other.is_later => self.may_supersede(new, &other.fact),
            Relation::Replaces => self.may_supersede(&other.fact, new),
            Relation::Unrelated => false,
        }
    }

    /// A manual fact has no message to keep its words, so it is merged only with an exact repeat.
    fn may_merge(&self, new: &StoredFact, related: &Related) -> bool {
        let other = &*related.fact;
        if new.kind != FactKind::Manual && other.kind != FactKind::Manual {
            return true;
        }
        let mut metadata = other.metadata.clone();
        metadata.merge(&new.metadata);
        // The merged fact has a manual one's expiry and metadata: the new one's, if both are.
        let expiring = if new.kind == FactKind::Manual { new } else { other };
        let would_end_it =
            expiring.expiry_at(self.as_of()).is_some() && new.expires_at != other.expires_at;
        related.is_same_unmasked.unwrap_or(new.text == other.text)
            && !would_end_it
            && (new.kind != other.kind || remanent_json::includes(&metadata, &other.metadata))
    }

    /// Whether a rule or an LLM may decide that `by` supersedes `old`. Between two facts that a
    /// caller has worded, only the caller may.
    pub fn may_supersede(&self, old: &StoredFact, by: &StoredFact) -> bool {
        let is_given = |fact: &StoredFact| fact.kind == FactKind::Manual || fact.edited;
        !(is_given(old) && is_given(by))
            && (by.is_retraction() || by.expiry_at(self.as_of()).is_none())
    }

    /// Order is by time said, so a fact that arrives late takes its place in the middle of a history.
    fn supersede(&mut self, key: FactKey, new: &StoredFact, related_facts: &[Related]) {
        let changes = related_facts.iter().filter(|other| {
            other.relation == Relation::Replaces && !is_from_same_message(new, &other.fact)
        });
        let (later, earlier): (Vec<&Related>, Vec<_>) = changes.partition(|other| other.is_later);
        for other in &earlier {
            let held_until_later = other.fact.retired.is_none_or(|retired| {
                // It would hold again when its successor expires, unless `new` supersedes that.
                let would_return = retired.until.is_some()
                    && !earlier.iter().any(|it| it.key == retired.by)
                    && new.expires_at.is_none_or(|expiry| has_lapsed(retired, expiry));
                would_return
                    || has_lapsed(retired, new.valid_from)
                    || (retired.cause == Cause::Changed
                        && retired.valid_to.unix_micros() > new.valid_from.unix_micros())
            });
            if held_until_later && !other.fact.spared_from.contains(&key) {
                self.supersede_with(other.key, key, Cause::Changed);
            }
        }
        if let Some(next) = later.iter().min_by_key(|it| it.fact.expires_at.is_some()) {
            self.supersede_with(key, next.key, Cause::Changed);
        }
    }
}

fn has_lapsed(supersession: Supersession, time: Time) -> bool {
    supersession.until.is_some_and(|until| AsOf::Past(time).has_passed(until))
}

/// The fact that `new` repeats. A return to an earlier state is no repeat: it starts a new period.
fn original_of(new: &StoredFact, related_facts: &[Related]) -> Option<FactKey> {
    let is_original = |other: &&Related| {
        let ended_between = |between: &Related| {
            between.relation == Relation::Replaces
                && between.is_later
                && between.fact.first_position() < other.fact.first_position()
        };
        other.relation == Relation::Same
            && other.fact.holds_at(AsOf::Past(new.valid_from))
            && !related_facts.iter().any(ended_between)
            && !mention_different_days(new, &other.fact)
    };
    related_facts.iter().find(is_original).map(|other| other.key)
}

/// "My exam is tomorrow" means something else each time that it is said.
fn mention_different_days(a: &StoredFact, b: &StoredFact) -> bool {
    let overlap = a.dates.iter().any(|a| b.dates.iter().any(|b| a.from <= b.to && b.from <= a.to));
    !(a.dates.is_empty() || b.dates.is_empty() || overlap)
}

/// A fact's position has the arrival of its first source, which says nothing within a later message.
fn is_said_after(other: &StoredFact, new: &StoredFact) -> bool {
    match other.sources.last().zip(new.sources.first()) {
        Some((last, own)) if last.is(&own.conversation, &own.id) => {
            last.span.start > own.span.start
        }
        _ => other.last_position() > new.first_position(),
    }
}

fn is_from_same_message(new: &StoredFact, other: &StoredFact) -> bool {
    new.sources.iter().any(|own| other.sources.iter().any(|it| it.is(&own.conversation, &own.id)))
}
