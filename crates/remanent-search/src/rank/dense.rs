//! Dense retrieval: scores every message by its vectors' similarity to the query's.

use std::ops::Range;

use super::bm25::Bm25Scores;
use super::running_stats::{RunningStats, Standardiser};
use crate::index::{QuantisedQuery, Sample, Slot, Vectors, highest};
use crate::{Distance, Index, QueryVector};

/// The fraction of the user's mean vector that is subtracted from the query. The component that all
/// messages share does not distinguish them, and would favour the most generic.
const CENTRING: f32 = 0.5;
const MEAN_PADDING: usize = 20;
/// Predicts a message's dense z-score from its BM25 z-score, until it is embedded.
const DENSE_PER_BM25: f32 = 0.5;
/// Estimates vary more than exact scores, so statistics come from an exact sample of this size per
/// role.
const SAMPLED: usize = 1024;

pub(super) struct DenseScores<'a> {
    /// By slot: the best passage's z-score among messages of the same role. An empty slot may have
    /// NaN.
    pub scores: Vec<f32>,
    vector: &'a QueryVector,
    /// By row.
    products: Vec<f32>,
    /// By role.
    standardisers: [Standardiser; 2],
    distance: Distance,
    /// Set when the scores are estimates, until they are [made exact](Self::make_exact).
    quantised: Option<QuantisedQuery>,
}

/// Returns the user's mean vector, and the query partly centred on it.
pub(crate) fn centre(index: &Index, query: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let mean: Vec<f32> = match index.sample() {
        Some(sample) => {
            sample.vectors.mean((MEAN_PADDING as f64 / sample.weight) as usize).collect()
        }
        None => index.vectors.mean(MEAN_PADDING).collect(),
    };
    let centred = query.iter().zip(&mean).map(|(value, mean)| value - CENTRING * mean).collect();
    (mean, centred)
}

/// Whether at least half of the messages have vectors, with the same dimensions as `vector`.
pub(crate) fn is_comparable(index: &Index, vector: &QueryVector) -> bool {
    let vectors = index.sample().map_or(&index.vectors, |sample| &sample.vectors);
    vectors.dimensions() == vector.values.len() && index.embedded() * 2 >= index.total().max(1)
}

impl<'a> DenseScores<'a> {
    /// `None` unless the vector [is comparable](is_comparable). With `may_estimate`, a large index
    /// gives estimates.
    pub fn new(
        index: &Index,
        vector: &'a QueryVector,
        bm25: &Bm25Scores,
        distance: Distance,
        may_estimate: bool,
    ) -> Option<Self> {
        if !is_comparable(index, vector) {
            return None;
        }
        let (mean, centred) = centre(index, &vector.values);
        let measure = |vectors: &Vectors, mut products: Vec<f32>, slots| {
            distance.measure(&mut products);
            (vectors.best_by_slot(&products, slots), products)
        };
        let estimates = may_estimate.then(|| index.vectors.estimate(&centred)).flatten();
        let quantised = estimates.is_some().then(|| QuantisedQuery::new(&centred));
        let products = estimates.unwrap_or_else(|| index.vectors.scan(&centred));
        let (mut scores, products) = measure(&index.vectors, products, index.entries.len());
        let role_stats = match index.sample() {
            Some(Sample { vectors, from_assistant, weight }) => {
                let (scores, _) = measure(vectors, vectors.scan(&centred), from_assistant.len());
                [false, true].map(|it| {
                    RunningStats::of_selected(&scores, from_assistant, it).weighted(*weight)
                })
            }
            None => [0, 1].map(|role| match (index.by_role[role].messages, &quantised) {
                (0, _) => RunningStats::default(),
                (_, Some(quantised)) => sampled_stats(index, quantised, distance, role),
                (_, None) => RunningStats::of_selected(&scores, &index.from_assistant, role == 1),
            }),
        };
        // Centring also lowers an unrelated message's score, by about its similarity to the mean.
        let shrinkage = index.embedded() as f32 / (index.embedded() + MEAN_PADDING) as f32;
        let shared = mean.iter().map(|value| value * value).sum::<f32>() / shrinkage;
        let deviation = 0.15 * vector.calibration.span();
        let unrelated = vector.calibration.unrelated - CENTRING * shared + deviation;
        let mut prior = [unrelated, unrelated + deviation];
        distance.measure(&mut prior);
        let standardisers = role_stats.map(|stats| stats.with_prior(prior[0], prior[1] - prior[0]));
        for (score, &from_assistant) in scores.iter_mut().zip(&index.from_assistant) {
            *score = if from_assistant {
                standardisers[1].of(*score)
            } else {
                standardisers[0].of(*score)
            };
        }
        if index.unembedded_count() > 0 {
            for (slot, score) in (0..).zip(&mut scores).filter(|(_, score)| score.is_nan()) {
                *score = DENSE_PER_BM25 * bm25.z_score(index, slot);
            }
        }
        Some(Self { scores, vector, products, standardisers, distance, quantised })
    }

