//! The profile that an LLM writes.

use super::script::*;

const MAY: &str = "2024-05-06T10:00";

fn open(script: &Script) -> Memory {
    script.open_with(json!({ "workers": { HEADINGS: { "reflect_obs_cnt_threshold": 2 } } }))
}

fn value(value: &str) -> Value {
    json!({ "entries": [{ "n": 1, "value": value }] })
}

#[test]
fn headings_wait_for_enough_facts_and_an_insight_keeps_its_history() {
    for (is_chinese, heading, said, values, colon) in [
        (
            false,
            "Sport",
            ["I fence", "I swim laps", "I took up judo"],
            ["Fences, swims laps", "Fences, does judo"],
            ": ",
        ),
        (
            true,
            "运动",
            ["我练击剑", "我常游泳", "我开始学柔道"],
            ["击剑和游泳", "击剑和柔道"],
            "：",
        ),
    ] {
        let script = Script::new();
        script.says(HEADINGS, json!({ "headings": [{ "heading": heading }] }));
        script.says(UPDATE, value(values[0]));
        let (memory, texts) = (open(&script), values.map(|it| format!("{heading}{colon}{it}")));
        tell(&memory, MAY, &said[..1]);
        assert!(script.calls(HEADINGS).is_empty());
        assert!(profile(&memory)[0].contains(said[0]), "the local grouping stands in");

        tell(&memory, "2024-05-07T10:00", &said[1..2]);
        assert_eq!(shown(&script.last(HEADINGS)), said[..2]);
        assert_eq!(profile(&memory), texts[..1]);

        script.says(UPDATE, value(values[1]));
        tell(&memory, "2024-06-01T10:00", &said[2..]);
        let entry = json!({ "n": 1, "heading": heading, "value": values[0], "facts": [said[2]] });
        assert_eq!(input(&script.last(UPDATE)), json!({ "entries": [entry] }));
        assert_eq!(profile(&memory), texts[1..]);
        let [old, new] = texts.each_ref().map(|text| fact(&memory, text));
        assert_eq!((old.superseded_by, old.valid_to), (Some(new.id), Some(new.valid_from)));
        assert_eq!((new.attribute.as_deref(), new.sources.len()), (Some(heading), 3));
        assert_eq!(script.calls(HEADINGS).len(), 1);
        [HEADINGS, UPDATE].iter().for_each(|step| assert_language(&script.last(step), is_chinese));
    }
}

#[test]
fn forgetting_a_fact_erases_every_version_of_an_insight_and_the_rest_is_reflected_on_again() {
    let script = Script::new();
    script.says(HEADINGS, json!(["Sport"]));
    script.says(UPDATE, value("Fences and swims"));
    let memory = open(&script);
    memory.add([note("a", "I fence"), note("b", "I swim laps")]).unwrap();
    settle(&memory);
    script.says(UPDATE, value("Fences, swims and does judo"));
    memory.add([note("c", "I took up judo")]).unwrap();
    settle(&memory);
    assert_eq!(profile(&memory), ["Sport: Fences, swims and does judo"]);

    memory.forget("ana", Forget::Message { conversation: "default", id: "a" }).unwrap();
    assert!(!exported(&memory, None).to_lowercase().contains("fence"));
    script.says(UPDATE, value("Swims and does judo"));
    settle(&memory);
    assert!(!script.last(UPDATE).last_turn().to_lowercase().contains("fence"));
    assert_eq!(profile(&memory), ["Sport: Swims and does judo"]);
}

#[test]
fn later_values_of_memoryscopes_insight_go_with_any_of_its_observations() {
    let script = Script::new();
    let id = |n: usize| format!("{n:032x}");
    let line = |n, kind, text, attribute: Option<&str>| {
        let fact = json!({
            "user": "ana", "id": id(n), "kind": kind, "subject": "ana", "text": text,
            "attribute": attribute, "valid_from": time(MAY), "recorded_at": time(MAY), "arrival": 0,
            "reflected": true, "updated": true, "from_memoryscope": true,
        });
        format!("{}\n", json!({ "remanent_fact": fact }))
    };
    let lines = [
        line(1, "observation", "fences on Mondays", None),
        line(2, "observation", "swims laps", None),
        line(3, "insight", "Sport: fences and swims", Some("Sport")),
    ];
    let memory = open(&script);
    memory.import_from(lines.concat().as_bytes(), None).unwrap();
    script.says(UPDATE, value("Fences, swims and does judo"));
    tell(&memory, "2024-06-01T10:00", &["I took up judo"]);
    assert_eq!(profile(&memory), ["Sport: Fences, swims and does judo"]);

    memory.forget("ana", Forget::Fact(&id(1))).unwrap();
    assert!(!exported(&memory, None).to_lowercase().contains("fence"));
    script.says(HEADINGS, json!(["Sport"]));
    script.says(UPDATE, value("Swims and does judo"));
    settle(&memory);
    assert_eq!(shown(&script.last(HEADINGS)), ["swims laps", "I took up judo"]);
    assert_eq!(profile(&memory), ["Sport: Swims and does judo"]);
}

