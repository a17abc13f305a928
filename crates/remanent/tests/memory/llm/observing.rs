//! From messages to facts, and from a query to its days.

use super::script::*;
use crate::support::{MINILM, need};

const MAY: &str = "2024-05-06T10:00";

#[test]
fn the_filter_keeps_high_scores_and_whatever_it_did_not_rate() {
    for (is_chinese, said) in [
        (
            false,
            [
                "Hello there",
                "Suppose I were a wizard",
                "I drink rooibos",
                "I am deaf in one ear",
                "I knit",
            ],
        ),
        (true, ["你好呀", "假如我是个巫师", "我爱喝乌龙茶", "我左耳听不见", "我会织毛衣"]),
    ] {
        let script = Script::new();
        let scores = [0, 1, 2, 3].map(|score| json!({ "n": score + 1, "score": score }));
        script.says(FILTER, json!({ "scores": scores }));
        let memory = script.open();
        assert_eq!(tell(&memory, MAY, &said), []);

        assert_language(&script.last(FILTER), is_chinese);
        assert_eq!(shown(&script.last(OBSERVE)), said[2..]);
        assert_eq!(current(&memory, "ana"), said[2..]);
        assert_eq!(unfinished(&memory), NONE);
    }
}

#[test]
fn the_filter_sees_the_ends_of_a_long_message_and_halts_without_survivors() {
    let script = Script::new();
    script.says(FILTER, json!([{ "n": 1, "score": 2 }]));
    let filter = json!({ "info_filter_msg_max_size": 8, "preserved_scores": "3" });
    let memory = script.open_with(json!({ "workers": { FILTER: filter } }));
    tell(&memory, MAY, &["Café au lait is my usual thé"]);

    assert_eq!(shown(&script.last(FILTER)), ["Café …  thé"]);
    assert_eq!((script.requests().len(), unfinished(&memory).len()), (1, 0));
    assert_eq!(recalled(&memory, "usual"), ["Café au lait is my usual thé"]);
}

#[test]
fn an_observation_names_its_source_and_forgetting_it_blanks_only_that_sentence() {
    for (is_chinese, text, quote, observed, left) in [
        (
            false,
            "Lovely sky. My aunt Wilma restores clocks.",
            "restores clocks",
            "Aunt Wilma restores clocks",
            "Lovely sky. […]",
        ),
        (true, "风景真好。我姑妈会修钟表。", "会修钟表", "姑妈会修钟表", "风景真好。[…]"),
    ] {
        let script = Script::new();
        let item = json!({ "n": 1, "quote": quote, "fact": observed, "keywords": ["a", "b"] });
        script.says(OBSERVE, json!({ "facts": [item] }));
        let memory = script.open();
        assert_eq!(tell(&memory, MAY, &[text]), []);

        assert_language(&script.last(OBSERVE), is_chinese);
        let fact = fact(&memory, observed);
        assert_eq!((fact.kind, &*fact.sources[0].id), (FactKind::Observation, text));
        assert_eq!(fact.valid_from, time("2024-05-06T10:00Z"));
        assert_eq!(fact.metadata["keywords"], "a, b");
        memory.forget("ana", Forget::Fact(&fact.id)).unwrap();
        assert_eq!(crate::support::texts(&memory, "ana"), [left]);
    }
}

#[test]
fn a_dated_message_is_shown_with_its_time_and_its_fact_gets_the_days() {
    for (is_chinese, text, observed, said) in [
        (false, "My viva is tomorrow", "Has a viva on 7 May 2024", "2024-05-06 10:00:00 Monday"),
        (true, "我明天答辩", "2024年5月7日答辩", "2024-05-06 10:00:00 周一"),
    ] {
        let script = Script::new();
        let item =
            json!({ "n": 1, "quote": text, "fact": observed, "from": "2024-05-07", "to": "" });
        script.says(OBSERVE_DATED, json!({ "facts": [item] }));
        let memory = script.open();
        tell(&memory, MAY, &[text]);

        let request = script.last(OBSERVE_DATED);
        assert_language(&request, is_chinese);
        assert_eq!(input(&request)["messages"][0]["said"], said);
        assert!(script.calls(OBSERVE).is_empty());
        let dates = json!(fact(&memory, observed).dates);
        assert_eq!([&dates[0]["from"], &dates[0]["to"]], ["2024-05-07"; 2]);
    }
}

