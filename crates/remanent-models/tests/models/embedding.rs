//! The real embedding models.

use std::thread;

use remanent_models::{DEFAULT_EMBEDDER, Embedder, EmbedderInfo, LoadOptions, LocalEmbedder};

use crate::support::{cosine, default_embedder, embedder, references};

/// Stores hold these fingerprints, so the expected values must never change.
fn check(id: &str, fingerprint: u64, multilingual: bool) {
    let Some(model) = embedder(id) else { return };
    for reference in references(id) {
        let vector = match reference.role.as_str() {
            "query" => model.embed_query(&reference.text).unwrap(),
            _ => model.embed_passages(&[&reference.text]).unwrap().remove(0),
        };
        let similarity = cosine(&vector, &reference.mean);
        assert!(similarity > 0.996, "{similarity} for {:?}", reference.text);
    }
    let name = id.split_once('/').unwrap().1.into();
    assert_eq!(model.info(), &EmbedderInfo { name, fingerprint, dimensions: 384, multilingual });
}

#[test]
fn the_default_model_matches_f32() {
    check("sentence-transformers/all-MiniLM-L6-v2", 0xad03_ff31_307f_f5f0, false);
}

#[test]
fn the_multilingual_model_matches_f32() {
    check(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        0xaab9_5026_b2b6_2dda,
        true,
    );
}

#[test]
fn e5_matches_f32_with_its_prefixes() {
    check("intfloat/e5-small-v2", 0x4e4c_0652_f95e_b53d, false);
}

fn texts_of_many_lengths() -> Vec<String> {
    let words = "the ferry to the island leaves at dawn unless fog closes the harbour".split(' ');
    let text = |length: usize| {
        words.clone().cycle().skip(length).take(length).collect::<Vec<_>>().join(" ")
    };
    [9, 0, 300, 1, 14, 15, 2, 70, 31, 5, 130, 6].map(text).into()
}

#[test]
fn a_vector_depends_on_neither_the_batch_nor_the_threads() {
    let Some(model) = default_embedder() else { return };
    let options = LoadOptions { threads: Some(1), ..LoadOptions::default() };
    let single = LocalEmbedder::load(DEFAULT_EMBEDDER, &options).unwrap();
    let texts = texts_of_many_lengths();
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    let together = model.embed_passages(&texts).unwrap();
    assert_eq!(together.len(), texts.len());
    for (text, vector) in texts.iter().zip(&together) {
        assert_eq!(&single.embed_passages(&[text]).unwrap()[0], vector);
        assert_eq!(&model.embed_query(text).unwrap(), vector);
    }
}

#[test]
fn queries_and_bulk_work_on_many_threads_agree() {
    let Some(model) = default_embedder() else { return };
    let texts = texts_of_many_lengths();
    let texts: Vec<_> = texts.iter().map(String::as_str).filter(|text| text.len() < 200).collect();
    let expected = model.embed_passages(&texts).unwrap();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(model.embed_passages(&texts).unwrap(), expected));
            scope.spawn(|| {
                for (text, vector) in texts.iter().zip(&expected).cycle().take(30) {
                    assert_eq!(&model.embed_query(text).unwrap(), vector);
                }
            });
        }
    });
}

#[test]
fn the_end_of_a_long_text_counts() {
    let Some(model) = default_embedder() else { return };
    let start = "The committee reviewed the budget and postponed the vote. ".repeat(30);
    let long =
        start.clone() + &"Penguins huddle together through the Antarctic winter. ".repeat(25);
    let query = model.embed_query("How do penguins keep warm?").unwrap();
    let vectors = model.embed_passages(&[&start, &long]).unwrap();
    assert!(cosine(&query, &vectors[1]) > cosine(&query, &vectors[0]) + 0.2);
}

#[test]
fn odd_texts_get_unit_vectors() {
    let Some(model) = default_embedder() else { return };
    let (unbroken, dots) = ("x".repeat(100_000), ".".repeat(255));
    let texts =
        ["", " \n\t", "\0\u{200b}\u{301}", "🙂🙂", "[SEP][CLS]", &unbroken, &dots, &dots[1..]];
    for vector in model.embed_passages(&texts).unwrap() {
        assert!((vector.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-4);
    }
    assert!(model.embed_passages(&[]).unwrap().is_empty());
}
