//! Fetches a model's files from Hugging Face, once.

mod cache;
mod checksum;
mod client;
mod settings;
mod snapshot;
mod transfer;

use std::io;
use std::path::Path;

use self::cache::Cache;
use self::client::{Client, RemoteFile};
use self::settings::Settings;
pub(crate) use self::snapshot::Snapshot;
use self::snapshot::{damage, record_match};
use crate::{Error, Result};

/// The progress of one file's download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    /// The model's Hugging Face id.
    pub model: String,
    /// The file's name in the model.
    pub file: String,
    /// Bytes so far. The first report of each file has 0, unless its download resumes.
    pub received: u64,
    /// The file's size, if the hub gave it.
    pub total: Option<u64>,
}

/// Which files of which model are wanted.
pub(crate) struct Request<'a> {
    pub id: &'a str,
    /// Fetched in this order. The last should be the largest.
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
    /// The last required file's SHA-256, for a cache that does not say.
    pub known_checksum: Option<&'a str>,
    pub report: &'a dyn Fn(&Download),
}

/// Whether this has the form `owner/name`, and so is safe in a URL and a folder's name.
pub(crate) fn is_id(text: &str) -> bool {
    let is_name = |part: &str| {
        (1..=96).contains(&part.len())
            && !part.starts_with(['.', '-'])
            && !part.contains("--")
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

/// The cached files, if the required ones are all there. They may be damaged.
pub(crate) fn cached(request: &Request) -> Option<Snapshot> {
    let cache = Cache::new(&Settings::from_env().ok()?.cache, request.id);
    Some(Snapshot::open(&cache, &usable_commit(request, &cache)?, request))
}

/// Whether [`fetch`] would download a file that the model cannot do without.
pub(crate) fn needs_download(request: &Request) -> bool {
    Settings::from_env().is_ok_and(|settings| settings.offline.is_none())
        && cached(request).is_none_or(|snapshot| !snapshot.damaged().is_empty())
}

/// The cached files. The network is used only if some are missing or damaged.
pub(crate) fn fetch(request: &Request) -> Result<Snapshot> {
    let unavailable = |reason| Error::Unavailable { model: request.id.into(), reason };
    let settings = Settings::from_env().map_err(unavailable)?;
    let cache = Cache::new(&settings.cache, request.id);
    let is_settled = |commit: &str| {
        request
            .optional
            .iter()
            .all(|file| cache.has(commit, file) || cache.is_marked_absent(commit, file))
    };

    let commit = match (usable_commit(request, &cache), settings.offline) {
        (Some(commit), offline) if offline.is_some() || is_settled(&commit) => commit,
        // Another program cached the model without recording which optional files exist.
        (Some(commit), _) => download(request, &settings, &cache, &[]).unwrap_or(commit),
        (None, None) => download(request, &settings, &cache, &[]).map_err(unavailable)?,
        (None, Some(variable)) => {
            return Err(unavailable(format!(
                "it is not in {} and {variable} is set; unset that once, or give a folder that holds the model",
                settings.cache.display()
            )));
        }
    };
    let snapshot = Snapshot::open(&cache, &commit, request);
    let damaged = snapshot.damaged();
    let Some(first) = damaged.first() else { return Ok(snapshot) };
    let mended = match settings.offline {
        Some(variable) => Err(format!("{variable} is set; unset that once")),
        None => download(request, &settings, &cache, &damaged),
    };
    let commit = mended
        .map_err(|reason| damage(first, &format!("it was not downloaded again, as {reason}")))?;
    let snapshot = Snapshot::open(&cache, &commit, request);
    if let Some(file) = snapshot.damaged().first() {
        return Err(damage(file, "delete it, to download it again"));
    }
    Ok(snapshot)
}

fn usable_commit(request: &Request, cache: &Cache) -> Option<String> {
    cache.main_commit().filter(|commit| request.required.iter().all(|file| cache.has(commit, file)))
}

/// Completes a snapshot of the main branch, replaces its `damaged` files, and returns its commit.
fn download(
    request: &Request,
    settings: &Settings,
    cache: &Cache,
    damaged: &[&Path],
) -> Result<String, String> {
    let mut client = Client::new(settings)?;
    let unwritable = |error| unwritable(cache, error);
    let mut commit: Option<String> = None;
    // The last required file comes last of all, so that having it means having the rest.
    let (early, last) = request.required.split_at(request.required.len() - 1);
    for &file in early.iter().chain(request.optional).chain(last) {
        let is_sound = |commit: &String| {
            cache.has(commit, file) && !damaged.contains(&&*cache.snapshot(commit).join(file))
        };
        if commit.as_ref().is_some_and(is_sound) {
            continue;
        }
        let Some(remote) = client.describe(request.id, file)? else {
            match commit.as_ref().filter(|_| request.optional.contains(&file)) {
                Some(commit) => cache.mark_absent(commit, file).map_err(unwritable)?,
                None => {
                    return Err(format!(
                        "the hub has no {file} for it (404); check the name, and that it is a BERT model with safetensors weights"
                    ));
                }
            }
            continue;
        };
        if *commit.get_or_insert_with(|| remote.commit.clone()) != remote.commit {
            return Err("it changed on the hub during the download; try again".into());
        }
        let RemoteFile { commit, checksum, size } = &remote;
        let blob = cache.lock_blob(checksum).map_err(unwritable)?;
        if !blob.is_intact() {
            let progress =
                Download { model: request.id.into(), file: file.into(), received: 0, total: *size };
            transfer::receive(&mut client, &blob, cache, progress, request.report)?;
        }
        cache.link(&blob, commit, file).map_err(unwritable)?;
        record_match(&cache.records(commit, file), &cache.snapshot(commit).join(file), checksum);
    }
    let commit = commit.unwrap_or_default();
    cache.set_main_commit(&commit).map_err(unwritable)?;
    Ok(commit)
}

fn unwritable(cache: &Cache, error: io::Error) -> String {
    format!(
        "{} cannot be written ({error}); make room there, or set HF_HOME to another folder",
        cache.folder().display()
    )
}
