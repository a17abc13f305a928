//! The eight operations, without an LLM.

use super::*;

fn open(scratch: &Scratch, settings: Value) -> Memory {
    scratch.open(options(config(settings)))
}

fn add(memory: &Memory, text: &str, at: &str) -> String {
    run(memory, "add_memory", json!({ "query": text, "timestamp": at }))
}

#[test]
fn there_are_eight_and_a_bad_call_is_named() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let names: Vec<_> = memory.operations().map(|(name, _)| name).collect();
    assert_eq!(
        names.join(" "),
        "read_message retrieve_memory list_memory delete_memory delete_all add_memory \
         consolidate_memory reflect_and_reconsolidate"
    );
    let call = |name, arguments| memory.run_operation("ana", name, arguments);
    assert_eq!(call("dream", Value::Null).unwrap_err().kind(), ErrorKind::NotFound);
    assert_refused(call("add_memory", json!([])), "object");
    assert_refused(call("add_memory", json!({ "query": " " })), "`query`");
    assert_refused(call("delete_memory", Value::Null), "`memory_id`");
    assert_refused(call("retrieve_memory", json!({ "query": ["a"] })), "query");
    assert_refused(call("retrieve_memory", json!({ "timestamp": "soon" })), "`timestamp`");
    assert_refused(call("read_message", json!({ "conversation": {} })), "conversation");
    assert_refused(memory.run_operation("", "delete_all", Value::Null), "user");
    for name in ["retrieve_memory", "consolidate_memory"] {
        assert_eq!(call(name, json!({ "query": "anything" })).unwrap().result, Value::Null);
    }
    call("reflect_and_reconsolidate", Value::Null).unwrap();
    assert!(!exported(&memory, None).contains("ana"));
}

#[test]
fn facts_are_added_consolidated_reflected_on_and_listed() {
    let scratch = Scratch::new();
    let memory = open(&scratch, json!({ "assistant_name": "Iris" }));
    assert_eq!(
        add(&memory, "I live in Ghent", "2024-05-06T10:00Z"),
        "[MEMORY ACTIONS]:\nnew obs_customized: I live in Ghent (valid)"
    );
    memory.add([note("m", "I live in Namur").time(time("2024-07-01T09:30Z"))]).unwrap();
    assert_eq!(
        run(&memory, "consolidate_memory", Value::Null),
        "[MEMORY ACTIONS]:\nnew observation: I live in Namur (valid)\n\
         modified obs_customized: I live in Ghent (expired)"
    );
    let reflected = run(&memory, "reflect_and_reconsolidate", Value::Null);
    let insight = &profile(&memory)[0];
    assert_eq!(reflected, format!("[MEMORY ACTIONS]:\nnew insight: {insight} (valid)"));
    assert_eq!(
        run(&memory, "list_memory", Value::Null),
        format!(
            "What Iris remembers of ana\n\nObservations\n20240701 09:30:00] 1. I live in Namur [status(0,0)\
             \n\nInsights\n20240701 09:30:00] 1. {insight}\n\nSuperseded\n20240506 10:00:00] 1. I live in Ghent"
        )
    );
    assert_eq!(
        run(&memory, "retrieve_memory", json!({ "query": "Where do I live?" })),
        "[2024-07-01 09:30:00 Monday] I live in Namur"
    );
}

#[test]
fn chinese_memories_get_chinese_headings_and_weekdays() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    add(&memory, "我住在宁波", "2024-05-06T10:00+08:00");
    assert!(
        run(&memory, "list_memory", Value::Null)
            .starts_with("AI对ana的记忆\n\n观察\n20240506 10:00:00] 1.")
    );
    let lines = run(&memory, "retrieve_memory", json!({ "query": "我住在哪里" }));
    assert_eq!(lines, "[2024-05-06 10:00:00 周一] 我住在宁波");
}

#[test]
fn facts_are_deleted_by_text_by_id_and_all_at_once_for_one_user() {
    let scratch = Scratch::new();
    let few = json!({ "retrieve_all_memory": { "retrieve_obs_top_k": 1 } });
    let memory = open(&scratch, json!({ "workers": few }));
    for text in ["Fences", "Fences epee", "Grows\nleeks", "Knits", "Sings bass"] {
        add(&memory, text, "2024-05-06T10:00Z");
    }
    memory.add_fact(&NewFact::new("ben", "Fences")).unwrap();
    let delete = |arguments| run(&memory, "delete_memory", arguments);
    assert_eq!(delete(json!({ "query": "Juggles" })), "[MEMORY ACTIONS]:");
    assert_eq!(
        delete(json!({ "query": "Fences" })),
        "[MEMORY ACTIONS]:\ndelete obs_customized: Fences (valid)"
    );
    assert_eq!(
        delete(json!({ "memory_id": fact(&memory, "Grows\nleeks").id })),
        "[MEMORY ACTIONS]:\ndelete obs_customized: Grows leeks (valid)"
    );
    assert_eq!(run(&memory, "delete_all", Value::Null).lines().count(), 4);
    assert_eq!((current(&memory, "ana").len(), current(&memory, "ben").len()), (0, 1));
}

#[test]
fn read_message_gives_the_last_exchanges_in_order() {
    let scratch = Scratch::new();
    let memory = open(&scratch, json!({ "contextual_msg_max_count": 2 }));
    for n in 1..=3 {
        let exchange =
            [note(&format!("q{n}"), "Hello"), note(&format!("a{n}"), "Hi").role(Role::Assistant)];
        memory
            .add(exchange.map(|it| it.conversation(if n == 1 { " one" } else { "two" })))
            .unwrap();
    }
    let ids = |arguments| -> Vec<_> {
        let read = memory.run_operation("ana", "read_message", arguments).unwrap().result;
        read.as_array().unwrap().iter().map(|message| message["id"].clone()).collect()
    };
    assert_eq!(ids(Value::Null), ["q2", "a2", "q3", "a3"]);
    assert_eq!(ids(json!({ "conversation": " one" })), ["q1", "a1"]);
}

#[test]
fn parameters_and_arguments_decide_what_is_retrieved() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    tell(&memory, "2024-05-06T10:00", &["I own a red kite"]);
    let manual = NewFact::new("ana", "Mends a blue kite").subject("Zoe").agent("shed");
    memory.add_fact(&manual).unwrap();
    let colours = |workers: Value, mut arguments: Value| -> Vec<_> {
        arguments["query"] = "kite".into();
        let lines =
            run(&open(&scratch, json!({ "workers": workers })), "retrieve_memory", arguments);
        lines
            .lines()
            .map(|line| if line.contains("Zoe: Mends a blue") { "blue" } else { "red" })
            .collect()
    };
    let fuse = |parameters| colours(json!({ "fuse_rerank": parameters }), json!({}));
    assert_eq!(fuse(json!({ "fuse_ratio_dict": { "observation": 9 } })), ["red", "blue"]);
    assert_eq!(fuse(json!({ "fuse_ratio_dict": { "obs_customized": 9 } })), ["blue", "red"]);
    assert_eq!(fuse(json!({ "output_memory_max_count": 1 })).len(), 1);
    assert_eq!(fuse(json!({ "fuse_score_threshold": 1.1 })), NONE);
    let only_messages =
        json!({ "retrieve_obs_ins": { "retrieve_obs_top_k": 0, "retrieve_ins_top_k": 0 } });
    assert_eq!(colours(only_messages, json!({})), ["red"]);
    assert_eq!(colours(json!({}), json!({ "subject": "zoe" })), ["blue"]);
    assert_eq!(colours(json!({}), json!({ "agent": "shed" })), ["blue"]);
}
