//! What callers need of a model, wherever it runs.

use crate::Result;

/// Turns texts into vectors of unit length whose dot product measures how related they are.
pub trait Embedder: Send + Sync {
    /// Which model this is.
    fn info(&self) -> &EmbedderInfo;

    /// Embeds a question that someone is waiting on, ahead of any passages.
    fn embed_query(&self, text: &str) -> Result<Vec<f32>>;

    /// Embeds texts to be searched, in order. A text's vector does not depend on the others.
    fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;
}

/// The identity of an [`Embedder`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EmbedderInfo {
    /// The short name of a known model; otherwise the id or folder that it was loaded from.
    pub name: String,
    /// Vectors can be compared only if this is equal. It is the same in every release, on every
    /// machine, and wherever the model was loaded from.
    pub fingerprint: u64,
    /// The length of each vector.
    pub dimensions: usize,
    /// Whether the model knows languages besides English.
    pub multilingual: bool,
}

/// Judges how well passages answer a query by reading each together with it.
pub trait Reranker: Send + Sync {
    /// One raw logit for each passage, in order. Higher is better.
    fn score(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>>;
}
