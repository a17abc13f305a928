//! Embedding on a server.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::batch::{Limits, in_order, not_blank};
use super::transport::{Client, Failure};
use super::usage::metered;
use super::{Endpoint, OnCall, Provider};
use crate::digest::Digest;
use crate::{Embedder, EmbedderInfo, Result};

/// The text that shows which model a server has. Stores keep its vector, so it cannot change.
pub const PROBE: &str = "How long is a vector?";
const MOST_DIMENSIONS: usize = 16_384;
/// Room for a number that is written in full on an indented line.
const BYTES_PER_NUMBER: usize = 48;
/// A text this short is not the reason why a request is too large.
const SHORTEST_WINDOW: usize = 128;
/// Parameters that leave vectors as they are. The dimensions are counted as measured.
const NOT_IN_FINGERPRINT: [&str; 4] = ["dimensions", "encoding_format", "keep_alive", "user"];

/// An embedding model on a server.
///
/// Text that is too long for the model is cut into windows, whose vectors are averaged.
pub struct RemoteEmbedder {
    info: EmbedderInfo,
    client: Client,
    provider: Provider,
    body: Map<String, Value>,
    limits: Limits,
    /// The most bytes in one input.
    window: usize,
    on_call: OnCall,
    probe: Vec<f32>,
}

#[derive(Clone, Copy)]
enum Purpose {
    Query,
    Passage,
}

impl RemoteEmbedder {
    /// Embeds [`PROBE`], to learn the length of the model's vectors.
    pub fn connect(endpoint: &Endpoint, on_call: OnCall) -> Result<Self> {
        const DASHSCOPE: &str = "/compatible-mode/v1/embeddings";
        let is_early = matches!(&*endpoint.model, "text-embedding-v1" | "text-embedding-v2");
        let (path, usual, most, window) = match endpoint.provider {
            // Gemini speaks OpenAI's protocol, and takes no more than 100.
            Provider::OpenAi => ("/embeddings", 100, 2048, 8000),
            Provider::Jina => ("/embeddings", 128, 2048, 8000),
            Provider::DashScope if is_early => (DASHSCOPE, 25, 25, 2000),
            Provider::DashScope => (DASHSCOPE, 10, 10, 8000),
            Provider::Cohere => ("/embed", 96, 96, 2000),
            // Its batch limit is a setting of the server.
            Provider::Tei => ("/v1/embeddings", 32, 2048, 2000),
            Provider::Dummy => return Err(endpoint.cannot("embed")),
        };
        let name = endpoint.model.clone();
        let mut embedder = Self {
            info: EmbedderInfo { name, fingerprint: 0, dimensions: 0, multilingual: true },
            client: Client::new(endpoint, path)?,
            provider: endpoint.provider,
            body: endpoint.body()?,
            limits: Limits::new(endpoint, usual, most, 300_000)?,
            window,
            on_call,
            probe: Vec::new(),
        };
        embedder.probe = embedder.embed_passages(&[PROBE])?.concat();
        let dimensions = embedder.probe.len();
        embedder.info.dimensions = dimensions;
        embedder.info.fingerprint = fingerprint(endpoint, dimensions);
        Ok(embedder)
    }

    /// The vector that [`PROBE`] had on connecting.
    pub fn probe(&self) -> &[f32] {
        &self.probe
    }

