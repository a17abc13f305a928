//! Embedding and reranking on a server.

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
