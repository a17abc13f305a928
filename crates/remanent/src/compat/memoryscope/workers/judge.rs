//! The workers that retire contradicted and repeated facts.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use remanent_facts::Topic;
use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::{NEW, NOT_UPDATED, TODAY};
use crate::compat::memoryscope::{Flow, Run};
use crate::features::facts::{Depth, Draft};
use crate::inference::{Judgement, MAX_FACT_BYTES, Verdict};
use crate::model::{Cause, Result};
use crate::storage::{FactKey, StoredFact};

/// How many facts are judged at long range in one call.
const FACTS_PER_CALL: usize = 50;

type Facts = Vec<(FactKey, Arc<StoredFact>)>;

/// Checks new facts against the day's or, without an LLM, against all.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ContraRepeat {
    enable_today_contra_repeat: Option<bool>,
    contra_repeat_max_count: usize,
}

impl Default for ContraRepeat {
    fn default() -> Self {
        Self { enable_today_contra_repeat: None, contra_repeat_max_count: 50 }
    }
}

impl Step for ContraRepeat {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let config = &run.memory.engine.options.config;
        if !self.enable_today_contra_repeat.unwrap_or(config.enable_today_contra_repeat) {
            return Ok(Flow::Continue);
        }
        if this.llm.is_none() {
            return run.reconcile(Depth::RepeatsAndChanges).map(|()| Flow::Continue);
        }
        // Plain repeats are merged first, so that no verdict can lose one.
        let proposed: HashSet<_> = run.keys(NEW).into_iter().collect();
        run.reconcile(Depth::Repeats)?;
        let mut facts = run.current(&[NEW, TODAY])?;
        let mut spare = facts.len().saturating_sub(self.contra_repeat_max_count);
        facts.retain(|(key, _)| {
            let is_dropped = spare > 0 && !proposed.contains(key);
            spare -= usize::from(is_dropped);
            !is_dropped
        });
        judge(run, this, facts, &proposed, false).map(|()| Flow::Continue)
    }
}

/// Has an LLM check facts against their nearest of any age. The local check has covered those.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct LongContraRepeat {
    enable_long_contra_repeat: Option<bool>,
    long_contra_repeat_top_k: usize,
    /// On the scale of (1 + cosine) / 2.
    long_contra_repeat_threshold: f32,
}

impl Default for LongContraRepeat {
    fn default() -> Self {
        Self {
            enable_long_contra_repeat: None,
            long_contra_repeat_top_k: 2,
            long_contra_repeat_threshold: 0.1,
        }
    }
}

impl Step for LongContraRepeat {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let config = &run.memory.engine.options.config;
        let enabled = self.enable_long_contra_repeat.unwrap_or(config.enable_long_contra_repeat);
        if !enabled || this.llm.is_none() {
            return Ok(Flow::Continue);
        }
        let recent = run.current(&[NOT_UPDATED])?;
        let per_call = FACTS_PER_CALL / self.long_contra_repeat_top_k.saturating_add(1);
        for recent in recent.chunks(per_call.max(1)) {
            let draft = run.draft()?;
            let mut union = BTreeMap::new();
            for (key, fact) in recent {
                let near = self.neighbours(&draft, *key, fact);
                let own = draft.get(*key).filter(|_| !near.is_empty()).map(|fact| (*key, fact));
                let keyed =
                    near.into_iter().chain(own).filter(|(_, it)| it.holds_at(draft.moment()));
                union.extend(keyed.map(|(key, fact)| ((fact.last_turn(), key), (key, fact))));
            }
            drop(draft);
            let recent = recent.iter().map(|&(key, _)| key).collect();
            judge(run, this, union.into_values().collect(), &recent, true)?;
        }
        let mut draft = run.draft()?;
        recent.iter().for_each(|&(key, _)| draft.change(key, |fact| fact.updated = true));
        Ok(Flow::Continue)
    }
}

