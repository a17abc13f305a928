//! Remote models, against servers that the tests start.

mod embedding;
mod failures;
mod generation;
mod llama;
mod reranking;
mod settings;
mod streaming;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use remanent_models::{
    Endpoint, Generated, Generator, OnCall, Prompt, Provider, RemoteGenerator, Result, Turn,
};
use remanent_testkit::scripted::{Reply, Server};
use serde_json::{Value, json};

fn endpoint(provider: Provider, model: &str, server: &Server) -> Endpoint {
    Endpoint::new(provider, model).url(server.url()).retry_interval(Duration::ZERO)
}

fn openai(server: &Server) -> Endpoint {
    endpoint(Provider::OpenAi, "tiny", server)
}

fn generator(endpoint: Endpoint) -> RemoteGenerator {
    RemoteGenerator::new(&endpoint).unwrap()
}

/// A server that gives these replies in turn, and the last one from then on.
fn answering<const N: usize>(replies: [Reply; N]) -> Server {
    Server::start(move |request| replies[request.number.min(N) - 1].clone())
}

fn refusal(status: u16, code: &str, message: &str) -> Reply {
    Reply::json(status, json!({"error": {"code": code, "message": message}}))
}

fn user(text: &str) -> [Turn; 1] {
    [Turn { role: "user", text: text.into() }]
}

fn ask(model: &RemoteGenerator, text: &str, schema: Option<&Value>) -> Result<Generated> {
    model.generate(&Prompt { turns: &user(text), schema, params: &Default::default() }, None)
}

fn stream(model: &RemoteGenerator, text: &str) -> (Vec<String>, Result<Generated>) {
    let prompt = Prompt { turns: &user(text), schema: None, params: &Default::default() };
    let mut deltas = Vec::new();
    let result = model.generate(&prompt, Some(&mut |delta| deltas.push(delta.to_owned())));
    (deltas, result)
}

fn colour_schema() -> Value {
    json!({
        "title": "colour",
        "type": "object",
        "properties": {"colour": {"type": "string", "enum": ["red", "green"]}},
        "required": ["colour"],
        "additionalProperties": false,
    })
}

/// The input tokens and the success of each call.
#[derive(Default)]
struct Monitor(Arc<Mutex<Vec<(u64, bool)>>>);

impl Monitor {
    fn hook(&self) -> OnCall {
        let calls = Arc::clone(&self.0);
        Arc::new(move |usage, _, ok| calls.lock().unwrap().push((usage.input_tokens, ok)))
    }

    fn calls(&self) -> Vec<(u64, bool)> {
        self.0.lock().unwrap().clone()
    }
}

fn unwatched() -> OnCall {
    Monitor::default().hook()
}

fn batch_sizes(server: &Server) -> Vec<usize> {
    server.requests().iter().map(|request| request.inputs().len()).collect()
}
