//! The real cross-encoder.

use std::sync::LazyLock;

use remanent_models::{DEFAULT_RERANKER, LoadOptions, LocalReranker, Reranker};
use serde::Deserialize;

use crate::support::{available, json_lines, load_folder, snapshot, tiny};

static MODEL: LazyLock<Option<LocalReranker>> =
    LazyLock::new(|| available(LocalReranker::load(DEFAULT_RERANKER, &LoadOptions::default())));

#[derive(Deserialize)]
struct Reference {
    query: String,
    passage: String,
    logit: f32,
}

#[test]
fn logits_match_f32_together_and_alone() {
    let Some(model) = &*MODEL else { return };
    let references: Vec<Reference> = json_lines(include_str!("../reference/logits.jsonl"));
    let passages: Vec<_> = references.iter().map(|reference| reference.passage.as_str()).collect();
    let logits = model.score(&references[0].query, &passages).unwrap();
    assert_eq!(logits.len(), references.len());
    for (logit, reference) in logits.into_iter().zip(&references) {
        assert!((logit - reference.logit).abs() < 0.25, "{logit}, not {}", reference.logit);
        assert_eq!(model.score(&reference.query, &[&reference.passage]).unwrap(), [logit]);
    }
}

#[test]
fn overlong_pairs_lose_their_ends_and_keep_both_texts() {
    let Some(model) = &*MODEL else { return };
    let filler = " and so on".repeat(200);
    let (answer, other) =
        (format!("Lima is the capital of Peru{filler}"), format!("I like soup{filler}"));
    for query in
        ["What is the capital of Peru?".into(), format!("What is the capital of Peru?{filler}")]
    {
        let logits = model.score(&query, &[&answer, &format!("{answer} unread"), &other]).unwrap();
        assert!(logits[0] == logits[1] && logits[0] > logits[2] + 1.0, "{logits:?}");
    }
}

#[test]
fn empty_input_is_scored() {
    let Some(model) = &*MODEL else { return };
    assert!(model.score("anything", &[]).unwrap().is_empty());
    assert!(model.score("", &[""]).unwrap()[0].is_finite());
}

#[test]
fn a_model_of_the_other_kind_is_refused() {
    let folder = tiny::folder(&tiny::files(1));
    let loaded = LocalReranker::load(folder.path().to_str().unwrap(), &LoadOptions::default());
    assert!(loaded.err().unwrap().to_string().contains("not a cross-encoder"));
    if MODEL.is_some() {
        let loaded = load_folder(&snapshot("cross-encoder/ms-marco-MiniLM-L6-v2"));
        assert!(loaded.err().unwrap().to_string().contains("it is a reranker"));
    }
}
