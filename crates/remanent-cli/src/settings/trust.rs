//! Decides whether a `remanent.toml` that was merely found in the current folder may be obeyed.
//!
//! Anyone can put one in a repository. So unless it is approved it may only tune, must keep to its
//! own folder, and cannot override the personal file. A key that is not listed here needs approval,
//! so that a new setting is safe.

use std::fs;
use std::path::{Path, PathBuf};

use remanent_api::{Error, Result};
use serde_json::Value;
use sha2::{Digest, Sha256};
use toml::de::{DeTable, DeValue};

use super::Location;
use super::file::File;

/// Keys that are harmless whatever they hold, or whose paths are checked by [`paths`].
const HARMLESS: &[&str] = &[
    "assistant_name",
    "chat_stream",
    "contextual_msg_max_count",
    "contextual_msg_min_count",
    "date_order",
    "enable_long_contra_repeat",
    "enable_ranker",
    "enable_today_contra_repeat",
    "fact_model",
    "facts",
    "history_msg_count",
    "human_name",
    "index_bytes",
    "keep_facts",
    "language",
    "limits",
    "model",
    "output_memory_max_count",
    "prompts",
    "reranker",
    "tenant",
    "thread_pool_max_workers",
    "threads",
];
const HARMLESS_IN_SEARCH: &[&str] =
    &["batch_size", "distance", "fusion", "hybrid_alpha", "mode", "native_vectors", "timeout"];
/// These can make a workflow erase memories, or make a gateway call another server.
const RISKY_IN_WORKFLOWS: &[&str] =
    &["class", "generation_model_kwargs", "kind", "method", "workflow"];

/// A found file's key, and another that it would override or weaken in the personal file.
const OVERRIDES: &[(&str, &str)] = &[
    ("facts", "llm"),
    ("keep_facts", "forget_after_days"),
    ("model", "embedding"),
    ("prompts", "llm"),
    ("reranker", "rerank"),
    ("tenant", "store"),
    ("workers", "llm"),
];

/// What a found file asks for that needs approval.
pub struct Approval {
    /// The settings, for people to read. Empty if it needs no approval.
    pub settings: Vec<String>,
    names_store: bool,
    record: Option<PathBuf>,
    digest: String,
}

impl Approval {
    /// `file` is what `text` was parsed to, and `folder` is where it was found. `personal` is the
    /// text of the personal file.
    pub fn of(folder: &Path, text: &str, file: &File, personal: &str) -> Result<Self> {
        let folder =
            real_path(folder).ok_or_else(|| Error::invalid("the folder does not exist"))?;
        let mut settings = Vec::new();
        for (key, value) in DeTable::parse(text).iter().flat_map(|table| table.get_ref()) {
            let risky = risky_keys(key.get_ref(), value.get_ref());
            settings.extend(risky.iter().map(|key| format!("`{key}`")));
        }
        for (key, path) in paths(file) {
            match real_path(&path) {
                Some(real) if real.starts_with(&folder) => {}
                real => settings.push(format!("`{key}` ({})", real.unwrap_or(path).display())),
            }
        }
        settings.extend(overrides(text, file, personal));
        // With the places that its links lead to, which can change while its text does not.
        let digest = hex(format!("{settings:?}{text}").as_bytes());
        Ok(Self {
            settings,
            names_store: file.store.is_some(),
            record: record_for(&folder),
            digest,
        })
    }

    fn recorded(&self) -> Option<String> {
        fs::read_to_string(self.record.as_ref()?).ok()
    }

    /// Whether the file chooses the store, in its own folder, without having been approved.
    pub fn is_missing_for_store(&self) -> bool {
        self.names_store && self.recorded().as_ref() != Some(&self.digest)
    }

    /// Fails unless the file needs no approval, or has it.
    pub fn require(&self) -> Result<()> {
        let approved = self.recorded();
        if self.settings.is_empty() || approved.as_ref() == Some(&self.digest) {
            return Ok(());
        }
        let state = if approved.is_some() {
            "has changed, or overrides more, since it was trusted"
        } else {
            "is not trusted"
        };
        Err(Error::invalid(format!(
            "remanent.toml in this folder {state}, and sets {}: read it and run `remanent trust`, \
             or name a file with --config",
            self.settings.join(", ")
        )))
    }

    pub fn grant(&self) -> Result<()> {
        let cause =
            "there is no data folder to record this in: name the file with --config instead";
        let record = self.record.as_ref().ok_or_else(|| Error::invalid(cause))?;
        fs::create_dir_all(record.parent().unwrap_or(record))
            .and_then(|()| fs::write(record, &self.digest))
            .map_err(|cause| Error::io(format!("write {}", record.display()), cause))
    }

    /// Withdraws any approval of the file in `folder`, which need not be valid or exist any more.
    pub fn withdraw(folder: &Path) -> Result<()> {
        match real_path(folder).and_then(|it| record_for(&it)).filter(|record| record.exists()) {
            Some(record) => fs::remove_file(&record)
                .map_err(|cause| Error::io(format!("remove {}", record.display()), cause)),
            None => Ok(()),
        }
    }
}

