//! Work that fails stays queued, is visible, and holds up nothing else.

use super::script::*;

const MAY: &str = "2024-05-06T10:00";

/// Fails each call to a step whose input has `word` in it.
fn choke_on(script: &Script, step: &'static str, word: &'static str, reply: Reply) {
    script
        .on(step, move |it| if it.last_turn().contains(word) { reply.clone() } else { usual(it) });
}

fn lines(texts: impl IntoIterator<Item = String>) -> String {
    let line = |(n, text)| json!({ "id": format!("note-{n}"), "text": text }).to_string() + "\n";
    (1..).zip(texts).map(line).collect()
}

#[test]
fn an_outage_at_any_step_is_visible_from_any_process_and_loses_nothing() {
    for (step, reply) in
        [(FILTER, Reply::hang_up()), (OBSERVE, Reply::status(401)), (SAME_DAY, Reply::status(503))]
    {
        let script = Script::new();
        script.on(step, move |_| reply.clone());
        let (memory, said) = (script.open(), ["I fence", "I grow leeks"]);
        let notices = tell(&memory, MAY, &said);
        assert!(notices[0].message.starts_with("2 messages kept"), "{notices:?}");
        assert_eq!((script.calls(step).len(), cost(&memory, step).failed_calls), (1, 1));
        let direct = memory.run_operation("ana", "consolidate_memory", Value::Null);
        assert_eq!(direct.unwrap_err().kind(), ErrorKind::Unavailable);

        let other = script.open();
        assert_eq!(unfinished(&other), said);
        assert!(outcome(&other, said[0]).error.is_some());
        assert!(ailments(&other).concat().contains("2 queued items failed"));
        assert_eq!(recalled(&other, "leeks")[0], said[1]);

        script.mend();
        assert_eq!(settle(&other), []);
        assert_eq!(current(&memory, "ana"), said);
        assert_eq!((unfinished(&memory).len(), ailments(&memory).len()), (0, 0));
    }
}

#[test]
fn an_import_counts_each_notes_facts_and_reading_again_adds_only_what_was_missed() {
    let script = Script::new();
    let said = ["I fence", "Our chimney is swept by Mr Adler", "I grow leeks"];
    script.says(OBSERVE, json!([said[0], said[2]]));
    let memory = script.open();
    let imported = memory.import_from(lines(said.map(Into::into)).as_bytes(), Some("ana")).unwrap();
    assert_eq!(imported.outcomes.iter().map(|it| it.facts).collect::<Vec<_>>(), [1, 0, 1]);

    script.mend();
    let before = fact(&memory, said[0]).id;
    memory.reconsolidate("ana").unwrap();
    assert_eq!(current(&memory, "ana"), said);
    assert_eq!(fact(&memory, said[0]).id, before);
}

#[test]
fn a_big_import_gets_past_rate_limits_and_names_the_one_note_that_fails() {
    // With retries the first import rides the limit out. Without them, later ones resume.
    for (retries, imports) in [(3, 2), (0, 4)] {
        let script = Script::new();
        for step in [FILTER, OBSERVE, SAME_DAY] {
            script.on(step, move |request| match request.number {
                10..=12 => Reply::status(429),
                _ if step == OBSERVE && request.last_turn().contains("Bin 30 ") => {
                    Reply::cut_off("[{")
                }
                _ => usual(request),
            });
        }
        let mut config = script.config(json!({}));
        config.llm =
            config.llm.map(|it| it.max_retries(retries).retry_interval(Default::default()));
        let memory = script.scratch.open(options(config));
        let file = lines((1..=50).map(|n| format!("Bin {n} holds bolts")));
        let import = |_| memory.import_from(file.as_bytes(), Some("ana")).unwrap();
        let imported = (0..imports).map(import).collect::<Vec<_>>().pop().unwrap();

        let failed: Vec<_> = imported.outcomes.iter().filter(|it| it.facts != 1).collect();
        assert_eq!((imported.unchanged, failed.len(), &*failed[0].id), (50, 1, "note-30"));
        assert!(failed[0].error.as_ref().unwrap().contains("cut off"));
        assert_eq!(current(&memory, "ana").len(), 49);
        assert_eq!(unfinished(&memory), ["note-30"]);
    }
}

