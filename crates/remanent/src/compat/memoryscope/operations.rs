//! Turns the configuration into workflows that are ready to run, or says what is wrong with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};

use super::Workers;
use super::run::Call;
use super::syntax::{self, Stages};
use super::workers::Instance;
use crate::config::OperationKind::{Backend, Consolidate, Frontend};
use crate::config::{Config, Operation, OperationKind};
use crate::inference::Llms;
use crate::model::{Error, Result};
use crate::pipeline::Task;

const STOCK: [(&str, OperationKind, &str, &str); 8] = [
    ("read_message", Frontend, "read_message", "Read the latest exchanges"),
    (
        "retrieve_memory",
        Frontend,
        "set_query,[extract_time|retrieve_obs_ins,semantic_rank],fuse_rerank",
        "Recall what bears on `query`",
    ),
    (
        "list_memory",
        Frontend,
        "set_query,retrieve_top_memory,print_memory",
        "List facts and the profile",
    ),
    (
        "delete_memory",
        Frontend,
        "set_query,retrieve_all_memory,delete_memory",
        "Forget the fact whose text is `query`, or whose id is `memory_id`",
    ),
    ("delete_all", Frontend, "set_query,retrieve_all_memory,delete_all", "Forget every fact"),
    ("add_memory", Frontend, "add_memory", "Store `query` as a fact"),
    (
        Task::CONSOLIDATE,
        Consolidate,
        "info_filter,[get_observation|get_observation_with_time|load_today_memory],contra_repeat,store_memory",
        "Read facts from new messages",
    ),
    (
        Task::REFLECT,
        Backend,
        "load_obs_and_insight,get_reflection_subject,update_insight,long_contra_repeat,store_memory",
        "Bring the profile up to date, and check facts against older ones",
    ),
];

/// Every operation: the stock ones, and those of the configuration.
pub(crate) struct Workflows(Vec<Plan>);

/// An operation, ready to run.
pub(crate) struct Plan {
    pub name: String,
    pub description: String,
    pub kind: OperationKind,
    interval: Option<Duration>,
    /// Whether its kind, workflow and workers are all as they are by default.
    pub is_stock: bool,
    /// Whether any of its workers has an LLM, or is the user's own, and so may be slow.
    is_slow: bool,
    stages: Arc<Stages<Arc<Instance>>>,
}

impl Workflows {
    pub fn new(config: &Config, own: &Workers, llms: &Llms) -> Result<Self> {
        let mut workers = BTreeMap::new();
        let mut worker = |name: &str| -> Result<Arc<Instance>> {
            if !workers.contains_key(name) {
                let instance = Instance::new(name, config, own, llms)
                    .map_err(|cause| cause.within(&format!("in the worker `{name}`")))?;
                workers.insert(name.to_owned(), Arc::new(instance));
            }
            Ok(Arc::clone(&workers[name]))
        };
        // A fault in a worker that no workflow uses yet is better found now.
        config.workers.keys().try_for_each(|name| worker(name).map(drop))?;

        let has_own_consolidation =
            config.operations.values().any(|it| it.kind == Some(Consolidate));
        let stock = STOCK.iter().filter(|(name, kind, ..)| {
            *kind != Consolidate || !has_own_consolidation || config.operations.contains_key(*name)
        });
        let mut seen = BTreeSet::new();
        let names = stock.map(|(name, ..)| *name).chain(config.operations.keys().map(|it| &**it));
        let plans = names.filter(|name| seen.insert(*name)).map(|name| {
            let given = config.operations.get(name).cloned().unwrap_or_default();
            Plan::new(name, given, &mut worker)
                .map_err(|cause| cause.within(&format!("in the operation `{name}`")))
        });
        plans.collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Option<&Plan> {
        self.iter().find(|plan| plan.name == name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Plan> {
        self.0.iter()
    }

    /// The tasks that run without being called: one of `stock` wherever that is not customised. Two
    /// that consolidate would split the messages at random, so only the first does.
    pub fn background_tasks(self: &Arc<Self>, stock: &[Task]) -> Vec<Task> {
        let task = |plan: &Plan| {
            let task = self.task(plan, Map::new());
            let own = stock.iter().find(|it| plan.is_stock && it.name == plan.name);
            Task { interval: task.interval, ..own.cloned().unwrap_or(task) }
        };
        let of_kind = |kind| self.iter().filter(move |plan| plan.kind == kind);
        of_kind(Consolidate).take(1).chain(of_kind(Backend)).map(task).collect()
    }

    /// A task that runs an operation's workflow.
    pub fn task(self: &Arc<Self>, plan: &Plan, arguments: Map<String, Value>) -> Task {
        let call =
            Call { workflows: Arc::clone(self), stages: Arc::clone(&plan.stages), arguments };
        let task = Task::new(&plan.name, plan.kind, plan.is_slow, call);
        Task { interval: plan.interval.unwrap_or(task.interval), ..task }
    }
}

impl Plan {
    fn new(
        name: &str,
        given: Operation,
        worker: &mut impl FnMut(&str) -> Result<Arc<Instance>>,
    ) -> Result<Self> {
        let stock = STOCK.iter().find(|stock| stock.0 == name);
        let kind = given.kind.or(stock.map(|stock| stock.1)).unwrap_or(Frontend);
        let workflow = given.workflow.as_deref().or(stock.map(|stock| stock.2));
        let workflow = workflow.filter(|_| !name.is_empty());
        let workflow =
            workflow.ok_or_else(|| Error::invalid("it needs a name and a `workflow`"))?;
        let mut stages = Vec::new();
        for stage in syntax::parse(workflow).map_err(Error::invalid)? {
            let branch = |names: Vec<&str>| names.into_iter().map(&mut *worker).collect();
            stages.push(stage.into_iter().map(branch).collect::<Result<Vec<Vec<_>>>>()?);
        }
        if given.interval_time.is_some_and(|seconds| !(0.001..=1e9).contains(&seconds)) {
            return Err(Error::invalid("`interval_time` must be from 0.001 to 1e9 seconds"));
        }
        Ok(Self {
            name: name.into(),
            description: given.description.unwrap_or_else(|| stock.map_or("", |it| it.3).into()),
            kind,
            interval: given.interval_time.map(Duration::from_secs_f64),
            is_stock: stock
                .is_some_and(|it| it.1 == kind && syntax::parse(it.2) == syntax::parse(workflow))
                && stages.iter().flatten().flatten().all(|worker| worker.is_stock),
            is_slow: stages.iter().flatten().flatten().any(|worker| worker.is_slow()),
            stages: stages.into(),
        })
    }
}
