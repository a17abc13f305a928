//! From a model's name to the folder that holds its files.

use std::path::{Path, PathBuf};

use super::catalog::{self, Role};
use super::{LoadOptions, settings};
use crate::hub::{self, Request, Snapshot};
use crate::{Error, Result};

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The absolute path of the folder that `model` names, if it names one.
///
/// A short name never does, nor does an id in the cache. Otherwise a folder that happens to be in
/// the working directory would replace the model.
pub fn model_folder(model: &str) -> Option<PathBuf> {
    let is_name = || catalog::by_name(model).is_some() || cached(model).is_some();
    std::fs::canonicalize(model).ok().filter(|path| path.is_dir() && !is_name())
}

/// Whether loading this model would first download it.
pub fn needs_download(model: &str) -> bool {
    model_folder(model).is_none() && request(model).is_some_and(|it| hub::needs_download(&it))
}

/// Hashes a model's files in Hugging Face's cache, if it has any, and fails if one is damaged.
pub fn verify_cached(model: &str) -> Result<()> {
    cached(model).map_or(Ok(()), |snapshot| snapshot.verify())
}

/// Finds the model's files, fetching them if need be.
pub(super) fn locate(model: &str, role: Role, options: &LoadOptions) -> Result<Snapshot> {
    let path = Path::new(model);
    if model_folder(model).is_some() {
        return match REQUIRED.iter().find(|file| !path.join(file).is_file()) {
            None => Ok(Snapshot::unpublished(path.into())),
            Some(file) => Err(Error::Invalid {
                path: path.into(),
                reason: format!("it has no {file}; a model's folder needs {}", REQUIRED.join(", ")),
            }),
        };
    }
    let known = catalog::by_name(model);
    if path.is_file() && known.is_none() {
        return Err(Error::Invalid {
            path: path.into(),
            reason: "it is a file; give the model's folder".into(),
        });
    }
    let Some(request) = request(model).filter(|_| known.is_none_or(|it| it.role == role)) else {
        return Err(Error::UnknownModel { model: model.into(), known: catalog::names(role) });
    };
    let optional = if role == Role::Embedder { request.optional } else { &[] };
    let report = |download: &_| options.on_download.iter().for_each(|report| report(download));
    hub::fetch(&Request { optional, report: &report, ..request })
}

fn cached(model: &str) -> Option<Snapshot> {
    hub::cached(&request(model)?)
}

fn request(model: &str) -> Option<Request<'_>> {
    let known = catalog::by_name(model);
    Some(Request {
        id: known.map(|known| known.id).or(hub::is_id(model).then_some(model))?,
        required: &REQUIRED,
        optional: if known.is_some() { &[] } else { &settings::FILES },
        known_checksum: known.map(|known| known.checksum),
        report: &|_| {},
    })
}
