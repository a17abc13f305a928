//! MemoryScope's configuration files and flat arguments, mapped onto a [`Config`].

mod arguments;
mod models;
mod section;
mod service;
mod store;
#[cfg(test)]
mod tests;
mod workers;

use std::path::Path;

use serde_json::Value;

pub use self::arguments::MEMORYSCOPE_ARGUMENTS;
use self::models::Models;
use self::section::Section;
pub use self::store::tenant_of_index;
use crate::config::{Config, read_document};
use crate::model::{Error, Notice, Result};

impl Config {
    /// Loads one of MemoryScope's YAML or JSON files.
    ///
    /// A key that is not supported is an error or, if it is safe to ignore, is named in a notice.
    /// Workflows and workers' parameters are checked when a store is opened with the result.
    ///
    /// ```no_run
    /// let (config, notices) = remanent::Config::from_memoryscope_file("config.yaml")?;
    /// notices.iter().for_each(|notice| eprintln!("{notice}"));
    /// let memory = remanent::Options::new().config(config).open("memory.db")?;
    /// # Ok::<(), remanent::Error>(())
    /// ```
    pub fn from_memoryscope_file(path: impl AsRef<Path>) -> Result<(Self, Vec<Notice>)> {
        let path = path.as_ref();
        let loaded = from_memoryscope(read_document(path)?, path.parent().unwrap_or(path));
        loaded.map_err(|cause| cause.within(&path.display().to_string()))
    }
}

/// Loads what one of MemoryScope's files holds. Files of prompts are looked for in `folder` first.
pub fn from_memoryscope(document: Value, folder: &Path) -> Result<(Config, Vec<Notice>)> {
    match document {
        Value::Object(root) => load(Section::new(String::new(), root), folder),
        _ => Err(Error::invalid("it must be a table of sections, such as `global`")),
    }
}

/// Builds a [`Config`] from a file.
struct Loader {
    config: Config,
    models: Models,
    notices: Vec<Notice>,
}

fn load(mut root: Section, folder: &Path) -> Result<(Config, Vec<Notice>)> {
    let mut config = Config { enable_long_contra_repeat: false, ..Config::default() };
    let mut global = root.section("global")?;
    read_global(&mut global, &mut config)?;
    global.finish()?;

    let mut notices = Vec::new();
    let models = Models::read(root.sections("model")?, &mut notices)?;
    let mut loader = Loader { config, models, notices };
    let service = loader.chat(root.sections("memory_chat")?)?;
    loader.service(root.sections("memory_service")?, service)?;
    loader.store(root.section("memory_store")?)?;
    for (name, worker) in root.sections("worker")? {
        loader.worker(name, worker, folder)?;
    }
    let mut monitor = root.section("monitor")?;
    monitor.class("storage", &["dummy_monitor"])?;
    monitor.finish()?;
    root.finish()?;

    let Loader { mut config, models, mut notices } = loader;
    models.install(&mut config, &mut notices);
    Ok((config, notices))
}

fn read_global(section: &mut Section, config: &mut Config) -> Result<()> {
    section.set_some("language", &mut config.language)?;
    section.set("thread_pool_max_workers", &mut config.thread_pool_max_workers)?;
    section.set("enable_ranker", &mut config.enable_ranker)?;
    section.set("enable_today_contra_repeat", &mut config.enable_today_contra_repeat)?;
    section.set("enable_long_contra_repeat", &mut config.enable_long_contra_repeat)?;
    section.set("output_memory_max_count", &mut config.output_memory_max_count)
}