    pub fn is_estimated(&self) -> bool {
        self.quantised.is_some()
    }

    /// Replaces these messages' estimates with exact scores.
    pub fn make_exact(&mut self, index: &Index, slots: &[Slot]) {
        let Some(quantised) = &self.quantised else { return };
        for_each_measured(index, quantised, self.distance, slots, |slot, products| {
            self.products[index.vectors.rows(slot)].copy_from_slice(products);
            let standardiser = self.standardisers[usize::from(index.from_assistant[slot as usize])];
            self.scores[slot as usize] = standardiser.of(highest(products));
        });
    }

    /// The z-score of the message's first passage minus that of its best one: 0 or less.
    pub fn opening(&self, index: &Index, slot: Slot) -> f32 {
        let standardiser = self.standardisers[index.entries[slot as usize].role()];
        let first = self.products[index.vectors.rows(slot)].first();
        first.map_or(0.0, |&first| standardiser.of(first) - self.scores[slot as usize])
    }

    /// The calibrated cosine of the message's best passage, which does not depend on other messages.
    pub fn similarity(&self, index: &Index, slot: Slot) -> Option<f32> {
        let cosine = index.vectors.dot(self.best_row(index, slot)?, &self.vector.values);
        Some(self.vector.calibration.similarity(cosine))
    }

    /// The byte range of the message's best passage.
    pub fn passage(&self, index: &Index, slot: Slot) -> Option<Range<usize>> {
        Some(index.vectors.passage(slot, self.best_row(index, slot)?))
    }

    fn best_row(&self, index: &Index, slot: Slot) -> Option<usize> {
        index.vectors.rows(slot).max_by(|&a, &b| self.products[a].total_cmp(&self.products[b]))
    }
}

/// Estimates the statistics of one role's scores from a sample of its messages.
fn sampled_stats(
    index: &Index,
    quantised: &QuantisedQuery,
    distance: Distance,
    role: usize,
) -> RunningStats {
    let messages = index.by_role[role].messages;
    // Multiples of the golden ratio sample evenly, and do not alias with periodic patterns in a
    // history.
    let bound = (f64::from(u32::MAX) * SAMPLED as f64 / messages as f64) as u32;
    let drawn = (0..index.entries.len() as Slot).filter(|it| it.wrapping_mul(0x9e37_79b9) <= bound);
    let slots: Vec<Slot> =
        drawn.filter(|&slot| index.from_assistant[slot as usize] == (role == 1)).collect();
    let mut scores = Vec::with_capacity(slots.len());
    for_each_measured(index, quantised, distance, &slots, |_, products| {
        scores.push(highest(products))
    });
    let mut stats = RunningStats::of_zeros(scores.len());
    scores.iter().for_each(|&score| stats.include(score));
    stats.weighted(messages as f64 / scores.len().max(1) as f64)
}

/// Calls `take` for each of `slots` that has vectors, with the exact product of each of its rows.
fn for_each_measured(
    index: &Index,
    quantised: &QuantisedQuery,
    distance: Distance,
    slots: &[Slot],
    mut take: impl FnMut(Slot, &[f32]),
) {
    let rows: Vec<usize> = slots.iter().flat_map(|&slot| index.vectors.rows(slot)).collect();
    let mut products = index.vectors.scan_rows(quantised, &rows);
    distance.measure(&mut products);
    let mut rest = &products[..];
    for &slot in slots.iter().filter(|&&slot| index.vectors.has(slot)) {
        let own;
        (own, rest) = rest.split_at(index.vectors.rows(slot).len());
        take(slot, own);
    }
}
