//! Deleting and expiry.

use remanent::{
    Conversation, ConversationQuery, ErrorKind, HitKind, Memory, Options, Scope, Step, StepQuery,
    Time, WindowQuery,
};
use remanent_store::{Collection, Partition, Tracking};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use super::{create, fact_texts, failure, say, turns};
use crate::support::{Scratch, ask, assert_healthy, exported, messages, time, wait_until};

fn recalled(memory: &Memory, text: &str, kind: HitKind) -> usize {
    memory.recall(&ask(text)).unwrap().hits.iter().filter(|hit| hit.kind == kind).count()
}

/// Ana's conversation `id`, which has just expired and which nothing has swept.
fn expire(memory: &Memory, id: &str) {
    create(memory, id, "ana");
    memory.append(id, [say("ana", "m1", "The gate code is 8841.")]).unwrap();
    memory.save_steps([Step::new("ana", id, "s1")]).unwrap();
    memory.update_conversation(id, |it| it.expires_at = Some(time("2020-01-01"))).unwrap();
}

/// How many of Ana's messages the store has, expired or not.
fn stored_messages(scratch: &Scratch) -> u64 {
    let store = remanent_store::open(scratch.path().to_str().unwrap()).unwrap();
    let messages = Collection { name: "messages", tracking: Tracking::Logged };
    store.count(&Partition::user("default", "ana"), messages).unwrap()
}

#[test]
fn deleted_messages_leave_recall_without_an_erasure_and_their_facts_can_stay() {
    let scratch = Scratch::new();
    let (memory, other) = (scratch.keywords().keep_facts(true), scratch.keywords());
    create(&memory, "c1", "ana");
    let said = [say("ana", "m1", "I live in Gdansk."), say("ana", "m2", "I work at Brightwell.")];
    memory.append("c1", said).unwrap();
    memory.settle(None).unwrap();
    let facts = fact_texts(&memory, "ana");
    assert!(facts.concat().contains("Gdansk"));
    assert!(recalled(&other, "Gdansk", HitKind::Message) > 0);
    let store = remanent_store::open(scratch.path().to_str().unwrap()).unwrap();
    let epoch = || store.head(&Partition::user("default", "ana")).unwrap().epoch;
    let before = epoch();

    assert_eq!(memory.delete_messages("ana", "c1", &["m1", "m1", "unknown"]).unwrap(), 1);
    assert_eq!(turns(&other, "ana", "c1"), "m2");
    memory.delete_conversation("c1").unwrap();
    memory.settle(None).unwrap();
    assert_eq!(recalled(&other, "Gdansk Brightwell", HitKind::Message), 0);
    assert!(other.recall(&ask("Where do I live? Gdansk?")).unwrap().context.contains("Gdansk"));
    assert_eq!((fact_texts(&other, "ana"), epoch()), (facts, before));
    assert_healthy(&memory);
}

#[test]
fn deleting_a_conversation_reaches_its_guests_but_not_a_namesake() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "c1", "ana");
    memory.append("c1", [say("ana", "a", "Hello"), say("ben", "b", "Hello")]).unwrap();
    memory.save_steps([Step::new("dee", "c1", "s1")]).unwrap();
    memory.add([say("cy", "c", "Hello").conversation("c1")]).unwrap();
    memory.delete_conversation("c1").unwrap();
    assert_eq!(["ana", "ben", "cy"].map(|user| turns(&memory, user, "c1")), ["", "", "c"]);
    assert_eq!(memory.steps(&StepQuery::new("dee", "c1")).unwrap(), []);
}

#[test]
fn clearing_takes_one_users_messages_and_steps_and_nothing_else() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for id in ["c1", "c2"] {
        create(&memory, id, "ana");
        memory.append(id, [say("ana", "a", "Hello"), say("ben", "b", "Hello")]).unwrap();
        memory.save_steps([Step::new("ana", id, "s1")]).unwrap();
        memory.set_working_memory(Scope::Conversation(id), Some("Kept")).unwrap();
    }
    let steps = || ["c1", "c2"].map(|id| memory.steps(&StepQuery::new("ana", id)).unwrap().len());
    assert_eq!((memory.clear_messages("ana", Some("c1")).unwrap(), steps()), (1, [0, 1]));
    assert_eq!((memory.clear_messages("ana", None).unwrap(), steps()), (1, [0, 0]));
    assert_eq!(messages(&memory, "ben").len(), 2);
    assert_eq!(memory.working_memory(Scope::Conversation("c2")).unwrap().unwrap(), "Kept");
}

