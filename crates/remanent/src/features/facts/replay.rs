//! Reconciles a history again after something was removed from its middle, or inserted there.
//!
//! Ghent, Lyon, Ghent is three facts, and without Lyon it is one. Splitting the facts into one for
//! each source, and reconciling those in order, gives what a fresh import would.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Depth, FactTransaction, KeyedFact};
use crate::model::{Cause, FactKind, Result};
use crate::storage::{FactKey, Source, StoredFact};

type History = BTreeMap<FactKey, Arc<StoredFact>>;

impl FactTransaction<'_> {
    /// Replays the history of each fact that is marked as `unreconciled`.
    pub fn replay(&mut self, in_scope: impl Fn(&StoredFact) -> bool) -> Result<()> {
        let marked = self.select(|fact| fact.unreconciled && in_scope(fact));
        if marked.is_empty() {
            return Ok(());
        }
        marked.iter().for_each(|&(key, _)| self.change(key, |fact| fact.unreconciled = false));
        let superseded = self.select(|fact| fact.retired.is_some());
        let (mut seen, mut replayed) = (History::new(), History::new());
        for (key, _) in marked {
            let history = self.history(key, &superseded, &mut seen);
            if history.values().all(|fact| is_only_extracted(fact)) {
                replayed.extend(history);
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

    /// The facts that repeat or supersede one another, starting from `key`, unless they are `seen`.
    fn history(&self, key: FactKey, superseded: &[KeyedFact], seen: &mut History) -> History {
        let (mut history, mut next) = (History::new(), vec![key]);
        while let Some(key) = next.pop() {
            let Some(fact) = self.get(key).filter(|_| !seen.contains_key(&key)) else { continue };
            let earlier =
                superseded.iter().filter(|it| it.1.retired.is_some_and(|it| it.by == key));
            next.extend(earlier.map(|&(key, _)| key).chain(fact.retired.map(|it| it.by)));
            next.extend(self.related(key, &fact));
            next.extend(self.judged_later(&fact, &self.parse(key, &fact)));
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

/// Returns true if neither a person nor an LLM has had a say in it, which a replay would undo.
fn is_only_extracted(fact: &StoredFact) -> bool {
    fact.kind == FactKind::Observation
        && fact.quoted
        && !fact.sources.is_empty()
        && fact.spared_from.is_empty()
        && fact.expires_at.is_none()
        && fact.metadata.is_empty()
        && fact.retired.is_none_or(|retired| retired.cause == Cause::Changed)
}
