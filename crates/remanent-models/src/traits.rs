//! What callers need of a model, wherever it runs.

use serde_json::{Map, Value};

use crate::Result;

/// Turns texts into vectors of unit length whose dot product measures how related they are.
pub trait Embedder: Send + Sync {
    /// Which model this is.
    fn info(&self) -> &EmbedderInfo;

    /// Fails if the model's files are damaged. Call it before keeping any vector: the first call
    /// may read every file, which loading does not.
    fn verify(&self) -> Result<()> {
        Ok(())
    }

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

/// A language model.
pub trait Generator: Send + Sync {
    /// Writes the next turn. With `on_delta`, each piece of the text is passed on as it arrives,
    /// and a failure after the first piece is not retried.
    fn generate(
        &self,
        prompt: &Prompt<'_>,
        on_delta: Option<&mut dyn FnMut(&str)>,
    ) -> Result<Generated>;
}

/// What a [`Generator`] is asked.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    /// The conversation so far.
    pub turns: &'a [Turn],
    /// A JSON Schema for the reply, named by its `title`. Not every server enforces it, so read
    /// the reply with [`json_in_reply`](crate::json_in_reply) and check it.
    pub schema: Option<&'a Value>,
    /// Parameters for the provider, which take precedence over the endpoint's.
    pub params: &'a Map<String, Value>,
}

/// One message of a [`Prompt`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// `"system"`, `"user"` or `"assistant"`.
    pub role: &'static str,
    /// What is said.
    pub text: String,
}

/// What a [`Generator`] wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Generated {
    /// The reply, without any reasoning that the server sent in a field of its own.
    pub text: String,
    /// Whether a token limit ended the reply.
    pub cut_off: bool,
    /// What it cost.
    pub usage: Usage,
}

/// Tokens as the server counted them, or zero if it gave no count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Tokens read.
    pub input_tokens: u64,
    /// Tokens written, reasoning included.
    pub output_tokens: u64,
}
