//! Contradictions and repeats.

use super::script::*;

const MAY: &str = "2024-05-06T10:00";
const JULY: &str = "2024-07-01T10:00";

fn verdict(n: usize, by: usize, verdict: &str) -> Value {
    json!({ "verdicts": [{ "n": n, "by": by, "verdict": verdict }] })
}

#[test]
fn a_contradiction_on_the_same_day_keeps_the_old_fact_as_history() {
    for (is_chinese, old, new) in [
        (false, "I love sailing", "I have gone off sailing"),
        (true, "我喜欢爬山", "我再也不想爬山了"),
    ] {
        let script = Script::new();
        script.says(SAME_DAY, verdict(2, 1, "contradiction"));
        let memory = script.open();
        tell(&memory, MAY, &[old]);
        tell(&memory, "2024-05-06T18:00", &[new]);

        assert_language(&script.last(SAME_DAY), is_chinese);
        assert_eq!(shown(&script.last(SAME_DAY)), [new, old]);
        assert_eq!(current(&memory, "ana"), [new]);
        let old = fact(&memory, old);
        assert_eq!(
            (old.cause, old.valid_to),
            (Some(Cause::Changed), Some(time("2024-05-06T18:00Z")))
        );
        assert_eq!(old.superseded_by, Some(fact(&memory, new).id));
    }
}

#[test]
fn a_contained_fact_gives_way_to_the_fuller_one() {
    for (short, full) in [
        ("I own a ferret", "I own a white ferret named Zed"),
        ("我养了雪貂", "我养了雪貂，名字叫团子"),
    ] {
        let script = Script::new();
        script.says(SAME_DAY, verdict(2, 1, "contained"));
        let memory = script.open();
        tell(&memory, MAY, &[short, full]);
        assert_eq!(current(&memory, "ana"), [full]);
        assert_eq!(fact(&memory, short).cause, Some(Cause::Contained));
    }
}

#[test]
fn a_wrong_retirement_can_be_undone_and_is_not_made_again() {
    let script = Script::new();
    let said = ["Tove teaches at Birch School", "Tove coaches the Birch School choir"];
    script.says(SAME_DAY, verdict(2, 1, "contradiction"));
    script.says(LONG_RANGE, verdict(2, 1, "contradiction"));
    let memory = script.open();
    tell(&memory, MAY, &said);
    assert_eq!(current(&memory, "ana"), said[1..]);
    let retired = fact(&memory, said[0]);
    assert_eq!(
        (retired.cause, retired.superseded_by),
        (Some(Cause::Changed), Some(fact(&memory, said[1]).id))
    );

    memory.restore_fact("ana", &fact(&memory, said[0]).id).unwrap();
    settle(&memory);
    assert_eq!(shown(&script.last(LONG_RANGE)).len(), 2);
    assert_eq!(current(&memory, "ana"), said);
}

#[test]
fn verdicts_that_cannot_be_right_are_reported_and_change_nothing() {
    let said = ["I play darts", "I grow leeks", "I cycle to the depot. I repair trams."];
    for (reply, naming) in [
        (json!([{ "id": 41, "event": "UPDATE" }]), "item 41 of 4"),
        (json!([{ "id": 3, "event": "DELETE" }]), "neither"),
        (verdict(0, 1, "contradiction"), "item 0 of 4"),
        (verdict(4, 9, "contradiction"), "item 9 of 4"),
        (verdict(1, 3, "contradiction"), "no newer one"),
        (verdict(3, 3, "contained"), "no newer one"),
        (verdict(3, 1, "contained"), "too little"),
        (verdict(2, 1, "contradiction"), "one message"),
    ] {
        let script = Script::new();
        let memory = script.open();
        tell(&memory, MAY, &said[..2]);
        script.says(SAME_DAY, reply);
        let notices = tell(&memory, "2024-05-06T11:00", &said[2..]);

        assert_eq!(kinds(&notices), [NoticeKind::IgnoredReply], "{naming}");
        assert!(notices[0].message.contains(naming), "{notices:?}");
        assert_eq!((current(&memory, "ana").len(), cost(&memory, SAME_DAY).ignored), (4, 1));
    }
}

