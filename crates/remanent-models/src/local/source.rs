//! From a model's name to the folder that holds its files.

use std::path::{Path, PathBuf};

use super::catalog::{self, Role};
use super::{LoadOptions, settings};
use crate::{Error, Result, hub};

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// Finds the model's folder, fetching it if need be. A folder that holds a model wins over a name.
pub(super) fn locate(model: &str, role: Role, options: &LoadOptions) -> Result<PathBuf> {
    let path = Path::new(model);
    let known = catalog::by_name(model);
    // An unrelated folder in the working directory must not hide a known model.
    if path.is_dir() && (known.is_none() || path.join(WEIGHTS).exists()) {
        return match REQUIRED.iter().find(|file| !path.join(file).is_file()) {
            None => Ok(path.into()),
            Some(file) => Err(Error::Invalid {
                path: path.into(),
                reason: format!("it has no {file}; a model's folder needs {}", REQUIRED.join(", ")),
            }),
        };
    }
    if path.is_file() && known.is_none() {
        return Err(Error::Invalid {
            path: path.into(),
            reason: "it is a file; give the model's folder".into(),
        });
    }
    let (id, optional): (_, &[&str]) = match known {
        Some(known) if known.role == role => (known.id, &[]),
        None if hub::is_id(model) && role == Role::Embedder => (model, &settings::FILES),
        None if hub::is_id(model) => (model, &[]),
        _ => return Err(Error::UnknownModel { model: model.into(), known: catalog::names(role) }),
    };
    let report = |download: &_| options.on_download.iter().for_each(|report| report(download));
    hub::fetch(&hub::Request { id, required: &REQUIRED, optional, report: &report })
}
