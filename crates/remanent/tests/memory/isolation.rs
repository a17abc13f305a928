//! Users and tenants see only their own.

use remanent::{
    FactQuery, Forget, HistoryQuery, HitKind, Memory, NewFact, NewMessage, NoticeKind, Query,
    WindowQuery,
};
use serde_json::json;

use crate::conversations::fact_texts;
use crate::support::*;

/// What each read path tells of `user`.
fn everything(memory: &Memory, user: &str, query: &str) -> Vec<String> {
    let query = Query::new(user, query).explain(true);
    let read = [
        json!(memory.recall(&query).unwrap()),
        json!(memory.recall(&query.deep(true)).unwrap()),
        json!(messages(memory, user)),
        json!(memory.history(&HistoryQuery::new(user, "default")).unwrap()),
        json!(memory.window(&WindowQuery::new(user, "default")).unwrap()),
        json!(memory.window(&WindowQuery::new(user, "default").last(0).summary(true)).unwrap()),
        json!(memory.facts(&FactQuery::new(user).all(true)).unwrap()),
        json!(memory.profile(user).unwrap()),
        json!(exported(memory, Some(user))),
    ];
    read.iter().map(ToString::to_string).collect()
}

#[test]
fn two_users_with_the_same_ids_stay_apart_on_every_read_path() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let say = |user, text| NewMessage::new(user, text).id("1").time(time("2024-01-01"));
    remember(&memory, [say("ana", "Juno is my tortoise.")]);
    let query = ask("Who is Juno?").now(time("2024-02-01"));
    let alone = memory.recall(&query).unwrap();
    remember(&memory, [say("ben", "Juno is my landlady.")]);

    // Even a score would tell something.
    assert_eq!(memory.recall(&query).unwrap(), alone);
    for (user, own, other) in [("ana", "tortoise", "landlady"), ("ben", "landlady", "tortoise")] {
        for seen in everything(&memory, user, "Who is Juno?") {
            assert!(seen.contains(own) && !seen.contains(other), "{seen}");
        }
    }
}

#[test]
fn look_alike_tenants_and_users_are_separate() {
    let store = Scratch::new();
    check_look_alikes(&store.keywords());
}

pub fn check_look_alikes(memory: &Memory) {
    let pairs = [
        ("mill", "jo"),
        ("mill", "joan"),
        ("mill", "Jo"),
        ("mill", "jo\0"),
        ("mill", "%"),
        ("millj", "o"),
        ("x:y", "z"),
        ("x", "y:z"),
        ("default", "jo"),
        ("default", "0b9d41c7-2e6a-4c58-9f13-77aa05d3e2b4"),
    ];
    let text = |n| format!("parcel {n}");
    for (n, (tenant, user)) in pairs.into_iter().enumerate() {
        memory.tenant(tenant).unwrap().add([NewMessage::new(user, text(n)).id("1")]).unwrap();
    }
    for (n, (tenant, user)) in pairs.into_iter().enumerate() {
        let memory = memory.tenant(tenant).unwrap();
        let hits = memory.recall(&Query::new(user, "parcel")).unwrap().hits;
        assert_eq!(hits.into_iter().map(|hit| hit.text).collect::<Vec<_>>(), [text(n)]);
        assert_eq!(texts(&memory, user), [text(n)]);
        let left = pairs[n..].iter().filter(|(other, _)| *other == tenant).count();
        assert_eq!(memory.export(None, Vec::new()).unwrap(), left as u64);
        assert_eq!(memory.forget(user, Forget::All).unwrap().messages, 1);
    }
}

#[test]
fn query_syntax_is_only_text() {
    let store = Scratch::new();
    check_query_syntax(&store.keywords());
}

pub fn check_query_syntax(memory: &Memory) {
    let odd = r#"d'arcy"]} OR | * --"#;
    let tagged = json!({odd: odd}).as_object().unwrap().clone();
    memory.add([NewMessage::new("ben", "private invoice").metadata(tagged.clone())]).unwrap();
    memory.add_fact(&NewFact::new("ben", "Owes an invoice").metadata(tagged.clone())).unwrap();
    assert_eq!(fact_texts(memory, odd), [""; 0]);

    let nobody = memory.recall(&Query::new(odd, "invoice").metadata(odd, odd)).unwrap();
    assert_eq!((nobody.hits.len(), notices(&nobody)), (0, vec![NoticeKind::NoMessages]));

    let say = |id| NewMessage::new(odd, format!("invoice {odd}")).id(id).conversation(odd);
    memory.add([say("tagged").metadata(tagged.clone()), say("plain")]).unwrap();
    let query = Query::new(odd, odd).conversation(odd).metadata(odd, odd);
    assert_eq!(found(memory, &query), ["tagged"]);

    memory.add_fact(&NewFact::new(odd, "Disputes an invoice").metadata(tagged)).unwrap();
    memory.add_fact(&NewFact::new(odd, "Frames every invoice")).unwrap();
    let query = Query::new(odd, "invoice").metadata(odd, odd).kind(HitKind::Fact);
    let recalled = memory.recall(&query).unwrap();
    assert!(!notices(&recalled).contains(&NoticeKind::SearchUnavailable));
    assert_eq!(Vec::from_iter(recalled.hits.iter().map(|hit| &hit.text)), ["Disputes an invoice"]);
}

#[test]
fn settling_keeps_to_its_tenant_and_user() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let say = |user| NewMessage::new(user, "hello");
    memory.add([say("ana"), say("ben")]).unwrap();
    memory.tenant("other").unwrap().add([say("ana")]).unwrap();

    memory.settle(Some("ana")).unwrap();
    assert!(ailments(&memory)[0].starts_with("2 messages not yet embedded"));
    memory.settle(None).unwrap();
    assert!(ailments(&memory)[0].starts_with("1 message not yet embedded"));
}
