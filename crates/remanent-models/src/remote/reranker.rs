//! Reranking on a server.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, Value, json};

use super::batch::{Limits, in_order, not_blank};
use super::transport::{Client, Failure};
use super::usage::metered;
use super::{Endpoint, OnCall, Provider};
use crate::{Reranker, Result};

/// DashScope reads no more tokens of a text, and no other reranker reads many more.
const LONGEST_TEXT: usize = 16_000;
/// Keeps the logits of 0 and 1 finite.
const LEAST_PROBABILITY: f64 = 1e-12;

/// A reranking model on a server.
pub struct RemoteReranker {
    client: Client,
    shape: Shape,
    body: Map<String, Value>,
    limits: Limits,
    /// Servers do not say what their scores are: one outside 0 to 1 shows that they are logits.
    gives_logits: AtomicBool,
    on_call: OnCall,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Cohere's, which most servers follow.
    Common,
    /// DashScope's own, with `input`, `parameters` and `output`.
    Nested,
    Tei,
}

impl RemoteReranker {
    /// Checks the settings, without calling the server.
    pub fn new(endpoint: &Endpoint, on_call: OnCall) -> Result<Self> {
        let (shape, path, usual, most, bytes) = match endpoint.provider {
            Provider::OpenAi | Provider::Cohere | Provider::Jina => {
                (Shape::Common, "/rerank", 1000, 1000, 1_000_000)
            }
            Provider::DashScope if endpoint.model.starts_with("qwen3-rerank") => {
                (Shape::Common, "/compatible-api/v1/reranks", 500, 500, 120_000)
            }
            Provider::DashScope => {
                (Shape::Nested, "/api/v1/services/rerank/text-rerank/text-rerank", 500, 500, 30_000)
            }
            // Its batch limit is a setting of the server.
            Provider::Tei => (Shape::Tei, "/rerank", 32, 1000, 1_000_000),
            Provider::Dummy => return Err(endpoint.cannot("rerank")),
        };
        Ok(Self {
            client: Client::new(endpoint, path)?,
            shape,
            body: if shape == Shape::Tei { endpoint.params.clone() } else { endpoint.body()? },
            limits: Limits::new(endpoint, usual, most, bytes)?,
            gives_logits: AtomicBool::new(false),
            on_call,
        })
    }

    fn request(&self, query: &str, passages: &[&str]) -> Result<Vec<f64>, Failure> {
        let mut body = self.body.clone();
        let (list, score) = match self.shape {
            Shape::Common => {
                body.insert("query".into(), query.into());
                body.insert("documents".into(), passages.into());
                body.insert("top_n".into(), passages.len().into());
                ("/results", "relevance_score")
            }
            Shape::Nested => {
                let mut parameters = std::mem::take(&mut body);
                body.extend(parameters.remove_entry("model"));
                parameters.insert("top_n".into(), passages.len().into());
                body.insert("input".into(), json!({"query": query, "documents": passages}));
                body.insert("parameters".into(), parameters.into());
                ("/output/results", "relevance_score")
            }
            Shape::Tei => {
                body.insert("query".into(), query.into());
                body.insert("texts".into(), passages.into());
                body.entry("truncate").or_insert(true.into());
                ("", "score")
            }
        };
        // Some servers send the passages back, escaped.
        let limit =
            (1 << 20) + passages.iter().map(|text| 256 + 6 * text.len() as u64).sum::<u64>();
        metered(&self.client, &self.on_call, body, limit, |reply| {
            let items = in_order(reply.pointer(list).unwrap_or_default(), passages.len())?;
            let read = |item: &Value| {
                item.get("index")?;
                item[score].as_f64().filter(|&score| (score as f32).is_finite())
            };
            let scores = items.into_iter().map(read).collect::<Option<_>>();
            scores.ok_or_else(|| Failure::reply("a result has no index or no finite score"))
        })
    }
}

impl Reranker for RemoteReranker {
    fn score(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>> {
        let query = sendable(query);
        let passages: Vec<_> = passages.iter().map(|passage| sendable(passage)).collect();
        let mut scores = Vec::with_capacity(passages.len());
        // The query is read, and counted, once with each passage.
        for batch in self.limits.batches(&passages, |passage| query.len() + passage.len()) {
            scores.extend(self.request(query, batch).map_err(|fault| self.client.error(fault))?);
        }
        let outside = scores.iter().any(|score| !(0.0..=1.0).contains(score));
        let are_logits = self.gives_logits.fetch_or(outside, Ordering::Relaxed) || outside;
        Ok(scores.into_iter().map(|s| if are_logits { s } else { logit(s) } as f32).collect())
    }
}

fn sendable(text: &str) -> &str {
    not_blank(&text[..text.floor_char_boundary(LONGEST_TEXT)])
}

fn logit(probability: f64) -> f64 {
    let probability = probability.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
    (probability / (1.0 - probability)).ln()
}
