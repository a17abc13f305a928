//! Self-attention in `f32`, within each sequence of a batch.
//!
//! Sixteen queries are handled at a time, one to a lane. The softmax over keys then runs down a
//! list of vectors, and needs neither masks nor sums across lanes.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::matrix::{LANES, Line, Matrix};
use super::simd::{Kernel, Simd};

/// Writes each token's attention-weighted values to `output`.
pub(crate) struct Attention<'a> {
    /// A row for each token: the queries of all heads, then their keys, then their values.
    pub projected: &'a Matrix,
    /// The rows of each sequence.
    pub sequences: &'a [Range<usize>],
    /// A multiple of [`LANES`].
    pub head_size: usize,
    pub scratch: &'a mut AttentionScratch,
    pub output: &'a mut Matrix,
}

/// Memory that [`Attention`] reuses.
#[derive(Default)]
pub(crate) struct AttentionScratch {
    /// A line for each dimension of the head.
    queries: Vec<Line>,
    /// A line for each key.
    weights: Vec<Line>,
    /// One head's values for one sequence, in runs that share sixteen dimensions.
    values: Vec<Line>,
}

impl Kernel for Attention<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, s: S) {
        let width = self.projected.columns() / 3;
        self.output.reshape(self.projected.rows(), width);
        for tokens in self.sequences {
            for column in (0..width).step_by(self.head_size) {
                match S::TILE_ROWS {
                    8 => self.head::<S, 8>(s, tokens.clone(), column),
                    _ => self.head::<S, 4>(s, tokens.clone(), column),
                }
            }
        }
    }
}

#[expect(clippy::needless_range_loop, reason = "these loops are unrolled into registers")]
impl Attention<'_> {
    /// Attends within one sequence, for the head whose dimensions start at `column`.
    #[inline(always)]
    fn head<S: Simd, const ROWS: usize>(&mut self, s: S, tokens: Range<usize>, column: usize) {
        self.gather_values(tokens.clone(), column);
        self.scratch.weights.resize(tokens.len().next_multiple_of(ROWS), Line::default());
        for first in tokens.clone().step_by(LANES) {
            let queries = first..tokens.end.min(first + LANES);
            self.transpose_queries(queries.clone(), column);
            self.score::<S, ROWS>(s, tokens.clone(), column);
            let totals = exponentiate(s, &mut self.scratch.weights[..tokens.len()]);
            self.mix::<S, ROWS>(s, queries, tokens.len(), column, &totals);
        }
    }

    #[inline(always)]
    fn gather_values(&mut self, tokens: Range<usize>, column: usize) {
        let (lines, stride) = (self.projected.lines(), self.projected.lines_per_row());
        let first = stride / 3 * 2 + column / LANES;
        self.scratch.values.clear();
        for line in first..first + self.head_size / LANES {
            self.scratch.values.extend(tokens.clone().map(|token| lines[token * stride + line]));
        }
    }

    /// Spare lanes keep earlier queries, whose results go unused.
    #[inline(always)]
    fn transpose_queries(&mut self, queries: Range<usize>, column: usize) {
        self.scratch.queries.resize(self.head_size, Line::default());
        for (lane, token) in (0..LANES).zip(queries) {
            let query = &self.projected.row(token)[column..][..self.head_size];
            for (line, &value) in self.scratch.queries.iter_mut().zip(query) {
                line.0[lane] = value;
            }
        }
    }

    /// Scores every key, in units that suit a power of two.
    #[inline(always)]
    fn score<S: Simd, const ROWS: usize>(&mut self, s: S, tokens: Range<usize>, column: usize) {
        let scale = s.splat(LOG2_E / (self.head_size as f32).sqrt());
        let (projected, stride) = (self.projected.values(), self.projected.columns());
        let queries = self.scratch.queries.as_chunks::<LANES>().0;
        let tiles = self.scratch.weights.as_chunks_mut::<ROWS>().0;
        for (scores, first) in tiles.iter_mut().zip(tokens.clone().step_by(ROWS)) {
            let mut sums = [s.splat(0.0); ROWS];
            for (part, queries) in queries.iter().enumerate() {
                let mut keys: [&[f32]; ROWS] = [&[]; ROWS];
                for r in 0..ROWS {
                    // The last tile repeats the last key to fill itself.
                    let token = (first + r).min(tokens.end - 1);
                    let start = token * stride + stride / 3 + column + part * LANES;
                    keys[r] = &projected[start..start + LANES];
                }
                for dimension in 0..LANES {
                    let query = s.load(&queries[dimension]);
                    for r in 0..ROWS {
                        sums[r] = s.mul_add(s.splat(keys[r][dimension]), query, sums[r]);
                    }
                }
            }
            for r in 0..ROWS {
                scores[r] = s.store(s.mul(sums[r], scale));
            }
        }
    }

    /// Averages the values by each query's weights.
    #[inline(always)]
    fn mix<S: Simd, const ROWS: usize>(
        &mut self,
        s: S,
        queries: Range<usize>,
        keys: usize,
        column: usize,
        totals: &Line,
    ) {
        let stride = self.output.lines_per_row();
        let output = self.output.lines_mut();
        for tile in 0..queries.len().div_ceil(ROWS).min(LANES / ROWS) {
            let lane = tile * ROWS;
            for (part, values) in self.scratch.values.chunks_exact(keys).enumerate() {
                let mut sums = [s.splat(0.0); ROWS];
                for (weights, value) in self.scratch.weights.iter().zip(values) {
                    let value = s.load(value);
                    for r in 0..ROWS {
                        sums[r] = s.mul_add(s.splat(weights.0[lane + r]), value, sums[r]);
                    }
                }
                for r in 0..ROWS {
                    let token = queries.start + lane + r;
                    if token < queries.end {
                        let mean = s.mul(sums[r], s.splat(1.0 / totals.0[lane + r]));
                        output[token * stride + column / LANES + part] = s.store(mean);
                    }
                }
            }
        }
    }
}

/// Turns scores into the numerators of a base-2 softmax, and returns the denominators.
#[inline(always)]
fn exponentiate<S: Simd>(s: S, scores: &mut [Line]) -> Line {
    let mut best = s.splat(f32::MIN);
    for line in &*scores {
        best = s.max(best, s.load(line));
    }
    let mut totals = s.splat(0.0);
    for line in scores {
        let weight = exp2(s, s.sub(s.load(line), best));
        totals = s.add(totals, weight);
        *line = s.store(weight);
    }
    s.store(totals)
}

/// `2^x` for `x <= 0`, to three parts in a million.
#[inline(always)]
fn exp2<S: Simd>(s: S, x: S::Floats) -> S::Floats {
    /// Adding this leaves the nearest whole number, plus the exponent's bias, in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    /// A minimax fit of `2^x` between -½ and ½, highest power first.
    const COEFFICIENTS: [f32; 5] = [0.00958272, 0.05590698, 0.24024104, 0.69312406, 1.0];

    // The floor keeps later products clear of subnormal numbers, which are slow.
    let x = s.max(x, s.splat(-60.0));
    let rounded = s.add(x, s.splat(ROUNDER));
    let fraction = s.sub(x, s.sub(rounded, s.splat(ROUNDER)));
    let mut fit = s.splat(COEFFICIENTS[0]);
    for &coefficient in &COEFFICIENTS[1..] {
        fit = s.mul_add(fit, fraction, s.splat(coefficient));
    }
    s.mul(fit, s.shift_to_exponent(rounded))
}
