//! `remanent.toml`, or one of MemoryScope's files in its place.

use std::path::{Path, PathBuf};

use remanent::{Config, Notice, internal};
use remanent_api::{Error, Result};
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::{Approval, Location};
use crate::input;

pub const NAME: &str = "remanent.toml";
const OWN_KEYS: &[&str] = &["store", "tenant", "server"];
/// All other keys belong to [`Config`].
const LIBRARY_KEYS: &[&str] =
    &["cache", "model", "reranker", "fact_model", "threads", "index_bytes", "limits"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub store: Option<PathBuf>,
    pub tenant: Option<String>,
    pub server: remanent_server::Settings,
    #[serde(skip)]
    pub library: internal::Settings,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl File {
    /// The file in the platform's config folder.
    pub fn personal() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("remanent").join(NAME)).filter(|path| path.exists())
    }

    /// The file in the current folder, unless that is the config folder.
    pub fn here() -> Option<PathBuf> {
        let is_personal =
            Self::personal().is_some_and(|it| is_same_folder(&folder_of(&it), Path::new(".")));
        Some(PathBuf::from(NAME)).filter(|path| path.is_file() && !is_personal)
    }

    /// Reads a file that the user has not named, with the personal file for the keys that it lacks.
    /// Also says what in it needs the user's approval.
    pub fn read_found(path: &Path) -> Result<(Self, Approval)> {
        let (text, folder) = (input::read_file(path)?, folder_of(path));
        let file = Self::from_toml(&text, path)?;
        let personal = Self::personal().filter(|it| !is_same_folder(&folder_of(it), &folder));
        let Some(personal) = personal else {
            let approval = Approval::of(&folder, &text, &file, "")?;
            return Ok((file, approval));
        };
        let personal_text = input::read_file(&personal)?;
        // Alone first, so that an error names the right file and line.
        Self::from_toml(&personal_text, &personal)?;
        let approval = Approval::of(&folder, &text, &file, &personal_text)?;

        let invalid = |fault: toml::de::Error| Error::invalid(cause(fault.message()));
        let found = DeTable::parse(&text).map_err(invalid)?.into_inner();
        let mut both = DeTable::parse(&personal_text).map_err(invalid)?;
        // Whole tables, so that one file's key never goes to the other's server.
        both.get_mut().extend(found.clone());
        let folder_for =
            |key: &str| if found.contains_key(key) { folder.clone() } else { folder_of(&personal) };
        Ok((Self::parse(both).map_err(invalid)?.relative_to(folder_for), approval))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        if ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            let (config, notices) = Config::from_memoryscope_file(path)?;
            let library = internal::Settings { config, ..Default::default() };
            return Ok(Self { library, notices, ..Self::default() });
        }
        Self::from_toml(&input::read_file(path)?, path)
    }

    fn from_toml(text: &str, path: &Path) -> Result<Self> {
        let file = DeTable::parse(text).and_then(Self::parse).map_err(|fault| {
            // The parser's own report quotes the line, which may hold a password.
            let before = fault.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            Error::invalid(format!("{}:{line}: {}", path.display(), cause(fault.message())))
        })?;
        // Make paths absolute: a store records its model's folder, and may be opened from anywhere.
        Ok(file.relative_to(|_| folder_of(path)))
    }

    fn parse(mut rest: Spanned<DeTable>) -> Result<Self, toml::de::Error> {
        let [own, library] = [OWN_KEYS, LIBRARY_KEYS].map(|keys| {
            let table = keys.iter().filter_map(|&key| rest.get_mut().remove_entry(key)).collect();
            Deserializer::from(Spanned::<DeTable>::new(rest.span(), table))
        });
        let config = Config::deserialize(Deserializer::from(rest))?;
        let library = internal::Settings { config, ..Deserialize::deserialize(library)? };
        Ok(Self { library, ..Self::deserialize(own)? })
    }

    /// `folder` gives the folder of the file that a top-level key is from.
    fn relative_to(mut self, folder: impl Fn(&str) -> PathBuf) -> Self {
        let config = &mut self.library.config;
        for (key, path) in
            [("prompts", &mut config.prompts), ("search", &mut config.search.ca_file)]
        {
            *path = path.take().map(|path| resolve_path(&path, &folder(key)));
        }
        for worker in config.workers.values_mut() {
            if let Some(Value::String(path)) = worker.get_mut("prompt_file") {
                *path = resolve_path(Path::new(path), &folder("workers")).to_string_lossy().into();
            }
        }
        let store = |store: PathBuf| match Location::from(store.clone()).scheme() {
            Some(_) => store,
            None => resolve_path(&store, &folder("store")),
        };
        // A model is a path if it looks like one or exists as one, and otherwise a name.
        let model = |key: &str, model: String| {
            let path = resolve_path(Path::new(&model), &folder(key));
            let is_path = model.starts_with(['.', '~'])
                || path.join("config.json").symlink_metadata().is_ok();
            path.to_str().filter(|_| is_path).map_or(model, Into::into)
        };
        self.library.cache.take_if(|url| url.is_empty());
        for (key, name) in [
            ("model", &mut self.library.model),
            ("reranker", &mut self.library.reranker),
            ("fact_model", &mut self.library.fact_model),
        ] {
            *name = name.take().filter(|name| !name.is_empty()).map(|name| model(key, name));
        }
        Self { store: self.store.filter(|path| !path.as_os_str().is_empty()).map(store), ..self }
    }
}

/// The absolute path of the folder that a file is in.
pub fn folder_of(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    path.parent().unwrap_or(&path).into()
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    std::fs::canonicalize(one).ok() == std::fs::canonicalize(other).ok()
}

/// Rewords a parser error for TOML users, and removes any quoted string, which may be a secret.
fn cause(message: &str) -> String {
    if let Some((start, rest)) = message.split_once("string \"") {
        let expected = rest.rsplit_once("\", expected").map_or("", |(_, expected)| expected);
        return format!("{start}text, expected{expected}");
    }
    let own =
        OWN_KEYS.iter().chain(LIBRARY_KEYS).map(|key| format!("`{key}`, ")).collect::<String>();
    let message = message.replace("unknown field", "unknown key");
    message.replace("one of `llm`, ", &format!("one of {own}`llm`, "))
}

fn resolve_path(path: &Path, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
