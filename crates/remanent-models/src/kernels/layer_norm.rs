//! Layer normalisation.

use super::matrix::Matrix;
use super::simd::{InstructionSet, Kernel, Simd, reduce};

/// Gives each row a mean of 0 and a variance of 1, then scales and shifts each column.
pub(crate) struct LayerNorm {
    gain: Matrix,
    bias: Matrix,
    epsilon: f32,
}

impl LayerNorm {
    pub fn new(gain: &[f32], bias: &[f32], epsilon: f32) -> Self {
        let row = |values: &[f32]| Matrix::from_values(values, gain.len());
        Self { gain: row(gain), bias: row(bias), epsilon }
    }

    pub fn apply(&self, set: InstructionSet, matrix: &mut Matrix) {
        assert_eq!(matrix.columns(), self.gain.columns());
        set.run(Normalize { norm: self, matrix });
    }
}

struct Normalize<'a> {
    norm: &'a LayerNorm,
    matrix: &'a mut Matrix,
}

impl Kernel for Normalize<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, s: S) {
        let LayerNorm { gain, bias, epsilon } = self.norm;
        let share = 1.0 / gain.columns() as f32;
        for row in self.matrix.lines_mut().chunks_exact_mut(gain.lines_per_row()) {
            let mut sum = s.splat(0.0);
            for line in &*row {
                sum = s.add(sum, s.load(line));
            }
            let mean = s.splat(reduce(s.store(sum), |a, b| a + b) * share);
            let mut squares = s.splat(0.0);
            for line in &*row {
                let deviation = s.sub(s.load(line), mean);
                squares = s.mul_add(deviation, deviation, squares);
            }
            let variance = reduce(s.store(squares), |a, b| a + b) * share;
            let factor = s.splat(1.0 / (variance + epsilon).sqrt());
            for ((line, gain), bias) in row.iter_mut().zip(gain.lines()).zip(bias.lines()) {
                let standard = s.mul(s.sub(s.load(line), mean), factor);
                *line = s.store(s.mul_add(standard, s.load(gain), s.load(bias)));
            }
        }
    }
}
