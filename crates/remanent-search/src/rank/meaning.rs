//! Scores every message by how near its vectors are to the query's.

use std::ops::Range;

use super::spread::{Spread, Standard};
use super::words::WordScores;
use crate::index::{Probe, Sample, Slot, Vectors, highest};
use crate::{Distance, Index, QueryVector};

/// How much of the user's mean vector is taken off the query. What all their messages share tells
/// none apart, and would otherwise favour the blandest.
const CENTRING: f32 = 0.5;
const MEAN_PADDING: usize = 20;
/// How a message's words predict its meaning, while it waits for its vectors.
const MEANING_PER_WORDS: f32 = 0.5;
/// Estimates are spread more widely than the truth, so this many messages of each voice are measured.
const SAMPLED: usize = 1024;

pub(super) struct MeaningScores<'a> {
    /// By slot: how far the best passage stands out among the messages of its voice. An empty slot may have NaN.
    pub scores: Vec<f32>,
    vector: &'a QueryVector,
    /// By row.
    products: Vec<f32>,
    /// By voice.
    standards: [Standard; 2],
    distance: Distance,
    /// Set when the scores are estimates, until they are [made exact](Self::make_exact).
    probe: Option<Probe>,
}

/// The user's mean vector, and the query without its share of that.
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

/// Whether enough messages have vectors that this one can be compared with.
pub(crate) fn is_comparable(index: &Index, vector: &QueryVector) -> bool {
    let vectors = index.sample().map_or(&index.vectors, |sample| &sample.vectors);
    vectors.dimensions() == vector.values.len() && index.embedded() * 2 >= index.total().max(1)
}

impl<'a> MeaningScores<'a> {
    /// `None` unless the vector [is comparable](is_comparable). With `may_estimate`, a large index
    /// gives estimates.
    pub fn new(
        index: &Index,
        vector: &'a QueryVector,
        words: &WordScores,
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
        let probe = estimates.is_some().then(|| Probe::new(&centred));
        let products = estimates.unwrap_or_else(|| index.vectors.scan(&centred));
        let (mut scores, products) = measure(&index.vectors, products, index.entries.len());
        let spreads = match index.sample() {
            Some(Sample { vectors, from_assistant, weight }) => {
                let (scores, _) = measure(vectors, vectors.scan(&centred), from_assistant.len());
                [false, true]
                    .map(|it| Spread::of_chosen(&scores, from_assistant, it).times(*weight))
            }
            None => [0, 1].map(|voice| match (index.voices[voice].messages, &probe) {
                (0, _) => Spread::default(),
                (_, Some(probe)) => sampled_spread(index, probe, distance, voice),
                (_, None) => Spread::of_chosen(&scores, &index.from_assistant, voice == 1),
            }),
        };
        // An unrelated message loses to the centring too, by about its nearness to the mean.
        let shrinkage = index.embedded() as f32 / (index.embedded() + MEAN_PADDING) as f32;
        let shared = mean.iter().map(|value| value * value).sum::<f32>() / shrinkage;
        let deviation = 0.15 * vector.calibration.span();
        let unrelated = vector.calibration.unrelated - CENTRING * shared + deviation;
        let mut prior = [unrelated, unrelated + deviation];
        distance.measure(&mut prior);
        let standards = spreads.map(|spread| spread.with_prior(prior[0], prior[1] - prior[0]));
        for (score, &from_assistant) in scores.iter_mut().zip(&index.from_assistant) {
            *score = if from_assistant { standards[1].of(*score) } else { standards[0].of(*score) };
        }
        if index.unembedded_count() > 0 {
            for (slot, score) in (0..).zip(&mut scores).filter(|(_, score)| score.is_nan()) {
                *score = MEANING_PER_WORDS * words.stand_out(index, slot);
            }
        }
        Some(Self { scores, vector, products, standards, distance, probe })
    }

    pub fn is_estimated(&self) -> bool {
        self.probe.is_some()
    }

    /// Replaces the estimates of some messages.
    pub fn make_exact(&mut self, index: &Index, slots: &[Slot]) {
        let Some(probe) = &self.probe else { return };
        for_each_measured(index, probe, self.distance, slots, |slot, products| {
            self.products[index.vectors.rows(slot)].copy_from_slice(products);
            let standard = self.standards[usize::from(index.from_assistant[slot as usize])];
            self.scores[slot as usize] = standard.of(highest(products));
        });
    }

    /// How far the message's first passage falls short of its best one: 0 or less.
    pub fn opening(&self, index: &Index, slot: Slot) -> f32 {
        let standard = self.standards[index.entries[slot as usize].voice()];
        let first = self.products[index.vectors.rows(slot)].first();
        first.map_or(0.0, |&first| standard.of(first) - self.scores[slot as usize])
    }

    /// The calibrated cosine of the message's best passage, which does not depend on other messages.
    pub fn similarity(&self, index: &Index, slot: Slot) -> Option<f32> {
        let cosine = index.vectors.dot(self.best_row(index, slot)?, &self.vector.values);
        Some(self.vector.calibration.similarity(cosine))
    }

    /// The bytes of the message's best passage.
    pub fn passage(&self, index: &Index, slot: Slot) -> Option<Range<usize>> {
        Some(index.vectors.passage(slot, self.best_row(index, slot)?))
    }

    fn best_row(&self, index: &Index, slot: Slot) -> Option<usize> {
        index.vectors.rows(slot).max_by(|&a, &b| self.products[a].total_cmp(&self.products[b]))
    }
}

/// The spread of one voice's scores, judged from a sample of its messages.
fn sampled_spread(index: &Index, probe: &Probe, distance: Distance, voice: usize) -> Spread {
    let messages = index.voices[voice].messages;
    // Multiples of the golden ratio are spread evenly, and fall in step with no pattern in a history.
    let bound = (f64::from(u32::MAX) * SAMPLED as f64 / messages as f64) as u32;
    let drawn = (0..index.entries.len() as Slot).filter(|it| it.wrapping_mul(0x9e37_79b9) <= bound);
    let slots: Vec<Slot> =
        drawn.filter(|&slot| index.from_assistant[slot as usize] == (voice == 1)).collect();
    let mut scores = Vec::with_capacity(slots.len());
    for_each_measured(index, probe, distance, &slots, |_, products| scores.push(highest(products)));
    let mut spread = Spread::of_zeros(scores.len());
    scores.iter().for_each(|&score| spread.include(score));
    spread.times(messages as f64 / scores.len().max(1) as f64)
}

/// Gives each of `slots` that has vectors, with the exact product of each of its rows.
fn for_each_measured(
    index: &Index,
    probe: &Probe,
    distance: Distance,
    slots: &[Slot],
    mut take: impl FnMut(Slot, &[f32]),
) {
    let rows: Vec<usize> = slots.iter().flat_map(|&slot| index.vectors.rows(slot)).collect();
    let mut products = index.vectors.scan_rows(probe, &rows);
    distance.measure(&mut products);
    let mut rest = &products[..];
    for &slot in slots.iter().filter(|&&slot| index.vectors.has(slot)) {
        let own;
        (own, rest) = rest.split_at(index.vectors.rows(slot).len());
        take(slot, own);
    }
}
