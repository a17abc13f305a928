//! Fetches a model's files from Hugging Face, once.

mod cache;
mod checksum;
mod client;
mod settings;

use std::io::{self, Read, Write};
use std::path::PathBuf;

use self::cache::{Blob, Cache};
use self::client::{Client, RemoteFile};
use self::settings::Settings;
use crate::{Error, Result};

/// The progress of one file's download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Download {
    /// The model's Hugging Face id.
    pub model: String,
    /// The file's name in the model.
    pub file: String,
    /// Bytes so far. The first report of each file has 0.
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

/// The cached folder that holds the files. The network is used only if some are missing.
pub(crate) fn fetch(request: &Request) -> Result<PathBuf> {
    let unavailable = |reason| Error::Unavailable { model: request.id.into(), reason };
    let settings = Settings::from_env().map_err(unavailable)?;
    let cache = Cache::new(&settings.cache, request.id);
    let usable = cache
        .main_commit()
        .filter(|commit| request.required.iter().all(|file| cache.has(commit, file)));
    let is_settled = |commit: &str| {
        request
            .optional
            .iter()
            .all(|file| cache.has(commit, file) || cache.is_marked_absent(commit, file))
    };

    let commit = match (usable, settings.offline) {
        (Some(commit), offline) if offline.is_some() || is_settled(&commit) => commit,
        // Another program cached the model without recording which optional files exist.
        (Some(commit), _) => download(request, &settings, &cache).unwrap_or(commit),
        (None, None) => download(request, &settings, &cache).map_err(unavailable)?,
        (None, Some(variable)) => {
            return Err(unavailable(format!(
                "it is not in {} and {variable} is set; unset that once, or give a folder that holds the model",
                settings.cache.display()
            )));
        }
    };
    Ok(cache.snapshot(&commit))
}

/// Completes a snapshot of the main branch, and returns its commit.
fn download(request: &Request, settings: &Settings, cache: &Cache) -> Result<String, String> {
    let mut client = Client::new(settings)?;
    let unwritable = |error| unwritable(cache, error);
    let mut commit: Option<String> = None;
    // The last required file comes last of all, so that having it means having the rest.
    let (early, last) = request.required.split_at(request.required.len() - 1);
    for &file in early.iter().chain(request.optional).chain(last) {
        if commit.as_ref().is_some_and(|commit| cache.has(commit, file)) {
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
            receive(&mut client.open(request.id, file)?, &blob, cache, progress, request.report)?;
        }
        cache.link(&blob, commit, file).map_err(unwritable)?;
    }
    let commit = commit.unwrap_or_default();
    cache.set_main_commit(&commit).map_err(unwritable)?;
    Ok(commit)
}

fn receive(
    body: &mut dyn Read,
    blob: &Blob,
    cache: &Cache,
    mut progress: Download,
    report: &dyn Fn(&Download),
) -> Result<(), String> {
    let unwritable = |error| unwritable(cache, error);
    let mut temp_file = blob.temp_file().map_err(unwritable)?;
    let mut buffer = vec![0; 1 << 18];
    report(&progress);
    loop {
        match body.read(&mut buffer) {
            Ok(0) => break,
            Ok(read) => {
                temp_file.file.write_all(&buffer[..read]).map_err(unwritable)?;
                progress.received += read as u64;
                report(&progress);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                return Err(format!(
                    "{} broke off after {} bytes ({error}); try again, with a longer HF_HUB_DOWNLOAD_TIMEOUT if the network is slow",
                    progress.file, progress.received
                ));
            }
        }
    }
    match blob.accept(temp_file).map_err(unwritable)? {
        true => Ok(()),
        false => Err(format!("{} arrived damaged (wrong checksum); try again", progress.file)),
    }
}

fn unwritable(cache: &Cache, error: io::Error) -> String {
    format!(
        "{} cannot be written ({error}); make room there, or set HF_HOME to another folder",
        cache.folder().display()
    )
}
