//! Workers written in Rust.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

fn consolidating(workflow: &str) -> Options {
    with_operation("consolidate_memory", json!({ "workflow": workflow }))
}

/// Makes a fact of each message.
fn copy(run: &Run<'_>, _: &Map<String, Value>) -> Done {
    run.messages().iter().try_for_each(|message| run.observe(message, &message.text))?;
    Ok(Flow::Continue)
}

#[test]
fn branches_run_side_by_side_and_a_stage_waits_for_them_all() {
    let meet = worker(|run, parameters| {
        let [own, other] = ["own", "other"].map(|name| parameters[name].as_str().unwrap());
        run.set(own, run.get("word"));
        wait_until("the other branch is running", || run.get(other).is_some());
        Ok(Flow::Continue)
    });
    let join = worker(|run, _| {
        run.set("result", json!([run.user(), run.get("a"), run.get("b")]));
        Ok(Flow::Continue)
    });
    let settings = json!({
        "workers": {
            "left": { "class": "meet", "own": "a", "other": "b" },
            "right": { "class": "meet", "own": "b", "other": "a" },
        },
        "operations": { "both": { "workflow": "[left|dummy,right],join" } },
    });
    let scratch = Scratch::new();
    let memory = scratch.open(options(config(settings)).worker("meet", meet).worker("join", join));
    std::thread::scope(|scope| {
        for user in ["ana", "ben"] {
            let memory = &memory;
            scope.spawn(move || {
                let answer = memory.run_operation(user, "both", json!({ "word": user })).unwrap();
                assert_eq!(answer.result, json!([user, user, user]));
            });
        }
    });
}

#[test]
fn a_halt_lets_other_branches_finish_stores_nothing_and_leaves_nothing_pending() {
    let options = consolidating("[halt,set_query|copy,dummy],store_memory")
        .worker("halt", worker(|_, _| Ok(Flow::Halt)))
        .worker("copy", worker(copy));
    let scratch = Scratch::new();
    let memory = scratch.open(options);
    memory.add([note("m", "I fence")]).unwrap();
    run(&memory, "consolidate_memory", Value::Null);

    let runs = ["halt", "set_query", "dummy", "store_memory"].map(|it| cost(&memory, it).runs);
    assert_eq!(runs, [1, 0, 1, 0]);
    assert_eq!((current(&memory, "ana").len(), unfinished(&memory).len()), (0, 0));
}

#[test]
fn a_worker_filters_asks_observes_and_supersedes() {
    let script = Script::new();
    script.on(CHAT, |request| Reply::text(request.last_turn().to_uppercase()));
    let shout = worker(|run, _| {
        run.retain_messages(|message| !message.text.contains("secret"));
        for message in run.messages() {
            run.observe(&message, &run.generate("shout", "Shout it.", &message.text)?)?;
        }
        let facts = run.facts("new_observations")?;
        run.supersede(&facts[0].id, &facts[1].id)?;
        assert_refused(run.supersede(&facts[1].id, &facts[0].id), "superseded");
        run.set_facts("mine", [&*facts[0].id])?;
        Ok(Flow::Continue)
    });
    let config = script.config(json!({
        "workers": { "store_memory": { "memory_key": "mine" } },
        "operations": { "own": { "kind": "consolidate", "workflow": "shout,store_memory" } },
    }));
    let memory = script.scratch.open(options(config).worker("shout", shout));
    assert_eq!(tell(&memory, "2024-05-06T10:00", &["fences", "a secret", "knits", "sings"]), []);

    assert_eq!(current(&memory, "ana"), ["KNITS"]);
    assert_eq!(fact(&memory, "FENCES").cause, Some(Cause::Replaced));
    assert_eq!(cost(&memory, "shout").calls, 3);
}

#[test]
fn an_error_or_a_panic_stores_nothing_and_holds_up_only_its_message() {
    static IS_MENDED: AtomicBool = AtomicBool::new(false);
    let fussy = worker(|run, _| {
        for message in run.messages().iter().filter(|_| !IS_MENDED.load(Ordering::SeqCst)) {
            match &*message.text {
                "error" => return Err("out of ink".into()),
                "panic" => panic!("as the test intends"),
                "unknown" => run.supersede("1", "2")?,
                _ => {}
            }
        }
        Ok(Flow::Continue)
    });
    let options = consolidating("copy,store_memory,[dummy|fussy]");
    let scratch = Scratch::new();
    let memory = scratch.open(options.worker("copy", worker(copy)).worker("fussy", fussy));
    let said = ["unknown", "error", "panic", "fine"];
    assert_eq!(kinds(&tell(&memory, "2024-05-06T10:00", &said)), [NoticeKind::Unfinished]);

    assert_eq!(current(&memory, "ana"), ["fine"]);
    assert_eq!(outcome(&memory, "error").error.unwrap(), "the worker `fussy` failed: out of ink");
    assert_eq!(outcome(&memory, "panic").error.unwrap(), "the worker `fussy` panicked");
    IS_MENDED.store(true, Ordering::SeqCst);
    settle(&memory);
    assert_eq!(current(&memory, "ana"), said);
}

#[test]
fn a_worker_can_use_the_memory_but_cannot_wait_for_itself() {
    let busy = worker(|run, _| {
        let (memory, user) = (run.memory(), run.user());
        run.facts("all")?;
        memory.add_fact(&NewFact::new(user, "Has been consolidated"))?;
        memory.recall(&Query::new(user, "fence"))?;
        memory.run_operation(user, "list_memory", Value::Null)?;
        assert_refused(memory.settle(Some(user)), "worker");
        for name in ["consolidate_memory", "reflect_and_reconsolidate"] {
            assert_refused(memory.run_operation(user, name, Value::Null), "worker");
        }
        Ok(Flow::Continue)
    });
    let flush = worker(|run, _| {
        run.set("result", json!(settle(run.memory())));
        Ok(Flow::Continue)
    });
    let operations = json!({
        "consolidate_memory": { "workflow": "[copy|busy],store_memory" },
        "flush": { "workflow": "flush" },
    });
    let options = options(config(json!({ "operations": operations })));
    let scratch = Scratch::new();
    let memory = scratch
        .open(options.worker("copy", worker(copy)).worker("busy", busy).worker("flush", flush));
    memory.add([note("m", "I fence")]).unwrap();

    assert_eq!(memory.run_operation("ana", "flush", Value::Null).unwrap().result, json!([]));
    assert_eq!(current(&memory, "ana"), ["I fence", "Has been consolidated"]);
}