    fn embed(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Vec<f32>>> {
        let windows: Vec<_> = texts.iter().map(|text| windows(text, self.window)).collect();
        let inputs = windows.concat();
        let mut vectors = Vec::with_capacity(inputs.len());
        for batch in self.limits.batches(&inputs, str::len) {
            vectors.extend(self.fit(batch, purpose).map_err(|failure| self.client.error(failure))?);
        }
        let mut vectors = vectors.into_iter();
        Ok(windows.iter().map(|windows| mean(vectors.by_ref().take(windows.len()))).collect())
    }

    /// Halves a batch, and then a text, for as long as the server finds it too large.
    fn fit(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Vec<f32>>, Failure> {
        match (self.request(texts, purpose), texts) {
            (Err(failure), [_, _, ..]) if failure.is_too_large() => {
                let (front, back) = texts.split_at(texts.len() / 2);
                Ok([self.fit(front, purpose)?, self.fit(back, purpose)?].concat())
            }
            (Err(failure), [text]) if failure.is_too_large() && text.len() > SHORTEST_WINDOW => {
                Ok(vec![mean(self.fit(&windows(text, text.len() - 1), purpose)?)])
            }
            (result, _) => result,
        }
    }

    fn request(&self, texts: &[&str], purpose: Purpose) -> Result<Vec<Vec<f32>>, Failure> {
        let mut body = self.body.clone();
        let list = if self.provider == Provider::Cohere {
            body.insert("texts".into(), texts.into());
            body.insert("embedding_types".into(), json!(["float"]));
            body.entry("input_type").or_insert(match purpose {
                Purpose::Query => "search_query".into(),
                Purpose::Passage => "search_document".into(),
            });
            "/embeddings/float"
        } else {
            body.insert("input".into(), texts.into());
            "/data"
        };
        // Zero until the probe is answered.
        let known = Some(self.info.dimensions).filter(|&dimensions| dimensions > 0);
        let limit = (1 << 20) + texts.len() * known.unwrap_or(MOST_DIMENSIONS) * BYTES_PER_NUMBER;
        metered(&self.client, &self.on_call, body, limit as u64, |reply| {
            let items = in_order(reply.pointer(list).unwrap_or_default(), texts.len())?;
            items.iter().map(|item| vector(item.get("embedding").unwrap_or(item), known)).collect()
        })
    }
}

impl Embedder for RemoteEmbedder {
    fn info(&self) -> &EmbedderInfo {
        &self.info
    }

    fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        Ok(self.embed(&[text], Purpose::Query)?.concat())
    }

    fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(texts, Purpose::Passage)
    }
}

/// Cuts a text into pieces of about even length and at most `most` bytes, at spaces if it can.
fn windows(text: &str, most: usize) -> Vec<&str> {
    let (mut rest, mut windows) = (text, Vec::new());
    while rest.len() > most {
        let even = rest.floor_char_boundary(rest.len().div_ceil(rest.len().div_ceil(most)));
        let space = rest[..even].rfind(char::is_whitespace).filter(|&at| at > even - even / 8);
        let (window, after) = rest.split_at(space.unwrap_or(even));
        windows.push(not_blank(window));
        rest = after;
    }
    windows.push(not_blank(rest));
    windows
}

/// Reads a list of numbers, or the base64 of their bytes, as a unit vector.
fn vector(value: &Value, dimensions: Option<usize>) -> Result<Vec<f32>, Failure> {
    let numbers: Option<Vec<f32>> = match value {
        Value::Array(numbers) => numbers.iter().map(|n| Some(n.as_f64()? as f32)).collect(),
        Value::String(text) => STANDARD.decode(text).ok().and_then(|bytes| {
            bytes.chunks(4).map(|bytes| Some(f32::from_le_bytes(bytes.try_into().ok()?))).collect()
        }),
        _ => None,
    };
    let numbers = numbers
        .filter(|numbers| numbers.iter().all(|number| number.is_finite()))
        .ok_or_else(|| Failure::reply("a vector is not a list of finite numbers"))?;
    let length = numbers.len();
    match dimensions {
        Some(known) if known != length => {
            Err(Failure::reply(format!("a vector has {length} dimensions instead of {known}")))
        }
        _ if length > MOST_DIMENSIONS => {
            Err(Failure::reply(format!("a vector has more than {MOST_DIMENSIONS} dimensions")))
        }
        _ => unit(numbers).ok_or_else(|| Failure::reply("a vector is empty or all zeros")),
    }
}

fn unit(mut vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
    (length > 0.0).then_some(vector)
}

/// The direction of the mean of unit vectors, or the first of them if they cancel out.
fn mean(vectors: impl IntoIterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut vectors = vectors.into_iter();
    let first = vectors.next().unwrap_or_default();
    let sum = vectors.fold(first.clone(), |mut sum, vector| {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
        sum
    });
    unit(sum).unwrap_or(first)
}

/// Stores keep this beside their vectors: any change here makes every user reindex.
fn fingerprint(endpoint: &Endpoint, dimensions: usize) -> u64 {
    let mut params = endpoint.params.clone();
    params.retain(|name, _| !NOT_IN_FINGERPRINT.contains(&name.as_str()));
    let mut identity = json!(["remote", endpoint.model, dimensions, params]);
    identity.sort_all_objects();
    let mut digest = Digest::new();
    digest.bytes(identity.to_string().as_bytes());
    digest.finish()
}
