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
    /// Its meaning. Without one, words alone decide.
    pub vector: Option<QueryVector>,
    /// Which messages may be returned. The others still serve as context.
    pub filter: Filter,
    /// How many messages to return.
    pub limit: usize,
    /// Returns every message that was weighed for those places, as fitting the weights needs.
    pub all_candidates: bool,
    /// The documents each stand alone, as facts do, so only the best matches need be weighed.
    pub stand_alone: bool,
    /// How many of the best get their [`Signal::Distinct`](crate::Signal::Distinct), which takes a scan each.
    pub distinct: usize,
    /// How words and meaning are combined.
    pub tuning: Tuning,
}

/// The vector of [`Index::text_to_embed`](crate::Index::text_to_embed), by the model that made the index's vectors.
#[derive(Clone, Debug)]
pub struct QueryVector {
    /// Of unit length.
    pub values: Vec<f32>,
    /// How to read that model's cosines.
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
