//! The head of a cross-encoder: from the first token's vector to one logit.

use super::Bert;
use crate::{Error, Result};

/// Kept in `f32`, since it runs once for each sequence rather than for each token.
pub(crate) struct Classifier {
    pooler: Vec<f32>,
    pooler_bias: Vec<f32>,
    output: Vec<f32>,
    output_bias: f32,
}

impl Classifier {
    pub fn load(bert: &Bert) -> Result<Self> {
        let (weights, width) = (&bert.weights, bert.config.hidden_size);
        if weights.shape("classifier.weight") != Some(&[1, width]) {
            return Err(Error::unsupported(
                weights.path(),
                "it is not a cross-encoder that gives one score",
            ));
        }
        Ok(Self {
            pooler: weights.read_all("pooler.dense.weight", &[width, width])?,
            pooler_bias: weights.read_all("pooler.dense.bias", &[width])?,
            output: weights.read_all("classifier.weight", &[1, width])?,
            output_bias: weights.read_all("classifier.bias", &[1])?[0],
        })
    }

    pub fn logit(&self, first_token: &[f32]) -> f32 {
        let rows = self.pooler.chunks_exact(first_token.len()).zip(&self.pooler_bias);
        let pooled: Vec<_> =
            rows.map(|(row, bias)| (dot(row, first_token) + bias).tanh()).collect();
        dot(&pooled, &self.output) + self.output_bias
    }
}

/// Keeps eight running sums, so that the compiler can use vectors. Lengths are multiples of eight.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}
