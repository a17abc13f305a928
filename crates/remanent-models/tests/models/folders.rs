//! Models read from a folder, sound and damaged.

use std::fs;

use remanent_models::{DEFAULT_RERANKER, Embedder, Error, LoadOptions, LocalEmbedder};
use safetensors::SafeTensors;
use safetensors::tensor::Dtype;
use serde_json::{Value, json};

use crate::support::tiny::{self, Files};
use crate::support::{cosine, default_embedder, embedder, load_folder, references, snapshot};

const DEFAULT: &str = "sentence-transformers/all-MiniLM-L6-v2";
const E5: &str = "intfloat/e5-small-v2";
const WEIGHTS: &str = "model.safetensors";

/// Only the files that every model must have.
fn bare_copy(id: &str) -> Files {
    let read = |name| (name, fs::read(snapshot(id).join(name)).unwrap());
    ["config.json", "tokenizer.json", WEIGHTS].map(read).into()
}

/// Sets fields of a JSON file, making the file if need be.
fn with(mut files: Files, name: &'static str, fields: Value) -> Files {
    let mut file =
        files.get(name).map_or(json!({}), |bytes| serde_json::from_slice(bytes).unwrap());
    match fields {
        Value::Object(fields) => file.as_object_mut().unwrap().extend(fields),
        whole => file = whole,
    }
    files.insert(name, file.to_string().into());
    files
}

#[track_caller]
fn assert_invalid(files: &Files, words: &str) {
    let error = load_folder(tiny::folder(files).path()).err().expect("the model loaded");
    assert!(matches!(error, Error::Invalid { .. }) && error.to_string().contains(words), "{error}");
}

#[test]
fn a_known_model_is_recognised_in_any_folder() {
    let Some(named) = embedder("E5-small-v2") else { return };
    let folder = tiny::folder(&bare_copy(E5));
    let copy = load_folder(folder.path()).unwrap();
    assert_eq!(copy.info(), named.info());
    assert_eq!(copy.embed_query("tea").unwrap(), named.embed_query("tea").unwrap());
    assert_ne!(copy.embed_query("tea").unwrap(), copy.embed_passages(&["tea"]).unwrap()[0]);
}

#[test]
fn cls_pooling_is_honoured() {
    let Some(mean) = default_embedder() else { return };
    let pooling = json!({ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false });
    let folder = tiny::folder(&with(bare_copy(DEFAULT), "1_Pooling/config.json", pooling));
    let model = load_folder(folder.path()).unwrap();
    assert_ne!(model.info().fingerprint, mean.info().fingerprint);
    for reference in references(DEFAULT) {
        assert!(cosine(&model.embed_query(&reference.text).unwrap(), &reference.cls) > 0.996);
    }
}

#[test]
fn sixteen_bit_weights_give_the_same_vectors() {
    let Some(original) = default_embedder() else { return };
    let bf16: fn(u32) -> u32 = |bits| (bits + 0x8000) >> 16;
    // Scaling moves the exponent to where a half has it, subnormal numbers included.
    let f16: fn(u32) -> u32 = |bits| {
        bits >> 31 << 15
            | ((f32::from_bits(bits).abs() * 2_f32.powi(-112)).to_bits() + 0x1000) >> 13
    };
    for (dtype, narrow) in [(Dtype::BF16, bf16), (Dtype::F16, f16)] {
        let mut files = bare_copy(DEFAULT);
        let tensors = SafeTensors::deserialize(&files[WEIGHTS]).unwrap().tensors();
        let tensors = tensors.into_iter().filter(|(_, view)| view.dtype() == Dtype::F32).map(
            |(name, view)| {
                let halves = view
                    .data()
                    .as_chunks()
                    .0
                    .iter()
                    .map(|bytes| narrow(u32::from_le_bytes(*bytes)) as u16);
                (name, view.shape().into(), halves.flat_map(u16::to_le_bytes).collect())
            },
        );
        files.insert(WEIGHTS, tiny::serialize(dtype, &tensors.collect::<Vec<_>>()));
        let folder = tiny::folder(&files);
        let model = load_folder(folder.path()).unwrap();
        assert_eq!(model.info().name, original.info().name);
        for reference in references(DEFAULT) {
            assert!(cosine(&model.embed_query(&reference.text).unwrap(), &reference.mean) > 0.995);
        }
    }
}

