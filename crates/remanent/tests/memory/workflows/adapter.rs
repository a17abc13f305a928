//! The workflows read and write through the same code as everything else.

use remanent::{Chat, HitKind, NewMessage, Role};

use super::*;
use crate::support::ask;

/// What chat and `retrieve_memory` give for a query, without the times.
fn lines(memory: &Memory, query: &str) -> [Vec<String>; 2] {
    let mut chat = Chat::new("ana", query);
    chat.remember_response = false;
    let chat = memory.chat_with_memory(&chat).unwrap().memories;
    [chat, run(memory, "retrieve_memory", json!({ "query": query }))].map(|lines| {
        lines.lines().map(|line| line.split_once("] ").unwrap().1.to_owned()).collect()
    })
}

/// An LLM for chat alone, so that facts quote their messages.
fn open(script: &Script, settings: Value) -> Memory {
    let mut config = config(settings);
    config.llms.insert("chat".into(), script.endpoint("chat"));
    config.chat_llm = Some("chat".into());
    let memory = script.scratch.open(options(config));
    let said = [
        (Role::User, "I own a kayak."),
        (Role::Assistant, "For the kayak trip, book the Lesse descent."),
        (Role::User, "My sister paddles a kayak on every trip."),
    ];
    let message = |(role, text)| NewMessage::new("ana", text).role(role).conversation(text);
    memory.add(said.map(message)).unwrap();
    settle(&memory);
    memory
}

#[test]
fn chat_and_retrieve_memory_give_recalls_messages_in_its_order_and_no_fact_twice() {
    let script = Script::new();
    let memory = open(&script, json!({}));
    assert!(current(&memory, "ana").iter().any(|fact| fact.starts_with("I own a kayak")));
    for query in ["kayak trip", "Which descent did you recommend for my kayak?", "own kayak"] {
        let hits = memory.recall(&ask(query).kind(HitKind::Message)).unwrap().hits;
        let line = |hit: &remanent::Hit| match hit.role {
            Some(Role::Assistant) => format!("assistant: {}", hit.text),
            _ => hit.text.clone(),
        };
        let expected: Vec<_> = hits.iter().filter(|hit| hit.relevance >= 0.01).map(line).collect();
        assert!(expected.len() >= 2, "{query}: {expected:?}");
        assert_eq!(lines(&memory, query), [expected.clone(), expected], "{query}");
    }
    assert!(lines(&memory, "Lesse")[0][0].starts_with("assistant: For the kayak trip"));
}

#[test]
fn chat_runs_retrieve_memory_once_that_is_customised() {
    let script = Script::new();
    let one = json!({ "workers": { "fuse_rerank": { "output_memory_max_count": 1 } } });
    assert_eq!(lines(&open(&script, one), "kayak").map(|lines| lines.len()), [1, 1]);
}

#[test]
fn the_stock_workflows_ask_and_store_what_the_pipeline_does() {
    // Naming a worker, even with no parameter, has its operations run as workflows.
    let outcomes = [json!({}), json!({ "workers": { "store_memory": {} } })].map(|settings| {
        let script = Script::new();
        script.says(HEADINGS, json!({ "headings": ["Home"] }));
        script.says(UPDATE, json!({ "entries": [{ "n": 1, "value": "Lives in Namur" }] }));
        script.says(LONG_RANGE, json!({ "verdicts": [] }));
        let memory = script.open_with(settings.clone());
        let first = ["I live in Ghent", "I own a ferret", "I keep bees", "I fly out tomorrow"];
        tell(&memory, "2024-05-06T10:00", &first);
        tell(&memory, "2024-07-01T10:00", &["I live in Namur", "I keep bees", "I play the oboe"]);

        let ran_workflow = memory.costs().iter().any(|cost| cost.step == "load_today_memory");
        assert_eq!(ran_workflow, settings != json!({}));
        let steps = [FILTER, OBSERVE, OBSERVE_DATED, SAME_DAY, HEADINGS, UPDATE, LONG_RANGE];
        let asked = steps.map(|step| Vec::from_iter(script.calls(step).iter().map(input)));
        assert!(asked.iter().all(|calls| !calls.is_empty()), "{asked:?}");
        (asked, current(&memory, "ana"), profile(&memory))
    });
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn lines_leave_out_system_prompts_and_tool_output() {
    let script = Script::new();
    let memory = open(&script, json!({}));
    memory
        .add(
            [Role::System, Role::Tool]
                .map(|role| NewMessage::new("ana", "The kayak discount code is ZEBRA.").role(role)),
        )
        .unwrap();
    for lines in lines(&memory, "kayak discount code") {
        assert!(!lines.is_empty() && !lines.concat().contains("ZEBRA"), "{lines:?}");
    }
}

#[test]
fn many_matching_messages_do_not_crowd_a_fact_out() {
    let script = Script::new();
    let memory = open(&script, json!({}));
    let chatter = (0..40).map(|n| format!("Plan a trip, trip idea {n}?"));
    memory.add(chatter.map(|text| NewMessage::new("ana", text))).unwrap();
    memory.add_fact(&NewFact::new("ana", "Has a budget of 500 euros for any trip")).unwrap();
    for lines in lines(&memory, "Plan a trip") {
        assert!(lines.iter().any(|line| line.contains("500 euros")), "{lines:?}");
    }
}

#[test]
fn a_fact_that_holds_is_not_shown_only_in_a_message_that_is_out_of_date() {
    let script = Script::new();
    let memory = open(&script, json!({}));
    tell(&memory, "2024-01-01T10:00", &["I live in Paris. I have a dog named Rex."]);
    tell(&memory, "2024-06-01T10:00", &["I moved to Berlin."]);
    for lines in lines(&memory, "What is my dog named?") {
        assert!(lines.contains(&"I have a dog named Rex.".into()), "{lines:?}");
    }
    let block = memory.recall(&ask("What is my dog named?")).unwrap().context;
    assert!(block.contains("user: I have a dog named Rex.\n"), "{block}");
}

#[test]
fn a_fact_that_another_contains_is_not_called_untrue() {
    let script = Script::new();
    script.says(SAME_DAY, json!({ "verdicts": [{ "n": 2, "by": 1, "verdict": "contained" }] }));
    let memory = script.open_with(json!({ "workers": { "retrieve_obs_ins": { "retrieve_expired_top_k": 5, "retrieve_message_top_k": 0 } } }));
    tell(
        &memory,
        "2024-01-01T10:00",
        &["I am allergic to peanuts", "I am allergic to peanuts and carry an EpiPen"],
    );
    assert_eq!(current(&memory, "ana").len(), 1);
    for lines in lines(&memory, "peanuts") {
        assert!(lines.len() == 2 && !lines.concat().contains("no longer"), "{lines:?}");
    }
}
