//! What the tests share.

pub mod hub;
pub mod tiny;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use remanent_models::{DEFAULT_EMBEDDER, Error, LoadOptions, LocalEmbedder, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A real model, or `None` if it cannot be had and this is not CI.
pub fn available<T>(loaded: Result<T>) -> Option<T> {
    match loaded {
        Err(error @ Error::Unavailable { .. }) if env::var_os("CI").is_none() => {
            // The test harness would hide `eprintln!`.
            let test = std::thread::current();
            writeln!(io::stderr().lock(), "skipped {}: {error}", test.name().unwrap_or("a test"))
                .unwrap();
            None
        }
        loaded => Some(loaded.unwrap()),
    }
}

pub fn embedder(model: &str) -> Option<LocalEmbedder> {
    available(LocalEmbedder::load(model, &LoadOptions::default()))
}

pub fn default_embedder() -> Option<&'static LocalEmbedder> {
    static SHARED: LazyLock<Option<LocalEmbedder>> = LazyLock::new(|| embedder(DEFAULT_EMBEDDER));
    SHARED.as_ref()
}

pub fn load_folder(folder: &Path) -> Result<LocalEmbedder> {
    LocalEmbedder::load(folder.to_str().unwrap(), &LoadOptions::default())
}

/// Where Hugging Face's cache keeps a model that has been loaded.
pub fn snapshot(id: &str) -> PathBuf {
    let under = |name, rest| env::var_os(name).map(|root| Path::new(&root).join(rest));
    let cache = under("HF_HUB_CACHE", "")
        .or(under("HUGGINGFACE_HUB_CACHE", ""))
        .or(under("HF_HOME", "hub"))
        .or(under("XDG_CACHE_HOME", "huggingface/hub"))
        .unwrap_or_else(|| env::home_dir().unwrap().join(".cache/huggingface/hub"));
    let model = cache.join(format!("models--{}", id.replace('/', "--")));
    model.join("snapshots").join(fs::read_to_string(model.join("refs/main")).unwrap().trim())
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    assert_eq!(a.len(), b.len());
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

pub fn json_lines<T: DeserializeOwned>(text: &str) -> Vec<T> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A text's vectors from an `f32` run, by each kind of pooling.
#[derive(Deserialize)]
pub struct Reference {
    model: String,
    pub role: String,
    pub text: String,
    pub mean: Vec<f32>,
    #[serde(default)]
    pub cls: Vec<f32>,
}

pub fn references(id: &str) -> Vec<Reference> {
    let mut all: Vec<Reference> = json_lines(include_str!("../../reference/vectors.jsonl"));
    all.retain(|reference| reference.model == id);
    assert!(!all.is_empty());
    all
}
