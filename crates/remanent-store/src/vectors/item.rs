//! An item, and the record that holds it. The record's key and bytes are stored format.

use std::fmt;

use remanent_json::JsonObject;
use ring::digest::{SHA256, digest};

use crate::{Error, Result};

/// A vector with its id, metadata and text.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct VectorItem {
    /// Any text. It is unique in the collection.
    pub id: String,
    /// Finite numbers, as many as every other vector in the collection has.
    pub vector: Vec<f32>,
    /// What a search can filter on.
    pub metadata: Option<JsonObject>,
    /// The text that the vector stands for.
    pub content: Option<String>,
}

impl VectorItem {
    /// A vector with no metadata or text.
    pub fn new(id: impl Into<String>, vector: Vec<f32>) -> Self {
        Self { id: id.into(), vector, metadata: None, content: None }
    }

    /// Sets the metadata.
    #[must_use]
    pub fn metadata(self, metadata: impl Into<JsonObject>) -> Self {
        Self { metadata: Some(metadata.into()), ..self }
    }

    /// Sets the text.
    #[must_use]
    pub fn content(self, content: impl Into<String>) -> Self {
        Self { content: Some(content.into()), ..self }
    }
}

impl fmt::Debug for VectorItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("VectorItem");
        fields.field("id", &self.id).field("dimension", &self.vector.len()).finish_non_exhaustive()
    }
}

/// A digest, which keeps the id out of the change log.
pub fn key(id: &str) -> Vec<u8> {
    digest(&SHA256, id.as_bytes()).as_ref()[..16].to_vec()
}

/// The dimension and the numbers, little-endian, then `[id, metadata, content]` as JSON.
pub fn encode(item: &VectorItem) -> Vec<u8> {
    let mut bytes = (item.vector.len() as u32).to_le_bytes().to_vec();
    bytes.extend(item.vector.iter().flat_map(|number| number.to_le_bytes()));
    // Text and JSON always serialise, and a vector takes every write.
    let _ = serde_json::to_writer(&mut bytes, &(&item.id, &item.metadata, &item.content));
    bytes
}

pub fn decode(bytes: &[u8]) -> Result<VectorItem> {
    let (vector, json) = split(bytes)?;
    let (id, metadata, content) = serde_json::from_slice(json).map_err(|_| damaged())?;
    Ok(VectorItem { id, vector, metadata, content })
}

/// The vector, and the JSON that a search seldom needs to parse.
pub fn split(bytes: &[u8]) -> Result<(Vec<f32>, &[u8])> {
    let (dimension, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    let length = (u32::from_le_bytes(*dimension) as usize).saturating_mul(4);
    let (numbers, json) = rest.split_at_checked(length).ok_or_else(damaged)?;
    Ok((numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(), json))
}

pub fn damaged() -> Error {
    Error::Corrupt("a damaged vector record".to_owned())
}
