//! Appending messages and steps, and reading them back.

use remanent::{ErrorKind, HistoryQuery, Role, Step, StepQuery};
use serde_json::json;

use super::{create, failure, ids, object, say, turns};
use crate::support::{Scratch, best, exported, time};

#[test]
fn appended_messages_need_a_conversation_and_are_recalled() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let parts = vec![
        json!({"type": "text", "text": "The kiln is booked."}),
        json!({"type": "data-booking", "data": {"z": null, "a": [1.5, "two"]}}),
    ];
    let message = || [say("ana", "m1", "").role(Role::Assistant).parts(parts.clone())];
    assert_eq!(failure(memory.append("c1", message())), ErrorKind::NotFound);
    assert_eq!(turns(&memory, "ana", "c1"), "");

    create(&memory, "c1", "ana");
    memory.append("c1", message()).unwrap();
    assert_eq!(
        memory.history(&HistoryQuery::new("ana", "c1")).unwrap()[0].parts,
        Some(parts.into())
    );
    assert_eq!(best(&memory, "kiln"), "m1");
}

#[test]
fn a_reply_may_be_stored_before_its_first_part() {
    let (source, target) = (Scratch::new(), Scratch::new());
    let (source, target) = (source.keywords(), target.keywords());
    source.add([say("ana", "m1", "").role(Role::Assistant).parts(vec![])]).unwrap();
    target.import_from(exported(&source, None).as_bytes(), None).unwrap();
    assert_eq!(
        target.history(&HistoryQuery::new("ana", "default")).unwrap()[0].parts,
        Some(vec![].into())
    );
}

#[test]
fn filters_apply_before_the_newest_are_kept() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let at = |minute: usize| time(&format!("2024-05-01T10:{minute:02}Z"));
    let turn = |n: usize| {
        let role = [Role::User, Role::Assistant][n % 2];
        say("ana", &n.to_string(), "Hello").conversation("c1").role(role).time(at(n))
    };
    memory.add((0..50).map(turn)).unwrap();
    let all = || HistoryQuery::new("ana", "c1");
    for (history, expected) in [
        (all().last(2), "48 49"),
        (all().last(0), ""),
        (all().roles([Role::User]).last(2), "46 48"),
        (all().roles([Role::Tool]), ""),
        (all().after(at(3)).before(at(7)), "4 5 6"),
        (all().before(at(20)).roles([Role::Assistant]).last(2), "17 19"),
        (all().after(at(9)).before(at(3)), ""),
    ] {
        assert_eq!(ids(&memory.history(&history).unwrap()), expected, "{history:?}");
    }
}

#[test]
fn a_history_has_no_cap_and_keeps_the_order_of_one_write() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let numbers: Vec<_> = (1..=1200).map(|n| n.to_string()).collect();
    let noon = time("2024-05-01T12:00Z");
    memory.add(numbers.iter().map(|n| say("ana", n, "Lap").time(noon))).unwrap();
    memory.add([say("ana", "1199", "Lap, corrected")]).unwrap();
    assert_eq!(turns(&memory, "ana", "default"), numbers.join(" "));
    let last = memory.history(&HistoryQuery::new("ana", "default").last(3)).unwrap();
    assert_eq!(ids(&last), "1198 1199 1200");
}

#[test]
fn an_appended_id_is_unique_in_its_conversation() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "c1", "ana");
    memory.append("c1", [say("ana", "m1", "First"), say("ana", "m2", "Second")]).unwrap();
    memory.append("c1", [say("ben", "m3", "Third")]).unwrap();
    memory.append("c1", [say("ben", "m1", "First, again")]).unwrap();
    assert_eq!([turns(&memory, "ana", "c1"), turns(&memory, "ben", "c1")], ["m2", "m1 m3"]);
}

#[test]
fn steps_go_by_index_and_then_as_first_saved() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let step = |id, operation, index| Step::new("ana", "c1", id).operation(operation).index(index);
    memory.save_steps([step("call", "x", 1), step("z", "x", 0), step("a", "y", 1)]).unwrap();
    let result = step("call", "x", 1).data(object(json!({"result": [6, null]})));
    memory.save_steps([result.clone(), Step::new("ben", "c1", "call")]).unwrap();

    let read = |operation: Option<&str>, last| {
        let mut query = StepQuery::new("ana", "c1");
        (query.operation, query.last) = (operation.map(Into::into), last);
        memory.steps(&query).unwrap()
    };
    assert_eq!(read(None, None), [step("z", "x", 0), result.clone(), step("a", "y", 1)]);
    assert_eq!(read(Some("x"), Some(1)), [result]);
    assert_eq!(memory.steps(&StepQuery::new("ana", "c2")).unwrap(), []);
}
