//! Supersedes facts that newer ones contradict or contain.

use smart_default::SmartDefault;

use std::collections::{BTreeMap, HashSet};

use super::stock::COMPARED_FACTS;
use crate::features::facts::{Depth, FactTransaction, KeyedFact};
use crate::inference::{Judgement, Llm, MAX_FACT_BYTES, Verdict};
use crate::model::{Cause, FactKind, Result};
use crate::pipeline::Attempt;
use crate::storage::{FactKey, StoredFact};

/// Which older facts a recent one is compared with.
#[derive(Clone, Copy, SmartDefault)]
pub(crate) struct NeighbourOptions {
    #[default(2)]
    pub count: usize,
    /// The least (1 + cosine) / 2.
    #[default(0.5)]
    pub threshold: f32,
}

impl Attempt<'_> {
    /// Has an LLM compare new facts with `others`, up to `most` in all. Without one, they are
    /// compared locally with every stored fact.
    pub fn compare_new_facts(
        &self,
        llm: Option<&Llm>,
        new: &[FactKey],
        others: &[FactKey],
        most: usize,
    ) -> Result<()> {
        let Some(llm) = llm else { return self.reconcile(Depth::RepeatsAndChanges) };
        // Plain repeats are merged first, so that no verdict can lose one.
        self.reconcile(Depth::Repeats)?;
        let mut facts = self.current(&[new, others].concat())?;
        let (new, mut spare) =
            (HashSet::from_iter(new.iter().copied()), facts.len().saturating_sub(most));
        facts.retain(|(key, _)| {
            let is_dropped = spare > 0 && !new.contains(key);
            spare -= usize::from(is_dropped);
            !is_dropped
        });
        judge(self, llm, facts, &new, false).map(drop)
    }

    /// Has an LLM compare recent facts with the most similar of any age, which the local comparison
    /// has covered already. Returns the new facts that keep what still holds of superseded ones.
    pub fn compare_with_neighbours(
        &self,
        llm: Option<&Llm>,
        recent: &[FactKey],
        options: NeighbourOptions,
    ) -> Result<Vec<FactKey>> {
        let Some(llm) = llm else { return Ok(Vec::new()) };
        let (recent, mut remainders) = (self.current(recent)?, Vec::new());
        for recent in recent.chunks((COMPARED_FACTS / options.count.saturating_add(1)).max(1)) {
            let (tx, mut union) = (self.transaction()?, BTreeMap::new());
            for (key, fact) in recent {
                let near = options.neighbours(&tx, *key, fact);
                let own = tx.get(*key).filter(|_| !near.is_empty()).map(|fact| (*key, fact));
                let keyed = near.into_iter().chain(own).filter(|(_, it)| it.holds_at(tx.as_of()));
                union.extend(keyed.map(|(key, fact)| ((fact.last_position(), key), (key, fact))));
            }
            drop(tx);
            let recent = recent.iter().map(|&(key, _)| key).collect();
            remainders.extend(judge(self, llm, union.into_values().collect(), &recent, true)?);
        }
        let mut tx = self.transaction()?;
        recent.iter().for_each(|&(key, _)| tx.change(key, |fact| fact.updated = true));
        Ok(remainders)
    }
}

impl NeighbourOptions {
    /// The most similar by vector and keywords, and those that the local reader finds related.
    fn neighbours(
        &self,
        tx: &FactTransaction<'_>,
        key: FactKey,
        fact: &StoredFact,
    ) -> Vec<KeyedFact> {
        let (scope, own) = (fact.scope(), tx.vector(key));
        let admit = |other: FactKey| {
            let cosine = own.as_ref().zip(tx.vector(other));
            let cosine = cosine.map_or(0.0, |(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum());
            let found = tx.get(other).filter(|it| !it.is_insight() && it.belongs_to(&scope))?;
            let is_near = (1.0 + cosine) / 2.0 >= self.threshold;
            (other != key && found.holds_at(tx.as_of())).then_some((is_near, (other, found)))
        };
        let most = self.count;
        let nearest = tx.nearest(key, fact).into_iter().filter_map(admit);
        let mut near: Vec<KeyedFact> =
            nearest.filter(|it| it.0).map(|it| it.1).take(most).collect();
        let related = tx.related(fact).into_iter().filter_map(admit);
        near.extend(related.map(|it| it.1).take(most));
        near
    }
}

/// Judges facts that are listed oldest first. A verdict counts only if it involves a `recent` one:
/// the others have been judged before, and asking again would only add chances of a wrong verdict.
fn judge(
    attempt: &Attempt<'_>,
    llm: &Llm,
    mut facts: Vec<KeyedFact>,
    recent: &HashSet<FactKey>,
    long_range: bool,
) -> Result<Vec<FactKey>> {
    let mut remainders = Vec::new();
    // One that overflows the model's context would fail every call that it is in.
    facts.retain(|(_, fact)| fact.text.len() <= MAX_FACT_BYTES);
    if facts.len() < 2 || !facts.iter().any(|(key, _)| recent.contains(key)) {
        return Ok(remainders);
    }
    facts.reverse();
    let shown: Vec<_> = facts.iter().map(|(_, fact)| &**fact).collect();
    let texts = shown.iter().map(|fact| &*fact.text);
    let client = attempt.client(llm, Some(&shown[0].subject), texts);
    let tx = attempt.transaction()?;
    let topics = facts.iter().map(|(_, fact)| tx.parse(fact).topic());
    let topics: Vec<_> = topics.collect();
    drop(tx);
    let mut judgements = client.judge(&shown, &topics, long_range)?;
    // Oldest first, so that each link of a chain is still current when it supersedes another.
    judgements.sort_by_key(|judgement| std::cmp::Reverse(judgement.fact));

    let mut tx = attempt.transaction()?;
    for Judgement { fact, by, verdict } in judgements {
        let ((key, old), (by, successor)) = (&facts[fact], &facts[by]);
        let holds =
            |key: &FactKey| tx.get(*key).is_some_and(|it| it.supersession_at(tx.as_of()).is_none());
        let counts = (recent.contains(key) || recent.contains(by)) && holds(key) && holds(by);
        if !counts || old.spared_from.contains(by) || old.scope() != successor.scope() {
            continue;
        }
        match verdict {
            _ if !tx.may_supersede(old, successor) => {}
            // That would merge a caller's fact with more than an exact repeat.
            Verdict::Contained if old.kind == FactKind::Manual => {}
            Verdict::Contained if tx.have_different_credentials([old, successor]) => {}
            Verdict::Contained => tx.supersede_with(*key, *by, Cause::Contained),
            // With no remainder given, superseding a list would lose its other items.
            Verdict::Contradicted(None) if tx.leaves_part(old, successor) => {}
            Verdict::Contradicted(remainder) => {
                tx.supersede_with(*key, *by, Cause::Changed);
                let Some(text) = remainder else { continue };
                let vector = tx.embed_one(&text);
                let mut rest = StoredFact { evidence: vec![*key, *by], ..(**old).clone() };
                rest.reword(text);
                rest.sources.iter_mut().for_each(|source| source.wording = None);
                (rest.recorded_at, rest.quoted, rest.updated) = (tx.now, false, true);
                rest.spared_from.push(*by);
                remainders.push(tx.insert(rest, vector));
            }
        }
    }
    Ok(remainders)
}
