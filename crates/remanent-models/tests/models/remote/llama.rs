use remanent_models::{Embedder, RemoteEmbedder, json_in_reply};
use remanent_testkit::scripted::LlamaServer;

use super::*;

#[test]
fn llama_cpp_generates_streams_follows_a_schema_and_embeds() {
    let Some(server) = LlamaServer::start() else { return };
    let endpoint = Endpoint::new(Provider::OpenAi, "smollm2").url(server.url());
    let limited =
        |tokens| generator(endpoint.clone().param("temperature", 0).param("max_tokens", tokens));
    let (model, question) = (limited(32), "What is the capital of France?");

    let whole = ask(&model, question, None).unwrap();
    assert!(whole.text.contains("Paris") && whole.usage.input_tokens > 0, "{whole:?}");

    let (deltas, streamed) = stream(&limited(4), question);
    let streamed = streamed.unwrap();
    assert!(deltas.len() > 1 && deltas.concat() == streamed.text, "{deltas:?}");
    assert_eq!((streamed.cut_off, streamed.usage.output_tokens), (true, 4));

    let reply = ask(&model, "What colour is grass?", Some(&colour_schema())).unwrap();
    let answer = json_in_reply(&reply.text).expect(&reply.text);
    assert!([json!({"colour": "red"}), json!({"colour": "green"})].contains(&answer), "{answer}");

    // This prompt is longer than one of the server's batches.
    let reply = ask(&limited(2), &"1".repeat(520), Some(&colour_schema())).unwrap();
    assert!(reply.cut_off && json_in_reply(&reply.text).is_none(), "{reply:?}");

    let error = ask(&model, &"1".repeat(9000), None).unwrap_err();
    assert!(!error.is_outage() && error.to_string().contains("too large"), "{error}");

    // Each digit is a token, so the last text is more than the server takes at once.
    let embedder = RemoteEmbedder::connect(&endpoint, unwatched()).unwrap();
    let texts = ["The ferry leaves at noon.", "", &"1".repeat(520)];
    let vectors = embedder.embed_passages(&texts).unwrap();
    let query = embedder.embed_query(texts[0]).unwrap();
    let cosine = |i: usize| vectors[i].iter().zip(&query).map(|(a, b)| a * b).sum::<f32>();
    assert_eq!(embedder.info().dimensions, 576);
    assert!(cosine(0) > 0.99 && cosine(1) < cosine(0) && cosine(2) < cosine(0));
}
