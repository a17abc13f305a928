//! Operations on their intervals.

use std::sync::Arc;

use parking_lot::Mutex;

use super::*;

#[test]
fn an_operation_runs_on_its_own_interval_and_only_for_users_with_news() {
    let visits = Arc::new(Mutex::new(Vec::new()));
    let own = Arc::clone(&visits);
    let visit = worker(move |run, _| {
        own.lock().push(run.user().to_owned());
        Ok(Flow::Continue)
    });
    let operations = json!({
        "often": { "kind": "backend", "workflow": "visit", "interval_time": 0.01 },
        "seldom": { "kind": "backend", "workflow": "dummy", "interval_time": 86400 },
        "consolidate_memory": { "interval_time": 0.01 },
    });
    let options = options(config(json!({ "operations": operations })));
    let scratch = Scratch::new();
    let memory = scratch.open(options.background(true).worker("visit", visit));
    let users = ["ana", "ben", "cho", "dev", "ana"];
    for (n, user) in users.into_iter().enumerate() {
        memory.add([NewMessage::new(user, format!("I own {} goats", n + 2))]).unwrap();
        wait_until("they are visited", || visits.lock().len() > n);
    }
    assert_eq!(*visits.lock(), users);
    assert_eq!(cost(&memory, "dummy").runs, 0);
}

#[test]
fn idle_users_cost_no_run_and_no_call() {
    let script = Script::new();
    let memory = script.open();
    memory.add((0..20).map(|n| NewMessage::new(format!("idle-{n}"), "I grow leeks"))).unwrap();
    settle(&memory);
    let before = script.requests().len();

    let memory = script.open_busy();
    memory.add([note("m", "I fence")]).unwrap();
    wait_until("Ana has a profile", || !profile(&memory).is_empty());
    assert_eq!(script.requests().len() - before, 2);
    assert_eq!((cost(&memory, FILTER).runs, cost(&memory, UPDATE).runs), (1, 1));
}

#[test]
fn the_background_waits_for_enough_messages_but_a_caller_does_not() {
    let operations = json!({ "consolidate_memory": { "interval_time": 0.01 } });
    let settings = json!({ "contextual_msg_min_count": 2, "operations": operations });
    let scratch = Scratch::new();
    let memory = scratch.open(options(config(settings)).background(true));
    memory.add([note("alone", "I live in Ghent")]).unwrap();
    for user in ["ben", "cho"] {
        memory
            .add(["I live in Namur", "I own a ferret"].map(|it| NewMessage::new(user, it)))
            .unwrap();
        wait_until("theirs are read", || current(&memory, user).len() == 2);
    }
    assert_eq!(unfinished(&memory), ["alone"]);
    settle(&memory);
    assert_eq!(current(&memory, "ana"), ["I live in Ghent"]);
}

#[test]
fn a_process_that_leaves_facts_to_others_keeps_the_work_queued() {
    let scratch = Scratch::new();
    let writer = scratch.open(options(config(json!({ "facts": false }))));
    tell(&writer, "2024-05-06T10:00", &["I live in Ghent"]);
    assert_eq!(unfinished(&writer), ["I live in Ghent"]);
    scratch.keywords().settle(None).unwrap();
    assert_eq!(current(&writer, "ana"), ["I live in Ghent"]);
}
