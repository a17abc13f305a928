//! How much a message differs from its nearest neighbours in vector space.
//!
//! Stock phrases and repeated small talk are similar to many queries, but answer none. This costs a
//! full scan per message, so only deep recall computes it.

use crate::{Index, Key};

const NEAREST_NEIGHBOURS: usize = 10;
/// Brings the result to about the range of the other signals.
const SCALE: f32 = 8.0;

impl Index {
    /// The value of [`Signal::Distinct`](crate::Signal::Distinct): minus the message's mean
    /// similarity to its nearest neighbours. 0 if it has no vector, or too few messages have one.
    pub(super) fn distinctness(&self, key: Key) -> f32 {
        let own_rows = self.slot(key).map_or(0..0, |slot| self.vectors.rows(slot));
        if own_rows.is_empty() || self.vectors.message_count() < 5 * NEAREST_NEIGHBOURS {
            return 0.0;
        }
        let mean: Vec<f32> = self.vectors.mean(0).collect();
        let centred: Vec<f32> = self
            .vectors
            .values(own_rows.start)
            .zip(&mean)
            .map(|(value, mean)| value - mean)
            .collect();
        let dot = |other: &[f32]| centred.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        let products = self.vectors.scan(&centred);
        let others = (0..self.entries.len()).map(|slot| self.vectors.rows(slot as u32));
        let mut similarities: Vec<f32> = others
            .filter(|rows| !rows.is_empty() && *rows != own_rows)
            .map(|rows| products[rows.start])
            .collect();
        let (nearest, ..) =
            similarities.select_nth_unstable_by(NEAREST_NEIGHBOURS, |a, b| b.total_cmp(a));
        let centred_product = nearest.iter().sum::<f32>() / NEAREST_NEIGHBOURS as f32 - dot(&mean);
        -SCALE * (centred_product / dot(&centred).max(1e-6)).clamp(0.0, 1.0)
    }
}
