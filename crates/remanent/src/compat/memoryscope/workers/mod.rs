//! The stock workers, and how one is made from its name and parameters.

mod consolidate;
mod print;
mod rank;
mod retrieve;
mod update;

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub(crate) use retrieve::Node;
pub(crate) use update::ACTIONS;

use super::{Flow, Run, Worker, Workers};
use crate::config::{Config, read_document};
use crate::inference::{Llm, Llms};
use crate::model::{Error, ErrorKind, Result};
use crate::pipeline::{FilterOptions, HeadingOptions, NeighbourOptions, stock};
use crate::recall::{LINE_FACTS, LINE_MESSAGES, MIN_LINE_RELEVANCE};

/// A stock worker's own parameters, and what it does with them.
trait Step: Send + Sync + 'static {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow>;
}

/// A worker with its parameters, under the name that workflows use.
pub(super) struct Instance {
    pub name: String,
    llm: Option<Llm>,
    step: Box<dyn Step>,
    is_custom: bool,
    /// Whether it is a stock worker with its stock parameters.
    pub is_stock: bool,
}

/// The parameters that any stock worker may be given.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Common {
    generation_model: Option<String>,
    generation_model_kwargs: Map<String, Value>,
    prompt_file: Option<PathBuf>,
    prompt_dict: Option<Value>,
    #[serde(flatten)]
    own: Map<String, Value>,
}

/// The workers that the stock operations name, with what differs from their classes' defaults.
fn stock_worker(name: &str) -> (&str, Value) {
    let retrieve = |current: usize, expired: usize, messages: usize| {
        json!({
            "retrieve_obs_top_k": current, "retrieve_ins_top_k": current,
            "retrieve_expired_top_k": expired, "retrieve_message_top_k": messages,
        })
    };
    let (most, headings) = (stock::SELECTED_FACTS, HeadingOptions::default());
    match name {
        "retrieve_obs_ins" => ("retrieve_memory", retrieve(LINE_FACTS, 0, LINE_MESSAGES)),
        "retrieve_top_memory" => ("retrieve_memory", retrieve(100, 100, 0)),
        "retrieve_all_memory" => ("retrieve_memory", retrieve(1000, 1000, 0)),
        "fuse_rerank" => (name, json!({ "fuse_score_threshold": MIN_LINE_RELEVANCE })),
        "add_memory" => ("update_memory", json!({ "method": "from_query" })),
        "store_memory" => ("update_memory", json!({ "method": "from_memory_key" })),
        "delete_memory" | "delete_all" => ("update_memory", json!({ "method": name })),
        "info_filter" => {
            (name, json!({ "info_filter_msg_max_size": FilterOptions::default().characters }))
        }
        "load_today_memory" => ("load_memory", json!({ "retrieve_today_top_k": most })),
        "load_obs_and_insight" => (
            "load_memory",
            json!({
                "retrieve_not_reflected_top_k": most, "retrieve_not_updated_top_k": most,
                "retrieve_insight_top_k": most,
            }),
        ),
        "get_reflection_subject" => (
            name,
            json!({
                "reflect_obs_cnt_threshold": headings.least_facts,
                "reflect_num_questions": headings.most_headings,
            }),
        ),
        "long_contra_repeat" => {
            (name, json!({ "long_contra_repeat_threshold": NeighbourOptions::default().threshold }))
        }
        _ => (name, json!({})),
    }
}

impl Instance {
    pub fn new(name: &str, config: &Config, own: &Workers, llms: &Llms) -> Result<Self> {
        let mut given = config.workers.get(name).cloned().unwrap_or_default();
        let class = given.shift_remove("class");
        let (class, parameters) = match &class {
            Some(Value::String(class)) => (&**class, given),
            Some(_) => return Err(Error::invalid("`class` must be text")),
            None if own.contains_key(name) => (name, given),
            None => {
                let (class, defaults) = stock_worker(name);
                let mut parameters = defaults.as_object().cloned().unwrap_or_default();
                parameters.extend(given);
                (class, parameters)
            }
        };
        if let Some(worker) = own.get(class) {
            let step = Box::new(Custom { worker: Arc::clone(worker), parameters });
            let name = name.into();
            return Ok(Self { name, llm: None, step, is_custom: true, is_stock: false });
        }

        let common: Common = parse(parameters)?;
        let mut llm = llms.get(common.generation_model.as_deref(), name)?;
        let mut prompts = llms.prompts.clone();
        if let Some(path) = &common.prompt_file {
            prompts = prompts.with(&read_document(path)?, &path.display().to_string())?;
        }
        if let Some(document) = &common.prompt_dict {
            prompts = prompts.with(document, "`prompt_dict`")?;
        }
        if let Some(llm) = &mut llm {
            (llm.params, llm.prompts) = (common.generation_model_kwargs, prompts);
        }
        let (step, is_stock) = (step(class, common.own)?, !config.workers.contains_key(name));
        Ok(Self { name: name.into(), llm, step, is_custom: false, is_stock })
    }

