//! Tells apart models that have one name, by the vector that each gives a fixed text.

use std::sync::Arc;

use parking_lot::Mutex;
use remanent_models::{Embedder, EmbedderInfo, Error, PROBE, Provider, RemoteEmbedder, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::config::Endpoint;

/// Other hardware or another batch moves a vector far less than this, and another model far more.
const MIN_COSINE: f64 = 0.98;

/// A model's vector for [`PROBE`], quantised.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Probe(Vec<i8>);

impl Probe {
    pub fn new(vector: &[f32]) -> Self {
        let largest = vector.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs()));
        Self(vector.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    /// Whether both are from the same model.
    pub fn matches(&self, other: &Self) -> bool {
        let dot = |a: &Self, b: &Self| -> f64 {
            a.0.iter().zip(&b.0).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
        };
        self.0.len() == other.0.len()
            && dot(self, other) >= MIN_COSINE * (dot(self, self) * dot(other, other)).sqrt()
    }

    /// A fingerprint for a model that the store does not know, from that of its name and settings.
    pub fn fingerprint(&self, named: u64) -> u64 {
        let values: Vec<_> = self.0.iter().map(|&value| value as u8).collect();
        let digest =
            Sha256::new().chain_update(named.to_le_bytes()).chain_update(values).finalize();
        digest[..8].iter().fold(0, |all, &it| all << 8 | u64::from(it))
    }
}

/// One of the models that a server has had. The probe goes in the same request as the texts, and the
/// call fails if another model answers.
#[derive(Clone)]
pub(super) struct ServerModel {
    server: Arc<RemoteEmbedder>,
    pub probe: Probe,
    /// What the server last answered, to this model or to another.
    latest: Arc<Mutex<Probe>>,
    /// Whether a query can share its request.
    probes_queries: bool,
}

impl ServerModel {
    pub fn new(server: RemoteEmbedder, endpoint: &Endpoint) -> Self {
        let probe = Probe::new(server.probe());
        Self {
            server: Arc::new(server),
            latest: Arc::new(Mutex::new(probe.clone())),
            probe,
            // Only Cohere embeds queries differently from passages.
            probes_queries: endpoint.provider != Provider::Cohere && endpoint.batch_size != Some(1),
        }
    }

    /// The model that the server now has, if it has been seen to have another.
    pub fn replacement(&self) -> Option<Self> {
        let latest = self.latest.lock();
        (!self.probe.matches(&latest)).then(|| Self { probe: latest.clone(), ..self.clone() })
    }

    /// Asks the server which model it has now.
    pub fn refresh(&self) -> Result<()> {
        self.embed_with_probe(&[]).map(drop)
    }

    /// The texts' vectors, unless they are another model's.
    fn embed_with_probe(&self, texts: &[&str]) -> Result<Option<Vec<Vec<f32>>>> {
        let mut vectors = self.server.embed_passages(&[texts, &[PROBE]].concat())?;
        let answer = Probe::new(&vectors.pop().unwrap_or_default());
        let is_own = self.probe.matches(&answer);
        *self.latest.lock() = answer;
        Ok(is_own.then_some(vectors))
    }
}

impl Embedder for ServerModel {
    fn info(&self) -> &EmbedderInfo {
        self.server.info()
    }

    fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        if !self.probes_queries {
            return self.server.embed_query(text);
        }
        Ok(self.embed_passages(&[text])?.concat())
    }

    fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        self.embed_with_probe(texts)?.ok_or_else(|| Error::Endpoint {
            reason: format!(
                "another model now answers to the name {}: run `remanent reindex` to move to it",
                self.info().name
            ),
        })
    }
}
