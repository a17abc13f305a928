//! Recall with the cross-encoder.

use remanent::{NoticeKind, Options};

use crate::support::*;

#[test]
fn the_cross_encoder_favours_the_answer_and_its_share_is_explained() {
    need!(MINILM, RERANKER);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let notes = [
        note("answer", "My passport expires in October 2031.").conversation("1"),
        note("topic", "A passport photo is never flattering.").conversation("2"),
    ];
    remember(&memory, filler(50).into_iter().chain(notes));

    for limit in [3, 45] {
        let query = ask("When does my passport expire?").deep(true).explain(true).limit(limit);
        let recalled = memory.recall(&query).unwrap();
        let hits = &recalled.hits;
        assert_eq!((hits.len(), &*hits[0].id, notices(&recalled)), (limit, "answer", vec![]));
        assert!(hits.is_sorted_by(|a, b| a.score >= b.score));
        let share = |at: usize| hits[at].explain.as_ref().unwrap().get("reranker").copied();
        assert!((1..limit).all(|other| share(0) > share(other)));
        for hit in hits {
            let sum: f32 = hit.explain.as_ref().unwrap().values().sum();
            assert!((sum - hit.score).abs() < 1e-3, "{hit:?}");
        }
    }
    let filtered = ask("When does my passport expire?").deep(true).conversation("2");
    assert_eq!(found(&memory, &filtered), ["topic"]);
}

#[test]
fn without_a_cross_encoder_for_the_query_the_ranking_stands_and_says_so() {
    let store = Scratch::new();
    let options = Options::new().model("none");
    store
        .keywords()
        .add([note("en", "My passport expired."), note("zh", "我的护照过期了。")])
        .unwrap();
    for (options, text) in [(options.clone().reranker("none"), "passport"), (options, "护照")] {
        let memory = store.open(options);
        let deep = memory.recall(&ask(text).deep(true)).unwrap();
        assert_eq!(deep.hits, memory.recall(&ask(text)).unwrap().hits);
        assert_eq!(notices(&deep), [NoticeKind::KeywordsOnly, NoticeKind::NotReranked]);
    }
}
