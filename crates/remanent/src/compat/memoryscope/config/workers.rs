//! The `worker` section. Each worker checks its own parameters when it is made.

use std::path::Path;

use serde_json::{Map, Value};

use super::Loader;
use super::models::Task;
use super::section::{Section, ignored};
use crate::config::read_document;
use crate::model::{Notice, Result};

/// What MemoryScope fills in besides the user's name.
const COUNTS: [&str; 3] = ["{batch_size}", "{num_obs}", "{num_questions}"];

impl Loader {
    pub(super) fn worker(
        &mut self,
        name: String,
        mut worker: Section,
        folder: &Path,
    ) -> Result<()> {
        let llm = self.models.refer(&mut worker, Task::Generation)?;
        self.models.refer(&mut worker, Task::Embedding)?;
        self.models.refer(&mut worker, Task::Rank)?;
        let mut parameters = parameters(worker, folder, &mut self.notices)?;
        parameters.extend(llm.map(|name| (Task::Generation.key(), name.into())));
        self.config.workers.insert(name, parameters);
        Ok(())
    }
}

/// A worker's parameters less those that mean nothing here, with all its prompts in `prompt_dict`.
pub(super) fn parameters(
    mut worker: Section,
    folder: &Path,
    notices: &mut Vec<Notice>,
) -> Result<Map<String, Value>> {
    worker.ignore(&["raise_exception"], "a worker that fails is always reported", notices);
    worker.ignore(&["is_multi_thread"], "the workflow alone says what runs in parallel", notices);
    worker.ignore(&["retrieve_top_k"], "it has no effect in MemoryScope either", notices);

    let mut prompts = Map::new();
    if let Some(path) = worker.take::<String>("prompt_file")?.filter(|path| !path.is_empty()) {
        // MemoryScope looks in the current folder.
        let beside = Some(folder.join(&path)).filter(|path| path.exists());
        let Value::Object(in_file) = read_document(&beside.unwrap_or(path.into()))? else {
            return Err(worker.fault("prompt_file", "must hold a table of prompts"));
        };
        prompts = in_file;
    }
    for (name, texts) in worker.take::<Map<_, _>>("prompt_dict")?.unwrap_or_default() {
        match (prompts.entry(name).or_insert(Value::Null), texts) {
            (Value::Object(old), Value::Object(new)) => old.extend(new),
            (old, new) => *old = new,
        }
    }
    let layouts: Vec<_> =
        prompts.keys().filter(|it| it.ends_with("_user_query")).cloned().collect();
    let mut prompts = Section::new(String::new(), prompts);
    let layouts: Vec<_> = layouts.iter().map(String::as_str).collect();
    prompts.ignore(&layouts, "an LLM gets its input as JSON", notices);

    let (mut parameters, prompts) = (worker.rest(), prompts.rest());
    if !prompts.is_empty() {
        let texts = Value::from(prompts.clone()).to_string();
        let unfilled = COUNTS.iter().filter(|count| texts.contains(*count));
        notices.extend(unfilled.map(|count| ignored(count, "it stays in the prompt as it is")));
        parameters.insert("prompt_dict".into(), prompts.into());
    }
    Ok(parameters)
}
