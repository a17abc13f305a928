//! An index large enough that a search starts from estimated similarities.

use std::sync::LazyLock;

use remanent_search::{Document, Embedding, Filter, Index, Key, Query, Signal};

use crate::support::*;

const MESSAGES: usize = 17_000;
const DIMENSIONS: usize = 264;
const SUBJECTS: usize = 50;

/// Unit vectors with a common component, as a model's have, clustered by subject.
fn vector(subject: usize, seed: u64) -> Vec<f32> {
    let mut parts = [u64::MAX, u64::MAX - 1 - subject as u64, seed].map(fastrand::Rng::with_seed);
    let value = |_| parts.iter_mut().map(|part| part.f32() - 0.5).sum();
    let values: Vec<f32> = (0..DIMENSIONS).map(value).collect();
    let length = dot(&values, &values).sqrt();
    values.iter().map(|value| value / length).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn build() -> (Index, Vec<Vec<f32>>) {
    let vectors: Vec<_> = (0..MESSAGES).map(|at| vector(at % SUBJECTS, at as u64)).collect();
    let mut index = Index::default();
    for (key, vector) in (0..).zip(&vectors) {
        let (conversation, labels) = (&(key / 20).to_string(), vec![(key % 7) as u64]);
        index.insert(Document { key, conversation, text: "note", labels, ..Document::default() });
        index.set_vectors(key, &[Embedding::new(vector, 4)]);
    }
    (index, vectors)
}

static LARGE: LazyLock<(Index, Vec<Vec<f32>>)> = LazyLock::new(build);

/// Each candidate's key and `meaning`, nearest first.
fn nearest(index: &Index, vector: &[f32], filter: Filter) -> Vec<(Key, f32)> {
    let vector = query_vector(vector);
    let query = Query { vector, filter, limit: 10, all_candidates: true, ..query("other") };
    let hits = index.search(&query).hits;
    let mut found: Vec<_> =
        hits.iter().map(|hit| (hit.key, signal(hit, Signal::Meaning))).collect();
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found
}

/// Every message's `meaning`, from a naive reference implementation.
fn exact_meanings(vectors: &[Vec<f32>], asked: &[f32]) -> Vec<f32> {
    let count = vectors.len() as f32;
    let mean = |at: usize| vectors.iter().map(|vector| vector[at]).sum::<f32>() / count;
    let centred: Vec<f32> = (0..DIMENSIONS).map(|at| asked[at] - 0.5 * mean(at)).collect();
    let products: Vec<f32> = vectors.iter().map(|vector| dot(vector, &centred)).collect();
    let mean = products.iter().sum::<f32>() / count;
    let deviation = (products.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / count).sqrt();
    products.iter().map(|product| (product - mean) / deviation).collect()
}

#[test]
fn the_nearest_are_found_and_their_signals_are_not_estimates() {
    let (index, vectors) = &*LARGE;
    for (subject, label) in [(3, None), (17, None), (40, Some(2))] {
        let asked = vector(subject, 1 << 40);
        let exact = exact_meanings(vectors, &asked);
        let labels = label.into_iter().map(|label| vec![label]).collect();
        let found = nearest(index, &asked, Filter { labels, ..Filter::default() });

        let admitted = |key: &usize| label.is_none_or(|label| *key as u64 % 7 == label);
        let mut best: Vec<usize> = (0..MESSAGES).filter(admitted).collect();
        best.sort_by(|&a, &b| exact[b].total_cmp(&exact[a]));
        assert!(best[..20].iter().all(|&key| found[..25].iter().any(|it| it.0 == key as Key)));
        assert!(found.iter().all(|(key, _)| admitted(&(*key as usize))));

        // The mean and the deviation come from a sample, which moves all scores alike.
        let [first, last] =
            [found[0], found[found.len() - 1]].map(|(key, meaning)| (exact[key as usize], meaning));
        let slope = (first.1 - last.1) / (first.0 - last.0);
        assert!((slope - 1.0).abs() < 0.15, "{slope}");
        for (key, meaning) in found {
            let expected = first.1 + slope * (exact[key as usize] - first.0);
            assert!((meaning - expected).abs() < 0.08, "{meaning} is not {expected}");
        }
    }
}

#[test]
fn estimates_reflect_later_changes() {
    let (mut index, _) = build();
    let asked = vector(SUBJECTS + 1, 1 << 40);
    let first = |index: &Index| nearest(index, &asked, Filter::default())[0].0;
    index.set_vectors(5, &[Embedding::new(&asked, 4)]);
    assert_eq!(first(&index), 5);
    index.remove(5);
    assert_ne!(first(&index), 5);
    index.set_vectors(9, &[Embedding::new(&vector(1, 1), 2), Embedding::new(&asked, 4)]);
    assert_eq!(first(&index), 9);
}