#[test]
fn a_contradiction_needs_no_word_in_common_but_cannot_cross_to_another_side_of_life() {
    for (old, new, is_retired) in [
        ("I work at the brewery", "I was laid off", true),
        ("I am a student", "I work as a nurse", true),
        ("I am vegan", "I eat steak", true),
        ("Is allergic to walnuts", "Biscuit is a dog", false),
        ("I work as a nurse", "I live in Ghent", false),
        ("我对核桃过敏", "我住在厦门", false),
    ] {
        let script = Script::new();
        script.says(SAME_DAY, verdict(2, 1, "contradiction"));
        let memory = script.open();
        tell(&memory, MAY, &[old, new]);
        assert_eq!(fact(&memory, old).cause.is_some(), is_retired, "{old} / {new}");
    }
}

#[test]
fn a_repeat_is_merged_whatever_the_llm_wants_done_with_it() {
    let script = Script::new();
    let memory = script.open();
    let text = "My nephew is called Idris";
    memory.add([note("first", text)]).unwrap();
    settle(&memory);
    script.says(OBSERVE, json!({ "memory": [{ "id": 1, "text": text, "event": "DELETE" }] }));
    script.says(SAME_DAY, verdict(2, 1, "contradiction"));
    memory.add([note("second", text)]).unwrap();
    settle(&memory);

    assert_eq!(current(&memory, "ana"), [text]);
    assert_eq!(fact(&memory, text).sources.len(), 2);
}

#[test]
fn one_fact_comes_of_every_route_and_of_repeats_without_a_pause() {
    let script = Script::new();
    let memory = script.open_busy();
    let (english, chinese) = ("Takes coffee black", "我叫许南。我是花艺师。");
    memory.add_fact(&NewFact::new("ana", english)).unwrap();
    memory.add([note("said", english)]).unwrap();
    let line = json!({ "id": "imported", "text": english }).to_string();
    memory.import_from(line.as_bytes(), Some("ana")).unwrap();
    for _ in 0..3 {
        memory.add([NewMessage::new("ben", chinese)]).unwrap();
    }
    settle(&memory);

    assert_eq!(current(&memory, "ana"), [english]);
    assert_eq!(current(&memory, "ben"), ["我叫许南。", "我是花艺师。"]);
}

#[test]
fn a_long_range_correction_keeps_what_still_holds_and_goes_with_its_cause() {
    for (is_chinese, old, new, rest) in [
        (false, "I live in Ghent and collect stamps", "I live in Namur", "Collects stamps"),
        (true, "我住在宁波并且集邮", "我住在厦门", "集邮"),
    ] {
        let script = Script::new();
        let item = json!({ "n": 2, "by": 1, "verdict": "contradiction", "corrected": rest });
        script.says(LONG_RANGE, json!({ "verdicts": [item] }));
        let memory = script.open();
        tell(&memory, MAY, &[old]);
        assert_eq!(tell(&memory, JULY, &[new]), []);

        assert!(script.calls(SAME_DAY).is_empty());
        assert_language(&script.last(LONG_RANGE), is_chinese);
        assert_eq!(current(&memory, "ana"), [rest, new]);
        assert_eq!(fact(&memory, rest).sources[0].id, old);

        memory.forget("ana", Forget::Message { conversation: "default", id: new }).unwrap();
        assert_eq!(current(&memory, "ana"), [old]);
    }
}

#[test]
fn forgetting_a_correction_leaves_its_words_in_no_older_version() {
    let script = Script::new();
    script.says(LONG_RANGE, "<2> <contradiction> <Collects stamps>");
    let memory = script.open();
    for (id, at, text) in
        [("a", MAY, "I live in Ghent and collect stamps"), ("b", JULY, "I live in Namur")]
    {
        memory.add([note(id, text).time(time(&format!("{at}Z")))]).unwrap();
        settle(&memory);
    }
    memory.forget("ana", Forget::Fact(&fact(&memory, "Collects stamps").id)).unwrap();

    assert!(!exported(&memory, None).contains("stamps"));
    assert_eq!(current(&memory, "ana"), ["I live in Namur"]);
}

#[test]
fn a_correction_that_restates_the_new_fact_is_dropped() {
    let script = Script::new();
    script.says(LONG_RANGE, "<2> <contradiction> <Lives in Namur>");
    let memory = script.open();
    tell(&memory, MAY, &["I live in Ghent"]);
    tell(&memory, JULY, &["I live in Namur"]);
    assert_eq!(current(&memory, "ana"), ["I live in Namur"]);
}

#[test]
fn each_check_can_be_turned_off() {
    let script = Script::new();
    let off = json!({ "enable_today_contra_repeat": false, "enable_long_contra_repeat": false });
    let memory = script.open_with(off);
    tell(&memory, MAY, &["I live in Ghent", "I live in Namur"]);
    assert_eq!(script.calls(SAME_DAY).len() + script.calls(LONG_RANGE).len(), 0);
    assert_eq!(current(&memory, "ana").len(), 2);
}