impl LongContraRepeat {
    /// The nearest in meaning and words, and those that the local reader finds related.
    fn neighbours(&self, draft: &Draft<'_>, key: FactKey, fact: &StoredFact) -> Facts {
        let (owner, own) = (fact.owner(), draft.vector(key));
        let admit = |other: FactKey| {
            let cosine = own.as_ref().zip(draft.vector(other));
            let cosine = cosine.map_or(0.0, |(a, b)| a.iter().zip(b).map(|(a, b)| a * b).sum());
            let found = draft.get(other).filter(|it| !it.is_insight() && it.belongs_to(&owner))?;
            let is_near = (1.0 + cosine) / 2.0 >= self.long_contra_repeat_threshold;
            (other != key && found.holds_at(draft.moment())).then_some((is_near, (other, found)))
        };
        let most = self.long_contra_repeat_top_k;
        let nearest = draft.nearest(key, fact).into_iter().filter_map(admit);
        let mut near: Facts = nearest.filter(|it| it.0).map(|it| it.1).take(most).collect();
        let related = draft.related(key, fact).into_iter().filter_map(admit);
        near.extend(related.map(|it| it.1).take(most));
        near
    }
}

fn topics(draft: &Draft<'_>, facts: &Facts) -> Vec<Topic> {
    let reader = draft.engine.reader(draft.model);
    let readings = facts
        .iter()
        .map(|(key, fact)| reader.read(&fact.text, &fact.subject, draft.vector(*key).as_deref()));
    readings.map(|reading| reader.topic(&reading)).collect()
}

/// Judges facts that are listed oldest first. A verdict counts only if it involves a `recent` one:
/// the others have been judged before, and asking again would only give chance more tries.
fn judge(
    run: &Run<'_>,
    this: &Instance,
    mut facts: Facts,
    recent: &HashSet<FactKey>,
    long_range: bool,
) -> Result<()> {
    // One that overflows the model's context would fail every call that it is in.
    facts.retain(|(_, fact)| fact.text.len() <= MAX_FACT_BYTES);
    if facts.len() < 2 || !facts.iter().any(|(key, _)| recent.contains(key)) {
        return Ok(());
    }
    facts.reverse();
    let shown: Vec<_> = facts.iter().map(|(_, fact)| &**fact).collect();
    let texts = shown.iter().map(|fact| &*fact.text);
    let Some(asker) = this.asker(run, Some(&shown[0].subject), texts) else { return Ok(()) };
    let topics = topics(&*run.draft()?, &facts);
    let mut judgements = asker.judge(&shown, &topics, long_range)?;
    // Oldest first, so that each link of a chain is still current when it is blamed.
    judgements.sort_by_key(|judgement| std::cmp::Reverse(judgement.fact));

    let mut draft = run.draft()?;
    for Judgement { fact, by, verdict } in judgements {
        let ((key, old), (by, successor)) = (&facts[fact], &facts[by]);
        let holds = |key: &FactKey| draft.get(*key).is_some_and(|fact| fact.retired.is_none());
        let counts = (recent.contains(key) || recent.contains(by)) && holds(key) && holds(by);
        if !counts || old.spared_from.contains(by) || old.owner() != successor.owner() {
            continue;
        }
        match verdict {
            Verdict::Contained => draft.retire(*key, *by, Cause::Contained),
            // Without what is left of a list, retiring it would lose that too.
            Verdict::Contradicted(None) if draft.leaves_part(old, successor) => {}
            Verdict::Contradicted(remainder) => {
                draft.retire(*key, *by, Cause::Changed);
                let Some(text) = remainder else { continue };
                let vector = draft.embed(&[&text]).pop().flatten();
                let mut rest = StoredFact { evidence: vec![*key, *by], ..(**old).clone() };
                rest.reword(text);
                rest.sources.iter_mut().for_each(|source| source.wording = None);
                (rest.recorded_at, rest.quoted, rest.updated) = (draft.now, false, true);
                rest.spared_from.push(*by);
                run.add_to(NEW, [draft.insert(rest, vector)]);
            }
        }
    }
    Ok(())
}
