//! The flat arguments.

use std::path::Path;

use serde_json::{Map, Value};

use super::models::{Task, apply_options, module};
use super::section::Section;
use super::service::{BACKGROUND, CHATS};
use super::{read_global, store, workers};
use crate::config::{Config, Endpoint};
use crate::model::{Notice, Result};

/// The names that [`Config::apply_memoryscope_arguments`] takes.
pub const MEMORYSCOPE_ARGUMENTS: &[&str] = &[
    "language",
    "thread_pool_max_workers",
    "enable_ranker",
    "enable_today_contra_repeat",
    "enable_long_contra_repeat",
    "output_memory_max_count",
    "memory_chat_class",
    "chat_stream",
    "human_name",
    "assistant_name",
    "consolidate_memory_interval_time",
    "reflect_and_reconsolidate_interval_time",
    "worker_params",
    "generation_backend",
    "generation_model",
    "generation_params",
    "embedding_backend",
    "embedding_model",
    "embedding_params",
    "rank_backend",
    "rank_model",
    "rank_params",
    "es_index_name",
    "es_url",
    "retrieve_mode",
];

impl Config {
    /// Applies MemoryScope's flat arguments. A value may be typed, or be text that spells it, such
    /// as `"false"`. Only what is given changes, and after an error nothing has.
    ///
    /// ```
    /// let mut config = remanent::Config::default();
    /// let arguments = serde_json::json!({ "enable_ranker": "true", "output_memory_max_count": 5 });
    /// let notices = config.apply_memoryscope_arguments(arguments.as_object().unwrap())?;
    /// assert!(config.enable_ranker && notices.is_empty());
    /// # Ok::<(), remanent::Error>(())
    /// ```
    pub fn apply_memoryscope_arguments(
        &mut self,
        arguments: &Map<String, Value>,
    ) -> Result<Vec<Notice>> {
        let (mut config, mut notices) = (self.clone(), Vec::new());
        let mut given = Section::new(String::new(), arguments.clone());
        read_global(&mut given, &mut config)?;
        if let Some(class) = given.take::<String>("memory_chat_class")? {
            if !CHATS.contains(&&*class) {
                let cause = format!("must be {}", CHATS.join(" or "));
                return Err(given.fault("memory_chat_class", &cause));
            }
            config.chat_stream = class == CHATS[0];
        }
        given.set("chat_stream", &mut config.chat_stream)?;
        given.set_some("human_name", &mut config.human_name)?;
        given.set_some("assistant_name", &mut config.assistant_name)?;
        for name in BACKGROUND {
            if let Some(seconds) = given.take(&format!("{name}_interval_time"))? {
                config.operations.entry(name.into()).or_default().interval_time = Some(seconds);
            }
        }
        for (name, worker) in given.sections("worker_params")? {
            let parameters = workers::parameters(worker, Path::new(""), &mut notices)?;
            config.workers.entry(name).or_default().extend(parameters);
        }
        for task in Task::ALL {
            change_model(&mut given, task, task.slot(&mut config), &mut notices)?;
        }
        store::read_shared(&mut given, "es_index_name", &mut config)?;
        given.finish()?;
        *self = config;
        Ok(notices)
    }
}

/// A model on a server is used only if its back end or its name is given.
fn change_model(
    given: &mut Section,
    task: Task,
    slot: &mut Option<Endpoint>,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    let [backend, params] = ["backend", "params"].map(|end| format!("{}_{end}", task.name()));
    if let Some((_, preset)) = module(given, &backend, Some(task))? {
        *slot = Some(match slot.take() {
            Some(old) if old.provider == preset.provider => old,
            // A URL, a key and a model's name belong to one provider.
            Some(mut old) => {
                (old.url, old.api_key, old.api_key_env) = (None, None, None);
                (old.provider, old.model) = (preset.provider, preset.model);
                old
            }
            None => preset,
        });
    }
    if let Some(name) = given.take::<String>(&task.key())? {
        *slot = slot.take().or_else(|| task.preset());
        slot.iter_mut().for_each(|endpoint| endpoint.model.clone_from(&name));
    }
    let options = given.section(&params)?;
    match slot {
        Some(endpoint) => apply_options(options, endpoint, notices),
        None if options.rest().is_empty() => Ok(()),
        None => Err(given.fault(&params, &format!("needs `{backend}` or `{}`", task.key()))),
    }
}
