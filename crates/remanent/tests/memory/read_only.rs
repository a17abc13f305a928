//! A read-only handle changes nothing, by any method.

use remanent::internal::{Schedule, keys, read_only};
use remanent::{
    Chat, Conversation, FactEdit, Forget, NewFact, Scope, Step, VectorItem, WindowQuery,
    WorkflowState,
};

use crate::llm::script::*;
use crate::support::{best, texts};

#[test]
fn every_write_is_refused_and_changes_nothing() {
    let script = Script::new();
    let owner = script.open();
    owner.create_conversation(Conversation::new("c", "ana")).unwrap();
    owner.append("c", [note("1", "I keep bees."), note("2", "I sell honey.")]).unwrap();
    let fact = owner.add_fact(&NewFact::new("ana", "Owns a ferret")).unwrap().id;
    let state = WorkflowState::new("run", "flow", "running");
    owner.set_workflow_state(&state).unwrap();
    owner.files("s").unwrap().write("/a", "text").unwrap();
    owner.vectors("v").unwrap().upsert(&[VectorItem::new("a", vec![1.0])]).unwrap();
    let key = keys(&owner).create("", false).unwrap().0;
    let before = exported(&owner, None);

    // Narrowing a handle must not give the right to write back.
    let memory = read_only(&owner).tenant("default").unwrap();
    let (files, vectors) = (memory.files("s").unwrap(), memory.vectors("v").unwrap());
    let operation = |name, arguments| memory.run_operation("ana", name, arguments).map(drop);
    let writes = [
        memory.add([note("3", "New")]).map(drop),
        memory.only_user("ana").unwrap().add([note("3", "New")]).map(drop),
        memory.append("c", [note("3", "New")]).map(drop),
        memory.delete_messages("ana", "c", &["1"]).map(drop),
        memory.clear_messages("ana", None).map(drop),
        memory.forget("ana", Forget::All).map(drop),
        memory.forget("ana", Forget::Fact(&fact)).map(drop),
        memory.create_conversation(Conversation::new("d", "ana")).map(drop),
        memory.update_conversation("c", |it| it.title = "New".into()).map(drop),
        memory.delete_conversation("c"),
        memory.save_steps([Step::new("ana", "c", "s")]),
        memory.window(&WindowQuery::new("ana", "c").last(1).summary(true)).map(drop),
        memory.set_working_memory(Scope::User("ana"), Some("New")),
        memory.set_working_memory(Scope::Conversation("c"), Some("New")),
        memory.set_workflow_state(&WorkflowState::new("other", "flow", "running")),
        memory.update_workflow_state("run", |it| it.status = "done".into()).map(drop),
        memory.delete_workflow_state("run").map(drop),
        memory.add_fact(&NewFact::new("ana", "New")).map(drop),
        memory.edit_fact("ana", &fact, &FactEdit::new().text("New")).map(drop),
        memory.settle(None).map(drop),
        memory.reconsolidate("ana").map(drop),
        memory.reindex().map(drop),
        memory.remove_search_index(),
        memory.abandon_search_index(),
        memory.import_from(&br#"{"text": "New"}"#[..], Some("ana")).map(drop),
        memory.chat_with_memory(&Chat::new("ana", "Hello")).map(drop),
        operation("add_memory", json!({ "query": "New" })),
        operation("delete_all", Value::Null),
        operation("consolidate_memory", Value::Null),
        operation("reflect_and_reconsolidate", Value::Null),
        Schedule::start(&memory, None).map(drop),
        keys(&memory).create("", false).map(drop),
        keys(&memory).revoke(&key.id).map(drop),
        files.write("/b", "New").map(drop),
        files.append("/a", "New").map(drop),
        files.rename("/a", "/b", false).map(drop),
        files.delete("/a").map(drop),
        files.erase(),
        vectors.upsert(&[VectorItem::new("b", vec![1.0])]),
        vectors.delete(&["a"]),
        vectors.clear(),
    ];
    for (position, write) in writes.into_iter().enumerate() {
        assert_eq!(write.map_err(|it| it.kind()), Err(ErrorKind::Forbidden), "write {position}");
    }
    assert_eq!(exported(&memory, None), before);
    assert!(script.requests().is_empty());
    assert_eq!(best(&memory, "bees"), "1");
}

#[test]
fn a_read_still_removes_an_expired_conversation() {
    let scratch = Scratch::new();
    let owner = scratch.keywords();
    owner.create_conversation(Conversation::new("c", "ana")).unwrap();
    owner.append("c", [note("1", "I keep bees.")]).unwrap();
    owner.update_conversation("c", |it| it.expires_at = Some(time("2020-01-01"))).unwrap();
    assert_eq!(texts(&read_only(&owner).only_user("ana").unwrap(), "ana"), NONE);
}