#[test]
fn a_huge_manual_fact_overflows_no_call() {
    let script = Script::new();
    script.says(HEADINGS, json!(["Reading"]));
    let memory =
        script.open_with(json!({ "workers": { HEADINGS: { "reflect_obs_cnt_threshold": 1 } } }));
    let huge = NewFact::new("ana", "Reads sagas. ".repeat(3000)).time(time("2024-05-06T09:00Z"));
    memory.add_fact(&huge).unwrap();
    assert_eq!(tell(&memory, MAY, &["I read sagas aloud", "I read in bed"]), []);

    assert!([SAME_DAY, HEADINGS, UPDATE].iter().all(|step| !script.calls(step).is_empty()));
    assert!(script.requests().iter().all(|request| request.last_turn().len() < 2000));
}

#[test]
fn a_list_is_not_retired_by_a_verdict_that_does_not_say_what_is_left() {
    let script = Script::new();
    script.says(SAME_DAY, verdict(2, 1, "contradiction"));
    script.says(LONG_RANGE, verdict(2, 1, "contradiction"));
    let memory = script.open();
    let said = ["I keep hens and I live in Ghent", "I live in Namur"];
    tell(&memory, MAY, &said);
    assert!(!script.calls(SAME_DAY).is_empty() && !script.calls(LONG_RANGE).is_empty());
    assert_eq!(current(&memory, "ana"), said);
}

#[test]
fn an_update_of_a_fact_that_does_not_exist_keeps_the_new_one_and_touches_no_other() {
    let script = Script::new();
    let memory = script.open();
    let said = ["I play darts", "I grow leeks", "I commute by ferry"];
    tell(&memory, MAY, &said[..2]);
    let before = [said[0], said[1]].map(|text| fact(&memory, text));
    script.says(SAME_DAY, json!({ "memory": [{ "id": 58, "text": said[2], "event": "UPDATE" }] }));
    let notices = tell(&memory, "2024-05-06T11:00", &said[2..]);

    assert_eq!(current(&memory, "ana"), said);
    assert_eq!([said[0], said[1]].map(|text| fact(&memory, text)), before);
    assert!(notices[0].message.contains("58"), "{notices:?}");
}

#[test]
fn a_contained_fact_is_not_shown_only_in_a_message_that_is_out_of_date() {
    let script = Script::new();
    let memory = script.open();
    tell(&memory, MAY, &["I love sailing. I own a ferret."]);
    for (at, text, old, ruling) in [
        ("2024-05-06T12:00", "I own a white ferret", "I own a ferret.", "contained"),
        ("2024-05-06T18:00", "I have gone off sailing", "I love sailing.", "contradiction"),
    ] {
        script.on(SAME_DAY, move |request| {
            let n = shown(request).iter().position(|it| it == old).unwrap() + 1;
            Reply::text(verdict(n, 1, ruling))
        });
        tell(&memory, at, &[text]);
    }
    assert_eq!(fact(&memory, "I own a ferret.").cause, Some(Cause::Contained));
    let block = memory.recall(&Query::new("ana", "own a ferret")).unwrap().context;
    assert!(block.contains("(out of date since 2024-05-06)"), "{block}");
    assert!(block.contains("note on user: I own a ferret.\n"), "{block}");
}

#[test]
fn no_verdict_ends_a_given_fact_by_another_or_merges_it() {
    for (verdict, by_caller) in [("contradiction", true), ("contained", true), ("contained", false)]
        .map(|(name, by)| (verdict(2, 1, name), by))
    {
        let script = Script::new();
        [SAME_DAY, LONG_RANGE].iter().for_each(|step| script.says(step, &verdict));
        let memory = script.open();
        let [old, new] = ["Grows leeks in bed 1", "Grows leeks in bed 2"];
        memory.add_fact(&NewFact::new("ana", old).time(time(MAY))).unwrap();
        if by_caller {
            memory.add_fact(&NewFact::new("ana", new).time(time(JULY))).unwrap();
        } else {
            memory.add([note("m", new).time(time(JULY))]).unwrap();
        }
        settle(&memory);
        assert_eq!(shown(&script.last(LONG_RANGE)), [new, old]);
        assert_eq!(current(&memory, "ana"), [old, new], "{verdict}");
    }
}
