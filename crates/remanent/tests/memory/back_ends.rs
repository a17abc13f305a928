//! The whole library on each real server, held to what it does on SQLite.

use remanent::{
    ConversationQuery, FactQuery, Forget, Memory, NewMessage, Options, Query, Scope, StepQuery,
    VectorQuery, WindowQuery, WorkflowQuery,
};
use remanent_testkit::servers::{RedisRelease, RedisServer, RedisSetup};
use serde_json::{Value, json};

use crate::conversations::{create, export_lines, fact_texts, furnish, say, turns};
use crate::isolation::{check_look_alikes, check_query_syntax};
use crate::support::{MINILM, Scratch, exported, filler, need, time};

fn options() -> Options {
    Options::new().model(MINILM).background(false)
}

fn fill(memory: &Memory) {
    let dated = |id, text, day| say("ana", id, text).conversation("diary").time(time(day));
    memory.add(filler(16)).unwrap();
    let diary = [
        dated("job-1", "I work at Harrow Mills.", "2023-02-01"),
        dated("bike", "The bicycle lock opens with 5190.", "2023-03-01"),
        dated("job-2", "I work at Penrose Labs now.", "2023-06-01"),
    ];
    memory.add(diary).unwrap();
    memory.settle(None).unwrap();
}

/// Each hit's kind, text and score, and the facts, none of which depend on when they were stored.
fn recollections(memory: &Memory) -> Value {
    let hits = |text| {
        let hits = memory.recall(&Query::new("ana", text).now(time("2024-01-01"))).unwrap().hits;
        assert!(!hits.is_empty());
        Vec::from_iter(hits.iter().map(|it| json!([it.kind, it.text, format!("{:.3}", it.score)])))
    };
    let queries = ["Who employs me?", "code for my bike", "noisy lift"];
    json!([queries.map(hits), fact_texts(memory, "ana")])
}

/// All that an agent reads of the conversation `c1`.
fn agents_view(memory: &Memory) -> Value {
    let nearest = memory.vectors("default").unwrap().search(&VectorQuery::new(vec![0.0, 1.0]));
    json!([
        memory.conversations(&ConversationQuery::new().limit(9)).unwrap(),
        memory.window(&WindowQuery::new("cy", "c1").last(1).summary(true)).unwrap(),
        memory.steps(&StepQuery::new("cy", "c1")).unwrap(),
        memory.working_memory(Scope::User("cy")).unwrap(),
        memory.workflow_states(&WorkflowQuery::new()).unwrap(),
        Vec::from_iter(nearest.unwrap().iter().map(|hit| (&hit.item.id, hit.score))),
    ])
}

fn repeats_add_no_facts(memory: &Memory) {
    let said = |user| [NewMessage::new(user, "我叫周岚，是一名药剂师，平时喜欢爬山")];
    memory.add(said("once")).unwrap();
    (0..3).for_each(|_| drop(memory.add(said("in turn")).unwrap()));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                memory.add(said("thrice")).unwrap();
                memory.settle(Some("thrice")).unwrap();
            });
        }
    });
    memory.settle(None).unwrap();
    let count = |user| memory.facts(&FactQuery::new(user).all(true)).unwrap().items.len();
    assert!(count("once") > 0);
    assert_eq!([count("in turn"), count("thrice")], [count("once"); 2]);
}

fn conversations_end(memory: &Memory) {
    for id in ["deleted", "expired"] {
        create(memory, id, "dee");
        memory.append(id, [say("dee", "d", "Hello"), say("eli", "e", "Hello")]).unwrap();
        assert_eq!(turns(memory, "eli", id), "e");
    }
    memory.delete_conversation("deleted").unwrap();
    memory.update_conversation("expired", |it| it.expires_at = Some(time("2020-01-01"))).unwrap();
    memory.settle(None).unwrap();
    assert!(!exported(memory, None).contains("Hello"));
}

/// Imports all that `from` has into `to`, twice.
fn carry(from: &Memory, to: &Memory) {
    let export = exported(from, None);
    assert_eq!(to.import_from(export.as_bytes(), None).unwrap().problems, []);
    let again = to.import_from(export.as_bytes(), None).unwrap();
    assert_eq!((again.added, again.replaced, again.records, again.files), (0, 0, 0, 0));
    assert_eq!(export_lines(to, None), export_lines(from, None));
    assert_eq!((recollections(to), agents_view(to)), (recollections(from), agents_view(from)));
}

fn forgetting_reaches_everything(memory: &Memory) {
    memory.forget("cy", Forget::Message { conversation: "c1", id: "m1" }).unwrap();
    assert!(!agents_view(memory).to_string().contains("Zwolle"));
    assert!(!exported(memory, None).contains("Zwolle"));
    for user in ["cy", "ana", "once", "in turn", "thrice"] {
        memory.forget(user, Forget::All).unwrap();
        assert_eq!(memory.recall(&Query::new(user, "work")).unwrap().hits, []);
    }
    assert_eq!(exported(memory, None).lines().count(), 2, "only the header and the file are left");
}

/// A store to test, and how to open a new, empty one.
type BackEnd<'a> = (&'static str, Box<dyn Fn() -> Memory + 'a>);

#[test]
fn every_back_end_behaves_as_sqlite_and_takes_the_export_of_the_one_before() {
    need!(MINILM);
    let redis = |release, cluster| {
        RedisServer::start(RedisSetup { release, cluster, ..RedisSetup::default() })
    };
    let servers = [
        ("Redis 7", redis(RedisRelease::Redis7, false)),
        ("Redis 8", redis(RedisRelease::Redis8, false)),
        ("Cluster", redis(RedisRelease::Redis7, true)),
    ];
    #[cfg(unix)]
    let postgres = remanent_testkit::servers::PostgresServer::start(Default::default());
    let folder = tempfile::tempdir().unwrap();
    let path = || folder.path().join(format!("{}.db", fastrand::u64(..)));

    let mut back_ends: Vec<BackEnd<'_>> = Vec::new();
    for (name, server) in &servers {
        if let Some(server) = server {
            back_ends.push((name, Box::new(|| options().open(server.fresh_url()).unwrap())));
        }
    }
    #[cfg(unix)]
    if let Some(server) = &postgres {
        back_ends.push(("PostgreSQL", Box::new(|| options().open(server.fresh_url()).unwrap())));
    }
    if let Some(cache) = &servers[0].1 {
        let open = || options().cache(cache.fresh_url()).open(path()).unwrap();
        back_ends.push(("the cache tier", Box::new(open)));
    }
    back_ends.push(("SQLite", Box::new(|| options().open(path()).unwrap())));

    let scratch = Scratch::new();
    let mut previous = scratch.open(options());
    fill(&previous);
    let expected = recollections(&previous);
    furnish(&previous, "cy", "c1", "Zwolle");
    previous.files("notes").unwrap().write("/plan.md", "Rye\n").unwrap();
    for (name, open) in back_ends {
        println!("on {name}");
        let memory = open();
        fill(&memory);
        assert_eq!(recollections(&memory), expected);
        conversations_end(&memory);
        repeats_add_no_facts(&memory);
        furnish(&memory, "cy", "c1", "Zwolle");
        memory.files("notes").unwrap().write("/plan.md", "Rye\n").unwrap();
        assert!(agents_view(&memory).to_string().contains("Zwolle"));
        forgetting_reaches_everything(&memory);
        check_look_alikes(&memory);
        check_query_syntax(&memory);

        let next = open();
        carry(&previous, &next);
        previous = next;
    }
}
