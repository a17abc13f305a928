use remanent_models::{RemoteReranker, Reranker};

use super::*;

fn reranker(endpoint: Endpoint) -> RemoteReranker {
    RemoteReranker::new(&endpoint, unwatched()).unwrap()
}

#[test]
fn each_provider_is_asked_and_read_in_its_own_shape() {
    let common =
        |model| json!({"model": model, "query": "q", "documents": ["a", "b"], "top_n": 2, "x": 1});
    let results =
        json!([{"index": 1, "relevance_score": 0.8}, {"index": 0, "relevance_score": 0.5}]);
    let flat = json!({"results": results});
    let qwen = "qwen3-rerank";
    for (provider, model, path, body, reply) in [
        (Provider::OpenAi, "m", "/rerank", common("m"), flat.clone()),
        (Provider::Cohere, "m", "/rerank", common("m"), flat.clone()),
        (Provider::Jina, "m", "/rerank", common("m"), flat.clone()),
        (Provider::DashScope, qwen, "/compatible-api/v1/reranks", common(qwen), flat),
        (
            Provider::DashScope,
            "gte-rerank-v2",
            "/api/v1/services/rerank/text-rerank/text-rerank",
            json!({
                "model": "gte-rerank-v2",
                "input": {"query": "q", "documents": ["a", "b"]},
                "parameters": {"top_n": 2, "x": 1},
            }),
            json!({"output": {"results": results}}),
        ),
        (
            Provider::Tei,
            "",
            "/rerank",
            json!({"query": "q", "texts": ["a", "b"], "truncate": true, "x": 1}),
            json!([{"index": 1, "score": 0.8}, {"index": 0, "score": 0.5}]),
        ),
    ] {
        let server = answering([Reply::json(200, reply), Reply::scores(vec![0.5, 0.2])]);
        let model = reranker(endpoint(provider, model, &server).param("x", 1));
        assert_eq!(model.score("q", &["a", "b"]).unwrap(), [0.0, 4_f32.ln()]);
        assert_eq!((&*server.requests()[0].path, &server.requests()[0].body), (path, &body));
        assert!(model.score("q", &["a", "b"]).unwrap()[1] < 0.0);
    }
}

#[test]
fn probabilities_become_finite_logits_and_logits_stay() {
    let server = answering([[0.0, 1.0], [-3.0, 0.5], [0.25, 0.5]].map(|s| Reply::scores(s.into())));
    let model = reranker(openai(&server));
    let score = || model.score("q", &["a", "b"]).unwrap();
    assert_eq!(score().into_iter().map(f32::round).collect::<Vec<_>>(), [-28.0, 28.0]);
    assert_eq!([score(), score()], [[-3.0, 0.5], [0.25, 0.5]]);
}

#[test]
fn batches_keep_to_each_providers_limits() {
    let long = "q".repeat(9000);
    for (provider, model, query, count, batches) in [
        (Provider::DashScope, "qwen3-rerank", "q", 501, [500, 1]),
        (Provider::DashScope, "gte-rerank-v2", &long, 4, [3, 1]),
        (Provider::Tei, "", "q", 33, [32, 1]),
    ] {
        let server = Server::start(|request| {
            assert!(!request.inputs().contains(&""));
            Reply::scores(vec![-(request.number as f32); request.inputs().len()])
        });
        let monitor = Monitor::default();
        let model =
            RemoteReranker::new(&endpoint(provider, model, &server), monitor.hook()).unwrap();
        assert!(model.score(query, &[]).unwrap().is_empty());
        assert_eq!(model.score(query, &vec![""; count]).unwrap()[count - 2..], [-1.0, -2.0]);
        assert_eq!((batch_sizes(&server), monitor.calls().len()), (batches.into(), 2));
    }
}

#[test]
fn a_result_that_cannot_be_matched_or_read_is_refused() {
    for results in [
        json!(null),
        json!([]),
        json!([{"relevance_score": 0.5}]),
        json!([{"index": -1, "relevance_score": 0.5}]),
        json!([{"index": 0, "relevance_score": null}]),
    ] {
        let server = answering([Reply::json(200, json!({"results": results}))]);
        assert!(!reranker(openai(&server)).score("q", &["a"]).unwrap_err().is_outage());
    }
}