#[test]
fn no_read_returns_what_has_expired() {
    let reads: [fn(&Memory) -> bool; 12] = [
        |it| it.conversation("c1").unwrap().is_none(),
        |it| it.conversations(&ConversationQuery::new().limit(5)).unwrap().is_empty(),
        |it| it.count_conversations(&ConversationQuery::new().user("ana")).unwrap() == 0,
        |it| turns(it, "ana", "c1").is_empty(),
        |it| messages(it, "ana").is_empty(),
        |it| it.window(&WindowQuery::new("ana", "c1")).unwrap().messages.is_empty(),
        |it| it.steps(&StepQuery::new("ana", "c1")).unwrap().is_empty(),
        |it| recalled(it, "gate code", HitKind::Message) == 0,
        |it| exported(it, None).lines().count() == 1,
        |it| exported(it, Some("ana")).lines().count() == 1,
        |it| failure(it.append("c1", [say("ana", "m2", "Hello")])) == ErrorKind::NotFound,
        |it| {
            failure(it.update_conversation("c1", |it| it.expires_at = None)) == ErrorKind::NotFound
        },
    ];
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for (position, finds_nothing) in reads.iter().enumerate() {
        expire(&memory, "c1");
        assert!(finds_nothing(&memory), "read {position}");
    }
}

#[test]
fn what_is_written_after_an_expiry_is_kept() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    expire(&memory, "c1");
    memory.add([say("ana", "later", "Hello").conversation("c1")]).unwrap();
    expire(&memory, "c2");
    let next_year = Time::from_unix_micros(Time::now().unix_micros() + 31_536_000_000_000, 0);
    memory
        .create_conversation(Conversation::new("c2", "ben").expires_at(next_year.unwrap()))
        .unwrap();
    memory.append("c2", [say("ana", "anew", "Hello")]).unwrap();
    memory.settle(None).unwrap();
    assert_eq!([turns(&memory, "ana", "c1"), turns(&memory, "ana", "c2")], ["later", "anew"]);
}

#[test]
fn settling_and_the_background_both_sweep() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    expire(&memory, "c1");
    assert_eq!(stored_messages(&scratch), 1);
    memory.settle(None).unwrap();
    assert_eq!(stored_messages(&scratch), 0);

    expire(&memory, "c2");
    let _sweeper = scratch.open(Options::new().model("none"));
    wait_until("the background has swept", || stored_messages(&scratch) == 0);
}

#[test]
fn a_deletion_that_was_cut_short_is_finished_by_another_process() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "c1", "ana");
    memory.append("c1", [say("ana", "a", "Hello"), say("ben", "b", "Hello")]).unwrap();
    // The state after a crash between the first step and the rest: an export carries it as it is.
    let closed = exported(&memory, None).replace(r#""guests":"#, r#""closed":true,"guests":"#);
    let target = Scratch::new();
    assert_eq!(target.keywords().import_from(closed.as_bytes(), None).unwrap().records, 1);
    assert_eq!(stored_messages(&target), 1);

    let other = target.keywords();
    assert_eq!(other.conversation("c1").unwrap(), None);
    other.settle(None).unwrap();
    assert_eq!(stored_messages(&target), 0);
    assert_eq!(exported(&other, None).lines().count(), 1);
}

#[test]
fn a_full_store_still_deletes_and_expires_and_so_still_reads() {
    let Some(redis) = RedisServer::start(RedisSetup::default()) else { return };
    let memory = Options::new().model("none").background(false).open(redis.url()).unwrap();
    for (id, text) in [("cleared", "I keep bees."), ("expired", "I play the cello.")] {
        create(&memory, id, "ana");
        memory.append(id, [say("ana", "m1", text)]).unwrap();
    }
    memory.settle(None).unwrap();
    memory.update_conversation("expired", |it| it.expires_at = Some(time("2020-01-01"))).unwrap();

    redis.command::<()>("CONFIG SET maxmemory 1");
    assert_eq!(failure(memory.add([say("ben", "m1", "Hello")])), ErrorKind::StoreFull);
    assert_eq!(fact_texts(&memory, "ana"), ["I keep bees."]);
    assert_eq!(memory.clear_messages("ana", Some("cleared")).unwrap(), 1);
    assert!(fact_texts(&memory, "ana").is_empty());
    memory.delete_conversation("cleared").unwrap();
}
