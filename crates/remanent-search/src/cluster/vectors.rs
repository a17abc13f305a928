//! Vector storage and search: each server's native kNN field, or a script that works on both.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::embedding::largest_magnitude;
use crate::{Distance, Embedding};

/// Painless aborts a script after a million loop iterations.
const MAX_VALUES: usize = 768_000;
/// The limit of both servers on `k`, `num_candidates` and `size`.
pub(super) const MAX_HITS: usize = 10_000;
/// The offset that encodes each quantised value of the query as a character.
const CHARACTER_ZERO: i32 = 0x180;

/// Scores a document by the best dot product of its passages. The query is a string, which is far
/// faster to read than a list of boxed numbers. Each passage is stored as its scale (a
/// little-endian float), then one byte per dimension.
const SCRIPT: &str = "\
    def held = doc[params.field].value; byte[] bytes = held.bytes; \
    String query = params.query; int size = query.length(); int zero = params.zero; \
    int end = held.offset + held.length; double step = params.step; double best = -1; \
    for (int at = held.offset; at + 4 + size <= end; at += 4 + size) { \
      int bits = (bytes[at] & 255) | (bytes[at + 1] & 255) << 8 \
        | (bytes[at + 2] & 255) << 16 | bytes[at + 3] << 24; \
      int dot = 0; \
      for (int i = 0; i < size; i++) { dot += bytes[at + 4 + i] * ((int) query.charAt(i) - zero); } \
      best = Math.max(best, dot * step * Float.intBitsToFloat(bits)); \
    } \
    return 1 + best;";

/// How one model's vectors are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    /// Elasticsearch's `dense_vector`.
    Dense,
    /// The `knn_vector` of OpenSearch's plug-in.
    Knn,
    Binary,
}

/// Each model has a field of its own, so two models' vectors are never compared.
pub(super) fn field(model: u64) -> String {
    format!("vectors_{model:016x}")
}

impl Storage {
    pub fn of(mapping: &Value) -> Option<Self> {
        match mapping["properties"]["values"]["type"].as_str().or(mapping["type"].as_str())? {
            "dense_vector" => Some(Self::Dense),
            "knn_vector" => Some(Self::Knn),
            "binary" => Some(Self::Binary),
            _ => None,
        }
    }

    pub fn mapping(self, dimensions: usize, distance: Distance) -> Value {
        let (similarity, space) = match distance {
            Distance::Cosine => ("cosine", "cosinesimil"),
            Distance::DotProduct => ("dot_product", "innerproduct"),
            Distance::Euclidean => ("l2_norm", "l2"),
        };
        let values = match self {
            Self::Binary => return json!({ "type": "binary", "doc_values": true }),
            // The options are explicit, since the default in 9.1 keeps only one bit per dimension.
            Self::Dense => json!({
                "type": "dense_vector",
                "dims": dimensions,
                "index": true,
                "similarity": similarity,
                "index_options": { "type": "hnsw", "m": 16, "ef_construction": 100 },
            }),
            // Lucene is the only engine that supports every distance and filters during the search.
            Self::Knn => json!({
                "type": "knn_vector",
                "dimension": dimensions,
                "method": { "name": "hnsw", "engine": "lucene", "space_type": space },
            }),
        };
        json!({ "type": "nested", "properties": { "values": values } })
    }

    pub fn value(self, passages: &[Embedding]) -> Value {
        let dimensions = passages.first().map_or(1, |first| first.values.len().max(1));
        let passages = passages.iter().take(MAX_VALUES / dimensions);
        if self == Self::Binary {
            let bytes = passages.flat_map(|passage| {
                let values = passage.values.iter().map(|value| value.cast_unsigned());
                passage.scale.to_le_bytes().into_iter().chain(values)
            });
            return STANDARD.encode(Vec::from_iter(bytes)).into();
        }
        let units = passages.filter_map(|it| unit(it.values.iter().map(|&value| value.into())));
        units.map(|values| json!({ "values": values })).collect()
    }

    /// Builds a search for the `count` nearest documents that pass `filters`.
    pub fn search(
        self,
        model: u64,
        query: &[f32],
        filters: Vec<Value>,
        count: usize,
    ) -> Option<Value> {
        let (field, filter) = (field(model), json!({ "bool": { "filter": filters } }));
        let (values, vector) = (format!("{field}.values"), unit(query.iter().copied())?);
        // The filter must be inside the kNN clause. Outside, it would apply after the nearest
        // documents of all users had been chosen.
        Some(match self {
            Self::Dense => json!({ "size": count, "knn": {
                "field": values,
                "query_vector": vector,
                "k": count,
                "num_candidates": (count * 4).min(MAX_HITS),
                "filter": filter,
            }}),
            Self::Knn => json!({ "size": count, "query": { "nested": {
                "path": field,
                "score_mode": "max",
                "query": { "knn": { values: {
                    "vector": vector,
                    "k": (count * 2).min(MAX_HITS),
                    "filter": filter,
                }}},
            }}}),
            Self::Binary => {
                let step = largest_magnitude(query) / f32::from(i8::MAX);
                let code = |value: &f32| (CHARACTER_ZERO + (value / step).round() as i32) as u32;
                let query: String = query.iter().map(code).filter_map(char::from_u32).collect();
                let params =
                    json!({ "field": field, "query": query, "zero": CHARACTER_ZERO, "step": step });
                json!({ "size": count, "sort": super::search::best_first(), "query": { "script_score": {
                    "query": filter,
                    "script": { "source": SCRIPT, "params": params },
                }}})
            }
        })
    }
}

/// Normalises a vector. Servers require unit length for dot products, and non-zero length for
/// cosines.
fn unit(values: impl Iterator<Item = f32> + Clone) -> Option<Vec<f64>> {
    let length = values.clone().map(|value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    let short = |value: f32| (f64::from(value) / length * 1e6).round() / 1e6;
    length.is_normal().then(|| values.map(short).collect())
}