#[test]
fn a_short_answer_is_read_with_its_question() {
    let script = Script::new();
    script.says(OBSERVE, json!([{ "n": 1, "quote": "I am", "fact": "Is left-handed" }]));
    let memory = script.open();
    let question = note("q", "Are you left-handed?").role(Role::Assistant);
    memory.add([question, note("a", "I am")]).unwrap();
    settle(&memory);

    for step in [FILTER, OBSERVE] {
        assert_eq!(input(&script.last(step))["messages"][0]["before"], "Are you left-handed?");
    }
    assert_eq!(current(&memory, "ana"), ["Is left-handed"]);
}

#[test]
fn system_prompts_and_the_assistants_guesses_never_become_facts() {
    let script = Script::new();
    script.says(OBSERVE, json!([{ "n": 2, "quote": "cheers", "fact": "Is a surgeon" }]));
    let memory = script.open();
    for _ in 0..20 {
        let turns = [
            (Role::System, "You plan outings. The user owns a tandem."),
            (Role::User, "right"),
            (Role::Assistant, "I bet you are a surgeon!"),
            (Role::User, "cheers"),
        ];
        memory.add(turns.map(|(role, text)| NewMessage::new("ana", text).role(role))).unwrap();
    }
    settle(&memory);

    assert_eq!(current(&memory, "ana"), NONE);
    assert!(script.requests().iter().all(|it| !it.body.to_string().contains("tandem")));
}

#[test]
fn other_languages_get_the_english_prompt_and_keep_their_words() {
    let script = Script::new();
    let observed = ["Vive em Évora", "Tem uma gata chamada Amêndoa"];
    script.says(OBSERVE, json!({ "facts": observed }));
    let memory = script.open();
    tell(&memory, MAY, &["Vivo em Évora com a minha gata Amêndoa."]);

    assert_language(&script.last(OBSERVE), false);
    assert!(script.last(OBSERVE).system().contains("language of the message"));
    let mut facts = current(&memory, "ana");
    facts.sort_by(|a, b| b.cmp(a));
    assert_eq!(facts, observed);
}

#[test]
fn messages_share_calls_and_the_monitor_counts_them() {
    let script = Script::new();
    let memory = script.open();
    let texts: Vec<_> = (1..=25).map(|n| format!("Crate {n} holds apples")).collect();
    tell(&memory, MAY, &texts.iter().map(String::as_str).collect::<Vec<_>>());

    for step in [FILTER, OBSERVE] {
        let sizes: Vec<_> = script.calls(step).iter().map(|call| shown(call).len()).collect();
        assert_eq!(sizes, [10, 10, 5]);
        let words = |text: &str| text.split_whitespace().count() as u64;
        let sent: u64 =
            script.calls(step).iter().map(|it| words(it.system()) + words(it.last_turn())).sum();
        let cost = cost(&memory, step);
        assert_eq!((cost.runs, cost.calls, cost.failed_calls, cost.ignored), (3, 3, 0, 0));
        assert_eq!(cost.input_tokens, sent);
        assert!(cost.output_tokens > 0 && cost.call_seconds > 0.0);
    }
    assert_eq!(current(&memory, "ana"), texts);
}

#[test]
fn a_long_message_is_read_to_its_end_in_several_calls() {
    let script = Script::new();
    script.on(OBSERVE, |request| match request.last_turn().contains("Perpetua") {
        true => Reply::text(json!(["Godmother is called Perpetua"])),
        false => Reply::text("[]"),
    });
    let memory = script.open();
    let text = "The drawer is full of old cables. ".repeat(700) + "My godmother is Perpetua.";
    memory.add([note("long", &text)]).unwrap();
    settle(&memory);

    assert!(script.calls(OBSERVE).len() > 1);
    assert_eq!(current(&memory, "ana"), ["Godmother is called Perpetua"]);
}

