//! One run of a workflow: what its workers share, and the order in which they go.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::syntax::Stages;
use super::workers::{Instance, Node};
use super::{Flow, Workflows};
use crate::config::Config;
use crate::model::{Error, Result, Time, quoted};
use crate::pipeline::{Attempt, Finished, Procedure, QueuedMessage};
use crate::storage::{FactKey, StoredFact};

/// The sets that stock workers fill.
pub(super) const ALL: &str = "all";
pub(super) const NEW: &str = "new_observations";
pub(super) const TODAY: &str = "today";
pub(super) const NOT_REFLECTED: &str = "not_reflected";
pub(super) const NOT_UPDATED: &str = "not_updated";
pub(super) const INSIGHTS: &str = "insights";
pub(super) const RETRIEVED: &str = "retrieved";

/// What the workers of one run share. Parallel branches may use it at once.
pub struct Run<'a> {
    pub(crate) attempt: Attempt<'a>,
    pub(crate) workflows: Arc<Workflows>,
    /// What [`Run::memory`] has made. Its type belongs to a higher layer.
    pub(crate) handle: OnceLock<Box<dyn Any + Send + Sync>>,
    /// Never held while the attempt's transaction is being locked.
    pub(super) state: Mutex<State>,
}

/// An operation's workflow with the arguments of one call.
pub(super) struct Call {
    pub workflows: Arc<Workflows>,
    pub stages: Arc<Stages<Arc<Instance>>>,
    pub arguments: Map<String, Value>,
}

impl Procedure for Call {
    fn run(&self, attempt: Attempt<'_>, messages: Vec<QueuedMessage>) -> Result<Finished> {
        let state =
            Mutex::new(State { values: self.arguments.clone(), messages, ..State::default() });
        let run =
            Run { attempt, workflows: Arc::clone(&self.workflows), handle: OnceLock::new(), state };
        for stage in &*self.stages {
            if run.attempt.concurrently(stage, |branch| run.branch(branch))?.contains(&Flow::Halt) {
                break;
            }
        }
        run.attempt.finish(run.state.into_inner().values.remove("result").unwrap_or_default())
    }
}

#[derive(Default)]
pub(super) struct State {
    /// The arguments, the result, and whatever else workers pass on.
    pub values: Map<String, Value>,
    pub messages: Vec<QueuedMessage>,
    pub sets: BTreeMap<String, Vec<FactKey>>,
    /// What was retrieved, and the periods that the query names.
    pub nodes: Vec<Node>,
    pub periods: Vec<(Date, Date)>,
    /// Whether an LLM found other periods than the date parser did.
    pub has_llm_periods: bool,
    /// Headings that have no insight yet.
    pub new_headings: Vec<String>,

    /// What custom workers keep for each other, one of each type.
    pub shared: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Run<'_> {
    fn branch(&self, workers: &[Arc<Instance>]) -> Result<Flow> {
        for worker in workers {
            if self.attempt.timed(&worker.name, || worker.run(self))? == Flow::Halt {
                return Ok(Flow::Halt);
            }
        }
        Ok(Flow::Continue)
    }

    pub(super) fn config(&self) -> &Config {
        self.attempt.pipeline.config()
    }

    pub(super) fn keys(&self, set: &str) -> Vec<FactKey> {
        let sets = &self.state.lock().sets;
        let sets = sets.iter().filter(|(name, _)| set == ALL || *name == set);
        self.attempt.resolve(&sets.flat_map(|(_, keys)| keys).copied().collect::<Vec<_>>())
    }

    pub(super) fn add_to(&self, set: &str, keys: impl IntoIterator<Item = FactKey>) {
        self.state.lock().sets.entry(set.into()).or_default().extend(keys);
    }

    /// A test of whether a fact is one that this run is about.
    pub(super) fn scope(&self) -> Result<impl Fn(&StoredFact) -> bool> {
        let (subject, agent) = (self.text("subject")?, self.id("agent")?);
        Ok(move |fact: &StoredFact| {
            self.attempt.covers(fact)
                && subject.as_ref().is_none_or(|subject| fact.is_about(subject))
                && (agent.is_none() || agent == fact.agent)
        })
    }

    /// An argument as trimmed text, unless it is absent or empty.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.id(name)?.map(|text| text.trim().to_owned()).filter(|it| !it.is_empty()))
    }

    /// An argument exactly as given, unless it is absent or empty.
    pub(super) fn id(&self, name: &str) -> Result<Option<String>> {
        match self.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text).filter(|it| !it.is_empty())),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Error::invalid(format!("the argument {} must be text", quoted(name)))),
        }
    }

    /// The `timestamp` argument, or the present.
    pub(super) fn time(&self) -> Result<Time> {
        match self.get("timestamp") {
            None | Some(Value::Null) => Ok(self.attempt.pipeline.db.now()),
            Some(given) => Time::from_json(&given)
                .map_err(|cause| Error::invalid(format!("`timestamp`: {cause}"))),
        }
    }
}
