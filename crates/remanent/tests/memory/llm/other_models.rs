//! Embedding and reranking on a server.

use std::sync::Arc;

use remanent_models::{Embedder, RemoteEmbedder};
use remanent_store::{Batch, Collection, Partition, Tracking};

use super::script::*;

const MAY: &str = "2024-05-06T10:00";

fn embedding_with(script: &Script, model: &str) -> Memory {
    let mut config = script.config(json!({}));
    config.embedding = Some(script.endpoint(model));
    script.scratch.open(Options::new().background(false).config(config))
}

#[test]
fn a_fact_that_cannot_be_embedded_is_kept_named_and_embedded_later() {
    // First the message fails too, and then only the LLM's wording.
    for word in ["ukulele", "Strums"] {
        let script = Script::new();
        let facts = ["Grows leeks", "Lives in Ghent", "Strums a ukulele"];
        script.says(OBSERVE, json!(facts));
        script.on(EMBED, move |it| match it.inputs().concat().contains(word) {
            true => Reply::status(500),
            false => usual(it),
        });
        let memory = embedding_with(&script, "bag");
        let said = "I grow leeks. I live in Ghent. I play the ukulele.";
        let notices = tell(&memory, MAY, &[said]);

        assert!(notices.last().unwrap().message.contains("waiting for vectors"), "{notices:?}");
        assert_eq!(current(&memory, "ana"), facts);
        assert_eq!(unfinished(&memory), [said]);
        assert!(outcome(&memory, said).error.unwrap().contains("500"));
        assert!(recalled(&memory, "strums ukulele").iter().any(|hit| hit.contains("ukulele")));

        script.mend();
        assert_eq!(settle(&memory), []);
        assert_eq!((unfinished(&memory).len(), ailments(&memory).len()), (0, 0));
        assert!(cost(&memory, EMBED).failed_calls > 0);
    }
}

#[test]
fn without_an_llm_too_a_failing_embedder_costs_no_fact() {
    let script = Script::new();
    script.on(EMBED, |it| match it.inputs().concat().contains("ukulele") {
        true => Reply::status(500),
        false => usual(it),
    });
    let mut config = Config::default();
    config.embedding = Some(script.endpoint("bag"));
    let memory = script.scratch.open(Options::new().background(false).config(config));
    let said = "I grow figs, I play the ukulele and I live in Ghent.";
    let facts = ["I grow figs.", "I play the ukulele.", "I live in Ghent."];
    let notices = tell(&memory, MAY, &[said]);

    assert!(kinds(&notices).contains(&NoticeKind::Unfinished), "{notices:?}");
    assert_eq!(current(&memory, "ana"), facts);
    assert_eq!(unfinished(&memory), [said]);
    assert!(outcome(&memory, said).error.unwrap().contains("500"));

    script.mend();
    assert_eq!(settle(&memory), []);
    assert_eq!(current(&memory, "ana"), facts);
    assert_eq!((unfinished(&memory).len(), ailments(&memory).len()), (0, 0));
}

#[test]
fn another_size_or_model_is_noticed_and_never_compared_until_a_reindex() {
    for (model, dimensions) in [("bag", 768), ("sack", 384)] {
        let script = Script::new();
        script.on(EMBED, |request| vectors(request, 384));
        tell(&embedding_with(&script, "bag"), MAY, &["I skate on the canal"]);
        script.on(EMBED, move |request| vectors(request, dimensions));
        let memory = embedding_with(&script, model);
        let query = Query::new("ana", "skate").now(time("2024-06-01")).explain(true);

        assert!(
            remanent::internal::model_change(&memory).unwrap().unwrap().message.contains("reindex")
        );
        assert!(ailments(&memory).concat().contains("reindex"));
        let answer = memory.recall(&query).unwrap();
        assert_eq!(kinds(&answer.notices), [NoticeKind::ModelChanged]);
        assert_eq!(answer.hits[0].text, "I skate on the canal");
        assert_eq!(answer.hits, script.open().recall(&query).unwrap().hits, "as by keywords alone");
        assert!(kinds(&tell(&memory, MAY, &["I grow leeks"])).contains(&NoticeKind::ModelChanged));
        assert_eq!(current(&memory, "ana").len(), 2);

        assert_eq!(memory.reindex().unwrap().embedded, 2);
        assert_eq!(remanent::internal::model_change(&memory).unwrap(), None);
        assert_eq!(memory.recall(&query).unwrap().notices, []);
        assert_eq!((unfinished(&memory).len(), ailments(&memory).len()), (0, 0));
    }
}

/// Serves one of several models of the same size, whose vectors `noise` disturbs.
fn serve(script: &Script, model: usize, noise: f32) {
    script.on(EMBED, move |request| {
        let vector = |text: &str| {
            let mut vector = bag_of_words(text, 64);
            vector.rotate_left(model);
            vector.iter_mut().step_by(3).for_each(|value| *value += noise);
            vector
        };
        Reply::vectors(request.inputs().into_iter().map(vector).collect())
    });
}

fn recall_notices(memory: &Memory) -> Vec<NoticeKind> {
    let answer = memory.recall(&Query::new("ana", "skate")).unwrap();
    assert_eq!(answer.hits[0].text, "I skate on the canal");
    kinds(&answer.notices)
}

