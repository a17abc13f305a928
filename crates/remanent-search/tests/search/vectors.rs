//! Storing and scanning vectors.

use remanent_search::{Embedding, Query};

use crate::support::*;

#[test]
fn the_nearest_passage_is_reported() {
    let mut index = index_of(&[(None, "one"), (None, "two")]);
    index.set_vectors(0, &[Embedding::new(&[0.0, 0.0, 1.0], 3)]);
    index.set_vectors(
        1,
        &[Embedding::new(&[0.0, 1.0, 0.0], 10), Embedding::new(&[1.0, 0.0, 0.0], 25)],
    );
    for (vector, key, passage) in
        [([1.0, 0.0, 0.0], 1, 10..25), ([0.0, 1.0, 0.0], 1, 0..10), ([0.0, 0.0, 1.0], 0, 0..3)]
    {
        let hits = index.search(&Query { vector: query_vector(&vector), ..query("other") }).hits;
        assert_eq!((hits[0].key, hits[0].passage.clone()), (key, Some(passage)));
    }
}

#[test]
fn vectors_of_another_length_are_never_compared() {
    let mut index = index_of(&[(None, "one"), (None, "two")]);
    index.set_vectors(0, &[Embedding::new(&[1.0, 0.0], 3)]);
    index.set_vectors(1, &[Embedding::new(&[1.0, 0.0, 0.0], 3)]);
    assert_eq!(index.unembedded().collect::<Vec<_>>(), [1]);
    let query = Query { vector: query_vector(&[1.0, 0.0, 0.0]), ..query("one") };
    assert!(index.search(&query).profile.words_only);
}

#[test]
fn setting_a_messages_vectors_again_takes_no_more_room() {
    let mut index = index_of(&[(None, "one")]);
    let vectors = [Embedding::new(&[0.125; 64], 3)];
    index.set_vectors(0, &vectors);
    let bytes = index.bytes();
    for _ in 0..10 {
        index.set_vectors(0, &vectors);
    }
    assert_eq!(index.bytes(), bytes);
}
