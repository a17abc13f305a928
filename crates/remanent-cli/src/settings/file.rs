//! `remanent.toml`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use remanent::Limits;
use serde::Deserialize;

use super::{FOLDER, Location};
use crate::error::{Error, Result};
use crate::input;

const NAME: &str = "remanent.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub store: Option<PathBuf>,
    pub model: Option<String>,
    pub reranker: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub index_bytes: Option<usize>,
    pub limits: Limits,
}

impl File {
    /// The one in the current folder, or else the one in the platform's config folder.
    pub fn find() -> Option<PathBuf> {
        let personal = dirs::config_dir().map(|folder| folder.join(FOLDER).join(NAME));
        [Some(NAME.into()), personal].into_iter().flatten().find(|path| path.exists())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = input::read_file(path)?;
        let file: Self = toml::from_str(&text).map_err(|fault| {
            // The parser's own report quotes the line, which may hold a password.
            let before = fault.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let cause = fault.message().replace("unknown field", "unknown key");
            Error::invalid(format!("{}:{line}: {cause}", path.display()))
        })?;
        // A store remembers its model's folder, which must then be found from anywhere.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Ok(file.relative_to(path.parent().unwrap_or(&path)))
    }

    fn relative_to(self, folder: &Path) -> Self {
        let store = |store: PathBuf| match Location::from(store.clone()).scheme() {
            Some(_) => store,
            None => anchored(&store, folder),
        };
        // A model is a path if it is spelt as one or is found as one, and otherwise a name.
        let model = |model: String| {
            let path = anchored(Path::new(&model), folder);
            let is_path = model.starts_with(['.', '~']) || path.join("config.json").exists();
            path.to_str().filter(|_| is_path).map_or(model, Into::into)
        };
        Self {
            store: self.store.filter(|path| !path.as_os_str().is_empty()).map(store),
            model: self.model.filter(|name| !name.is_empty()).map(model),
            reranker: self.reranker.filter(|name| !name.is_empty()).map(model),
            ..self
        }
    }
}

fn anchored(path: &Path, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
