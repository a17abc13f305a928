use remanent_models::{Embedder, RemoteEmbedder};
use remanent_testkit::scripted::Request;

use super::*;

/// Texts with a `z` point one way, and the rest another.
fn by_letter(request: &Request) -> Reply {
    let vector = |text: &str| if text.contains('z') { vec![0.0, 5.0] } else { vec![2.0, 0.0] };
    Reply::vectors(request.inputs().into_iter().map(vector).collect())
}

fn connect(endpoint: Endpoint) -> RemoteEmbedder {
    RemoteEmbedder::connect(&endpoint, unwatched()).unwrap()
}

/// Embeds two texts on a server that answers the probe well, and then with `data`.
fn embed_two(data: Value) -> Result<Vec<Vec<f32>>> {
    let probe = Reply::vectors(vec![vec![1.0, 0.0]]);
    let server = answering([probe, Reply::json(200, json!({"data": data}))]);
    connect(openai(&server)).embed_passages(&["a", "b"])
}

#[test]
fn vectors_have_unit_length_and_are_ordered_by_index() {
    let huge = 2_f64.powi(100);
    let data = json!([{"index": 1, "embedding": [3.0 * huge, 4.0 * huge]}, {"index": 0, "embedding": "AAAAAAAAAMA="}]);
    assert_eq!(embed_two(data).unwrap(), [[0.0, -1.0], [0.6, 0.8]]);
}

