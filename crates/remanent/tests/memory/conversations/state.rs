//! Working memory and workflow state.

use remanent::{ErrorKind, Scope, WorkflowQuery, WorkflowState};
use serde_json::{Value, json};

use super::{create, failure, object};
use crate::support::{Scratch, time};

#[test]
fn working_memory_is_set_compared_and_removed_in_either_scope() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "ana", "ana");
    for scope in [Scope::User("ana"), Scope::Conversation("ana")] {
        assert_eq!(memory.working_memory(scope).unwrap(), None);
        memory.set_working_memory_if(scope, Some(""), None).unwrap();
        assert_eq!(memory.working_memory(scope).unwrap().as_deref(), Some(""));
        for stale in [None, Some("other")] {
            let refused = memory.set_working_memory_if(scope, Some("lost"), stale);
            assert_eq!(failure(refused), ErrorKind::ConditionFailed);
        }
        memory.set_working_memory(scope, None).unwrap();
        assert_eq!(memory.working_memory(scope).unwrap(), None);
        memory.set_working_memory(scope, Some("Vegan")).unwrap();
        assert_eq!(memory.tenant("other").unwrap().working_memory(scope).unwrap(), None);
    }
    assert_eq!(memory.working_memory(Scope::User("ben")).unwrap(), None);
}

#[test]
fn a_conversations_working_memory_is_part_of_its_metadata() {
    let scratch = Scratch::new();
    let (memory, scope) = (scratch.keywords(), Scope::Conversation("c1"));
    assert_eq!(failure(memory.set_working_memory(scope, Some("Vegan"))), ErrorKind::NotFound);
    memory.set_working_memory(scope, None).unwrap();

    let created = create(&memory, "c1", "ana");
    memory.set_working_memory(scope, Some("Vegan")).unwrap();
    let changed = memory.conversation("c1").unwrap().unwrap();
    assert_eq!(changed.metadata, object(json!({"workingMemory": "Vegan"})));
    assert_ne!(changed.updated_at, created.updated_at);
    memory.update_conversation("c1", |it| it.metadata = object(json!({"pinned": true}))).unwrap();
    assert_eq!(memory.working_memory(scope).unwrap(), None);
}

#[test]
fn a_run_keeps_its_own_times_until_it_is_updated() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let mut run = WorkflowState::new("r1", "refund", "suspended");
    (run.created_at, run.updated_at) = (time("2024-01-01T09:00+02:00"), time("2024-01-02"));
    run.data = object(json!({"suspension": {"stepIndex": 1}, "unknown": null}));
    memory.set_workflow_state(&run).unwrap();
    assert_eq!(memory.workflow_state("r1").unwrap().as_ref(), Some(&run));
    assert_eq!(memory.tenant("other").unwrap().workflow_state("r1").unwrap(), None);

    let resume = |state: &mut WorkflowState| {
        state.status = "running".into();
        state.data.remove("suspension");
    };
    let resumed = memory.update_workflow_state("r1", resume).unwrap();
    assert_eq!(
        (resumed.created_at, resumed.data),
        (run.created_at, object(json!({"unknown": null})))
    );
    assert!(resumed.updated_at.unix_micros() > run.updated_at.unix_micros());
    assert!(memory.delete_workflow_state("r1").unwrap());
    assert_eq!(failure(memory.update_workflow_state("r1", resume)), ErrorKind::NotFound);
}

#[test]
fn runs_are_filtered_and_paged_newest_first() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    for n in 0..130 {
        let (workflow, status) = (["refund", "survey"][n % 2], ["done", "suspended"][n / 126]);
        let mut run = WorkflowState::new(n.to_string(), workflow, status);
        run.created_at = time(&format!("2024-01-01T{:02}:{:02}Z", n / 60, n % 60));
        run.user = (n % 60 == 0).then(|| "ana".into());
        run.metadata = (n < 3).then(|| object(json!({"shop": {"id": n % 2, "open": true}})));
        memory.set_workflow_state(&run).unwrap();
    }
    memory.update_workflow_state("129", |run| run.status = "done".into()).unwrap();
    let found = |query: &WorkflowQuery| {
        let runs = memory.workflow_states(query).unwrap();
        runs.into_iter().map(|run| run.id).collect::<Vec<_>>().join(" ")
    };
    let all = WorkflowQuery::new;
    for (query, expected) in [
        (all().offset(99).limit(3), "30 29 28"),
        (all().limit(0), ""),
        (all().workflow("survey").status("suspended"), "127"),
        (all().status("suspended"), "128 127 126"),
        (all().user("ana").workflow("refund").offset(1), "60 0"),
        (all().from(time("2024-01-01T00:04Z")).to(time("2024-01-01T00:06Z")), "6 5 4"),
        (all().metadata("shop", json!({"open": true, "id": 0})), "2 0"),
        (all().metadata("shop", json!({"id": 0})), ""),
        (all().metadata("absent", Value::Null), ""),
    ] {
        assert_eq!(found(&query), expected, "{query:?}");
    }
    assert_eq!(memory.workflow_states(&WorkflowQuery::new()).unwrap().len(), 130);
}
