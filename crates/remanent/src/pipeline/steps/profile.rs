//! Keeps the profile up to date.

use std::collections::BTreeSet;

use remanent_store::Partition;
use smart_default::SmartDefault;

use crate::features::facts::{FactTransaction, KeyedFact};
use crate::inference::{Entry, Llm};
use crate::model::{Cause, Result};
use crate::pipeline::{Attempt, Pipeline};
use crate::storage::{FactKey, StoredFact};

/// When an LLM proposes headings for the profile, and how many.
#[derive(Clone, Copy, SmartDefault)]
pub(crate) struct HeadingOptions {
    /// How many facts must wait first.
    #[default(6)]
    pub least_facts: usize,
    /// Zero allows one for each fact.
    #[default(3)]
    pub most_headings: usize,
}

/// How an LLM updates insights.
#[derive(Clone, Copy, SmartDefault)]
pub(crate) struct ProfileOptions {
    /// Whether facts are matched to headings by the rerank model, rather than by cosine.
    pub rerank: bool,
    /// The least score at which a fact is relevant to a heading.
    #[default(0.1)]
    pub threshold: f32,
    #[default(5)]
    pub insights_per_call: usize,
}

/// An insight, or a heading that is to have one, and the facts relevant to it.
struct Update {
    heading: String,
    old: Option<KeyedFact>,
    facts: Vec<KeyedFact>,
    best: f32,
}

