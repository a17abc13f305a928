//! Remote models, against servers that the tests start.

use std::sync::Arc;

use remanent_models::scripted::{Reply, Server};
use remanent_models::*;

#[test]
fn every_kind_of_model_answers() {
    let server = Server::start(|request| match request.path.as_str() {
        "/embeddings" => Reply::vectors(vec![vec![3.0, 4.0]; request.inputs().len()]),
        "/rerank" => Reply::scores(vec![0.5, 0.9]),
        _ => Reply::text("one two"),
    });
    let endpoint = Endpoint::new(Provider::OpenAi, "model").url(server.url());
    let embedder = RemoteEmbedder::connect(&endpoint, Arc::new(|_, _, _| {})).unwrap();
    assert_eq!(embedder.embed_passages(&["a", "b"]).unwrap(), [[0.6, 0.8]; 2]);
    let reranker = RemoteReranker::new(&endpoint, Arc::new(|_, _, _| {})).unwrap();
    assert_eq!(reranker.score("q", &["a", "b"]).unwrap()[0], 0.0);
    let prompt = Prompt { turns: &[], schema: None, params: &Default::default() };
    let mut deltas = Vec::new();
    let generator = RemoteGenerator::new(&endpoint).unwrap();
    generator.generate(&prompt, Some(&mut |delta| deltas.push(delta.to_owned()))).unwrap();
    assert_eq!(deltas, ["one ", "two"]);
}
