//! One run of a workflow: what its workers share, and the order in which they go.

use std::any::Any;
use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use jiff::civil::Date;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use remanent_store::Partition;
use serde_json::{Map, Value};

use super::workers::{Instance, Node};
use super::{Answer, Flow, Plan};
use crate::features::facts::{Depth, Draft};
use crate::inference::Replies;
use crate::memory::Memory;
use crate::model::{Error, ErrorKind, Message, Notice, Result, Time, quoted};
use crate::storage::{FactKey, MessageKey, Owner, StoredFact};

/// The sets that stock workers fill.
pub(crate) const ALL: &str = "all";
pub(crate) const NEW: &str = "new_observations";
pub(crate) const TODAY: &str = "today";
pub(crate) const NOT_REFLECTED: &str = "not_reflected";
pub(crate) const NOT_UPDATED: &str = "not_updated";
pub(crate) const INSIGHTS: &str = "insights";
pub(crate) const RETRIEVED: &str = "retrieved";

thread_local! {
    /// Whether this thread is in a worker whose run holds its user's lease.
    static HOLDS_LEASE: Cell<bool> = const { Cell::new(false) };
}

/// Refuses a call from such a worker that would wait for the lease, and so for itself.
pub(crate) fn refuse_within_worker() -> Result<()> {
    if HOLDS_LEASE.get() {
        return Err(Error::invalid(
            "a background operation's worker cannot settle, import or run a background operation",
        ));
    }
    Ok(())
}

/// What the workers of one run share. Parallel branches may use it at once.
pub struct Run<'a> {
    pub(crate) memory: &'a Memory,
    pub(crate) partition: &'a Partition,
    /// Whose facts a background run works on.
    pub(crate) owner: Option<Owner>,
    /// Never held while `draft` is being locked.
    pub(crate) state: Mutex<State>,
    pub(crate) notices: Mutex<Vec<Notice>>,
    pub(crate) replies: &'a Replies,
    draft: Mutex<Option<Draft<'a>>>,
}

