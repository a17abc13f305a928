//! How an embedding model is meant to be used, from the catalog and Sentence Transformers' files.

use std::path::Path;

use serde_json::Value;

use super::catalog::CatalogEntry;
use crate::bert::Pooling;
use crate::{Error, Result, json};

const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const WINDOW: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
/// The files that are read if a model has them.
pub(super) const FILES: [&str; 4] = [MODULES, POOLING, WINDOW, PROMPTS];

/// Everything besides weights and tokens that decides a text's vector.
pub(super) struct EmbedderSettings {
    pub pooling: Pooling,
    /// The most tokens in one sequence.
    pub window: usize,
    pub query_prefix: String,
    pub passage_prefix: String,
}

impl EmbedderSettings {
    /// What the folder's files say, then what the catalog says, then the defaults.
    pub fn load(folder: &Path, known: Option<&CatalogEntry>, positions: usize) -> Result<Self> {
        let read = |file| {
            json::read_if_present::<Value>(&folder.join(file)).map(Option::unwrap_or_default)
        };
        let unsupported = |file, cause| Error::unsupported(&folder.join(file), cause);

        check_modules(&read(MODULES)?).map_err(|cause| unsupported(MODULES, cause))?;
        let window = read(WINDOW)?["max_seq_length"].as_u64().map(|window| window as usize);
        let prompts = read(PROMPTS)?;
        let prefix = |names: &[&str], known: Option<&str>| {
            let mut given = names.iter().filter_map(|name| prompts["prompts"][name].as_str());
            given.find(|prompt| !prompt.is_empty()).or(known).unwrap_or_default().to_owned()
        };
        Ok(Self {
            pooling: pooling(&read(POOLING)?).map_err(|cause| unsupported(POOLING, cause))?,
            window: window
                .or(known.map(|known| known.window))
                .unwrap_or(positions)
                .clamp(16, positions),
            query_prefix: prefix(&["query"], known.map(|known| known.query_prefix)),
            passage_prefix: prefix(
                &["document", "passage"],
                known.map(|known| known.passage_prefix),
            ),
        })
    }
}

/// Skipping a step such as `Dense` would give plausible but wrong vectors.
fn check_modules(modules: &Value) -> Result<(), String> {
    let types =
        modules.as_array().into_iter().flatten().filter_map(|module| module["type"].as_str());
    let mut names = types.filter_map(|path| path.rsplit('.').next());
    match names.find(|name| !["Transformer", "Pooling", "Normalize"].contains(name)) {
        Some(name) => Err(format!("its {name} module is not supported")),
        None => Ok(()),
    }
}

fn pooling(config: &Value) -> Result<Pooling, String> {
    let flags = config.as_object().into_iter().flatten().filter(|(_, on)| **on == true);
    let flagged = flags.filter_map(|(flag, _)| flag.strip_prefix("pooling_mode_"));
    let listed = config["pooling_mode"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let modes: Vec<_> = flagged.chain(listed).chain(config["pooling_mode"].as_str()).collect();
    match modes[..] {
        [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken),
        _ => Err(format!("it pools by {}, and only mean or CLS is supported", modes.join(" and "))),
    }
}
