//! Reconciles a history again after something was removed from its middle, or inserted there.
//!
//! Ghent, Lyon, Ghent is three facts, and without Lyon it is one. Splitting the facts into one for
//! each source, and reconciling those in order, gives what a fresh import would.

use std::collections::BTreeMap;
use std::sync::Arc;

use remanent_facts::Relation;

use super::{Depth, FactTransaction};
use crate::model::{Cause, Result};
use crate::storage::{FactKey, Source, StoredFact};

type History = BTreeMap<FactKey, Arc<StoredFact>>;
/// The facts that each fact has superseded.
type Predecessors = BTreeMap<FactKey, Vec<FactKey>>;

impl FactTransaction<'_> {
    /// Replays the history of each fact that is marked as `unreconciled`.
    pub fn replay(&mut self, in_scope: impl Fn(&StoredFact) -> bool) -> Result<()> {
        let marked = self.select(|fact| fact.unreconciled && in_scope(fact));
        if marked.is_empty() {
            return Ok(());
        }
        marked.iter().for_each(|&(key, _)| self.change(key, |fact| fact.unreconciled = false));
        let mut superseded = Predecessors::new();
        for (key, fact) in self.select(|fact| fact.retired.is_some()) {
            fact.retired.iter().for_each(|it| superseded.entry(it.by).or_default().push(key));
        }
        let (mut seen, mut replayed) = (History::new(), History::new());
        for (key, _) in marked {
            let history = self.history(key, &superseded, &mut seen);
            if history.values().all(|fact| fact.is_only_extracted()) {
                replayed.extend(history);
            } else {
                // A replay would undo what a person or an LLM has decided.
                history.iter().for_each(|(&key, fact)| self.review_supersession(key, fact));
            }
        }
        replayed.iter().try_for_each(|(&key, fact)| self.split(key, fact))?;
        self.reconcile(Depth::RepeatsAndChanges);
        for (key, before) in replayed {
            self.change(key, |fact| {
                fact.unreconciled = false;
                // A supersession that still holds keeps the time at which it was recorded.
                if let Some((new, old)) = fact.retired.as_mut().zip(before.retired)
                    && new.by == old.by
                {
                    new.recorded_at = old.recorded_at;
                }
            });
        }
        Ok(())
    }

    /// Restores a fact that an extracted one superseded, if the fact model sees no change.
    fn review_supersession(&mut self, key: FactKey, fact: &StoredFact) {
        let retired = fact.retired.filter(|retired| retired.cause == Cause::Changed);
        let by = retired.and_then(|retired| self.get(retired.by)).filter(|by| by.quoted);
        let Some(by) = by.map(|by| self.parse(&by)).filter(|by| by.clarity().is_some()) else {
            return;
        };
        if self.unmasked(fact).is_none()
            && self.reader().relate(&[(&self.parse(fact), &by)]) != [Relation::Replaces]
        {
            self.change(key, |fact| (fact.retired, fact.updated) = (None, false));
        }
    }

    /// The facts that repeat or supersede one another, starting from `key`, unless they are `seen`.
    fn history(&self, key: FactKey, superseded: &Predecessors, seen: &mut History) -> History {
        let (mut history, mut next) = (History::new(), vec![key]);
        while let Some(key) = next.pop() {
            let Some(fact) = self.get(key).filter(|_| !seen.contains_key(&key)) else { continue };
            next.extend(superseded.get(&key).into_iter().flatten());
            next.extend(fact.retired.map(|it| it.by));
            next.extend(self.related(&fact));
            next.extend(self.judged_later(&fact, &self.parse(&fact)));
            seen.insert(key, Arc::clone(&fact));
            history.insert(key, fact);
        }
        history
    }

    /// Proposes a fact for each source. The first keeps the key.
    fn split(&mut self, key: FactKey, fact: &StoredFact) -> Result<()> {
        for (number, source) in fact.sources.iter().enumerate() {
            let message = self.facts.db.find_key(&self.user, &source.conversation, &source.id)?;
            let arrival = message.map_or(fact.arrival, |key| key.arrival());
            if number == 0 {
                let sources = vec![source.clone()];
                self.put(key, Some(StoredFact { retired: None, arrival, sources, ..fact.clone() }));
                self.unreconciled.push(key);
                continue;
            }
            let text = source.wording.clone().unwrap_or_else(|| fact.text.clone());
            let vector = if text == fact.text { self.vector(key) } else { self.embed_one(&text) };
            let repeat = StoredFact {
                agent: fact.agent.clone(),
                arrival,
                sources: vec![Source { wording: None, ..source.clone() }],
                quoted: true,
                ..StoredFact::new(fact.kind, &fact.subject, text, source.time, fact.recorded_at)
            };
            self.propose(repeat, vector);
        }
        Ok(())
    }
}
