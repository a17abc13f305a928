//! Named collections of vectors.

use remanent::VectorQuery;
use serde_json::{Value, json};

use super::{item, object};
use crate::support::{Scratch, assert_refused};

#[test]
fn items_are_searched_by_cosine_within_one_dimension() {
    let scratch = Scratch::new();
    let vectors = scratch.keywords().vectors("default").unwrap();
    let items = [
        item("same", &[2.0, 0.0], json!({"shelf": 1})),
        item("across", &[0.0, 1.0], json!({"shelf": 2})),
        item("opposite", &[-1.0, 0.0], Value::Null),
    ];
    vectors.upsert(&items).unwrap();
    let mut query = VectorQuery::new(vec![1.0, 0.0]);
    let scores = |query: &VectorQuery| {
        vectors.search(query).unwrap().iter().map(|hit| hit.score).collect::<Vec<_>>()
    };
    assert_eq!(scores(&query), [1.0, 0.5, 0.0]);
    query.filter = Some(object(json!({"shelf": 2})));
    assert_eq!(scores(&query), [0.5]);

    let longer = [item("longer", &[1.0, 2.0, 3.0], Value::Null)];
    assert_refused(vectors.upsert(&longer), "expected 2, got 3");
    assert_refused(vectors.upsert(&[item("", &[1.0, 0.0], Value::Null)]), "items[0]: `id`");
    vectors.delete(&["same", "unknown"]).unwrap();
    assert_eq!((vectors.count().unwrap(), vectors.get("same").unwrap()), (2, None));
    vectors.clear().unwrap();
    vectors.upsert(&longer).unwrap();
    assert_eq!(vectors.get("longer").unwrap().as_slice(), longer);
}

#[test]
fn collections_belong_to_one_tenant_and_are_neither_users_nor_spaces() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let places = [("a:b", "c"), ("a", "b:c"), ("a", "b")];
    for (tenant, name) in places {
        let vectors = memory.tenant(tenant).unwrap().vectors(name).unwrap();
        vectors.upsert(&[item(&format!("{tenant} {name}"), &[1.0], Value::Null)]).unwrap();
        assert_eq!(vectors.count().unwrap(), 1);
    }
    let tenant = memory.tenant("a").unwrap();
    assert_eq!(tenant.vector_collections().unwrap(), ["b", "b:c"]);
    assert_eq!((memory.vector_collections().unwrap(), tenant.spaces().unwrap()), (vec![], vec![]));
    assert!(memory.check().unwrap().iter().any(|check| check.detail.ends_with("of 0 users")));
}
