//! The write path: messages become facts, and facts become the profile.

use serde_json::Value;

use crate::inference::Llm;
use crate::model::Result;
use crate::pipeline::{
    Attempt, FilterOptions, Finished, HeadingOptions, NeighbourOptions, Procedure, ProfileOptions,
    QueuedMessage, Selection,
};

/// How many facts of each selection one attempt works on.
pub(crate) const SELECTED_FACTS: usize = 100;
/// How many facts an LLM compares in one call.
pub(crate) const COMPARED_FACTS: usize = 50;

/// Extracts facts from new messages, and compares them with those that are stored.
pub(crate) struct Consolidation;

impl Procedure for Consolidation {
    fn run(&self, attempt: Attempt<'_>, messages: Vec<QueuedMessage>) -> Result<Finished> {
        let messages = step(&attempt, "info_filter", |llm| {
            attempt.filter_messages(llm, messages, &FilterOptions::default())
        })?;
        if messages.is_empty() {
            return attempt.finish(Value::Null);
        }
        let halves = [("get_observation", false), ("get_observation_with_time", true)];
        let new = attempt.concurrently(&halves, |&(name, with_dates)| {
            step(&attempt, name, |llm| attempt.extract_facts(llm, &messages, with_dates))
        })?;
        if attempt.pipeline.config().enable_today_contra_repeat {
            step(&attempt, "contra_repeat", |llm| {
                // Without an LLM the new facts are compared with all, so none need be selected.
                let most = if llm.is_some() { SELECTED_FACTS } else { 0 };
                let days: Vec<_> =
                    messages.iter().map(|(_, message)| message.time.date()).collect();
                let same_day = attempt.select(Selection::SaidOn(&days), most, |_| true)?;
                attempt.compare_new_facts(llm, &new.concat(), &same_day, COMPARED_FACTS)
            })?;
        }
        attempt.timed("store_memory", || attempt.store(None))?;
        attempt.finish(Value::Null)
    }
}

/// Updates the profile, and has an LLM compare recent facts with older ones.
pub(crate) struct Reflection;

impl Procedure for Reflection {
    fn run(&self, attempt: Attempt<'_>, _: Vec<QueuedMessage>) -> Result<Finished> {
        if attempt.pipeline.config().enable_today_contra_repeat && !attempt.task.is_slow {
            attempt.transaction()?.replay(|fact| attempt.covers(fact))?;
        }
        let select = |selection| attempt.select(selection, SELECTED_FACTS, |_| true);
        let (unreflected, recent) =
            (select(Selection::NotReflected)?, select(Selection::NotUpdated)?);
        let (insights, config) = (select(Selection::Insights)?, attempt.pipeline.config());
        let headings = step(&attempt, "get_reflection_subject", |llm| {
            attempt.propose_headings(llm, &unreflected, &insights, HeadingOptions::default())
        })?;
        step(&attempt, "update_insight", |llm| {
            let options =
                ProfileOptions { rerank: config.enable_ranker, ..ProfileOptions::default() };
            let sets = [&recent[..], &unreflected, &insights];
            let written = attempt.write_insights(llm, sets, headings, options)?;
            attempt.group_facts(llm, &[insights, written].concat(), |_| true)
        })?;
        if config.enable_long_contra_repeat {
            step(&attempt, "long_contra_repeat", |llm| {
                attempt.compare_with_neighbours(llm, &recent, NeighbourOptions::default())
            })?;
        }
        attempt.timed("store_memory", || attempt.store(None))?;
        attempt.finish(Value::Null)
    }
}

/// Runs a step with the default LLM, if there is one. Its costs count under `name`.
fn step<T>(
    attempt: &Attempt<'_>,
    name: &str,
    run: impl FnOnce(Option<&Llm>) -> Result<T>,
) -> Result<T> {
    let llm = attempt.pipeline.models.llms.get(None, name)?;
    attempt.timed(name, || run(llm.as_ref()))
}
