//! Vector collections, whether or not the back end has an index for them.

use std::collections::BTreeMap;
use std::thread;

use fastrand::Rng;
use remanent_store::{VectorError, VectorItem, VectorQuery, Vectors};
use serde_json::{Value, json};

use super::Open;
use super::support::*;

fn item(id: &str, vector: &[f32], metadata: Value) -> VectorItem {
    let mut item = VectorItem::new(id, vector.to_vec());
    item.metadata = metadata.as_object().cloned().map(Into::into);
    item
}

fn query(vector: &[f32], filter: Value) -> VectorQuery {
    let mut query = VectorQuery::new(vector.to_vec());
    query.filter = filter.as_object().cloned().map(Into::into);
    query
}

fn ids(vectors: &Vectors, query: &VectorQuery) -> Vec<String> {
    vectors.search(query).unwrap().into_iter().map(|hit| hit.item.id).collect()
}

/// Items round-trip under any id, until they are replaced, deleted or erased.
pub fn items_come_back_exactly(open: Open) {
    let (store, other) = (&*open(), &*open());
    let (vectors, seen) = (Vectors::new(store, kim()), Vectors::new(other, kim()));
    vectors.delete(&["unknown"]).unwrap();
    vectors.clear().unwrap();
    assert_eq!(store.partitions(None, 9).unwrap(), []);

    let names = ["", "a\0", "{猫}", &"x".repeat(5000)];
    let mut items = names.map(|id| item(id, &[0.1, f32::MAX], json!({"z": [id, 0.1], "a": null})));
    items[1] = item(names[1], &[1e-40, 0.], json!(null)).content("");
    vectors.upsert(&[item("", &[9., 9.], json!({"old": 1}))]).unwrap();
    vectors.upsert(&items).unwrap();
    assert!(items.iter().all(|item| seen.get(&item.id).unwrap().as_ref() == Some(item)));
    assert_eq!(ids(&seen, &query(&[1., 0.], json!(null)))[0], names[1]);
    assert_eq!([&seen, &Vectors::new(store, kimber())].map(|it| it.count().unwrap()), [4, 0]);

    vectors.delete(&["", "unknown"]).unwrap();
    vectors.erase(&[names[2]]).unwrap();
    assert_eq!(ids(&seen, &query(&[1., 0.], json!(null))), [names[1], names[3]]);
    store.erase(&kim()).unwrap();
    assert!(ids(&seen, &query(&[1.], json!(null))).is_empty());
}

/// The dimension is fixed until the collection is cleared. A refused call writes nothing.
pub fn the_first_vector_fixes_the_dimension(open: Open) {
    let store = &*open();
    let vectors = Vectors::new(store, kim());
    let plain = |id: &str, vector: &[f32]| item(id, vector, json!(null));
    let mismatch = |outcome| matches!(outcome, Err(VectorError::Dimension { expected: 2, got: 3 }));
    assert!(mismatch(vectors.upsert(&[plain("a", &[1.; 2]), plain("b", &[1.; 3])])));
    let deep = (0..200).fold(json!(0), |inner, _| json!({"in": inner}));
    for bad in [plain("a", &[]), plain("a", &[f32::NAN]), item("a", &[1.], deep)] {
        assert!(matches!(vectors.upsert(&[bad]), Err(VectorError::Invalid(_))));
    }
    assert_eq!(vectors.count().unwrap(), 0);

    vectors.upsert(&[plain("a", &[1.; 2])]).unwrap();
    vectors.delete(&["a"]).unwrap();
    assert!(mismatch(vectors.upsert(&[plain("b", &[1.; 3])])));
    assert!(mismatch(vectors.search(&query(&[1.; 3], json!(null))).map(drop)));

    let many: Vec<_> = (0..1200).map(|id| plain(&id.to_string(), &[1.; 2])).collect();
    vectors.upsert(&many).unwrap();
    assert_eq!(ids(&vectors, &query(&[1.; 2], json!(null)))[..4], ["0", "1", "10", "100"]);
    vectors.clear().unwrap();
    let winners = thread::scope(|scope| {
        let (vectors, plain) = (&vectors, &plain);
        let write =
            |size| scope.spawn(move || vectors.upsert(&[plain("b", &vec![1.; size])]).is_ok());
        [3, 4, 5].map(write).map(|writer| writer.join().unwrap())
    });
    assert_eq!(winners.into_iter().filter(|&won| won).count(), 1);
    let vector = vectors.get("b").unwrap().unwrap().vector;
    assert_eq!(ids(&vectors, &query(&vector, json!(null))), ["b"]);
}

