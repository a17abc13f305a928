//! Writes and erasures while an LLM is thinking.

use std::thread;

use super::script::*;

/// Settles, doing something `meanwhile` during the first call to a step.
fn during(script: &Script, memory: &Memory, step: &'static str, meanwhile: impl FnOnce()) {
    let gate = script.hold(step);
    thread::scope(|scope| {
        let settling = scope.spawn(|| settle(memory));
        gate.reached();
        meanwhile();
        gate.open();
        assert_eq!(settling.join().unwrap(), []);
    });
}

#[test]
fn erasure_during_any_call_brings_nothing_back() {
    let message = Forget::Message { conversation: "default", id: "secret" };
    for step in [OBSERVE, SAME_DAY, HEADINGS, LONG_RANGE] {
        for what in [Forget::All, message] {
            let script = Script::new();
            let settings = json!({ "workers": { HEADINGS: { "reflect_obs_cnt_threshold": 1 } } });
            let (memory, other) = (script.open_with(settings), script.open());
            memory.add([note("secret", "I grow quinces"), note("kept", "I grow leeks")]).unwrap();
            during(&script, &memory, step, || {
                assert!(other.forget("ana", what).unwrap().messages > 0)
            });

            let left = if what == Forget::All { &[][..] } else { &["I grow leeks"] };
            assert_eq!(current(&memory, "ana"), left, "{step}");
            assert_eq!(unfinished(&memory), NONE);
            drop((memory, other));
            assert!(!script.scratch.holds("quince"), "{step}");
        }
    }
}

#[test]
fn a_message_that_is_replaced_during_a_call_is_read_as_it_now_is() {
    let script = Script::new();
    let memory = script.open();
    memory.add([note("m", "I grow quinces")]).unwrap();
    during(&script, &memory, OBSERVE, || drop(memory.add([note("m", "I grow leeks")]).unwrap()));
    assert_eq!(current(&memory, "ana"), ["I grow leeks"]);
    assert!(!exported(&memory, None).contains("quince"));
}

#[test]
fn a_fact_that_is_added_during_a_call_is_merged_and_costs_no_second_reading() {
    let script = Script::new();
    let memory = script.open();
    memory.add([note("m", "I grow leeks")]).unwrap();
    let manual = NewFact::new("ana", "I grow leeks");
    during(&script, &memory, OBSERVE, || drop(memory.add_fact(&manual).unwrap()));

    assert_eq!(current(&memory, "ana"), ["I grow leeks"]);
    assert_eq!(fact(&memory, "I grow leeks").sources.len(), 1);
    assert_eq!((script.calls(FILTER).len(), script.calls(OBSERVE).len()), (1, 1));
}
