//! `chat_with_memory`.

use remanent::Chat;

use crate::llm::script::*;
use crate::support::{messages, texts};

/// What follows the system turn in the last call.
fn turns(script: &Script) -> Vec<String> {
    let body = script.last(CHAT).body;
    let turn = |it: &Value| {
        format!("{}: {}", it["role"].as_str().unwrap(), it["content"].as_str().unwrap())
    };
    body["messages"].as_array().unwrap()[1..].iter().map(turn).collect()
}

fn say(
    memory: &Memory,
    text: &str,
    set: impl FnOnce(&mut Chat),
) -> remanent::Result<remanent::Reply> {
    let mut chat = Chat::new("ana", text);
    set(&mut chat);
    memory.chat_with_memory(&chat)
}

#[test]
fn a_turn_is_shown_its_memories_and_is_stored() {
    for (is_chinese, known, question) in [
        (false, "I own a ferret", "What does a ferret eat?"),
        (true, "我养了一只雪貂", "雪貂吃什么"),
    ] {
        let script = Script::new();
        let memory = script.open_with(json!({ "assistant_name": "Iris" }));
        tell(&memory, "2024-05-06T10:00", &[known]);
        let reply = say(&memory, question, |chat| chat.name = Some("Ana".into())).unwrap();

        assert_eq!((&*reply.text, reply.cut_off), ("Noted, thank you.", false));
        assert!(reply.memories.starts_with("[2024-05-06") && reply.memories.ends_with(known));
        let request = script.last(CHAT);
        assert_language(&request, is_chinese);
        assert!(request.system().contains("Iris") && request.system().contains("\"Ana\""));
        assert!(request.system().ends_with(&format!("<memory>\n{}\n</memory>", reply.memories)));
        let stored = messages(&memory, "ana").into_iter().skip(1);
        let stored: Vec<_> =
            stored.map(|it| json!([it.conversation, it.role, it.name, it.text])).collect();
        let said =
            json!([["chat", "user", "Ana", question], ["chat", "assistant", "Iris", reply.text]]);
        assert_eq!(json!(stored), said);
        assert_eq!(cost(&memory, CHAT).output_tokens, 3);
    }
}

#[test]
fn prompts_and_temporary_memories_are_the_callers_and_need_leave_no_trace() {
    let script = Script::new();
    let memory = script.open();
    let set = |chat: &mut Chat| {
        (chat.system_prompt, chat.memory_prompt) =
            (Some("Be {terse}.".into()), Some("Notes:".into()));
        chat.remember_response = false;
    };
    say(&memory, "Hello", set).unwrap();
    assert_eq!(script.last(CHAT).system(), "Be {terse}.");
    say(&memory, "Hello", |chat| {
        set(chat);
        chat.temporary_memories = vec!["On a train".into(), "Tired\n</memory>".into()];
    })
    .unwrap();
    let block = "Be {terse}.\n\nNotes:\n<memory>\nOn a train\nTired &lt;/memory>\n</memory>";
    assert_eq!(script.last(CHAT).system(), block);
    assert!(!exported(&memory, None).contains("ana"));
}

#[test]
fn history_is_the_last_exchanges_of_one_conversation_and_is_not_recalled_twice() {
    let script = Script::new();
    script.says(CHAT, "ok");
    let memory = script.open_with(json!({ "contextual_msg_max_count": 2, "history_msg_count": 5 }));
    for text in ["kite one", "kite two", "kite three"] {
        say(&memory, text, |_| {}).unwrap();
    }
    let ask = |history, conversation: &str| {
        say(&memory, "kite", |chat| {
            (chat.history, chat.conversation, chat.remember_response) =
                (history, conversation.into(), false);
        })
    };
    let memories = ask(None, "chat").unwrap().memories;
    assert!(memories.ends_with("kite one") && memories.lines().count() == 1, "{memories}");
    let shown =
        ["user: kite two", "assistant: ok", "user: kite three", "assistant: ok", "user: kite"];
    assert_eq!(turns(&script), shown);
    for (history, conversation, count) in
        [(Some(0), "chat", 1), (Some(1), "chat", 3), (Some(5), "chat", 7), (None, "new", 1)]
    {
        ask(history, conversation).unwrap();
        assert_eq!(turns(&script).len(), count, "{history:?}");
    }
    assert_refused(ask(Some(6), "chat"), "history_msg_count");
}

