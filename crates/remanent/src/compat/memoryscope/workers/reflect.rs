//! The workers that keep the profile.

use serde::Deserialize;

use super::{Instance, Step};
use crate::compat::memoryscope::run::{INSIGHTS, NOT_REFLECTED, NOT_UPDATED};
use crate::compat::memoryscope::{Flow, Run};
use crate::features::facts::{Draft, Keyed};
use crate::inference::Entry;
use crate::model::{Cause, Result};
use crate::storage::FactKey;

/// Has an LLM propose headings for the profile. Without one, the headings are a fixed list.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GetReflectionSubject {
    reflect_obs_cnt_threshold: usize,
    /// Zero allows one for each fact.
    reflect_num_questions: usize,
}

impl Default for GetReflectionSubject {
    fn default() -> Self {
        Self { reflect_obs_cnt_threshold: 10, reflect_num_questions: 1 }
    }
}

impl Step for GetReflectionSubject {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let (facts, insights) = (run.current(&[NOT_REFLECTED])?, written_insights(run)?);
        let texts: Vec<_> = facts.iter().map(|(_, fact)| &*fact.text).collect();
        let subject = facts.first().map(|(_, fact)| &*fact.subject);
        let asker = this.asker(run, subject, texts.iter().copied());
        let Some(asker) = asker.filter(|_| facts.len() >= self.reflect_obs_cnt_threshold.max(1))
        else {
            return Ok(Flow::Continue);
        };
        let present: Vec<_> =
            insights.iter().filter_map(|(_, it)| it.attribute.as_deref()).collect();
        let limit = Some(self.reflect_num_questions).filter(|&limit| limit > 0);
        let headings = asker.headings(&present, &texts, limit.unwrap_or(facts.len()))?;
        run.state.lock().new_headings.extend(headings);
        let mut draft = run.draft()?;
        facts.iter().for_each(|&(key, _)| draft.change(key, |fact| fact.reflected = true));
        Ok(Flow::Continue)
    }
}

/// Has an LLM work new facts into the profile or, without one, groups the current facts by topic.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct UpdateInsight {
    enable_ranker: Option<bool>,
    update_insight_threshold: f32,
    /// How many go in one call. Those that do not fit go in the next.
    update_insight_max_count: usize,
    /// One call covers several insights, so there is nothing left to run side by side.
    #[serde(rename = "enable_parallel")]
    _enable_parallel: bool,
}

impl Default for UpdateInsight {
    fn default() -> Self {
        Self {
            enable_ranker: None,
            update_insight_threshold: 0.1,
            update_insight_max_count: 5,
            _enable_parallel: true,
        }
    }
}

/// An insight, or a heading that is to have one, and the facts that bear on it.
struct Update {
    heading: String,
    old: Option<Keyed>,
    facts: Vec<Keyed>,
    best: f32,
}

impl Step for UpdateInsight {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        if this.llm.is_some() {
            self.ask(run, this)?;
        }
        // Until an LLM has written something, the grouping stands in.
        let has_written = this.llm.is_some() && !written_insights(run)?.is_empty();
        let in_scope = run.scope()?;
        let changed = run.draft()?.regroup(in_scope, has_written);
        run.add_to(INSIGHTS, changed);
        Ok(Flow::Continue)
    }
}

impl UpdateInsight {
    fn ask(&self, run: &Run<'_>, this: &Instance) -> Result<()> {
        let recent = run.current(&[NOT_UPDATED])?;
        let unseen = run.current(&[NOT_UPDATED, NOT_REFLECTED])?;
        let old = written_insights(run)?.into_iter();
        let old = old.filter_map(|it| Some((it.1.attribute.clone()?, Some(it), &recent)));
        let new = std::mem::take(&mut run.state.lock().new_headings).into_iter();
        let mut updates = Vec::new();
        for (heading, old, facts) in old.chain(new.map(|heading| (heading, None, &unseen))) {
            let scored = facts.iter().zip(self.scores(run, &heading, facts)?);
            let kept = scored.filter(|&(_, score)| score >= self.update_insight_threshold);
            let (facts, scores): (Vec<_>, Vec<f32>) =
                kept.map(|(it, score)| (it.clone(), score)).unzip();
            let best = scores.into_iter().reduce(f32::max);
            updates.extend(best.map(|best| Update { heading, old, facts, best }));
        }
        updates.sort_by(|a, b| b.best.total_cmp(&a.best));

        for updates in updates.chunks(self.update_insight_max_count.max(1)) {
            let entries = updates.iter().map(|update| Entry {
                heading: &update.heading,
                value: update.old.as_ref().map_or("", |(_, old)| old.value()),
                facts: update.facts.iter().map(|(_, fact)| &*fact.text).collect(),
            });
            let entries: Vec<_> = entries.collect();
            let texts = entries.iter().flat_map(|entry| entry.facts.iter().copied());
            let subject = &updates[0].facts[0].1.subject;
            let Some(asker) = this.asker(run, Some(subject), texts) else { continue };
            for (update, value) in updates.iter().zip(asker.update(&entries)?) {
                let Some(value) = value else { continue };
                let key = write(&mut *run.draft()?, update, &value);
                run.add_to(INSIGHTS, key);
            }
        }
        let mut draft = run.draft()?;
        recent.iter().for_each(|&(key, _)| draft.change(key, |fact| fact.updated = true));
        Ok(())
    }

    /// How much each fact bears on a heading. With no model that can tell, they all do.
    fn scores(&self, run: &Run<'_>, heading: &str, facts: &[Keyed]) -> Result<Vec<f32>> {
        let engine = &run.memory.engine;
        if facts.is_empty() {
            return Ok(Vec::new());
        }
        let texts: Vec<_> = facts.iter().map(|(_, fact)| &*fact.text).collect();
        if self.enable_ranker.unwrap_or(engine.options.config.enable_ranker)
            && engine.can_rerank(heading)
        {
            return super::rank::rerank(engine, heading, &texts);
        }
        let draft = run.draft()?;
        let model = draft.model.filter(|model| model.knows(heading));
        let wanted = model.and_then(|model| model.embed_query(heading).ok());
        let cosine = |&(key, _): &Keyed| {
            Some(wanted.as_ref()?.values.iter().zip(draft.vector(key)?).map(|(a, b)| a * b).sum())
        };
        Ok(facts.iter().map(|fact| cosine(fact).unwrap_or(1.0)).collect())
    }
}

/// The insights that an LLM wrote.
fn written_insights(run: &Run<'_>) -> Result<Vec<Keyed>> {
    let mut insights = run.current(&[INSIGHTS])?;
    insights.retain(|(_, insight)| insight.is_insight() && !insight.quoted);
    Ok(insights)
}

/// Adds an insight's new version, which supersedes the old.
fn write(draft: &mut Draft<'_>, update: &Update, value: &str) -> Option<FactKey> {
    let mut insight = draft.insight(&update.heading, value, &update.facts)?;
    if let Some((_, old)) = &update.old {
        // The old value is in the new, and with it whatever that was made from.
        insight.from_memoryscope = old.from_memoryscope;
        insight.evidence.extend(&old.evidence);
        insight.evidence.sort_unstable();
        insight.evidence.dedup();
        if old.valid_from.unix_micros() > insight.valid_from.unix_micros() {
            insight.valid_from = old.valid_from;
        }
    }
    let vector = draft.embed(&[&insight.text]).pop().flatten();
    let key = draft.insert(insight, vector);
    if let Some((old, _)) = update.old {
        draft.retire(old, key, Cause::Changed);
    }
    Some(key)
}
