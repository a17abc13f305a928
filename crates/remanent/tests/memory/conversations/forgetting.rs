//! Forgetting reaches whatever an agent has copied the words into.

use remanent::{FactQuery, Forget, Memory, Scope, WorkflowState};
use serde_json::json;

use super::{create, export_lines, fact_texts, furnish, item, say, turns};
use crate::support::{Scratch, exported};

/// Forgets something of Ana's, and checks that her town is in no file and that Ben is untouched.
#[track_caller]
fn forget_the_town(forget: impl Fn(&Memory)) -> Scratch {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    furnish(&memory, "ana-7f3k", "c1", "Zwolle");
    furnish(&memory, "ben", "c2", "Cuenca");
    let bens = export_lines(&memory, Some("ben"));
    forget(&memory);
    memory.settle(None).unwrap();
    let left = exported(&memory, None);
    assert!(!left.contains("Zwolle"), "{left}");
    assert_eq!(export_lines(&memory, Some("ben")), bens);
    drop(memory);
    assert!(!scratch.holds("Zwolle") && scratch.holds("Cuenca"));
    scratch
}

fn forget(memory: &Memory, what: Forget<'_>) {
    memory.forget("ana-7f3k", what).unwrap();
}

#[test]
fn a_user_leaves_not_even_their_id() {
    let scratch = forget_the_town(|memory| {
        create(memory, "visited", "cy");
        memory.append("visited", [say("ana-7f3k", "v", "Greetings from Zwolle")]).unwrap();
        memory.update_conversation("visited", |it| it.title = "Zwolle greetings".into()).unwrap();
        let mut run = WorkflowState::new("unnamed", "onboarding", "running");
        run.conversation = Some("c1".into());
        run.data.insert("town".into(), "Zwolle".into());
        memory.set_workflow_state(&run).unwrap();
        let unnamed = item("x", &[1.0], json!({"conversation_id": "c1", "town": "Zwolle"}));
        memory.vectors("other").unwrap().upsert(&[unnamed]).unwrap();
        forget(memory, Forget::All);
        assert!(memory.conversation("visited").unwrap().is_some());
    });
    assert!(!scratch.holds("ana-7f3k") && !scratch.holds("run-c1"));
}

#[test]
fn a_conversation_goes_with_its_record_runs_and_vectors() {
    let scratch = forget_the_town(|memory| forget(memory, Forget::Conversation("c1")));
    let memory = scratch.keywords();
    assert_eq!(memory.conversation("c1").unwrap(), None);
    assert_eq!(memory.workflow_state("run-c1").unwrap(), None);
    assert_eq!(memory.vectors("default").unwrap().count().unwrap(), 2);
}

#[test]
fn a_message_is_blanked_where_it_was_copied_and_the_rest_stays() {
    let what = Forget::Message { conversation: "c1", id: "m1" };
    let scratch = forget_the_town(|memory| forget(memory, what));
    let memory = scratch.keywords();
    let note = |scope| memory.working_memory(scope).unwrap().unwrap();
    assert_eq!(note(Scope::User("ana-7f3k")), "- Home: […]\n- Drinks: oolong");
    assert_eq!(note(Scope::Conversation("c1")), r#"{"home":"[…]","tone":"brisk"}"#);
    assert_eq!(memory.workflow_state("run-c1").unwrap().unwrap().data["stepIndex"], 2);
    assert!(memory.vectors("default").unwrap().get("c1-m2").unwrap().is_some());
    assert_eq!(turns(&memory, "ana-7f3k", "c1"), "m2");
}

#[test]
fn a_fact_takes_its_copies_with_it() {
    forget_the_town(|memory| {
        let facts = memory.facts(&FactQuery::new("ana-7f3k")).unwrap().items;
        let home = facts.iter().find(|fact| fact.text.contains("Zwolle")).unwrap();
        forget(memory, Forget::Fact(&home.id));
    });
}

#[test]
fn a_conversation_that_was_deleted_earlier_still_loses_its_facts() {
    forget_the_town(|memory| {
        memory.keep_facts(true).delete_conversation("c1").unwrap();
        assert!(fact_texts(memory, "ana-7f3k").concat().contains("Zwolle"));
        forget(memory, Forget::Conversation("c1"));
    });
}

#[test]
fn naming_another_users_conversation_forgets_nothing_of_theirs() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    furnish(&memory, "ben", "c2", "Cuenca");
    furnish(&memory.tenant("other").unwrap(), "ana", "c2", "Zwolle");
    let unnamed = item("x", &[1.0, 0.0], json!({"conversationId": "c2"}));
    memory.vectors("default").unwrap().upsert(&[unnamed]).unwrap();
    let everything =
        || [&memory, &memory.tenant("other").unwrap()].map(|it| export_lines(it, None));
    let before = everything();
    memory.add([say("ana", "m1", "I live in Cuenca.").conversation("c2")]).unwrap();
    let message = Forget::Message { conversation: "c2", id: "m1" };
    for what in [message, Forget::Conversation("c2"), Forget::All] {
        memory.forget("ana", what).unwrap();
        assert_eq!(everything(), before);
    }
}
