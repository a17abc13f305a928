//! Models that the Python package registers, in place of those on servers.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use remanent_models::{
    Embedder, EmbedderInfo, Generated, Generator, OnCall, PROBE, Prompt, Reranker, Usage,
};
use sha2::{Digest, Sha256};

use crate::config::Endpoint;

type Failure = Box<dyn std::error::Error + Send + Sync>;

const TEXTS_PER_CALL: usize = 64;
/// Keeps the logits of 0 and 1 finite.
const MIN_PROBABILITY: f32 = 1e-6;

/// A model to register with [`with_model`](crate::internal::with_model). Implement what it can do.
///
/// An error's text may be stored with the work that failed, so keep what users said out of it.
pub trait CustomModel: Send + Sync {
    /// Generates the next turn, and passes each piece of it to `on_delta` if there is one.
    fn generate(
        &self,
        _prompt: &Prompt<'_>,
        _on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated, Failure> {
        Err("it does not generate text".into())
    }

    /// A vector for each text. A store tells models apart by their name and one text's vector.
    fn embed(&self, _texts: &[&str]) -> Result<Vec<Vec<f32>>, Failure> {
        Err("it does not embed".into())
    }

    /// How well each text answers the query: from 0 to 1, or else as logits.
    fn rank(&self, _query: &str, _texts: &[&str]) -> Result<Vec<f32>, Failure> {
        Err("it does not rank".into())
    }
}

/// By the name that an endpoint gives as its `model`.
pub(crate) type CustomModels = HashMap<String, Arc<dyn CustomModel>>;

/// Adapts a [`CustomModel`] to the model traits, and validates its answers.
pub(crate) struct Custom {
    model: Arc<dyn CustomModel>,
    info: EmbedderInfo,
    on_call: Option<OnCall>,
    gives_logits: AtomicBool,
}

impl Custom {
    /// The model that is registered under the name that `endpoint` gives.
    pub fn at(endpoint: &Endpoint, models: &CustomModels) -> Option<Self> {
        let (model, name) = (models.get(&endpoint.model)?, endpoint.model.clone());
        Some(Self {
            model: Arc::clone(model),
            info: EmbedderInfo { name, fingerprint: 0, dimensions: 0, multilingual: true },
            on_call: None,
            gives_logits: AtomicBool::new(false),
        })
    }

    pub fn metered(self, on_call: OnCall) -> Self {
        Self { on_call: Some(on_call), ..self }
    }

    /// Embeds one short text, to learn the length of its vectors, and returns that vector too.
    pub fn probed(mut self) -> remanent_models::Result<(Self, Vec<f32>)> {
        let probe = self.embed_query(PROBE)?;
        self.info.dimensions = probe.len();
        // Stores keep this beside their vectors.
        let digest = Sha256::digest(format!("custom:{}:{}", self.info.dimensions, self.info.name));
        self.info.fingerprint = digest[..8].iter().fold(0, |all, &it| all << 8 | u64::from(it));
        Ok((self, probe))
    }

    /// Calls the model, records the cost, and checks that it returned `count` answers.
    fn call<T>(
        &self,
        count: usize,
        call: impl FnOnce() -> Result<Vec<T>, Failure>,
    ) -> remanent_models::Result<Vec<T>> {
        let start = Instant::now();
        let answers = call().and_then(|answers| match answers.len() {
            given if given == count => Ok(answers),
            given => Err(format!("it gave {given} answers for {count} texts").into()),
        });
        if let Some(on_call) = &self.on_call {
            on_call(Usage::default(), start.elapsed(), answers.is_ok());
        }
        answers.map_err(|cause| self.fault(cause))
    }

    fn normalise(&self, mut vector: Vec<f32>) -> Result<Vec<f32>, Failure> {
        let (length, known) = (vector.len(), self.info.dimensions);
        if known != 0 && length != known {
            return Err(format!("a vector has {length} dimensions instead of {known}").into());
        }
        let norm = vector.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
        if !norm.is_normal() {
            return Err("a vector is empty, all zeros or not finite".into());
        }
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) / norm) as f32);
        Ok(vector)
    }

    fn fault(&self, cause: Failure) -> remanent_models::Error {
        let path = format!("the model `{}`", self.info.name).into();
        remanent_models::Error::Invalid { path, reason: cause.to_string() }
    }
}

impl Generator for Custom {
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> remanent_models::Result<Generated> {
        self.model.generate(prompt, on_delta).map_err(|cause| self.fault(cause))
    }
}

impl Embedder for Custom {
    fn info(&self) -> &EmbedderInfo {
        &self.info
    }

    fn embed_query(&self, text: &str) -> remanent_models::Result<Vec<f32>> {
        Ok(self.embed_passages(&[text])?.concat())
    }

    fn embed_passages(&self, texts: &[&str]) -> remanent_models::Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for texts in texts.chunks(TEXTS_PER_CALL) {
            let embed =
                || self.model.embed(texts)?.into_iter().map(|it| self.normalise(it)).collect();
            vectors.extend(self.call(texts.len(), embed)?);
        }
        Ok(vectors)
    }
}

impl Reranker for Custom {
    fn score(&self, query: &str, passages: &[&str]) -> remanent_models::Result<Vec<f32>> {
        if passages.is_empty() {
            return Ok(Vec::new());
        }
        let scores = self.call(passages.len(), || match self.model.rank(query, passages)? {
            scores if scores.iter().all(|score| score.is_finite()) => Ok(scores),
            _ => Err("a score is not finite".into()),
        })?;
        let outside = scores.iter().any(|score| !(0.0..=1.0).contains(score));
        if self.gives_logits.fetch_or(outside, Ordering::Relaxed) || outside {
            return Ok(scores);
        }
        let bounded = scores.iter().map(|it| it.clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY));
        Ok(bounded.map(|probability| (probability / (1.0 - probability)).ln()).collect())
    }
}
