//! Creating, changing and listing conversations.

use remanent::{Conversation, ConversationOrder, ConversationQuery, ErrorKind, Step, StepQuery};
use serde_json::json;

use super::{create, failure, object, say, titles, turns};
use crate::support::{Scratch, assert_refused};

#[test]
fn an_id_is_taken_once_in_a_tenant() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let created = create(&memory, "c1", "ana");
    assert_eq!(created.created_at, created.updated_at);
    assert_eq!(scratch.keywords().conversation("c1").unwrap(), Some(created));
    let again = memory.create_conversation(Conversation::new("c1", "ben"));
    assert_eq!(failure(again), ErrorKind::AlreadyExists);

    let other = memory.tenant("other").unwrap();
    assert_eq!(other.conversation("c1").unwrap(), None);
    create(&other, "c1", "ana");
    memory.append("c1", [say("ana", "m1", "Hello")]).unwrap();
    other.delete_conversation("c1").unwrap();
    assert_eq!(turns(&memory, "ana", "c1"), "m1");
}

#[test]
fn an_update_keeps_the_identity_and_files_it_under_its_new_owner() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let created = create(&memory, "c1", "ana");
    memory.append("c1", [say("ana", "m1", "Hello")]).unwrap();
    assert_eq!(memory.conversation("c1").unwrap().unwrap(), created);

    let updated = memory
        .update_conversation("c1", |it| {
            (it.id, it.user, it.title) = ("c2".into(), "ben".into(), "Handed over".into());
        })
        .unwrap();
    assert_eq!((&*updated.id, updated.created_at), ("c1", created.created_at));
    assert!(updated.updated_at.unix_micros() > created.updated_at.unix_micros());
    assert_eq!(titles(&memory, &ConversationQuery::new().user("ben")), ["Handed over"]);
    assert_eq!(titles(&memory, &ConversationQuery::new().user("ana")), [""; 0]);

    memory.delete_conversation("c1").unwrap();
    assert_eq!(turns(&memory, "ana", "c1"), "");
    assert_eq!(failure(memory.update_conversation("c1", |_| ())), ErrorKind::NotFound);
    assert_eq!(failure(memory.delete_conversation("c1")), ErrorKind::NotFound);
}

#[test]
fn queries_filter_sort_and_page() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for (title, user, resource) in
        [("b", "ana", "cook"), ("d", "ben", "cook"), ("a", "ana", "guide"), ("c", "ana", "cook")]
    {
        let conversation = Conversation::new(title, user).resource(resource).title(title);
        memory.create_conversation(conversation).unwrap();
    }
    memory.update_conversation("b", |_| ()).unwrap();
    let all = ConversationQuery::new;
    for (query, expected, count) in [
        (all(), "bcad", 4),
        (all().offset(1).limit(2), "ca", 4),
        (all().ascending(true).limit(3), "dac", 4),
        (all().order(ConversationOrder::CreatedAt), "cadb", 4),
        (all().order(ConversationOrder::Title).ascending(true).offset(1), "bcd", 4),
        (all().resource("cook").limit(usize::MAX), "bcd", 3),
        (all().user("ana").resource("cook").limit(1), "b", 2),
        (all().user("ana").limit(0), "", 3),
        (all().offset(usize::MAX).limit(5), "", 4),
        (all().user("nobody"), "", 0),
    ] {
        assert_eq!(titles(&memory, &query).concat(), expected, "{query:?}");
        assert_eq!(memory.count_conversations(&query).unwrap(), count, "{query:?}");
    }
}

#[test]
fn awkward_ids_are_matched_exactly() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let names = ["a", "a:b", "A", "a ", "a\0", "*", "{a}", "'; --", "é", "e\u{301}", "会话", "%"];
    for name in names {
        let conversation = Conversation::new(name, name).resource(name).title(name);
        memory.create_conversation(conversation).unwrap();
        memory.append(name, [say(name, name, "Hello")]).unwrap();
    }
    memory.delete_conversation("a").unwrap();
    for name in &names[1..] {
        assert_eq!(titles(&memory, &ConversationQuery::new().user(*name)), [*name]);
        assert_eq!(titles(&memory, &ConversationQuery::new().resource(*name)), [*name]);
        assert_eq!(turns(&memory, name, name), *name);
    }
}

#[test]
fn bad_input_is_refused_by_name() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let new = |conversation| memory.create_conversation(conversation);
    let deep = object(json!({"deep": (0..70).fold(json!(1), |inner, _| json!([inner]))}));
    assert_refused(new(Conversation::new("", "ana")), "`id` is empty");
    assert_refused(new(Conversation::new("c1", "")), "`user` is empty");
    assert_refused(new(Conversation::new("c1", "ana").title("t".repeat(2 << 20))), "text_bytes");
    assert_refused(new(Conversation::new("c1", "ana").metadata(deep.clone())), "json_depth");
    assert_refused(memory.conversations(&ConversationQuery::new().user("")), "`user`");

    create(&memory, "c1", "ana");
    assert_refused(memory.update_conversation("c1", |it| it.user.clear()), "`user`");
    assert_refused(memory.append("c1", [say("ana", "m", "Hi").conversation("c2")]), "another");
    let steps = [Step::new("ana", "c1", "fine"), Step::new("ana", "c1", "deep").data(deep)];
    assert_refused(memory.save_steps(steps), "steps[1]: `data`");
    assert_eq!(memory.steps(&StepQuery::new("ana", "c1")).unwrap(), []);
}
