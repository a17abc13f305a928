//! What to search for.

use std::ops::RangeInclusive;

use crate::{Calibration, Days, Key, Label, Tuning};

/// A search of one [`Index`](crate::Index).
#[derive(Clone, Debug, Default)]
pub struct Query<'a> {
    /// The question, as asked.
    pub text: &'a str,
    /// The periods that it names.
    pub periods: Vec<Days>,
    /// Its embedding. Without one, the search uses keywords only.
    pub vector: Option<QueryVector>,
    /// Which messages may be returned. The others still serve as context.
    pub filter: Filter,
    /// How many messages to return.
    pub limit: usize,
    /// Returns every candidate instead of the top `limit`, for fitting the weights.
    pub all_candidates: bool,
    /// The documents are independent, as facts are, so neighbours are not added as candidates.
    pub stand_alone: bool,
    /// How many of the top hits get [`Signal::Distinct`](crate::Signal::Distinct). Each costs a
    /// scan.
    pub distinct: usize,
    /// How keyword and vector scores are combined.
    pub tuning: Tuning,
}

/// The vector of [`Index::text_to_embed`](crate::Index::text_to_embed), by the model that made the index's vectors.
#[derive(Clone, Debug)]
pub struct QueryVector {
    /// Of unit length.
    pub values: Vec<f32>,
    /// That model's typical cosines.
    pub calibration: Calibration,
}

/// Conditions that a message must all meet. The default admits every message.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The message has at least one label from each group.
    pub labels: Vec<Vec<Label>>,
    /// Its key is in this range.
    pub keys: Option<RangeInclusive<Key>>,
    /// Its key is none of these.
    pub excluded: Vec<Key>,
}
