//! Turns activations into bytes, with a range of its own for each row.

use super::matrix::{LANES, Matrix};
use super::simd::{InstructionSet, Kernel, Simd, reduce};

/// A matrix of bytes, the input of a [`Linear`](super::Linear) on the same instruction set.
#[derive(Default)]
pub(crate) struct Quantized {
    /// At least `rows.len() * columns` bytes.
    pub(super) inputs: Vec<[u8; LANES]>,
    pub(super) rows: Vec<RowScale>,
    pub(super) columns: usize,
}

/// A quantised input `q` stands for `q * step + offset`.
#[derive(Clone, Copy)]
pub(super) struct RowScale {
    pub step: f32,
    pub offset: f32,
}

impl Quantized {
    /// Replaces the contents with those of `matrix`.
    pub fn fill(&mut self, set: InstructionSet, matrix: &Matrix) {
        if self.inputs.len() < matrix.lines().len() {
            self.inputs.resize(matrix.lines().len(), [0; LANES]);
        }
        self.rows.clear();
        self.columns = matrix.columns();
        set.run(Quantize { matrix, output: self });
    }
}

struct Quantize<'a> {
    matrix: &'a Matrix,
    output: &'a mut Quantized,
}

impl Kernel for Quantize<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, s: S) {
        let Self { matrix, output } = self;
        let width = matrix.lines_per_row();
        // Ranges first: rows are independent, so the CPU overlaps their long chains of steps.
        for row in matrix.lines().chunks_exact(width) {
            let (mut least, mut most) = (s.splat(0.0), s.splat(0.0));
            for line in row {
                least = s.min(least, s.load(line));
                most = s.max(most, s.load(line));
            }
            let least = reduce(s.store(least), |a, b| if a < b { a } else { b });
            let most = reduce(s.store(most), |a, b| if a > b { a } else { b });
            let step = ((most - least) / 255.0).max(1e-20);
            // Zero gets a level of its own, since most of GELU's outputs are close to it.
            let zero = (-least / step).round_ties_even() + S::LEAST_INPUT;
            output.rows.push(RowScale { step, offset: -zero * step });
        }
        let rows = matrix.lines().chunks_exact(width).zip(&output.rows);
        for ((row, scale), inputs) in rows.zip(output.inputs.chunks_exact_mut(width)) {
            let (factor, zero) = (s.splat(1.0 / scale.step), s.splat(-scale.offset / scale.step));
            for (line, inputs) in row.iter().zip(inputs) {
                *inputs = s.to_inputs(s.mul_add(s.load(line), factor, zero));
            }
        }
    }
}