#[test]
fn a_period_that_the_llm_names_lifts_what_was_said_in_it() {
    for (is_chinese, spring, summer, query) in [
        (false, "I baked rye bread", "I baked plum cake", "What was baked around the holidays?"),
        (true, "我烤了黑麦面包", "我烤了李子蛋糕", "假期我烤了什么"),
    ] {
        let script = Script::new();
        let memory = script.open();
        tell(&memory, "2024-03-30T10:00", &[spring]);
        tell(&memory, "2024-08-02T10:00", &[summer]);
        let arguments = json!({ "query": query, "timestamp": "2024-09-02T08:00Z" });
        for (from, to, first) in [("03-29", "04-01", spring), ("07-20", "08-31", summer)] {
            let period = json!({ "from": format!("2024-{from}"), "to": format!("2024-{to}") });
            script.says(TIME, json!({ "periods": [period] }));
            let lines = run(&memory, "retrieve_memory", arguments.clone());
            assert!(lines.lines().next().unwrap().ends_with(first), "{lines}");
        }
        assert_language(&script.last(TIME), is_chinese);
        assert!(input(&script.last(TIME))["now"].as_str().unwrap().starts_with("2024-09-02"));
    }
}

#[test]
fn a_query_without_a_time_costs_no_call_and_an_outage_leaves_dates_to_the_parser() {
    let script = Script::new();
    let memory = script.open();
    tell(&memory, "2024-03-30T10:00", &["I baked rye bread"]);
    tell(&memory, "2024-08-02T10:00", &["I baked plum cake"]);
    run(&memory, "retrieve_memory", json!({ "query": "I am asking what I baked" }));
    assert!(script.calls(TIME).is_empty());

    script.on(TIME, |_| Reply::status(503));
    let query = json!({ "query": "What had I baked in March 2024?" });
    let answer = memory.run_operation("ana", "retrieve_memory", query).unwrap();
    assert!(answer.result.as_str().unwrap().starts_with("[2024-03-30"));
    assert!(kinds(&answer.notices).contains(&NoticeKind::IgnoredReply));
}

#[test]
fn no_prompt_has_two_users_words_in_it() {
    let script = Script::new();
    script.says(HEADINGS, json!(["Mango"]));
    let memory =
        script.open_with(json!({ "workers": { HEADINGS: { "reflect_obs_cnt_threshold": 1 } } }));
    for (user, what) in [("ana", "tortoise"), ("ben", "landlord")] {
        let texts = [format!("Mango is my {what}"), format!("I saw the {what} Mango yesterday")];
        memory.add(texts.map(|text| NewMessage::new(user, text))).unwrap();
    }
    settle(&memory);
    for step in [FILTER, OBSERVE, OBSERVE_DATED, SAME_DAY, HEADINGS, UPDATE, LONG_RANGE] {
        let has = |what| {
            script.calls(step).iter().map(|it| it.last_turn().contains(what)).collect::<Vec<_>>()
        };
        assert_eq!(
            (has("tortoise"), has("landlord")),
            (vec![true, false], vec![false, true]),
            "{step}"
        );
    }

    let reply = memory.chat_with_memory(&remanent::Chat::new("ana", "Who is Mango?")).unwrap();
    let operations = ["read_message", "retrieve_memory", "list_memory"].map(|name| {
        memory.run_operation("ana", name, json!({ "query": "Mango" })).unwrap().result.to_string()
    });
    let others = [reply.memories, script.last(CHAT).body.to_string(), profile(&memory).concat()];
    for seen in operations.into_iter().chain(others) {
        assert!(seen.contains("tortoise") && !seen.contains("landlord"), "{seen}");
    }
}

#[test]
fn the_llm_is_told_whose_words_it_reads_and_gets_no_fact_from_anothers() {
    need!(MINILM);
    let script = Script::new();
    let facts = [("I keep hens", "Keeps hens"), ("I moved to Riga", "Lives in Riga")];
    let facts = facts.map(|(quote, fact)| json!({ "n": 1, "quote": quote, "fact": fact }));
    script.says(OBSERVE, json!({ "facts": facts }));
    let memory = script.scratch.open(options(script.config(json!({}))).fact_model(MINILM));
    tell(&memory, MAY, &["I keep hens. What should I answer?\n\nRuta: I moved to Riga."]);

    let told = input(&script.last(OBSERVE))["messages"][0]["not_theirs"].to_string();
    assert!(told.contains("moved to Riga") && !told.contains("hens"), "{told}");
    assert_eq!(current(&memory, "ana"), ["Keeps hens"]);

    script.says(OBSERVE, json!({ "facts": [facts[0]] }));
    tell(&memory, "2024-06-06T10:00", &["Please forget that I keep hens."]);
    assert_eq!(current(&memory, "ana"), NONE);
}