#[derive(Default)]
pub(crate) struct State {
    /// The arguments, the result, and whatever else workers pass on.
    pub values: Map<String, Value>,
    pub messages: Vec<(MessageKey, Arc<Message>)>,
    pub sets: BTreeMap<String, Vec<FactKey>>,
    /// What was retrieved, and the periods that the query names.
    pub nodes: Vec<Node>,
    pub periods: Vec<(Date, Date)>,
    /// Headings that have no insight yet.
    pub new_headings: Vec<String>,
    /// A worker loaded only part of what waits.
    pub has_more: bool,
    pub operation: String,
    pub forgotten: Vec<FactKey>,
    /// What custom workers keep for each other, one of each type.
    pub shared: Vec<Arc<dyn Any + Send + Sync>>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        memory: &'a Memory,
        partition: &'a Partition,
        owner: Option<Owner>,
        arguments: &Map<String, Value>,
        replies: &'a Replies,
    ) -> Self {
        let state = Mutex::new(State { values: arguments.clone(), ..State::default() });
        let (notices, draft) = Default::default();
        Self { memory, partition, owner, state, notices, replies, draft }
    }

    pub(crate) fn execute(&self, plan: &Plan) -> Result<()> {
        self.state.lock().operation.clone_from(&plan.name);
        let holds_lease = self.owner.is_some() || HOLDS_LEASE.get();
        let run = |branch: &[Arc<Instance>]| {
            let outer = HOLDS_LEASE.replace(holds_lease);
            let flow = self.branch(branch);
            HOLDS_LEASE.set(outer);
            flow
        };
        for stage in &plan.stages {
            let flows = thread::scope(|scope| {
                // Local workers each use every core already.
                let beside = stage
                    .iter()
                    .skip(1)
                    .filter(|_| plan.is_slow)
                    .map(|branch| thread::Builder::new().spawn_scoped(scope, || run(branch)));
                let beside: Vec<_> = beside.collect();
                let here = stage.iter().take(stage.len() - beside.len());
                let mut flows: Vec<_> = here.map(|branch| run(branch)).collect();
                flows.extend(beside.into_iter().map(|thread| {
                    thread
                        .map_err(Error::no_thread)?
                        .join()
                        .unwrap_or_else(|_| Err(panicked("a branch")))
                }));
                flows
            });
            if flows.into_iter().collect::<Result<Vec<_>>>()?.contains(&Flow::Halt) {
                break;
            }
        }
        Ok(())
    }

    fn branch(&self, workers: &[Arc<Instance>]) -> Result<Flow> {
        for worker in workers {
            let start = Instant::now();
            // A worker's panic fails its run, and not the thread that serves every user.
            let flow = catch_unwind(AssertUnwindSafe(|| worker.run(self)));
            self.memory.engine.monitor.ran(&worker.name, start.elapsed());
            if flow.unwrap_or_else(|_| Err(panicked(&worker.name)))? == Flow::Halt {
                return Ok(Flow::Halt);
            }
        }
        Ok(Flow::Continue)
    }

    /// The run's changes to facts, begun when they are first needed.
    pub(crate) fn draft(&self) -> Result<MappedMutexGuard<'_, Draft<'a>>> {
        let mut held = self.draft.lock();
        let draft = match held.take() {
            Some(draft) => draft,
            None => Draft::new(&self.memory.engine, self.partition)?,
        };
        Ok(MutexGuard::map(held, |held| held.insert(draft)))
    }

    pub(crate) fn take_draft(&self) -> Option<Draft<'a>> {
        self.draft.lock().take()
    }

    pub(crate) fn answer(self) -> Answer {
        let State { mut values, forgotten, .. } = self.state.into_inner();
        let result = values.remove("result").unwrap_or_default();
        Answer { result, notices: self.notices.into_inner(), forgotten }
    }

    pub(crate) fn keys(&self, set: &str) -> Vec<FactKey> {
        let state = self.state.lock();
        let sets = state.sets.iter().filter(|(name, _)| set == ALL || *name == set);
        let mut seen = HashSet::new();
        sets.flat_map(|(_, keys)| keys).copied().filter(|&key| seen.insert(key)).collect()
    }

    /// The facts of some sets that still hold, each once, oldest first.
    pub(crate) fn current(&self, sets: &[&str]) -> Result<Vec<(FactKey, Arc<StoredFact>)>> {
        let keys: HashSet<_> = sets.iter().flat_map(|set| self.keys(set)).collect();
        let draft = self.draft()?;
        let mut facts: Vec<_> =
            keys.into_iter().filter_map(|it| Some((it, draft.get(it)?))).collect();
        facts.retain(|(_, fact)| fact.holds_at(draft.moment()));
        facts.sort_by_key(|(key, fact)| (fact.last_turn(), *key));
        Ok(facts)
    }

    pub(crate) fn add_to(&self, set: &str, keys: impl IntoIterator<Item = FactKey>) {
        self.state.lock().sets.entry(set.into()).or_default().extend(keys);
    }

    /// Reconciles new facts. In every set, one that is merged gives way to its original.
    pub(crate) fn reconcile(&self, depth: Depth) -> Result<()> {
        let merged = self.draft()?.reconcile(depth);
        for key in self.state.lock().sets.values_mut().flatten() {
            *key = merged.get(key).copied().unwrap_or(*key);
        }
        Ok(())
    }

    /// A test of whether a fact is one that this run is about.
    pub(crate) fn scope(&self) -> Result<impl Fn(&StoredFact) -> bool> {
        let (subject, agent) = (self.text("subject")?, self.id("agent")?);
        Ok(move |fact: &StoredFact| {
            self.owner.as_ref().is_none_or(|owner| fact.belongs_to(owner))
                && subject.as_ref().is_none_or(|subject| fact.is_about(subject))
                && (agent.is_none() || agent == fact.agent)
        })
    }

    /// An argument as trimmed text, unless it is absent or empty.
    pub(crate) fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.id(name)?.map(|text| text.trim().to_owned()).filter(|it| !it.is_empty()))
    }

    /// An argument exactly as given, unless it is absent or empty.
    pub(crate) fn id(&self, name: &str) -> Result<Option<String>> {
        match self.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text).filter(|it| !it.is_empty())),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Error::invalid(format!("the argument {} must be text", quoted(name)))),
        }
    }

    /// The `timestamp` argument, or the present.
    pub(crate) fn time(&self) -> Result<Time> {
        match self.get("timestamp") {
            None | Some(Value::Null) => Ok(self.memory.engine.now()),
            Some(given) => Time::from_json(&given)
                .map_err(|cause| Error::invalid(format!("`timestamp`: {cause}"))),
        }
    }
}

fn panicked(worker: &str) -> Error {
    Error::new(ErrorKind::Worker, format!("the worker `{worker}` panicked"))
}