#[test]
fn another_model_behind_the_same_name_is_a_change_of_model() {
    let script = Script::new();
    tell(&embedding_with(&script, "bag"), MAY, &["I skate on the canal"]);
    serve(&script, 0, 0.02);
    let memory = embedding_with(&script, "bag");
    assert_eq!(recall_notices(&memory), [], "small differences are the same model");
    assert_eq!(tell(&memory, MAY, &["I keep bees"]), []);

    serve(&script, 1, 0.0);
    let memory = embedding_with(&script, "bag");
    assert_eq!(recall_notices(&memory), [NoticeKind::ModelChanged]);
    assert!(kinds(&tell(&memory, MAY, &["I grow leeks"])).contains(&NoticeKind::ModelChanged));
    assert!(ailments(&memory).concat().contains("2 messages embedded by another model"));

    // Another process reindexes, and gets slightly different numbers.
    serve(&script, 1, 0.02);
    assert_eq!(embedding_with(&script, "bag").reindex().unwrap().embedded, 3);
    assert_eq!((recall_notices(&memory), ailments(&memory).len()), (vec![], 0));
}

#[test]
fn a_running_process_notices_a_swap_without_a_request_of_its_own() {
    let script = Script::new();
    let memory = embedding_with(&script, "bag");
    tell(&memory, MAY, &["I skate on the canal"]);
    assert_eq!(recall_notices(&memory), []);
    let before = script.calls(EMBED).len();
    assert_eq!(recall_notices(&memory), []);
    assert_eq!(script.calls(EMBED).len(), before + 1);

    // Noticed by a recall, and then undone.
    serve(&script, 1, 0.0);
    assert_eq!(recall_notices(&memory), [NoticeKind::KeywordsOnly]);
    assert_eq!(recall_notices(&memory), [NoticeKind::ModelChanged]);
    serve(&script, 0, 0.0);
    recall_notices(&memory);
    assert_eq!(recall_notices(&memory), []);

    // Noticed by a write, which stores no vector.
    serve(&script, 2, 0.0);
    assert_ne!(tell(&memory, MAY, &["I grow leeks"]), []);
    assert!(ailments(&memory).concat().contains("1 message not yet embedded"));
    assert_eq!(memory.reindex().unwrap().embedded, 2);

    // Noticed by the reindex itself.
    serve(&script, 3, 0.0);
    assert_eq!(memory.reindex().unwrap().embedded, 2);
    assert_eq!((recall_notices(&memory), ailments(&memory).len()), (vec![], 0));
}

#[test]
fn a_store_that_knows_only_its_models_name_keeps_its_vectors_and_learns_the_probe() {
    let script = Script::new();
    let embedder = RemoteEmbedder::connect(&script.endpoint("bag"), Arc::new(|_, _, _| {}));
    let fingerprint = embedder.unwrap().info().fingerprint;
    let record_as_in_format_1 = || {
        let record = json!({ "name": "bag", "fingerprint": fingerprint, "remote": true });
        let mut batch = Batch::new(Partition::root());
        let settings = Collection { name: "settings", tracking: Tracking::None };
        batch.put(settings, "model", record.to_string());
        let store = remanent_store::open(script.scratch.path().to_str().unwrap()).unwrap();
        store.commit(batch).unwrap();
    };
    let memory = embedding_with(&script, "bag");
    record_as_in_format_1();
    assert_eq!(tell(&memory, MAY, &["I skate on the canal"]), []);
    record_as_in_format_1();
    assert_eq!(recall_notices(&embedding_with(&script, "bag")), []);

    serve(&script, 1, 0.0);
    assert_eq!(recall_notices(&embedding_with(&script, "bag")), [NoticeKind::ModelChanged]);
}

#[test]
fn the_background_embeds_on_a_server() {
    let script = Script::new();
    let mut config =
        config(json!({ "operations": { "consolidate_memory": { "interval_time": 0.01 } } }));
    config.embedding = Some(script.endpoint("bag"));
    let memory = script.scratch.open(Options::new().config(config));
    memory.add([note("m", "I live in Ghent")]).unwrap();
    wait_until("it is embedded and read", || !outcome(&memory, "m").pending);
    assert_eq!(outcome(&memory, "m").facts, 1);
}

#[test]
fn a_reranker_on_a_server_chooses_memories_and_an_insights_facts() {
    let script = Script::new();
    script.on(RERANK, |request| {
        let score = |text: &&str| if text.contains("chard") { 0.9 } else { 0.02 };
        Reply::scores(request.inputs().iter().map(score).collect())
    });
    script.says(HEADINGS, json!(["Garden"]));
    let workers = json!({ HEADINGS: { "reflect_obs_cnt_threshold": 1 } });
    let settings =
        json!({ "enable_ranker": true, "output_memory_max_count": 1, "workers": workers });
    let mut config = script.config(settings);
    config.rerank = Some(script.endpoint("judge"));
    let memory = script.scratch.open(options(config));
    tell(&memory, MAY, &["I grow leeks", "I also grow chard in a tub on the porch"]);
    assert_eq!(input(&script.last(UPDATE))["entries"][0]["facts"].as_array().unwrap().len(), 1);

    let query = json!({ "query": "grow leeks" });
    assert!(run(&memory, "retrieve_memory", query.clone()).ends_with("porch"));
    assert_eq!(cost(&memory, RERANK).calls, 2);
    script.on(RERANK, |_| Reply::status(503));
    let answer = memory.run_operation("ana", "retrieve_memory", query).unwrap();
    assert!(answer.result.as_str().unwrap().ends_with("leeks"));
    assert!(kinds(&answer.notices).contains(&NoticeKind::NotReranked));
}
