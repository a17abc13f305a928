//! Finding the nearest items. Scores always come from the records, so every back end agrees.

use std::fmt;

use remanent_json::{JsonObject, text};
use serde_json::Number;

use super::item::{self, VectorItem};
use super::{ITEMS, VectorIndex, for_each_page};
use crate::{Partition, Record, Result, Store};

/// How many more items than it needs a search asks an index for, at each try. Only a run of
/// nearly equal scores takes more than the first.
const MARGINS: [usize; 2] = [16, 1000];

/// What to search for.
#[derive(Clone)]
#[non_exhaustive]
pub struct VectorQuery {
    /// It has the collection's dimension.
    pub vector: Vec<f32>,
    /// The most hits to return.
    pub limit: usize,
    /// The lowest [score](VectorHit::score) to return.
    pub threshold: f64,
    /// Keys that an item's metadata must have, with equal values. It applies before the limit.
    /// An item without metadata fails any filter, even an empty one.
    pub filter: Option<JsonObject>,
}

impl VectorQuery {
    /// The ten nearest items.
    pub fn new(vector: Vec<f32>) -> Self {
        Self { vector, limit: 10, threshold: 0.0, filter: None }
    }

    /// Sets the most hits to return.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Sets the lowest score to return.
    #[must_use]
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// Sets the filter on metadata.
    #[must_use]
    pub fn filter(self, filter: impl Into<JsonObject>) -> Self {
        Self { filter: Some(filter.into()), ..self }
    }
}

impl fmt::Debug for VectorQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("VectorQuery");
        fields
            .field("limit", &self.limit)
            .field("threshold", &self.threshold)
            .finish_non_exhaustive()
    }
}

/// An item that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VectorHit {
    /// As it was stored.
    pub item: VectorItem,
    /// (cosine + 1) / 2, from 0 to 1. A zero vector has cosine 0.
    pub score: f64,
    /// 1 − cosine, from 0 to 2.
    pub distance: f64,
}

pub fn search(
    store: &dyn Store,
    partition: &Partition,
    query: &VectorQuery,
) -> Result<Vec<VectorHit>> {
    if let Some(index) = store.vector_index()
        && let Some(hits) = search_by_index(store, index, partition, query)?
    {
        return Ok(hits);
    }
    let mut best = TopK::new(query);
    for_each_page(store, partition, |page| best.consider(page))?;
    Ok(best.hits)
}

/// `None` unless it is certain that a scan would find the same.
fn search_by_index(
    store: &dyn Store,
    index: &dyn VectorIndex,
    partition: &Partition,
    query: &VectorQuery,
) -> Result<Option<Vec<VectorHit>>> {
    for margin in MARGINS {
        let count = query.limit.saturating_add(margin);
        let Some(mut shortlist) = index.shortlist(partition, query, count) else { break };
        shortlist.keys.sort_unstable();
        shortlist.keys.dedup();
        let mut best = TopK::new(query);
        for keys in shortlist.keys.chunks(super::PAGE) {
            let keys: Vec<_> = keys.iter().map(Vec::as_slice).collect();
            let records: Vec<_> =
                store.get(partition, ITEMS, &keys)?.into_iter().flatten().collect();
            best.consider(&records)?;
        }
        if shortlist.ceiling.is_none_or(|ceiling| ceiling < best.min_score()) {
            return Ok(Some(best.hits));
        }
    }
    Ok(None)
}

/// The best hits so far: by score, and then by id.
struct TopK<'a> {
    query: &'a VectorQuery,
    length: f64,
    required: Option<Vec<String>>,
    hits: Vec<VectorHit>,
}

impl<'a> TopK<'a> {
    fn new(query: &'a VectorQuery) -> Self {
        let required = query.filter.as_ref().map(canonical_pairs);
        Self { query, length: length(&query.vector), required, hits: Vec::new() }
    }

    /// An item that scores less than this cannot be among the hits.
    fn min_score(&self) -> f64 {
        let last = self.hits.last().filter(|_| self.hits.len() == self.query.limit);
        last.map_or(self.query.threshold, |last| last.score)
    }

    fn consider(&mut self, records: &[Record]) -> Result<()> {
        let min_score = self.min_score();
        for record in records {
            let (vector, _) = item::split(&record.value)?;
            let lengths = self.length * length(&vector);
            let cosine =
                if lengths > 0.0 { dot(&self.query.vector, &vector) / lengths } else { 0.0 };
            let cosine = cosine.clamp(-1.0, 1.0);
            let score = (cosine + 1.0) / 2.0;
            // The dimension differs if the collection was cleared and filled during the search.
            if score >= min_score && vector.len() == self.query.vector.len() {
                let item = item::decode(&record.value)?;
                if self.passes(&item) {
                    self.hits.push(VectorHit { item, score, distance: 1.0 - cosine });
                }
            }
        }
        self.hits
            .sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.item.id.cmp(&b.item.id)));
        self.hits.truncate(self.query.limit);
        Ok(())
    }

    fn passes(&self, item: &VectorItem) -> bool {
        let Some(required) = &self.required else { return true };
        let own = item.metadata.as_ref().map(canonical_pairs);
        own.is_some_and(|own| required.iter().all(|wanted| own.contains(wanted)))
    }
}

/// Each key with its value, as text that is the same exactly when they are equal as JSON.
pub fn canonical_pairs(metadata: &JsonObject) -> Vec<String> {
    pairs(metadata.text())
}

fn pairs(object: &str) -> Vec<String> {
    let members = text::members(object).into_iter();
    members.map(|(key, value)| format!("{}:{}", text::quote(&key), canonical(value))).collect()
}

fn canonical(json: &str) -> String {
    if json.starts_with('[') {
        return text::array(text::items(json).map(canonical));
    } else if json.starts_with('{') {
        let mut fields = pairs(json);
        fields.sort_unstable();
        return format!("{{{}}}", fields.join(","));
    }
    match json.parse::<Number>() {
        // 1.0 is written as 1, and adding zero turns -0 into 0.
        Ok(number) if number.is_f64() && !text::is_long_number(json) => {
            (number.as_f64().unwrap_or(0.0) + 0.0).to_string()
        }
        _ => json.into(),
    }
}

pub fn length(vector: &[f32]) -> f64 {
    dot(vector, vector).sqrt()
}

/// In doubles, where no product of finite floats overflows, and in eight lanes, which vectorise.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let product = |(a, b): (&f32, &f32)| f64::from(*a) * f64::from(*b);
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for (sum, pair) in sums.iter_mut().zip(a.iter().zip(b)) {
            *sum += product(pair);
        }
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(product)).sum()
}