    pub fn run(&self, run: &Run<'_>) -> Result<Flow> {
        self.step.run(run, self)
    }

    pub fn is_slow(&self) -> bool {
        self.llm.is_some() || self.is_custom
    }
}

fn step(class: &str, parameters: Map<String, Value>) -> Result<Box<dyn Step>> {
    fn boxed<T: Step + DeserializeOwned>(own: Map<String, Value>) -> Result<Box<dyn Step>> {
        Ok(Box::new(parse::<T>(own)?))
    }
    // MemoryScope's `core.worker.frontend.set_query_worker` is our `set_query`.
    let short = class.strip_prefix("memoryscope.").unwrap_or(class).strip_prefix("core.worker.");
    let short = short.and_then(|path| path.rsplit('.').next()?.strip_suffix("_worker"));
    match short.unwrap_or(class) {
        "set_query" => boxed::<retrieve::SetQuery>(parameters),
        "read_message" => boxed::<retrieve::ReadMessage>(parameters),
        "retrieve_memory" => boxed::<retrieve::RetrieveMemory>(parameters),
        "extract_time" => boxed::<rank::ExtractTime>(parameters),
        "semantic_rank" => boxed::<rank::SemanticRank>(parameters),
        "fuse_rerank" => boxed::<rank::FuseRerank>(parameters),
        "print_memory" => boxed::<print::PrintMemory>(parameters),
        "info_filter" => boxed::<consolidate::InfoFilter>(parameters),
        "get_observation" => boxed::<consolidate::GetObservation<false>>(parameters),
        "get_observation_with_time" => boxed::<consolidate::GetObservation<true>>(parameters),
        "load_memory" => boxed::<consolidate::LoadMemory>(parameters),
        "contra_repeat" => boxed::<consolidate::ContraRepeat>(parameters),
        "long_contra_repeat" => boxed::<consolidate::LongContraRepeat>(parameters),
        "get_reflection_subject" => boxed::<consolidate::GetReflectionSubject>(parameters),
        "update_insight" => boxed::<consolidate::UpdateInsight>(parameters),
        "update_memory" => boxed::<update::UpdateMemory>(parameters),
        "dummy" => boxed::<Dummy>(parameters),
        _ => {
            Err(Error::invalid(format!("`{class}` is neither a stock worker nor a registered one")))
        }
    }
}

/// Names the parameter at fault, which serde does not when only its type is wrong.
fn parse<T: DeserializeOwned>(parameters: Map<String, Value>) -> Result<T> {
    let read = |parameters: Map<String, Value>| serde_json::from_value::<T>(parameters.into());
    read(parameters.clone()).map_err(|cause| {
        let alone = |(key, value): &(String, Value)| Map::from_iter([(key.clone(), value.clone())]);
        match parameters.into_iter().find(|entry| read(alone(entry)).is_err()) {
            Some((key, _)) => Error::invalid(format!("the parameter `{key}`: {cause}")),
            None => Error::invalid(cause),
        }
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Dummy {}

impl Step for Dummy {
    fn run(&self, _: &Run<'_>, _: &Instance) -> Result<Flow> {
        Ok(Flow::Continue)
    }
}

struct Custom {
    worker: Arc<dyn Worker>,
    parameters: Map<String, Value>,
}

impl Step for Custom {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        self.worker.run(run, &self.parameters).map_err(|cause| match cause.downcast::<Error>() {
            Ok(ours) => *ours,
            Err(cause) => {
                Error::new(ErrorKind::Worker, format!("the worker `{}` failed: {cause}", this.name))
            }
        })
    }
}