#[test]
fn bad_vectors_are_refused() {
    let good = json!({"index": 0, "embedding": [1, 0]});
    for (second, words) in [
        (None, "1 results for 2 texts"),
        (Some(good.clone()), "repeated"),
        (Some(json!({"index": 2, "embedding": [1, 0]})), "out of range"),
        (Some(json!({"index": 1, "embedding": [1, 0, 0]})), "3 dimensions instead of 2"),
        (Some(json!({"index": 1, "embedding": [1, null]})), "finite"),
        (Some(json!({"index": 1, "embedding": [1, 1e99]})), "finite"),
        (Some(json!({"index": 1, "embedding": [0, 0]})), "zeros"),
    ] {
        let error = embed_two([good.clone()].into_iter().chain(second).collect()).unwrap_err();
        assert!(!error.is_outage() && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn batches_keep_to_each_providers_limits() {
    let dashscope = "/compatible-mode/v1/embeddings";
    for (provider, model, size, count, path, batches) in [
        (Provider::OpenAi, "m", None, 130, "/embeddings", [100, 30]),
        (Provider::OpenAi, "m", Some(5000), 2049, "/embeddings", [2048, 1]),
        (Provider::Jina, "m", Some(2), 3, "/embeddings", [2, 1]),
        (Provider::DashScope, "text-embedding-v4", Some(50), 11, dashscope, [10, 1]),
        (Provider::DashScope, "text-embedding-v2", None, 26, dashscope, [25, 1]),
        (Provider::Tei, "m", None, 33, "/v1/embeddings", [32, 1]),
    ] {
        let server = Server::start(by_letter);
        let mut endpoint = endpoint(provider, model, &server);
        endpoint.batch_size = size;
        let texts = [vec!["a"; count - 1], vec!["z"]].concat();
        let vectors = connect(endpoint).embed_passages(&texts).unwrap();
        assert_eq!(vectors[count - 2..], [[1.0, 0.0], [0.0, 1.0]]);
        assert_eq!(batch_sizes(&server)[1..], batches);
        assert_eq!(server.requests()[1].path, path);
    }
}

#[test]
fn no_input_is_blank_or_over_a_token_limit() {
    let server = Server::start(by_letter);
    let long = "北".repeat(120_000) + "z";
    let vectors = connect(openai(&server)).embed_passages(&["", " \n", &long]).unwrap();
    assert_eq!(vectors.len(), 3);
    assert!(vectors[2][0] > 0.9 && vectors[2][1] > 0.0, "every window counts");
    let mut sent = String::new();
    for request in &server.requests()[1..] {
        assert!(request.inputs().concat().len() <= 300_000);
        assert!(request.inputs().iter().all(|text| (1..8192).contains(&text.trim().len())));
        sent.extend(request.inputs());
    }
    assert!(sent == format!("..{long}"));
}

#[test]
fn what_a_server_finds_too_large_is_halved() {
    let server = Server::start(|request| match &request.inputs()[..] {
        [_, _, _, ..] => Reply::status(413),
        texts if texts.iter().any(|text| text.len() > 300) => {
            refusal(500, "server_error", "input is too large to process")
        }
        _ => by_letter(request),
    });
    let (embedder, long) = (connect(openai(&server)), "a".repeat(500) + &"z".repeat(500));
    let vectors = embedder.embed_passages(&["a", &long, "z", "a"]).unwrap();
    assert_eq!(vectors, [[1.0, 0.0], [0.5_f32.sqrt(); 2], [0.0, 1.0], [1.0, 0.0]]);
    assert_eq!(embedder.embed_query(&long).unwrap(), vectors[1]);
}

#[test]
fn cohere_is_told_queries_from_passages() {
    let reply =
        json!({"embeddings": {"float": [[0, 2]]}, "meta": {"billed_units": {"input_tokens": 4}}});
    let (server, monitor) = (answering([Reply::json(200, reply)]), Monitor::default());
    let embedder =
        RemoteEmbedder::connect(&endpoint(Provider::Cohere, "m", &server), monitor.hook());
    assert_eq!(embedder.unwrap().embed_query("q").unwrap(), [0.0, 1.0]);
    let [probe, query] = &server.requests()[..] else { panic!("not two requests") };
    assert_eq!((&*probe.path, &probe.body["input_type"]), ("/embed", &json!("search_document")));
    let body = json!({"model": "m", "texts": ["q"], "embedding_types": ["float"], "input_type": "search_query"});
    assert_eq!((&query.body, monitor.calls()), (&body, vec![(4, true); 2]));
}

#[test]
fn the_monitor_hears_of_each_batch_once() {
    let server = Server::start(|request| match request.inputs()[..] {
        ["bad"] => Reply::status(500),
        _ => by_letter(request),
    });
    let monitor = Monitor::default();
    let embedder = RemoteEmbedder::connect(&openai(&server).batch_size(1), monitor.hook()).unwrap();
    assert!(embedder.embed_passages(&[]).unwrap().is_empty());
    assert!(!embedder.embed_passages(&["two words", "bad"]).unwrap_err().is_outage());
    assert_eq!(monitor.calls()[1..], [(2, true), (0, false)]);
}

#[test]
fn the_fingerprint_follows_the_vectors_and_not_the_server() {
    let fingerprint = |model, dimensions, params: Value| {
        let server = answering([Reply::vectors(vec![vec![1.0; dimensions]])]);
        let mut endpoint = endpoint(Provider::OpenAi, model, &server);
        endpoint.params = params.as_object().unwrap().clone();
        let info = connect(endpoint).info().clone();
        assert_eq!((&*info.name, info.dimensions, info.multilingual), (model, dimensions, true));
        info.fingerprint
    };
    let base = fingerprint("m", 4, json!({"task": "a", "late": true}));
    assert_eq!(base, 0xe624_ec0f_2d17_b7cc, "stores keep it, so it cannot change");
    assert_eq!(base, fingerprint("m", 4, json!({"user": "me", "late": true, "task": "a"})));
    assert_ne!(base, fingerprint("n", 4, json!({"task": "a", "late": true})));
    assert_ne!(base, fingerprint("m", 5, json!({"task": "a", "late": true})));
    assert_ne!(base, fingerprint("m", 4, json!({"task": "b", "late": true})));
}

#[test]
fn a_batch_over_geminis_limit_is_halved() {
    let message = "* BatchEmbedContentsRequest.requests: at most 100 requests can be in one batch";
    let server = Server::start(move |request| match request.inputs().len() {
        ..=100 => by_letter(request),
        _ => Reply::json(400, json!([{"error": {"code": 400, "message": message}}])),
    });
    let vectors = connect(openai(&server).batch_size(128)).embed_passages(&["a"; 128]).unwrap();
    assert_eq!((vectors.len(), &batch_sizes(&server)[1..]), (128, &[128, 64, 64][..]));
}
