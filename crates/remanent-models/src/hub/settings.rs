//! The environment variables that Hugging Face's own clients honour.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

/// Deliberately not `Debug`: the endpoint may hold a password.
pub(super) struct Settings {
    pub cache: PathBuf,
    pub endpoint: String,
    /// The variable that forbids the network, if one does.
    pub offline: Option<&'static str>,
    /// The longest that a download may stall.
    pub timeout: Duration,
}

impl Settings {
    pub fn from_env() -> Result<Self, String> {
        let cache = path("HF_HUB_CACHE")
            .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
            .or_else(|| Some(home()?.join("hub")));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let seconds =
            text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<f64>().ok());
        Ok(Self {
            cache: cache.ok_or("there is no home folder to keep it in; set HF_HOME")?,
            endpoint,
            offline: ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"]
                .into_iter()
                .find(|name| is_on(name)),
            timeout: Duration::from_secs_f64(
                seconds
                    .filter(|&seconds| seconds > 0.0)
                    .map_or(10.0, |seconds| seconds.min(86_400.0)),
            ),
        })
    }
}

/// The token from the environment, or the one that `hf auth login` saved.
pub(super) fn token() -> Option<String> {
    if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
        return None;
    }
    text("HF_TOKEN").or_else(|| {
        let file = path("HF_TOKEN_PATH").or_else(|| Some(home()?.join("token")))?;
        Some(fs::read_to_string(file).ok()?.trim().to_owned()).filter(|token| !token.is_empty())
    })
}

fn home() -> Option<PathBuf> {
    path("HF_HOME").or_else(|| Some(user_caches()?.join("huggingface")))
}

pub(super) fn user_caches() -> Option<PathBuf> {
    path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")))
}

fn text(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|value| !value.is_empty())
}

fn path(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
    match path.strip_prefix("~") {
        Ok(rest) => Some(env::home_dir()?.join(rest)),
        Err(_) => Some(path),
    }
}

fn is_on(name: &str) -> bool {
    text(name)
        .is_some_and(|value| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str()))
}