/// Scores run from 0 to 1, a threshold is inclusive, and a filter needs equal JSON.
pub fn scores_and_filters(open: Open) {
    let store = &*open();
    let vectors = Vectors::new(store, kim());
    let items = [
        item("same", &[3., 0.], json!(null)),
        item("across", &[0., 1.], json!({"n": 1, "deep": {"a": 1, "b": [2]}})),
        item("zero", &[0., 0.], json!({"n": "1", "\") or (1": true})),
        item("opposite", &[-2., 0.], json!({"n": 1.0, "none": null})),
    ];
    vectors.upsert(&items).unwrap();
    let all = query(&[1., 0.], json!(null));
    let hits = vectors.search(&all).unwrap();
    assert!(hits.iter().map(|hit| &hit.item).eq(&items));
    let measures: Vec<_> = hits.iter().map(|hit| (hit.score, hit.distance)).collect();
    assert_eq!(measures, [(1., 0.), (0.5, 1.), (0.5, 1.), (0., 2.)]);

    assert_eq!(ids(&vectors, &all.clone().threshold(0.5)).len(), 3);
    assert_eq!(ids(&vectors, &all.clone().limit(0)).len(), 0);
    assert_eq!(ids(&vectors, &all.limit(usize::MAX)).len(), 4);
    assert_eq!(
        ids(&vectors, &query(&[0., 0.], json!(null))),
        ["across", "opposite", "same", "zero"]
    );
    for (filter, expected) in [
        (json!({}), &["across", "zero", "opposite"][..]),
        (json!({"n": 1}), &["across", "opposite"]),
        (json!({"n": "1"}), &["zero"]),
        (json!({"\") or (1": true}), &["zero"]),
        (json!({"n": 1, "none": null}), &["opposite"]),
        (json!({"deep": {"b": [2.0], "a": 1}}), &["across"]),
        (json!({"deep": {"a": 1}}), &[]),
    ] {
        assert_eq!(ids(&vectors, &query(&[1., 0.], filter.clone())), expected, "{filter}");
    }
}

/// Checked after seeded writes of all sizes, with many equal vectors.
pub fn search_agrees_with_sorting_everything(open: Open) {
    let handles = [open(), open()];
    let mut random = Rng::with_seed(7);
    let mut model: BTreeMap<String, VectorItem> = BTreeMap::new();
    // Small whole numbers, whose sums are exact in any order.
    let any_vector = |random: &mut Rng| match random.u8(..8) {
        0 => [1.; 11],
        _ => [(); 11].map(|()| f32::from(random.i8(-9..=9))),
    };
    for step in 0..120 {
        let vectors = Vectors::new(&*handles[step % 2], kim());
        let size = [1, 1, 5, 150][random.usize(..4)];
        let names: Vec<_> = (0..size).map(|_| random.u16(..900).to_string()).collect();
        if random.u8(..4) == 0 {
            vectors.delete(&names).unwrap();
            model.retain(|id, _| !names.contains(id));
        } else {
            let new =
                |id: &String| item(id, &any_vector(&mut random), json!({"user": random.u8(..9)}));
            let items: Vec<_> = names.iter().map(new).collect();
            vectors.upsert(&items).unwrap();
            model.extend(names.into_iter().zip(items));
        }

        let user = random.bool().then(|| json!(random.u8(..9)));
        let filter = user.as_ref().map_or(json!(null), |user| json!({"user": user}));
        let (limit, threshold) = (random.usize(1..30), [0., 0.7][random.usize(..2)]);
        let query = query(&any_vector(&mut random), filter).limit(limit).threshold(threshold);
        let dot =
            |a: &[f32], b: &[f32]| f64::from(a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>());
        let score = |a: &[f32], b: &[f32]| {
            ((dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt())).clamp(-1., 1.) + 1.) / 2.
        };
        let mut expected: Vec<_> = (model.values())
            .filter(|item| user.iter().all(|user| item.metadata.as_ref().unwrap()["user"] == *user))
            .map(|item| (score(&query.vector, &item.vector), item.clone()))
            .filter(|(score, _)| *score >= threshold)
            .collect();
        expected.sort_by(|a, b| b.0.total_cmp(&a.0));
        expected.truncate(limit);
        let hits = vectors.search(&query).unwrap().into_iter().map(|hit| (hit.score, hit.item));
        assert_eq!(hits.collect::<Vec<_>>(), expected, "step {step}");
    }
}

/// A write is visible even while other threads write and search, and so update any index.
pub fn a_search_finds_what_was_just_written(open: Open) {
    let handles = [open(), open()];
    thread::scope(|scope| {
        for (writer, store) in handles.iter().cycle().take(4).enumerate() {
            scope.spawn(move || {
                let (vectors, mut random) =
                    (Vectors::new(&**store, kim()), Rng::with_seed(writer as u64));
                for step in 0..40 {
                    let id = format!("{writer} {}", step % 25);
                    let vector = [(); 8].map(|()| random.f32() - 0.5);
                    vectors.upsert(&[item(&id, &vector, json!(null))]).unwrap();
                    assert_eq!(ids(&vectors, &query(&vector, json!(null)))[0], id);
                }
            });
        }
    });
}