#[test]
fn a_blank_repeated_or_invented_value_changes_nothing() {
    let script = Script::new();
    script.says(HEADINGS, json!(["Sport"]));
    script.says(UPDATE, "<Fences and swims>");
    let memory = open(&script);
    tell(&memory, MAY, &["I fence", "I swim laps"]);
    let insight = fact(&memory, "Sport: Fences and swims");
    for (n, reply) in ["", "None.", "重复", "Fences and swims", "Breeds alpacas"].iter().enumerate()
    {
        script.says(UPDATE, value(reply));
        tell(&memory, "2024-06-01T10:00", &[&format!("I won bout {n}")]);
        assert_eq!(memory.profile("ana").unwrap(), std::slice::from_ref(&insight), "{reply}");
    }
    assert_eq!((script.calls(UPDATE).len(), cost(&memory, UPDATE).ignored), (6, 1));
}

#[test]
fn headings_are_limited_and_every_insight_gets_its_call() {
    let script = Script::new();
    script.says(HEADINGS, json!(["A", "a", "none", "...", "B", "C", "D"]));
    let workers = json!({
        HEADINGS: { "reflect_obs_cnt_threshold": 1, "reflect_num_questions": 3 },
        UPDATE: { "update_insight_max_count": 2 },
    });
    let memory = script.open_with(json!({ "workers": workers }));
    tell(&memory, MAY, &["I fence"]);

    let headings = |request: &Request| -> Vec<_> {
        input(request)["entries"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["heading"].clone())
            .collect()
    };
    assert_eq!(
        script.calls(UPDATE).iter().map(headings).collect::<Vec<_>>(),
        [vec!["A", "B"], vec!["C"]]
    );
}

#[test]
fn a_failure_for_one_subject_stays_visible_and_holds_up_no_other() {
    let script = Script::new();
    script.on(HEADINGS, |request| match request.system().contains("Abe") {
        true => Reply::text("I would rather not."),
        false => Reply::text(json!(["Sport"])),
    });
    script.says(UPDATE, value("Fences"));
    let memory = open(&script);
    for name in ["Abe", "Zoe"] {
        memory.add([NewMessage::new("ana", "I fence. I swim laps.").name(name)]).unwrap();
    }
    assert_eq!(kinds(&settle(&memory)), [NoticeKind::Unfinished]);
    assert_eq!(fact(&memory, "Sport: Fences").subject, "Zoe");
    assert!(ailments(&memory).concat().contains(HEADINGS));

    script.says(HEADINGS, json!(["Sport"]));
    assert_eq!(settle(&memory), []);
    assert_eq!(profile(&memory), ["Sport: Fences"; 2]);
    assert_eq!(ailments(&memory), NONE);
}

#[test]
fn a_failed_step_of_reflection_is_listed_and_every_speaker_has_a_profile_meanwhile() {
    for step in [HEADINGS, UPDATE, LONG_RANGE] {
        for failure in [Reply::status(503), Reply::text("No JSON here.")] {
            let script = Script::new();
            script.says(HEADINGS, json!(["Sport"]));
            script.on(step, move |_| failure.clone());
            let memory = open(&script);
            memory.add([note("z", "I keep hens").name("Zoe")]).unwrap();
            let notices = tell(&memory, MAY, &["I fence", "I swim laps"]);
            assert_eq!(kinds(&notices), [NoticeKind::Unfinished], "{step}");

            let [failed] = &memory.unfinished(None).unwrap()[..] else { panic!("{step}") };
            assert_eq!(failed.operation.as_deref(), Some("reflect_and_reconsolidate"));
            assert!(failed.user == "ana" && failed.error.is_some());
            let quoted = profile(&memory).concat();
            assert!(["fence", "swim", "hens"].iter().all(|word| quoted.contains(word)), "{quoted}");

            script.mend();
            script.says(HEADINGS, json!(["Sport"]));
            script.says(UPDATE, value("Fences and swims"));
            assert_eq!((settle(&memory), unfinished(&memory)), (vec![], vec![]));
            assert_eq!(profile(&memory)[0], "Sport: Fences and swims");
        }
    }
}
