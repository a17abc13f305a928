//! Absolute relevance: a logistic model whose output, unlike a score, is comparable across queries.

use super::neighbours::Neighbours;
use super::scan::Scan;
use super::weights::{RELEVANCE_BY_MEANING, RELEVANCE_BY_WORDS};
use crate::index::Slot;

/// The minimum relevance at which a message is worth showing to a model.
pub const RELEVANT: f32 = 0.5;

/// The inputs of the relevance model. Their scales do not depend on the query.
#[derive(Clone, Copy, Debug)]
pub struct RelevanceFeatures {
    /// How reliable the similarity in `values` is, from 0 (unknown) to 1. It interpolates between
    /// the keyword-only weights and those that use the similarity.
    pub reliability: f32,
    /// In the order of [`RelevanceFeatures::NAMES`].
    pub values: [f32; Self::NAMES.len()],
}

impl RelevanceFeatures {
    /// The features' names.
    pub const NAMES: [&str; 7] =
        ["similarity", "coverage", "matched", "period", "personal", "size", "constant"];

    pub(super) fn measure(scan: &Scan<'_>, slot: Slot, around: &Neighbours) -> Self {
        let Scan { index, bm25, .. } = scan;
        let similarity = |slot| scan.dense.as_ref().and_then(|dense| dense.similarity(index, slot));
        // "Porto." is as relevant as the "Where did you move to?" that it answers.
        let question = around.question(index);
        let own = similarity(slot);
        let inherited =
            question.and_then(similarity).map_or(f32::MIN, |similarity| 0.85 * similarity);
        let mask = bm25.masks[slot as usize] | question.map_or(0, |slot| bm25.masks[slot as usize]);
        let personal = scan.cues.is_personal || !scan.speakers.is_empty();
        let values = [
            own.map_or(0.0, |own| own.max(inherited)),
            bm25.coverage(mask),
            (bm25.weight(mask) / super::bm25::idf(1, index.total())).ln_1p(),
            scan.said_in_period(slot).max(scan.tells_of_period(slot)) * f32::from(personal),
            f32::from(personal),
            // In a larger corpus, the best match is more similar by chance.
            (index.total().clamp(5, 2000) as f32 / 100.0).ln() / 4.0,
            1.0,
        ];
        let vector = own.and(scan.query.vector.as_ref());
        Self { reliability: vector.map_or(0.0, |vector| vector.calibration.reliability()), values }
    }

    /// From 0 to 1; see [`RELEVANT`].
    pub fn relevance(&self) -> f32 {
        let [_, coverage, _, period, ..] = self.values;
        if self.reliability == 0.0 && coverage == 0.0 && period == 0.0 {
            return 0.0;
        }
        let [by_meaning, by_words] = [RELEVANCE_BY_MEANING, RELEVANCE_BY_WORDS].map(|weights| {
            self.values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
        });
        let log_odds = self.reliability * by_meaning + (1.0 - self.reliability) * by_words;
        1.0 / (1.0 + (-log_odds).exp())
    }
}
