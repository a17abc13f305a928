//! The `model` section, and the references to it.

use std::time::Duration;

use serde_json::Map;

use super::section::{Section, ignored};
use crate::config::{Config, Endpoint, Provider};
use crate::model::{Notice, Result};

/// MemoryScope's ranker takes fewer documents than this, so such a `top_n` means all of them.
const EVERY_DOCUMENT: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Generation,
    Embedding,
    Rank,
}

/// Each `module_name`, with the model that MemoryScope's presets give it.
const MODULES: [(&str, Task, Provider, &str); 6] = [
    ("dashscope_generation", Task::Generation, Provider::DashScope, "qwen-max"),
    ("openai_generation", Task::Generation, Provider::OpenAi, "gpt-4o"),
    ("dummy_generation", Task::Generation, Provider::Dummy, ""),
    ("dashscope_embedding", Task::Embedding, Provider::DashScope, "text-embedding-v2"),
    ("openai_embedding", Task::Embedding, Provider::OpenAi, "text-embedding-3-small"),
    ("dashscope_rank", Task::Rank, Provider::DashScope, "gte-rerank"),
];

const CLASSES: [&str; 4] = [
    "llama_index_generation_model",
    "llama_index_embedding_model",
    "llama_index_rank_model",
    "dummy_generation_model",
];

impl Task {
    pub const ALL: [Self; 3] = [Self::Generation, Self::Embedding, Self::Rank];

    /// How its keys and arguments start.
    pub fn name(self) -> &'static str {
        ["generation", "embedding", "rank"][self as usize]
    }

    /// The key that refers to such a model, which is also the usual name of one.
    pub fn key(self) -> String {
        format!("{}_model", self.name())
    }

    pub fn slot(self, config: &mut Config) -> &mut Option<Endpoint> {
        match self {
            Self::Generation => &mut config.llm,
            Self::Embedding => &mut config.embedding,
            Self::Rank => &mut config.rerank,
        }
    }

    /// What MemoryScope uses when it is given no file.
    pub fn preset(self) -> Option<Endpoint> {
        let first = MODULES.iter().find(|module| module.1 == self);
        first.map(|&(_, _, provider, model)| Endpoint::new(provider, model))
    }
}

/// The module that `key` names, which must be one for `task` if that is known.
pub(super) fn module(
    section: &mut Section,
    key: &str,
    task: Option<Task>,
) -> Result<Option<(Task, Endpoint)>> {
    let Some(name) = section.take::<String>(key)? else { return Ok(None) };
    let fitting = MODULES.iter().filter(|module| task.is_none_or(|task| module.1 == task));
    let Some(&(_, task, provider, model)) = fitting.clone().find(|module| module.0 == name) else {
        let names: Vec<_> = fitting.map(|module| module.0).collect();
        return Err(section.fault(key, &format!("must be one of {}", names.join(", "))));
    };
    Ok(Some((task, Endpoint::new(provider, model))))
}

/// Takes the options of the client. The rest go to the provider.
pub(super) fn apply_options(
    mut options: Section,
    endpoint: &mut Endpoint,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    options.set("model_name", &mut endpoint.model)?;
    options.set_some("api_base", &mut endpoint.url)?;
    options.set_some("base_url", &mut endpoint.url)?;
    options.set_some("api_key", &mut endpoint.api_key)?;
    options.set("max_retries", &mut endpoint.max_retries)?;
    options.set_some("embed_batch_size", &mut endpoint.batch_size)?;
    for (key, field) in
        [("timeout", &mut endpoint.timeout), ("retry_interval", &mut endpoint.retry_interval)]
    {
        if let Some(seconds) = options.take(key)? {
            *field = Duration::try_from_secs_f64(seconds)
                .map_err(|_| options.fault(key, "must be zero or more seconds"))?;
        }
    }
    if options.take::<usize>("top_n")?.is_some_and(|count| count < EVERY_DOCUMENT) {
        notices.push(ignored("top_n", "every candidate is scored"));
    }
    options.ignore(&["raise_exception"], "a call that fails is always reported", notices);
    options.ignore(&["kwargs_filter"], "every other option goes to the provider", notices);
    // These set up Python's client, and would be nonsense in a request.
    let of_client = ["default_headers", "api_version", "reuse_client"];
    if let Some(key) = of_client.into_iter().find(|key| options.has(key)) {
        return Err(options.fault(key, "is not supported"));
    }
    endpoint.params.extend(options.take::<Map<_, _>>("additional_kwargs")?.unwrap_or_default());
    endpoint.params.extend(options.rest());
    Ok(())
}

struct Model {
    name: String,
    task: Task,
    endpoint: Endpoint,
    is_named: bool,
}

pub(super) struct Models(Vec<Model>);

impl Models {
    pub fn read(sections: Vec<(String, Section)>, notices: &mut Vec<Notice>) -> Result<Self> {
        let mut models = Vec::new();
        for (name, mut section) in sections {
            let class = section.class("models", &CLASSES)?;
            let task =
                Task::ALL.into_iter().find(|it| class.is_some_and(|c| c.contains(it.name())));
            let module = module(&mut section, "module_name", task)?;
            let (task, mut endpoint) =
                module.ok_or_else(|| section.fault("module_name", "is missing"))?;
            if class == Some("dummy_generation_model") {
                endpoint.provider = Provider::Dummy;
            }
            apply_options(section, &mut endpoint, notices)?;
            models.push(Model { name, task, endpoint, is_named: false });
        }
        Ok(Self(models))
    }

    /// Takes a section's reference to a model. It returns the name of an LLM other than the
    /// default, so that whatever later changes the default reaches all who use it.
    pub fn refer(&mut self, section: &mut Section, task: Task) -> Result<Option<String>> {
        let key = task.key();
        let Some(name) = section.take::<String>(&key)?.filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        let Some(place) = self.0.iter().position(|it| it.name == name && it.task == task) else {
            let cause = format!("is `{name}`, but `model` has no such {} model", task.name());
            return Err(section.fault(&key, &cause));
        };
        let other = self.0.iter().find(|it| it.task == task && it.is_named && it.name != name);
        if let Some(other) = other.filter(|_| task != Task::Generation) {
            let cause = format!("must be `{}` as elsewhere: only one is supported", other.name);
            return Err(section.fault(&key, &cause));
        }
        self.0[place].is_named = true;
        Ok((self.default_for(task) != Some(place)).then_some(name))
    }

    fn default_for(&self, task: Task) -> Option<usize> {
        let fitting = self.0.iter().enumerate().filter(|(_, model)| model.task == task);
        let is_chosen = |model: &Model| model.is_named && task != Task::Generation;
        let best = fitting.min_by_key(|(_, model)| (!is_chosen(model), model.name != task.key()));
        best.map(|(place, _)| place)
    }

    pub fn install(self, config: &mut Config, notices: &mut Vec<Notice>) {
        let defaults = Task::ALL.map(|task| self.default_for(task));
        for (place, Model { name, task, endpoint, .. }) in self.0.into_iter().enumerate() {
            if defaults.contains(&Some(place)) {
                *task.slot(config) = Some(endpoint);
            } else if task == Task::Generation {
                config.llms.insert(name, endpoint);
            } else {
                notices.push(ignored(&format!("model.{name}"), "nothing refers to it"));
            }
        }
    }
}
