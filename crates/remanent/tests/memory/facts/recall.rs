//! Facts among the hits, and in the context block.

use remanent::{Hit, HitKind, NewFact, Query, Role};
use serde_json::json;

use super::*;

fn hits(memory: &Memory, query: &Query) -> Vec<Hit> {
    memory.recall(query).unwrap().hits
}

fn with_moves(model: &str, check: impl Fn(&Memory)) {
    let store = Scratch::new();
    let memory = store.with_model(model);
    remember(&memory, filler(24).into_iter().chain(moves()));
    check(&memory);
}

#[test]
fn the_current_fact_stands_above_what_it_has_overtaken() {
    need!(MINILM);
    for model in ["none", MINILM] {
        with_moves(model, |memory| {
            for query in [ask("Where do I live?"), ask("Where do I live?").kind(HitKind::Fact)] {
                let hits = hits(memory, &query);
                assert_eq!(
                    (hits[0].kind, &*hits[0].text),
                    (HitKind::Fact, "I moved to Graz."),
                    "{model}"
                );
                assert!(hits.iter().any(|hit| hit.text.contains("Ghent")));
                for hit in hits {
                    let is_old = hit.text.contains("Ghent") || hit.text.contains("Lyon");
                    assert_eq!(hit.superseded, is_old, "{hit:?}");
                }
            }
            let context = memory.recall(&ask("Where do I live?")).unwrap().context;
            assert!(
                context.contains("I live in Ghent. (out of date since 2024-03-10)\n"),
                "{context}"
            );
            assert_eq!(context.matches("Ghent").count(), 1, "{context}");
            assert_eq!(context.matches("I moved to Graz.\n").count(), 1, "{context}");
        });
    }
}

#[test]
fn as_of_knows_nothing_later() {
    with_moves("none", |memory| {
        let recalled = memory.recall(&ask("Where do I live?").as_of(time("2024-02-01"))).unwrap();
        assert_eq!(
            (&*recalled.hits[0].text, recalled.hits[0].superseded),
            ("I live in Ghent.", false)
        );
        let shown = format!("{recalled:?}");
        assert!(
            !shown.contains("Graz") && !shown.contains("Lyon") && !shown.contains("out of date")
        );
    });
}

#[test]
fn filters_hold_for_facts_and_insights_too() {
    let store = Scratch::new();
    let memory = store.keywords();
    let open = on("2024-01-10", "I'm allergic to latex.").agent("nurse");
    let mut private = on("2024-03-10", "I'm allergic to sesame.").agent("nurse");
    private.metadata.insert("shared".into(), json!(false));
    remember(
        &memory,
        [open.metadata(json!({"shared": true}).as_object().unwrap().clone()), private],
    );
    let query = || ask("What am I allergic to?");
    let shows = |query: Query| {
        let shown = format!("{:?}", memory.recall(&query).unwrap());
        ["latex", "sesame"].map(|word| shown.contains(word))
    };
    assert!(hits(&memory, &query()).iter().any(|hit| hit.kind == HitKind::Insight));
    for narrowed in [
        query().conversation("2024-01-10"),
        query().until(time("2024-02-01")),
        query().metadata("shared", true),
        query().exclude("2024-03-10", "2024-03-10"),
    ] {
        assert_eq!(shows(narrowed.clone()), [true, false], "{narrowed:?}");
        assert_eq!(shows(narrowed.kind(HitKind::Fact)), [true, false]);
    }
    assert_eq!(shows(query().agent("tutor")), [false, false]);
    assert_eq!(shows(query().role(Role::Assistant)), [false, false]);
    assert_eq!(shows(Query::new("ben", "What am I allergic to?")), [false, false]);
}

#[test]
fn a_fact_that_only_quotes_a_hit_pushes_no_message_out() {
    need!(MINILM);
    with_moves(MINILM, |memory| {
        let query = ask("What is wrong with our printer?").limit(4);
        let ids: Vec<_> = hits(memory, &query).into_iter().map(|hit| hit.id).collect();
        assert_eq!(ids, found(memory, &query));
    });
}

#[test]
fn a_manual_fact_is_found_by_its_meaning_with_no_messages_at_all() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    for text in ["Has a spaniel puppy", "Works night shifts at the foundry", "Is learning Finnish"]
    {
        memory.add_fact(&NewFact::new("ana", text)).unwrap();
    }
    let recalled = memory.recall(&ask("What kind of dog do I have?").explain(true)).unwrap();
    let best = &recalled.hits[0];
    assert_eq!((&*best.text, &recalled.notices), ("Has a spaniel puppy", &vec![]));
    assert!((best.explain.as_ref().unwrap().values().sum::<f32>() - best.score).abs() < 1e-3);
    assert!(
        recalled.context.contains("note on user: Has a spaniel puppy\n"),
        "{}",
        recalled.context
    );
}

#[test]
fn a_period_in_the_query_picks_among_facts() {
    let store = Scratch::new();
    let memory = store.keywords();
    for (day, text) in [("2024-02-13", "Ran a race in Leeds"), ("2024-05-15", "Ran a race in York")]
    {
        memory.add_fact(&NewFact::new("ana", text).time(time(day))).unwrap();
    }
    for (month, town) in [("February", "Leeds"), ("May", "York")] {
        assert!(
            hits(&memory, &ask(&format!("Which race in {month} 2024?")))[0].text.ends_with(town)
        );
    }
}

#[test]
fn one_source_of_a_fact_must_pass_all_the_filters() {
    let store = Scratch::new();
    let memory = store.keywords();
    let said = |day, shared: bool| {
        let metadata = json!({"shared": shared}).as_object().unwrap().clone();
        on(day, "I'm allergic to latex.").metadata(metadata)
    };
    remember(&memory, [said("2024-01-10", false), said("2024-03-10", true)]);
    assert_eq!(fact_with(&memory, "latex").sources.len(), 2);
    for kind in [HitKind::Fact, HitKind::Insight] {
        let query = || ask("latex").kind(kind);
        for first_only in [
            query().conversation("2024-01-10"),
            query().until(time("2024-02-01")),
            query().exclude("2024-03-10", "2024-03-10"),
        ] {
            let count =
                |shared| hits(&memory, &first_only.clone().metadata("shared", shared)).len();
            assert_eq!([false, true].map(count), [1, 0], "{first_only:?}");
        }
    }
}
