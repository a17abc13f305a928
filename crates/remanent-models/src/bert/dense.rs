//! The weights of a dense layer, with an adapter's low-rank update (LoRA) merged in.

use super::weights::{Tensor, Weights};
use crate::Result;

pub(super) struct Dense<'a> {
    weights: &'a Weights,
    weight: Tensor,
    pub bias: Vec<f32>,
    inputs: usize,
    /// The update is `up × down`. Its rank is zero without an adapter.
    rank: usize,
    up: Vec<f32>,
    down: Vec<f32>,
}

impl<'a> Dense<'a> {
    pub fn load(weights: &'a Weights, name: &str, outputs: usize, inputs: usize) -> Result<Self> {
        let part = |part| format!("{name}.{part}");
        let rank = weights.shape(&part("down")).and_then(<[_]>::first).copied().unwrap_or(0);
        let factor = |name, shape: [usize; 2]| match rank {
            0 => Ok(Vec::new()),
            _ => weights.read_all(&part(name), &shape),
        };
        Ok(Self {
            weights,
            weight: weights.tensor(&part("weight"), &[outputs, inputs])?,
            bias: weights.read_all(&part("bias"), &[outputs])?,
            inputs,
            rank,
            up: factor("up", [outputs, rank])?,
            down: factor("down", [rank, inputs])?,
        })
    }

    /// Fills `row` with the weights of one output, starting at the input `first`.
    pub fn read(&self, output: usize, first: usize, row: &mut [f32]) {
        self.weights.read(self.weight, output * self.inputs + first, row);
        let scales = &self.up[output * self.rank..][..self.rank];
        for (scale, down) in scales.iter().zip(self.down.chunks_exact(self.inputs)) {
            row.iter_mut().zip(&down[first..]).for_each(|(sum, value)| *sum += scale * value);
        }
    }
}
