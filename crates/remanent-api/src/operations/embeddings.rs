//! An OpenAI-compatible embeddings route.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::Method;
use remanent::internal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::route;
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::POST, "/v1/embeddings", "embed")
            .json(embed, "Embed texts with the server's model, as OpenAI's route does")
            .read_only()
            .slow(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Embed {
    input: Texts,
    /// The server's, or `default`. Another goes to the chat proxy's upstream, or else is an error.
    model: Option<String>,
    /// Default: `float`.
    encoding_format: Option<EncodingFormat>,
    /// If given it must be the model's.
    dimensions: Option<usize>,
    /// Ignored.
    #[serde(rename = "user")]
    _user: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a text or an array of texts")]
enum Texts {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum EncodingFormat {
    Float,
    Base64,
}

#[derive(Serialize, JsonSchema)]
struct Embeddings {
    /// Always `list`.
    object: &'static str,
    /// The model's name.
    model: String,
    data: Vec<Embedding>,
}

#[derive(Serialize, JsonSchema)]
struct Embedding {
    /// Always `embedding`.
    object: &'static str,
    /// The text's position.
    index: usize,
    embedding: EncodedVector,
}

/// Of unit length. In base64, it is little-endian 32-bit floats.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum EncodedVector {
    Float(Vec<f32>),
    Base64(String),
}

fn embed(api: &Api, input: Embed) -> Result<Embeddings> {
    let model = api.memory.embedding_model()?;
    if input.model.is_some_and(|asked| !internal::is_embedding_model(&api.memory, &asked)) {
        return Err(Error::invalid(format!("`model` must be {model} or `default` on this server")));
    }
    let vectors = match input.input {
        Texts::One(text) => api.memory.embed(&[text])?,
        Texts::Several(texts) => api.memory.embed(&texts)?,
    };
    if let Some(own) = vectors.first().map(Vec::len)
        && input.dimensions.is_some_and(|asked| asked != own)
    {
        return Err(Error::invalid(format!("`dimensions` must be {own} for {model}")));
    }
    let encode = |vector: Vec<f32>| match input.encoding_format {
        Some(EncodingFormat::Base64) => {
            let bytes: Vec<_> = vector.into_iter().flat_map(f32::to_le_bytes).collect();
            EncodedVector::Base64(STANDARD.encode(bytes))
        }
        _ => EncodedVector::Float(vector),
    };
    let data = vectors.into_iter().map(encode).enumerate();
    let data = data.map(|(index, embedding)| Embedding { object: "embedding", index, embedding });
    Ok(Embeddings { object: "list", model, data: data.collect() })
}
