//! What a scripted server answers.

use std::time::Duration;

use serde_json::{Value, json};

use super::request::{Request, text};

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

/// An answer of a [`Server`](super::Server). Its usage counts each word as a token.
#[derive(Clone, Debug)]
pub struct Reply {
    content: Content,
    headers: String,
    pub(super) delay: Duration,
    /// How long the connection stays open, and silent, after the last byte.
    pub(super) stall: Duration,
}

#[derive(Clone, Debug)]
enum Content {
    /// The reason for finishing is `None` if the reply breaks off.
    Text(String, Option<&'static str>),
    Vectors(Vec<Vec<f32>>),
    Scores(Vec<f32>),
    Body(u16, &'static str, Vec<u8>),
    Raw(Vec<u8>),
}

impl Reply {
    fn new(content: Content) -> Self {
        Self { content, headers: String::new(), delay: Duration::ZERO, stall: Duration::ZERO }
    }

    /// A chat completion: whole, or word by word if a stream was asked for.
    pub fn text(text: impl ToString) -> Self {
        Self::new(Content::Text(text.to_string(), Some("stop")))
    }

    /// A chat completion that ran into the token limit.
    pub fn cut_off(text: impl ToString) -> Self {
        Self::new(Content::Text(text.to_string(), Some("length")))
    }

    /// A chat completion whose connection is lost after this text.
    pub fn broken_off(text: impl ToString) -> Self {
        Self::new(Content::Text(text.to_string(), None))
    }

    /// Embeddings, in OpenAI's shape.
    pub fn vectors(vectors: Vec<Vec<f32>>) -> Self {
        Self::new(Content::Vectors(vectors))
    }

    /// A score for each passage, sent best first in the shape that fits the request.
    pub fn scores(scores: Vec<f32>) -> Self {
        Self::new(Content::Scores(scores))
    }

    /// Any JSON.
    pub fn json(status: u16, body: Value) -> Self {
        Self::new(Content::Body(status, JSON, body.to_string().into()))
    }

    /// An error with this status.
    pub fn status(status: u16) -> Self {
        Self::json(status, json!({"error": {"message": "as scripted", "type": "scripted_error"}}))
    }

    /// A successful event stream with exactly this body.
    pub fn events(body: impl Into<Vec<u8>>) -> Self {
        Self::new(Content::Body(200, EVENTS, body.into()))
    }

    /// Exactly these bytes, in place of the status line, headers and body.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Content::Raw(bytes.into()))
    }

    /// Closes the connection without replying.
    pub fn hang_up() -> Self {
        Self::raw([])
    }

    /// Adds a header.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    /// Waits before answering, unless the server stops first.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Keeps the connection open after the last byte, unless the server stops first.
    pub fn then_stall(self, stall: Duration) -> Self {
        Self { stall, ..self }
    }

    pub(super) fn into_bytes(self, request: &Request) -> Vec<u8> {
        let is_broken = matches!(self.content, Content::Text(_, None));
        let (status, kind, body) = match self.content {
            Content::Raw(bytes) => return bytes,
            Content::Body(status, kind, body) => (status, kind, body),
            Content::Text(text, ending) if request.body["stream"] == true => {
                (200, EVENTS, stream(request, &text, ending).into())
            }
            Content::Text(text, ending) => {
                let message = json!({"role": "assistant", "content": text});
                let choice = json!({"index": 0, "message": message, "finish_reason": ending});
                let reply = json!({"choices": [choice], "usage": usage(request, &text)});
                (200, JSON, reply.to_string().into())
            }
            Content::Vectors(vectors) => {
                let item = |(index, vector)| json!({"index": index, "embedding": vector});
                let data: Vec<_> = vectors.into_iter().enumerate().map(item).collect();
                (200, JSON, json!({"data": data, "usage": usage(request, "")}).to_string().into())
            }
            Content::Scores(scores) => (200, JSON, ranking(request, scores).to_string().into()),
        };
        let (length, headers) = (body.len() + usize::from(is_broken), self.headers);
        let head = format!(
            "HTTP/1.1 {status} Scripted\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\nconnection: close\r\n{headers}\r\n"
        );
        [head.into_bytes(), body].concat()
    }
}

fn stream(request: &Request, text: &str, ending: Option<&str>) -> String {
    let chunk = |delta: Value, ending: Option<&str>| {
        json!({"choices": [{"index": 0, "delta": delta, "finish_reason": ending}]}).to_string()
    };
    let mut events = vec![chunk(json!({"role": "assistant", "content": ""}), None)];
    events.extend(text.split_inclusive(' ').map(|word| chunk(json!({"content": word}), None)));
    if ending.is_some() {
        events.push(chunk(json!({}), ending));
        if request.body["stream_options"]["include_usage"] == true {
            events.push(json!({"choices": [], "usage": usage(request, text)}).to_string());
        }
        events.push("[DONE]".into());
    }
    events.iter().map(|data| format!("data: {data}\n\n")).collect()
}

fn ranking(request: &Request, scores: Vec<f32>) -> Value {
    let mut ranked: Vec<_> = scores.into_iter().enumerate().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let results = |name: &str| -> Value {
        ranked.iter().map(|(index, score)| json!({"index": index, name: score})).collect()
    };
    let usage = json!({"total_tokens": usage(request, "")["total_tokens"]});
    if request.body["texts"].is_array() {
        results("score")
    } else if request.body["input"].is_object() {
        json!({"output": {"results": results("relevance_score")}, "usage": usage})
    } else {
        json!({"results": results("relevance_score"), "usage": usage})
    }
}

fn usage(request: &Request, output: &str) -> Value {
    let texts = request.turns().iter().map(|turn| text(Some(turn))).chain(request.inputs());
    let input = texts.flat_map(str::split_whitespace).count();
    let output = output.split_whitespace().count();
    json!({"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output})
}