#[test]
fn a_user_whose_messages_all_fail_costs_few_calls_and_holds_up_no_other() {
    let script = Script::new();
    choke_on(&script, FILTER, "Bin", Reply::text("No."));
    let memory = script.open();
    memory.add((0..100).map(|n| NewMessage::new("ana", format!("Bin {n} holds bolts")))).unwrap();
    memory.add([NewMessage::new("ben", "I fence")]).unwrap();
    assert_eq!(kinds(&settle(&memory)), [NoticeKind::Unfinished]);

    assert_eq!(current(&memory, "ben"), ["I fence"]);
    assert_eq!(unfinished(&memory).len(), 100);
    assert!(script.calls(FILTER).len() < 10);
}

#[test]
fn a_message_that_always_brings_the_server_down_ends_up_alone() {
    let script = Script::new();
    choke_on(&script, OBSERVE, "Bin 1 ", Reply::status(504));
    let memory = script.open();
    let file = lines((1..=12).map(|n| format!("Bin {n} holds bolts")));
    for _ in 0..8 {
        memory.import_from(file.as_bytes(), Some("ana")).unwrap();
    }
    assert_eq!(unfinished(&memory), ["note-1"]);
    assert_eq!(current(&memory, "ana").len(), 11);
}

#[test]
fn the_background_backs_off_from_a_bad_message_serves_others_and_recovers() {
    let script = Script::new();
    choke_on(&script, OBSERVE, "leeks", Reply::text("No."));
    let memory = script.open_busy();
    memory.add([note("bad", "I grow leeks")]).unwrap();
    wait_until("it fails", || outcome(&memory, "bad").error.is_some());
    for (n, user) in ["ana", "ben"].into_iter().cycle().take(12).enumerate() {
        memory.add([NewMessage::new(user, format!("Bin {n} holds bolts"))]).unwrap();
        wait_until("the next is read", || current(&memory, user).len() > n / 2);
    }
    let tries = script.calls(OBSERVE).iter().filter(|it| it.last_turn().contains("leeks")).count();
    assert!(tries < 6, "tried {tries} times in twelve rounds");

    script.mend();
    wait_until("it is read", || unfinished(&memory).is_empty());
    assert_eq!(current(&memory, "ana").len(), 7);
}

#[test]
fn the_background_pauses_in_an_outage_and_resumes_by_itself() {
    let script = Script::new();
    script.on(FILTER, |_| Reply::status(503));
    script.open().add((0..40).map(|n| NewMessage::new(format!("user-{n}"), "I fence"))).unwrap();
    let memory = script.open_busy();
    wait_until("it fails", || !ailments(&memory).is_empty());
    script.mend();
    wait_until("all is read", || unfinished(&memory).is_empty());
    assert!(cost(&memory, FILTER).failed_calls < 40, "every user was tried during the outage");
    assert_eq!(cost(&memory, OBSERVE).calls, 40);
}

#[test]
fn a_call_that_hangs_for_one_user_holds_up_no_other() {
    let script = Script::new();
    let gate = script.hold(OBSERVE);
    let memory = script.open_busy();
    memory.add([note("slow", "I grow leeks")]).unwrap();
    gate.reached();
    memory.add([NewMessage::new("ben", "I fence")]).unwrap();
    wait_until("Ben has a profile", || !memory.profile("ben").unwrap().is_empty());

    let slow = outcome(&memory, "slow");
    assert_eq!((slow.pending, slow.error), (true, None));
    gate.open();
    wait_until("Ana's is read", || current(&memory, "ana") == ["I grow leeks"]);
}