impl Attempt<'_> {
    /// Has an LLM propose the headings that these facts need and the insights lack.
    pub fn propose_headings(
        &self,
        llm: Option<&Llm>,
        facts: &[FactKey],
        insights: &[FactKey],
        options: HeadingOptions,
    ) -> Result<Vec<String>> {
        let (facts, insights) = (self.current(facts)?, self.written_insights(insights)?);
        let Some(llm) = llm.filter(|_| facts.len() >= options.least_facts.max(1)) else {
            return Ok(Vec::new());
        };
        let texts: Vec<_> = facts.iter().map(|(_, fact)| &*fact.text).collect();
        let client = self.client(llm, Some(&facts[0].1.subject), texts.iter().copied());
        let present: Vec<_> =
            insights.iter().filter_map(|(_, it)| it.attribute.as_deref()).collect();
        let limit = Some(options.most_headings).filter(|&limit| limit > 0);
        let headings = client.headings(&present, &texts, limit.unwrap_or(facts.len()))?;
        let mut tx = self.transaction()?;
        facts.iter().for_each(|&(key, _)| tx.change(key, |fact| fact.reflected = true));
        Ok(headings)
    }

    /// Has an LLM merge recent facts into the insights, and write one for each new heading, which
    /// also draws on the unreflected facts. Returns the insights that it wrote.
    pub fn write_insights(
        &self,
        llm: Option<&Llm>,
        [recent, unreflected, insights]: [&[FactKey]; 3],
        headings: Vec<String>,
        options: ProfileOptions,
    ) -> Result<Vec<FactKey>> {
        let Some(llm) = llm else { return Ok(Vec::new()) };
        let (recent, unseen) =
            (self.current(recent)?, self.current(&[recent, unreflected].concat())?);
        let old = self.written_insights(insights)?.into_iter();
        let old = old.filter_map(|it| Some((it.1.attribute.clone()?, Some(it), &recent)));
        let (new, mut written) = (headings.into_iter(), Vec::new());
        let mut updates = Vec::new();
        for (heading, old, facts) in old.chain(new.map(|heading| (heading, None, &unseen))) {
            let scored = facts.iter().zip(self.scores(&heading, facts, options.rerank)?);
            let kept = scored.filter(|&(_, score)| score >= options.threshold);
            let (facts, scores): (Vec<_>, Vec<f32>) =
                kept.map(|(it, score)| (it.clone(), score)).unzip();
            let best = scores.into_iter().reduce(f32::max);
            updates.extend(best.map(|best| Update { heading, old, facts, best }));
        }
        updates.sort_by(|a, b| b.best.total_cmp(&a.best));

        for updates in updates.chunks(options.insights_per_call.max(1)) {
            let entries = updates.iter().map(|update| Entry {
                heading: &update.heading,
                value: update.old.as_ref().map_or("", |(_, old)| old.value()),
                facts: update.facts.iter().map(|(_, fact)| &*fact.text).collect(),
            });
            let entries: Vec<_> = entries.collect();
            let texts = entries.iter().flat_map(|entry| entry.facts.iter().copied());
            let subject = &updates[0].facts[0].1.subject;
            let client = self.client(llm, Some(subject), texts);
            for (update, value) in updates.iter().zip(client.update(&entries)?) {
                let Some(value) = value else { continue };
                written.extend(write(&mut *self.transaction()?, update, &value));
            }
        }
        let mut tx = self.transaction()?;
        recent.iter().for_each(|&(key, _)| tx.change(key, |fact| fact.updated = true));
        Ok(written)
    }

    /// Groups the current facts by topic, as the profile until an LLM has written one. Returns the
    /// insights that changed.
    pub fn group_facts(
        &self,
        llm: Option<&Llm>,
        insights: &[FactKey],
        in_scope: impl Fn(&StoredFact) -> bool,
    ) -> Result<Vec<FactKey>> {
        let has_written = llm.is_some() && !self.written_insights(insights)?.is_empty();
        Ok(self.transaction()?.regroup(|fact| self.covers(fact) && in_scope(fact), has_written))
    }

    /// Each fact's relevance to a heading. Without a suitable model, every score is 1.
    fn scores(&self, heading: &str, facts: &[KeyedFact], rerank: bool) -> Result<Vec<f32>> {
        let models = &self.pipeline.models;
        if facts.is_empty() {
            return Ok(Vec::new());
        }
        let texts: Vec<_> = facts.iter().map(|(_, fact)| &*fact.text).collect();
        if rerank && models.can_rerank(heading) {
            return models.rerank(heading, &texts);
        }
        let tx = self.transaction()?;
        let model = tx.model.filter(|model| model.supports(heading));
        let wanted = model.and_then(|model| model.embed_query(heading).ok());
        let cosine = |&(key, _): &KeyedFact| {
            Some(wanted.as_ref()?.values.iter().zip(tx.vector(key)?).map(|(a, b)| a * b).sum())
        };
        Ok(facts.iter().map(|fact| cosine(fact).unwrap_or(1.0)).collect())
    }

    /// Those of the insights that an LLM wrote.
    fn written_insights(&self, insights: &[FactKey]) -> Result<Vec<KeyedFact>> {
        let mut insights = self.current(insights)?;
        insights.retain(|(_, insight)| insight.is_insight() && !insight.quoted);
        Ok(insights)
    }
}

impl Pipeline {
    /// Groups facts by topic wherever an LLM has written no profile, so that its failure leaves
    /// nobody without one. The queue is left as it is.
    pub(in crate::pipeline) fn group_without_llm(&self, user: &Partition) -> Result<()> {
        self.db.transact(|| {
            let mut tx = FactTransaction::new(self.facts(), user)?;
            let written = tx.select(|it| it.is_insight() && !it.quoted && it.holds_at(tx.as_of()));
            let written: BTreeSet<_> = written.iter().map(|(_, it)| it.scope()).collect();
            tx.regroup(|fact| !written.contains(&fact.scope()), false);
            tx.stage(None);
            Ok((Some(tx.batch()?).filter(|batch| !batch.writes.is_empty()), ()))
        })
    }
}

/// Adds an insight's new version, which supersedes the old.
fn write(tx: &mut FactTransaction<'_>, update: &Update, value: &str) -> Option<FactKey> {
    let mut insight = tx.insight(&update.heading, value, &update.facts)?;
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
    let vector = tx.embed_one(&insight.text);
    let key = tx.insert(insight, vector);
    if let Some((old, _)) = update.old {
        tx.supersede_with(old, key, Cause::Changed);
    }
    Some(key)
}
