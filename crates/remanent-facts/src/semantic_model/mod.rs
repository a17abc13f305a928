//! The uses of an embedding model: classifying clauses as lasting, measuring the similarity of
//! facts, and assigning topics.

mod probes;
mod quantised_vector;
mod weights;

use std::sync::{Arc, OnceLock};

use remanent_models::{Embedder, Result};

pub(crate) use quantised_vector::QuantisedVector;

use crate::Topic;
use crate::language::is_chinese;

/// The classifier's weight relative to the grammar. Regularisation leaves it underconfident.
const WEIGHT: f32 = 1.5;
/// The cap on the magnitude of the classifier's log-odds.
const MAX_ODDS: f32 = 4.0;
/// Below this similarity to the nearest topic, the grammar decides the topic.
const MIN_TOPIC_SIMILARITY: f32 = 0.28;

/// A logistic regression on one model's vectors, which predicts whether a clause is a lasting fact.
struct Classifier {
    model: &'static str,
    bias: f32,
    /// The weights' quantisation step.
    step: f32,
    weights: &'static [i8],
}

pub(crate) struct SemanticModel {
    embedder: Arc<dyn Embedder>,
    classifier: Option<&'static Classifier>,
    /// The model's cosine for unrelated sentences, and for paraphrases.
    scale: OnceLock<(f32, f32)>,
    topics: OnceLock<Vec<QuantisedVector>>,
}

impl SemanticModel {
    pub fn new(embedder: Arc<dyn Embedder>) -> Self {
        let info = embedder.info();
        let classifier = (weights::CLASSIFIERS.iter())
            .find(|known| known.model == info.name && known.weights.len() == info.dimensions);
        Self { embedder, classifier, scale: OnceLock::new(), topics: OnceLock::new() }
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        if texts.is_empty() { Ok(Vec::new()) } else { self.embedder.embed_passages(texts) }
    }

    pub fn supports_language(&self, text: &str) -> bool {
        self.embedder.info().multilingual
            || (!is_chinese(text) && remanent_text::is_mostly_latin(text))
    }

    /// Whether [`Self::lasting_odds`] can classify `text`.
    pub fn can_classify(&self, text: &str) -> bool {
        self.classifier.is_some() && self.supports_language(text)
    }

    /// The log-odds that a clause lasts, or zero for a model with no classifier fitted.
    pub fn lasting_odds(&self, text: &str, vector: &[f32]) -> f32 {
        let Some(classifier) = self.classifier.filter(|_| self.supports_language(text)) else {
            return 0.0;
        };
        let sum: f32 = classifier.weights.iter().zip(vector).map(|(&w, x)| f32::from(w) * x).sum();
        (WEIGHT * (sum * classifier.step + classifier.bias)).clamp(-MAX_ODDS, MAX_ODDS)
    }

    /// A cosine on a scale that is the same for every model: 0 if unrelated, 1 for a paraphrase.
    pub fn similarity(&self, a: &QuantisedVector, b: &QuantisedVector) -> Option<f32> {
        let &(unrelated, alike) = cached(&self.scale, || self.measure_scale())?;
        (alike > unrelated).then(|| (a.cosine(b) - unrelated) / (alike - unrelated))
    }

    pub fn topic(&self, embedding: &QuantisedVector) -> Option<Topic> {
        let topics =
            cached(&self.topics, || self.embeddings(&probes::TOPICS.map(|(_, text)| text)))?;
        let nearest = topics
            .iter()
            .zip(probes::TOPICS)
            .map(|(probe, (topic, _))| (embedding.cosine(probe), probe, topic));
        let (_, probe, topic) = nearest.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (self.similarity(embedding, probe)? >= MIN_TOPIC_SIMILARITY).then_some(topic)
    }

    fn embeddings(&self, texts: &[&str]) -> Option<Vec<QuantisedVector>> {
        Some(self.embed(texts).ok()?.iter().map(|vector| QuantisedVector::new(vector)).collect())
    }

    fn measure_scale(&self) -> Option<(f32, f32)> {
        let embeddings = self.embeddings(probes::PARAPHRASES.as_flattened())?;
        let pairs = embeddings.as_chunks::<2>().0;
        let (mut unrelated, mut alike) = (0.0, 0.0);
        for (row, [a, _]) in pairs.iter().enumerate() {
            for (column, [_, b]) in pairs.iter().enumerate() {
                *(if row == column { &mut alike } else { &mut unrelated }) += a.cosine(b);
            }
        }
        let count = pairs.len() as f32;
        Some((unrelated / (count * (count - 1.0)), alike / count))
    }
}

/// A failure is not cached, since a remote model may recover.
fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Option<T>) -> Option<&T> {
    cell.get().or_else(|| make().map(|value| cell.get_or_init(|| value)))
}