fn record_for(folder: &Path) -> Option<PathBuf> {
    let name = hex(folder.as_os_str().as_encoded_bytes());
    Some(dirs::data_local_dir()?.join("remanent").join("trusted").join(name))
}

/// The keys that need approval, at or under a top-level one.
fn risky_keys(key: &str, value: &DeValue) -> Vec<String> {
    let under = |key: &str, table: &DeValue, is_risky: &dyn Fn(&str, &DeValue) -> bool| {
        let entries = table.as_table().into_iter().flatten();
        let risky = entries.filter(|(name, value)| is_risky(name.get_ref(), value.get_ref()));
        risky.map(|(name, _)| format!("{key}.{}", name.get_ref())).collect::<Vec<_>>()
    };
    match (key, value.as_str(), value.as_table()) {
        ("store", Some(store), _) if Location::from(PathBuf::from(store)).scheme().is_none() => {
            Vec::new()
        }
        ("cache" | "search", Some("" | "none"), _) | ("secrets", Some("mask" | "redact"), _) => {
            Vec::new()
        }
        ("search", _, Some(_)) => under(key, value, &|name, _| !HARMLESS_IN_SEARCH.contains(&name)),
        ("server", _, Some(_)) => under(key, value, &|name, value| {
            let host = value.as_str().and_then(|address| Some(address.rsplit_once(':')?.0));
            name == "listen" && !host.is_some_and(remanent_http::is_loopback)
        }),
        ("workers" | "operations", _, Some(tables)) => {
            let is_risky = |name: &str, _: &DeValue| RISKY_IN_WORKFLOWS.contains(&name);
            let named = tables.iter().map(|(name, it)| (format!("{key}.{}", name.get_ref()), it));
            named.flat_map(|(key, table)| under(&key, table.get_ref(), &is_risky)).collect()
        }
        _ if HARMLESS.contains(&key) => Vec::new(),
        _ => vec![key.into()],
    }
}

/// What a found file would change of that which the personal file says.
fn overrides(text: &str, file: &File, personal: &str) -> Vec<String> {
    let [found, personal] =
        [text, personal].map(|it| it.parse::<toml::Table>().unwrap_or_default());
    // The same relative path leads elsewhere from each file.
    let has_path = |key: &str| {
        paths(file).iter().any(|&(own, _)| own == key || (own, key) == ("prompt_file", "workers"))
    };
    let mut settings = Vec::new();
    for (key, value) in &found {
        match personal.get(key) {
            Some(own) if own == value && !has_path(key) => {}
            Some(_) => settings.push(format!("`{key}` over your own file's")),
            None => {
                let others =
                    OVERRIDES.iter().filter(|it| it.0 == key && personal.contains_key(it.1));
                settings
                    .extend(others.map(|(_, own)| format!("`{key}` over your own file's `{own}`")));
            }
        }
    }
    settings
}

/// Every path that obeying the file would open, with its key.
fn paths(file: &File) -> Vec<(&'static str, PathBuf)> {
    let (library, mut paths) = (&file.library, Vec::new());
    let mut add = |key, path: PathBuf| paths.push((key, path));
    if let Some(store) = file.store.as_ref().filter(|store| store.is_absolute()) {
        // A store has files beside it, whose names start with its own.
        let name = store.file_name().unwrap_or_default().as_encoded_bytes();
        let is_own = |link: &PathBuf| {
            link != store
                && link.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(name))
        };
        let beside = links_in(store.parent().unwrap_or(store), 0).into_iter().filter(is_own);
        [store.clone()].into_iter().chain(beside).for_each(|path| add("store", path));
    }
    for (key, model) in [
        ("model", &library.model),
        ("reranker", &library.reranker),
        ("fact_model", &library.fact_model),
    ] {
        if let Some(folder) = model.as_deref().map(Path::new).filter(|it| it.is_absolute()) {
            [folder.into()].into_iter().chain(links_in(folder, 1)).for_each(|path| add(key, path));
        }
    }
    let config = &library.config;
    config.prompts.iter().for_each(|path| add("prompts", path.clone()));
    let prompt_files = config.workers.values().filter_map(|worker| worker.get("prompt_file"));
    prompt_files.filter_map(Value::as_str).for_each(|path| add("prompt_file", path.into()));
    paths
}

/// The symbolic links in a folder, and in those up to `depth` below it.
fn links_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let mut links = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.file_type() {
            Ok(kind) if kind.is_symlink() => links.push(entry.path()),
            Ok(kind) if kind.is_dir() && depth > 0 => {
                links.extend(links_in(&entry.path(), depth - 1))
            }
            _ => {}
        }
    }
    links.sort();
    links
}

/// Where a path leads, even if its end does not exist yet. `None` if that cannot be told, as for a
/// broken link or a `..` after a missing folder.
fn real_path(path: &Path) -> Option<PathBuf> {
    match fs::canonicalize(path) {
        Ok(real) => Some(real),
        Err(_) if path.is_symlink() => None,
        Err(_) => Some(real_path(path.parent()?)?.join(path.file_name()?)),
    }
}

fn hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