#[test]
fn the_fingerprint_follows_whatever_changes_vectors() {
    let fingerprint =
        |files: Files| load_folder(tiny::folder(&files).path()).unwrap().info().fingerprint;
    let changed = |name, fields| fingerprint(with(tiny::files(1), name, fields));
    let original = fingerprint(tiny::files(1));
    assert_eq!(changed("config.json", json!({ "_name_or_path": "elsewhere" })), original);
    for other in [
        fingerprint(tiny::files(2)),
        changed("1_Pooling/config.json", json!({ "pooling_mode": "cls" })),
        changed("sentence_bert_config.json", json!({ "max_seq_length": 20 })),
        changed("config_sentence_transformers.json", json!({ "prompts": { "query": "a " } })),
    ] {
        assert_ne!(other, original);
    }
}

#[test]
fn every_window_of_a_long_text_gets_the_prefix() {
    let prompts = json!({ "prompts": { "query": "c " } });
    let folder = tiny::folder(&with(tiny::files(1), "config_sentence_transformers.json", prompts));
    let model = load_folder(folder.path()).unwrap();
    let window = "a b ".repeat(14);
    let expected = &model.embed_passages(&[&format!("c {window}")]).unwrap()[0];
    assert!(cosine(&model.embed_query(&window.repeat(3)).unwrap(), expected) > 0.999_999);
}

#[test]
fn missing_and_truncated_files_are_named() {
    for (name, bytes) in tiny::files(1) {
        let mut files = tiny::files(1);
        for length in [0, 7, bytes.len() / 2, bytes.len() - 1] {
            files.insert(name, bytes[..length].into());
            assert_invalid(&files, name);
        }
        files.remove(name);
        assert_invalid(&files, &format!("it has no {name}"));
    }
}

#[test]
fn unsupported_and_mismatched_files_are_explained() {
    let foreign = json!({ "unk_token": "?", "vocab": { "?": 6 } });
    for (name, fields, words) in [
        ("config.json", json!({ "model_type": "mpnet" }), "mpnet"),
        ("config.json", json!({ "hidden_act": "relu" }), "relu"),
        ("config.json", json!({ "num_attention_heads": 0 }), "num_attention_heads"),
        ("config.json", json!({ "num_attention_heads": 2 }), "multiples of 16"),
        ("config.json", json!({ "num_hidden_layers": 2 }), "no tensor"),
        ("config.json", json!({ "vocab_size": u64::MAX }), "has shape"),
        ("tokenizer.json", json!({ "model": foreign }), "tokens that the model does not"),
        ("1_Pooling/config.json", json!({ "pooling_mode_max_tokens": true }), "max_tokens"),
        ("modules.json", json!([{ "type": "sentence_transformers.models.Dense" }]), "Dense"),
    ] {
        assert_invalid(&with(tiny::files(1), name, fields), words);
    }
}

#[test]
fn random_damage_gives_an_error_or_finite_vectors() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (sound, mut refused) = (tiny::files(1), 0);
    for _ in 0..600 {
        let mut files = sound.clone();
        let bytes = rng.choice(files.values_mut()).unwrap();
        let at = rng.usize(..bytes.len() - 4);
        match rng.bool() {
            true => bytes[at] = rng.digit(10) as u8,
            false => bytes[at..at + 4].fill(0xff),
        }
        let folder = tiny::folder(&files);
        match load_folder(folder.path()).and_then(|model| model.embed_query(&"a b c ? ".repeat(9)))
        {
            Ok(vector) => assert!(vector.iter().all(|value| value.is_finite())),
            Err(error) => refused += usize::from(matches!(error, Error::Invalid { .. })),
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    for name in ["", "minilm", "./no/such/folder", "../nothing", "a/b?c", DEFAULT_RERANKER] {
        let error = LocalEmbedder::load(name, &LoadOptions::default()).err().unwrap();
        assert!(matches!(error, Error::UnknownModel { .. }), "{error}");
        assert!(error.to_string().contains("e5-small-v2"), "{error}");
    }
}
