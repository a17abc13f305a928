//! Compares token ids with Hugging Face's, and checks the kinds of file that no known model has.

use std::io::{self, Write};

use serde_json::json;

use super::*;
use crate::hub;

#[derive(Deserialize)]
struct Case {
    model: String,
    text: String,
    ids: Vec<u32>,
}

fn ids(tokenizer: &Tokenizer, text: &str) -> Vec<u32> {
    tokenizer.single.fill(&[&tokenizer.encode(text)]).iter().map(|token| token.id).collect()
}

#[test]
fn ids_equal_hugging_faces() {
    let lines = include_str!("../../tests/reference/tokens.jsonl").lines();
    let cases: Vec<Case> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    for cases in cases.chunk_by(|a, b| a.model == b.model) {
        let request = hub::Request {
            id: &cases[0].model,
            required: &["tokenizer.json"],
            optional: &[],
            known_checksum: None,
            report: &|_| (),
        };
        let folder = match hub::fetch(&request) {
            Err(error) if std::env::var_os("CI").is_none() => {
                return writeln!(io::stderr().lock(), "SKIPPED: {error}").unwrap();
            }
            fetched => fetched.unwrap().folder,
        };
        let tokenizer = Tokenizer::load(&folder.join("tokenizer.json")).unwrap();
        for case in cases {
            assert_eq!(ids(&tokenizer, &case.text), case.ids, "{}: {:?}", case.model, case.text);
        }
    }
}

fn unigram_file() -> Value {
    json!({
        "added_tokens": [{ "id": 7, "content": "<mask>", "lstrip": true }],
        "normalizer": { "type": "Replace", "pattern": { "Regex": " {2,}" }, "content": " " },
        "pre_tokenizer": { "type": "Metaspace", "replacement": "_" },
        "post_processor": { "type": "BertProcessing", "cls": ["<s>", 8], "sep": ["</s>", 9] },
        "model": {
            "unk_id": 0,
            "vocab": [["<unk>", 0], ["_", -1], ["_a", -1], ["_ab", -1], ["bc", -1], ["c", -5]],
        },
    })
}

fn parse(file: &Value) -> Result<Tokenizer, String> {
    Tokenizer::new(serde_json::from_str(&file.to_string()).unwrap())
}

#[test]
fn unigram_takes_the_likeliest_pieces_and_fuses_unknown_ones() {
    let tokenizer = parse(&unigram_file()).unwrap();
    assert_eq!(ids(&tokenizer, "abc   xyz <mask>ab "), [8, 2, 4, 1, 0, 7, 3, 1, 9]);
    assert_eq!(tokenizer.largest_id(), 9);
}

#[test]
fn what_cannot_be_matched_exactly_is_refused() {
    let changes = [
        ("normalizer", json!({ "type": "Nmt" }), "Nmt"),
        (
            "normalizer",
            json!({ "type": "Precompiled", "precompiled_charsmap": "/////w==" }),
            "charsmap",
        ),
        ("pre_tokenizer", json!({ "type": "ByteLevel" }), "ByteLevel"),
        ("post_processor", Value::Null, "post_processor"),
        ("model", json!({ "type": "BPE", "vocab": {} }), "BPE"),
        ("model", json!({ "unk_id": 1, "vocab": [["a", 0]] }), "unk_id"),
    ];
    for (section, value, named) in changes {
        let mut file = unigram_file();
        file[section] = value;
        assert!(parse(&file).err().unwrap().contains(named), "{section}");
    }
}
