//! Binary quantisation: one bit per dimension, from which dot products can be estimated.
//!
//! A scan is limited by memory access, and these are an eighth of the size of 8-bit vectors. Each
//! bit is the sign of the vector's offset from the mean. A scale per vector makes the estimates
//! unbiased.

use crate::embedding::largest_magnitude;

/// Rows are interleaved, so that the compiler counts several rows' bits at once.
const LANES: usize = 8;
const WORD_BITS: usize = u64::BITS as usize;
/// Bits per magnitude in the query. More would add nothing, given the rows' quantisation error.
const PLANES: usize = 3;
/// The error is proportional to 1 / sqrt(dimensions), and is too large below this.
const MIN_DIMENSIONS: usize = 256;

pub(super) struct BinaryVectors {
    centre: Vec<f32>,
    /// The sign bits, in groups of [`LANES`] interleaved rows.
    words: Vec<[u64; LANES]>,
    /// Each row's scale.
    scales: Vec<[f32; LANES]>,
}

/// 64 dimensions of the quantised query.
#[derive(Clone, Copy, Default)]
struct QueryWord {
    signs: u64,
    magnitudes: [u64; PLANES],
}

impl BinaryVectors {
    /// Quantises relative to `centre`. `None` if there are too few dimensions.
    pub fn around(centre: Vec<f32>) -> Option<Self> {
        let suits = centre.len() >= MIN_DIMENSIONS;
        suits.then_some(Self { centre, words: Vec::new(), scales: Vec::new() })
    }

    /// Quantises and stores the vector `values` times `scale`.
    pub fn set(&mut self, row: usize, values: &[i8], scale: f32) {
        let (width, group, lane) = (self.width(), row / LANES, row % LANES);
        if self.scales.len() <= group {
            self.scales.resize(group + 1, [0.0; LANES]);
            self.words.resize((group + 1) * width, [0; LANES]);
        }
        let (mut squares, mut sizes) = ([0.0_f32; WORD_BITS], [0.0_f32; WORD_BITS]);
        let parts = values.chunks(WORD_BITS).zip(self.centre.chunks(WORD_BITS));
        for (words, (values, centre)) in self.words[group * width..].iter_mut().zip(parts) {
            let mut signs = 0;
            for (bit, (&value, centre)) in (0..WORD_BITS).zip(values.iter().zip(centre)) {
                let offset = f32::from(value) * scale - centre;
                signs |= u64::from(offset > 0.0) << bit;
                squares[bit] += offset * offset;
                sizes[bit] += offset.abs();
            }
            words[lane] = signs;
        }
        self.scales[group][lane] =
            squares.iter().sum::<f32>() / sizes.iter().sum::<f32>().max(f32::EPSILON);
    }

    /// Estimates the dot product of `query` with each of the first `rows` rows.
    pub fn estimate(&self, query: &[f32], rows: usize) -> Vec<f32> {
        let step = largest_magnitude(query) / ((1 << PLANES) - 1) as f32;
        let (mut words, mut total) = (vec![QueryWord::default(); self.width()], 0.0);
        for (place, value) in query.iter().enumerate() {
            let (word, bit) = (&mut words[place / WORD_BITS], place % WORD_BITS);
            let magnitude = (value.abs() / step).round() as u64;
            word.signs |= u64::from(*value > 0.0) << bit;
            for (plane, bits) in word.magnitudes.iter_mut().enumerate() {
                *bits |= (magnitude >> plane & 1) << bit;
            }
            total += magnitude as f32;
        }
        let base: f32 = query.iter().zip(&self.centre).map(|(value, centre)| value * centre).sum();
        let mut estimates = self.disagreements(&words).into_flattened();
        estimates.truncate(rows);
        for (estimate, scale) in estimates.iter_mut().zip(self.scales.as_flattened()) {
            *estimate = base + scale * step * (total - 2.0 * *estimate);
        }
        estimates
    }

    pub fn bytes(&self) -> usize {
        LANES * (8 * self.words.capacity() + 4 * self.scales.capacity())
    }

    fn width(&self) -> usize {
        self.centre.len().div_ceil(WORD_BITS)
    }

    /// By row: the sum of the query's magnitudes in the dimensions where the signs differ.
    fn disagreements(&self, query: &[QueryWord]) -> Vec<[f32; LANES]> {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx512f,avx512vpopcntdq")]
            fn with_avx512(words: &[[u64; LANES]], query: &[QueryWord]) -> Vec<[f32; LANES]> {
                count(words, query)
            }
            #[target_feature(enable = "avx2,popcnt")]
            fn with_avx2(words: &[[u64; LANES]], query: &[QueryWord]) -> Vec<[f32; LANES]> {
                count(words, query)
            }
            if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vpopcntdq") {
                // SAFETY: the CPU has just been seen to have both.
                return unsafe { with_avx512(&self.words, query) };
            }
            if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
                // SAFETY: likewise.
                return unsafe { with_avx2(&self.words, query) };
            }
        }
        count(&self.words, query)
    }
}

#[inline(always)]
fn count(words: &[[u64; LANES]], query: &[QueryWord]) -> Vec<[f32; LANES]> {
    let mut all = Vec::with_capacity(words.len() / query.len());
    for group in words.chunks_exact(query.len()) {
        let mut sums = [0_u64; LANES];
        for (words, query) in group.iter().zip(query) {
            for (plane, magnitudes) in query.magnitudes.iter().enumerate() {
                for (sum, word) in sums.iter_mut().zip(words) {
                    *sum += u64::from(((word ^ query.signs) & magnitudes).count_ones()) << plane;
                }
            }
        }
        all.push(sums.map(|sum| sum as i32 as f32));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Embedding;

    #[test]
    fn estimates_are_near_and_unbiased_and_the_same_on_any_cpu() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut near = |other: &[f32]| -> Vec<f32> {
            other.iter().map(|value| value + (random.f32() - 0.5) / 6.0).collect()
        };
        let centre = near(&[0.0; 392]);
        let (query, mut binary) = (near(&centre), BinaryVectors::around(centre.clone()).unwrap());
        let vectors: Vec<_> = (0..203).map(|row| near([&centre, &query][row % 2])).collect();
        for (row, vector) in vectors.iter().enumerate() {
            let Embedding { values, scale, .. } = Embedding::new(vector, 0);
            binary.set(row, &values, scale);
        }
        let estimates = binary.estimate(&query, vectors.len());
        let exact = |vector: &Vec<f32>| vector.iter().zip(&query).map(|(a, b)| a * b).sum::<f32>();
        let errors: Vec<f32> =
            vectors.iter().zip(estimates).map(|(it, guess)| guess - exact(it)).collect();
        // The two kinds of vector differ by about 0.9.
        assert!(errors.iter().all(|error| error.abs() < 0.25), "{errors:?}");
        assert!((errors.iter().sum::<f32>() / 203.0).abs() < 0.05, "{errors:?}");

        let words =
            [QueryWord { signs: 0x1234_5678_9abc_def0, magnitudes: [u64::MAX, 0xff00, 77] }; 7];
        assert_eq!(binary.disagreements(&words), count(&binary.words, &words));
    }
}
