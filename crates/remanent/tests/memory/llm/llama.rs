//! A real server, with a model that is far too small for the job.

use std::time::Duration;

use remanent::Chat;
use remanent_testkit::scripted::LlamaServer;

use super::script::*;

#[test]
fn a_tiny_model_on_llama_cpp_chats_and_consolidates_and_its_nonsense_does_no_harm() {
    let Some(server) = LlamaServer::start() else { return };
    // The model may never get past the filter, so the later steps are also run without it.
    let unfiltered = "[get_observation|load_today_memory],contra_repeat,store_memory";
    let mut config = config(json!({
        "workers": { HEADINGS: { "reflect_obs_cnt_threshold": 1, "reflect_num_questions": 1 } },
        "operations": {
            "consolidate_memory": {},
            "unfiltered": { "kind": "consolidate", "workflow": unfiltered },
        },
    }));
    let llm = endpoint(&server.url(), "smollm2").timeout(Duration::from_secs(600));
    config.llm = Some(llm.param("temperature", 0).param("max_tokens", 96));
    let scratch = Scratch::new();
    let memory = scratch.open(options(config));
    let known = memory.add_fact(&NewFact::new("ana", "Is allergic to walnuts")).unwrap();
    let said = "My dog is called Biscuit.";
    memory.add([note("dog", said)]).unwrap();

    let mut notices = settle(&memory);
    memory.add([note("home", "I live in Ghent.")]).unwrap();
    notices.extend(memory.run_operation("ana", "unfiltered", Value::Null).unwrap().notices);
    println!("{notices:#?}\n{:#?}\n{:#?}", current(&memory, "ana"), profile(&memory));
    assert!([FILTER, OBSERVE, HEADINGS].iter().all(|step| cost(&memory, step).output_tokens > 0));
    assert!(memory.costs().iter().all(|cost| cost.failed_calls == 0), "{notices:?}");
    let outcome = outcome(&memory, "dog");
    assert_eq!(outcome.pending, outcome.error.is_some());
    assert_eq!(memory.fact("ana", &known.id).unwrap(), Some(known));
    assert!(recalled(&memory, "Biscuit").iter().any(|hit| hit == said));
    let facts = current(&memory, "ana");
    let is_said =
        |fact: &String| ["walnuts", "dog", "Biscuit", "Ghent"].iter().any(|it| fact.contains(it));
    assert!(facts.iter().all(is_said), "{facts:?}");

    let mut streamed = String::new();
    let chat = Chat::new("ana", "What is my dog called?");
    let reply = memory.stream_chat_with_memory(&chat, |delta| streamed += delta).unwrap();
    println!("{reply:#?}");
    assert!(!streamed.is_empty() && streamed == reply.text && reply.memories.contains("Biscuit"));
    assert_eq!(
        crate::support::texts(&memory, "ana"),
        [said, "I live in Ghent.", &chat.text, &reply.text]
    );
}
