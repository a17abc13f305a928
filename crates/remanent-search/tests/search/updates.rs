//! Search results depend on the messages in the index, not on the order of updates.

use std::collections::BTreeMap;

use fastrand::Rng;
use remanent_search::{Document, Embedding, Filter, Index, Key, Query, Ranked};

use crate::support::*;

const WORDS: &str = "garden gardener gardn lantern lanterns harbour violin viola pepper copper I my you \
    Lisbon two love the what did 花园 灯笼 小明 ? . anvil birch cobalt dune ember fjord gorse heath inlet";
const SPEAKERS: [Option<&str>; 7] = [
    None,
    Some("Ida Berg"),
    Some("Ida Moss"),
    Some("Tomas"),
    Some("小明"),
    Some("王小明"),
    Some("阿花"),
];
const NAMES: [&str; 7] = ["", "", "Ida", "Tom's", "Berg and Tomas", "王小明", "阿花和小明"];

struct Message {
    conversation: String,
    speaker: Option<&'static str>,
    from_assistant: bool,
    text: String,
    day: i32,
    vectors: Vec<Embedding>,
}

fn text(rng: &mut Rng, most: usize) -> String {
    let words: Vec<_> = WORDS.split_whitespace().collect();
    (0..rng.usize(..=most)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
}

fn unit_vector(rng: &mut Rng) -> Vec<f32> {
    let vector: Vec<_> = (0..19).map(|_| rng.f32() - 0.4).collect();
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

fn random_message(rng: &mut Rng) -> Message {
    Message {
        conversation: rng.u8(..5).to_string(),
        speaker: SPEAKERS[rng.usize(..SPEAKERS.len())],
        from_assistant: rng.u8(..5) == 0,
        text: text(rng, 8),
        day: rng.i32(0..40),
        vectors: Vec::new(),
    }
}

fn insert(index: &mut Index, key: Key, message: &Message) {
    index.insert(Document {
        key,
        conversation: &message.conversation,
        from_assistant: message.from_assistant,
        speaker: message.speaker,
        day: message.day,
        text: &message.text,
        dates: (message.day % 3 == 0)
            .then_some(message.day - 7..=message.day - 1)
            .into_iter()
            .collect(),
        labels: vec![message.day as u64 % 2],
    });
}

fn change(rng: &mut Rng, index: &mut Index, remaining: &mut BTreeMap<Key, Message>) {
    let key = rng.u128(..120);
    if rng.u8(..5) == 0 {
        index.remove(key);
        remaining.remove(&key);
    } else if rng.bool() {
        let message = random_message(rng);
        insert(index, key, &message);
        remaining.insert(key, message);
    }
    if rng.u8(..5) > 0 {
        let vectors: Vec<_> =
            (1..=rng.u32(..4)).map(|end| Embedding::new(&unit_vector(rng), end)).collect();
        index.set_vectors(key, &vectors);
        remaining.entry(key).and_modify(|message| message.vectors = vectors);
    }
}

fn hits_by_key(index: &Index, query: &Query<'_>) -> BTreeMap<Key, Ranked> {
    index.search(query).hits.into_iter().map(|hit| (hit.key, hit)).collect()
}

/// Floating-point sums depend on their order, so this compares scores with a tolerance, not ranks.
fn assert_same_ranking(grown: &Index, fresh: &Index, query: &Query<'_>) {
    assert_eq!(grown.text_to_embed(query.text), fresh.text_to_embed(query.text));
    let (grown, fresh) = (hits_by_key(grown, query), hits_by_key(fresh, query));
    assert!(grown.keys().eq(fresh.keys()), "{query:?}");
    let numbers = |hit: &Ranked| {
        [&hit.signals[..], &[hit.score, hit.relevance_features.relevance()]].concat()
    };
    for (a, b) in grown.values().zip(fresh.values()) {
        assert_eq!((a.previous, a.question, &a.passage), (b.previous, b.question, &b.passage));
        let close = numbers(a).iter().zip(numbers(b)).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(close, "{query:?}\n{a:?}\n{b:?}");
    }
}

#[test]
fn an_updated_index_ranks_like_a_rebuilt_one() {
    for seed in 0..20 {
        println!("seed {seed}");
        let (mut rng, mut grown, mut remaining) =
            (Rng::with_seed(seed), Index::default(), BTreeMap::new());
        for _ in 0..5 {
            for _ in 0..rng.usize(..300) {
                change(&mut rng, &mut grown, &mut remaining);
            }
            let mut fresh = Index::default();
            for (&key, message) in &remaining {
                insert(&mut fresh, key, message);
                fresh.set_vectors(key, &message.vectors);
            }
            assert_eq!(
                (grown.len(), grown.unembedded_count()),
                (fresh.len(), fresh.unembedded_count())
            );
            assert_eq!(grown.unembedded().count(), grown.unembedded_count());

            for name in NAMES {
                let text = format!("{name} {}", text(&mut rng, 4));
                let query = Query {
                    periods: rng.bool().then_some(10..=14).into_iter().collect(),
                    vector: query_vector(&unit_vector(&mut rng)).filter(|_| rng.bool()),
                    filter: Filter {
                        labels: rng.bool().then(|| vec![1]).into_iter().collect(),
                        keys: rng.bool().then_some(20..=100),
                        excluded: vec![rng.u128(..120)],
                    },
                    limit: 5,
                    all_candidates: true,
                    ..query(&text)
                };
                assert_same_ranking(&grown, &fresh, &query);
            }
        }
    }
}

#[test]
fn an_emptied_index_finds_nothing_and_many_replacements_fragment_it() {
    let mut index = index_of(&[(Some("Ida"), "lantern")]);
    assert!(!index.is_fragmented());
    for _ in 0..2000 {
        index.insert(Document { text: "lantern", ..Document::default() });
    }
    assert!(index.is_fragmented() && index.len() == 1);

    index.remove(0);
    let query = Query { vector: query_vector(&[1.0]), ..query("Ida's lantern") };
    assert!(index.is_empty() && index.search(&query).hits.is_empty());
}
