//! Operations and workers from settings.

use super::*;

#[test]
fn an_operation_is_made_from_memoryscopes_classes() {
    let scratch = Scratch::new();
    let memory = scratch.open(options(config(json!({
        "workers": {
            "latest": { "class": "core.worker.frontend.retrieve_memory_worker", "retrieve_obs_top_k": 1 },
            "idle": { "class": "core.worker.dummy_worker" },
        },
        "operations": { "newest": { "workflow": "[latest | idle], fuse_rerank", "description": "The last fact" } },
    }))));
    for (text, at) in [("Knits", "2024-05-07T10:00Z"), ("Fences", "2024-05-06T10:00Z")] {
        memory.add_fact(&NewFact::new("ana", text).time(time(at))).unwrap();
    }
    assert_eq!(memory.operations().last(), Some(("newest", "The last fact")));
    assert_eq!(run(&memory, "newest", Value::Null), "[2024-05-07 10:00:00 Tuesday] Knits");
}

#[test]
fn a_fault_is_named_before_the_store_is_made() {
    let workflow = |workflow: &str| json!({ "operations": { "mine": { "workflow": workflow } } });
    let worker = |name: &str, parameters: Value| json!({ "workers": { name: parameters } });
    let scratch = Scratch::new();
    for (settings, naming) in [
        (workflow("set_query,dream"), "in the operation `mine`: in the worker `dream`"),
        (workflow("[set_query|[dummy]]"), "do not nest"),
        (json!({ "operations": { "mine": {} } }), "`workflow`"),
        (
            json!({ "operations": { "consolidate_memory": { "interval_time": 0 } } }),
            "`interval_time`",
        ),
        (worker("spare", json!({ "class": "core.worker.backend.dream_worker" })), "dream_worker"),
        (worker("fuse_rerank", json!({ "fuse_treshold": 1 })), "`fuse_treshold`"),
        (worker("fuse_rerank", json!({ "fuse_time_ratio": "two" })), "`fuse_time_ratio`"),
        (worker("store_memory", json!({ "method": "burn" })), "`method`"),
        (worker(FILTER, json!({ "preserved_scores": "2,4" })), "`preserved_scores`"),
        (worker(FILTER, json!({ "generation_model": "large" })), "`large`"),
        (worker(FILTER, json!({ "prompt_dict": { "dream": { "en": "x" } } })), "`dream`"),
        (worker(FILTER, json!({ "prompt_dict": { FILTER: { "fr": "x" } } })), "`fr`"),
        (json!({ "chat_llm": "large" }), "`large`"),
        (json!({ "contextual_msg_max_count": 0 }), "`contextual_msg_max_count`"),
    ] {
        assert_refused(options(config(settings)).open(scratch.path()), naming);
    }
    let missing =
        options(config(json!({ "prompts": "no-such-prompts.yaml" }))).open(scratch.path());
    assert!(missing.unwrap_err().to_string().contains("no-such-prompts.yaml"));
    assert!(!scratch.path().exists());
}