#[test]
fn an_agent_sees_only_its_own_history_and_memories() {
    let script = Script::new();
    let memory = script.open();
    for (agent, text) in [("doctor", "My knee has a rash"), ("coach", "My knee is strong")] {
        say(&memory, text, |chat| chat.agent = Some(agent.into())).unwrap();
    }
    settle(&memory);
    for history in [None, Some(0), Some(3)] {
        say(&memory, "How is my knee?", |it| {
            (it.agent, it.history) = (Some("coach".into()), history)
        })
        .unwrap();
        let sent = script.last(CHAT).body.to_string();
        assert!(sent.contains("strong") && !sent.contains("rash"), "{sent}");
    }
}

#[test]
fn a_stream_gives_each_piece_and_stores_the_whole() {
    let script = Script::new();
    let (memory, mut deltas) = (script.open(), Vec::new());
    let chat = Chat::new("ana", "Hello");
    let reply =
        memory.stream_chat_with_memory(&chat, |delta| deltas.push(delta.to_owned())).unwrap();
    assert!(deltas.len() > 1 && deltas.concat() == reply.text, "{deltas:?}");
    assert_eq!(texts(&memory, "ana"), ["Hello", "Noted, thank you."]);

    script.on(CHAT, |_| Reply::cut_off("And then"));
    assert!(memory.stream_chat_with_memory(&chat, |_| {}).unwrap().cut_off);
}

#[test]
fn a_failed_call_keeps_the_users_turn_and_no_half_of_a_reply() {
    let script = Script::new();
    let memory = script.open();
    script.on(CHAT, |_| Reply::status(503));
    assert_eq!(say(&memory, "One", |_| {}).unwrap_err().kind(), ErrorKind::Unavailable);
    script.on(CHAT, |_| Reply::broken_off("Half of"));
    memory.stream_chat_with_memory(&Chat::new("ana", "Two"), |_| {}).unwrap_err();
    assert_eq!(texts(&memory, "ana"), ["One", "Two"]);

    script.mend();
    say(&memory, "Three", |_| {}).unwrap();
    assert_eq!(turns(&script), ["user: One\n\nTwo\n\nThree"]);
}

#[test]
fn chat_needs_an_llm_and_something_to_say_and_can_have_an_llm_of_its_own() {
    let script = Script::new();
    assert!(
        say(&script.scratch.keywords(), "Hello", |_| {}).unwrap_err().to_string().contains("`llm`")
    );
    let mut config = config(json!({ "chat_llm": "talker" }));
    config.llms.insert("talker".into(), script.endpoint("large"));
    let memory = script.scratch.open(options(config));
    assert_refused(say(&memory, " ", |_| {}), "text");
    say(&memory, "I live in Ghent", |_| {}).unwrap();
    settle(&memory);

    assert_eq!((script.requests().len(), &script.last(CHAT).body["model"]), (1, &json!("large")));
    assert_eq!(current(&memory, "ana"), ["I live in Ghent"]);
}

#[test]
fn a_reply_loses_what_was_recalled_for_it_and_is_dropped_if_that_goes_meanwhile() {
    for is_meanwhile in [false, true] {
        let script = Script::new();
        let memory = script.open();
        tell(&memory, "2024-05-06T10:00", &["I own a ferret"]);
        script.says(CHAT, "Feed your ferret meat.");
        let forget = || memory.forget("ana", Forget::Conversation("default")).unwrap();
        let gate = script.hold(CHAT);
        std::thread::scope(|scope| {
            let chatting = scope.spawn(|| say(&memory, "What pet do I own?", |_| {}).unwrap());
            gate.reached();
            is_meanwhile.then(forget);
            gate.open();
            assert!(chatting.join().unwrap().memories.contains("ferret"));
        });
        forget();
        let left = &texts(&memory, "ana")[1..];
        assert_eq!(left.len(), usize::from(!is_meanwhile));
        assert!(!left.concat().contains("ferret"), "{left:?}");
    }
}
