//! What is too large or makes no sense is refused by name, and the rest is taken whole.

use remanent::{Forget, Limits, MessageQuery, NewMessage, Options, Query};
use serde_json::{Value, json};

use crate::support::*;

/// Makes a call with input of the given size.
type Attempt<'a> = &'a dyn Fn(usize) -> remanent::Result<()>;

fn nested(levels: usize) -> Vec<Value> {
    vec![(0..levels).fold(json!(1), |inner, _| json!([inner]))]
}

#[test]
fn each_limit_admits_its_size_and_refuses_one_more() {
    let mut limits = Limits::default();
    (limits.id_bytes, limits.text_bytes, limits.message_bytes) = (40, 50, 200);
    (limits.query_bytes, limits.messages_per_request) = (20, 3);
    (limits.page_size, limits.json_depth) = (10, 6);
    let store = Scratch::new();
    let memory = store.open(Options::new().model("none").limits(limits));
    let x = |count| "x".repeat(count);
    let add = |message| memory.add([message]).map(drop);

    let cases: [(&str, usize, Attempt); 13] = [
        ("id_bytes", 40, &|n| add(NewMessage::new(x(n), "hi"))),
        ("id_bytes", 40, &|n| add(note(&x(n), "hi"))),
        ("id_bytes", 40, &|n| add(note("m", "hi").conversation(x(n)))),
        ("id_bytes", 40, &|n| add(note("m", "hi").agent(x(n)))),
        ("id_bytes", 40, &|n| add(note("m", "hi").name(x(n)))),
        ("id_bytes", 40, &|n| memory.tenant(&x(n)).map(drop)),
        ("text_bytes", 50, &|n| add(note("m", &x(n)))),
        ("message_bytes", 200, &|n| add(note("m", "hi").parts(vec![json!(x(n - 6))]))),
        ("json_depth", 6, &|n| add(note("m", "hi").parts(nested(n - 2)))),
        ("messages_per_request", 3, &|n| memory.add(vec![note("m", "hi"); n]).map(drop)),
        ("query_bytes", 20, &|n| memory.recall(&ask(&x(n))).map(drop)),
        ("page_size", 10, &|n| memory.recall(&ask("hi").limit(n)).map(drop)),
        ("page_size", 10, &|n| memory.messages(&MessageQuery::new("ana").limit(n)).map(drop)),
    ];
    for (limit, size, attempt) in cases {
        attempt(size).unwrap();
        assert_refused(attempt(size + 1), limit);
    }
    assert_refused(memory.add(std::iter::repeat(note("m", "hi"))), "messages_per_request");
}

#[test]
fn empty_ids_and_senseless_queries_are_refused() {
    let store = Scratch::new();
    let memory = store.keywords();
    assert_refused(memory.add([NewMessage::new("", "hi")]), "`user`");
    assert_refused(memory.recall(&Query::new("", "hi")), "`user`");
    assert_refused(memory.messages(&MessageQuery::new("")), "`user`");
    assert_refused(memory.export(Some(""), Vec::new()), "`user`");
    assert_refused(memory.import_from(&b""[..], Some("")), "`user`");
    assert_refused(memory.settle(Some("")), "`user`");
    assert_refused(memory.tenant(""), "`tenant`");
    assert_refused(memory.messages(&MessageQuery::new("ana").conversation("")), "`conversation`");
    assert_refused(memory.forget("ana", Forget::Conversation("")), "`conversation`");
    assert_refused(memory.recall(&ask(" \t")), "`query`");
    assert_refused(memory.recall(&ask("hi").limit(0)), "`limit`");
    for floor in [-0.1, 1.1, f32::NAN] {
        assert_refused(memory.recall(&ask("hi").min_relevance(floor)), "`min_relevance`");
    }
    assert_refused(Options::new().utc_offset(i32::MIN).open(store.path()), "offset");
}

#[test]
fn limits_can_be_lifted_altogether() {
    let most = usize::MAX;
    let mut limits = Limits::default();
    (limits.id_bytes, limits.text_bytes, limits.message_bytes) = (most, most, most);
    (limits.query_bytes, limits.messages_per_request, limits.page_size) = (most, most, most);
    limits.json_depth = 120;
    let store = Scratch::new();
    let memory = store.open(Options::new().model("none").limits(limits).index_bytes(most));
    memory.add([note("deep", "A sack of lentils").parts(nested(118))]).unwrap();

    assert_eq!(
        listed(&memory, MessageQuery::new("ana").limit(most))[0].parts,
        Some(nested(118).into())
    );
    let query = ask("my lentils").limit(most).max_tokens(most).min_relevance(f32::MIN_POSITIVE);
    assert_eq!(found(&memory, &query), ["deep"]);
    let again = memory.import_from(exported(&memory, None).as_bytes(), None).unwrap();
    assert_eq!((again.unchanged, again.problems), (1, vec![]));

    // What is nested deeper could be written, but never read.
    limits.json_depth = most;
    assert_refused(Options::new().limits(limits).open(store.path()), "json_depth");
}
