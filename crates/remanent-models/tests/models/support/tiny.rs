//! A BERT model of a few kilobytes with random weights, for tests that damage or serve files.

use std::collections::BTreeMap;
use std::fs;

use safetensors::tensor::{Dtype, TensorView};
use serde_json::json;
use tempfile::TempDir;

pub type Files = BTreeMap<&'static str, Vec<u8>>;

/// Three heads and five lines of inner units, so that slices are uneven.
pub fn files(seed: u64) -> Files {
    let config = json!({
        "model_type": "bert", "hidden_size": 48, "intermediate_size": 80, "num_attention_heads": 3,
        "num_hidden_layers": 1, "max_position_embeddings": 32, "type_vocab_size": 2, "vocab_size": 6,
    });
    let tokenizer = json!({
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2] },
        "model": { "unk_token": "[UNK]", "vocab": { "[UNK]": 0, "a": 3, "b": 4, "c": 5 } },
    });
    Files::from([
        ("config.json", config.to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", weights(seed)),
    ])
}

fn weights(seed: u64) -> Vec<u8> {
    let mut shapes = Vec::new();
    for (table, rows) in [("word", 6), ("position", 32), ("token_type", 2)] {
        shapes.push((format!("embeddings.{table}_embeddings.weight"), vec![rows, 48]));
    }
    let layer = |name| format!("encoder.layer.0.{name}");
    for (name, shape) in [
        ("embeddings.LayerNorm".into(), vec![48]),
        (layer("attention.self.query"), vec![48, 48]),
        (layer("attention.self.key"), vec![48, 48]),
        (layer("attention.self.value"), vec![48, 48]),
        (layer("attention.output.dense"), vec![48, 48]),
        (layer("attention.output.LayerNorm"), vec![48]),
        (layer("intermediate.dense"), vec![80, 48]),
        (layer("output.dense"), vec![48, 80]),
        (layer("output.LayerNorm"), vec![48]),
    ] {
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
        shapes.push((format!("{name}.weight"), shape));
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    let tensors = shapes.into_iter().map(|(name, shape)| {
        let values =
            (0..shape.iter().product::<usize>()).flat_map(|_| (rng.f32() - 0.5).to_le_bytes());
        (name, shape, values.collect())
    });
    serialize(Dtype::F32, &tensors.collect::<Vec<_>>())
}

/// A safetensors file of names, shapes and bytes.
pub fn serialize(dtype: Dtype, tensors: &[(String, Vec<usize>, Vec<u8>)]) -> Vec<u8> {
    let views = tensors
        .iter()
        .map(|(name, shape, bytes)| (name, TensorView::new(dtype, shape.clone(), bytes).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

pub fn folder(files: &Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}
