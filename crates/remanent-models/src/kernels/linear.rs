//! A dense layer with int8 weights.
//!
//! Weights are packed in panels. A panel serves sixteen outputs, and is a run of [`Block`]s that
//! the inner loop reads from first to last.

use super::matrix::{LANES, Line, Matrix};
use super::quantize::Quantized;
use super::simd::{Block, InstructionSet, Kernel, Simd};

/// `inputs × weightsᵀ + bias`.
pub(crate) struct Linear {
    inputs: usize,
    blocks: Vec<Block>,
    panels: Vec<Panel>,
}

/// What turns a panel's integer sums back into floats.
#[derive(Default)]
struct Panel {
    /// The value of one unit of each output's weights.
    step: Line,
    /// The sum of each output's quantised weights, which multiplies a row's offset.
    total: Line,
    bias: Line,
}

/// What a product does with the matrix that it is written to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Replace,
    Add,
}

impl Linear {
    /// Quantises a layer with one output for each bias; `read_row` supplies an output's weights.
    /// Both sizes must be multiples of [`LANES`]. Gives `None` if a weight is not finite.
    pub fn new(
        inputs: usize,
        bias: &[f32],
        mut read_row: impl FnMut(usize, &mut [f32]),
    ) -> Option<Self> {
        assert!(inputs.is_multiple_of(LANES) && bias.len().is_multiple_of(LANES));
        let mut blocks = vec![Block([[0; 4]; LANES]); bias.len() / LANES * inputs / 4];
        let mut panels = Vec::with_capacity(bias.len() / LANES);
        let (mut row, mut levels) = (vec![0.0; inputs], vec![0; inputs]);
        for (blocks, bias) in blocks.chunks_exact_mut(inputs / 4).zip(bias.as_chunks().0) {
            let mut panel = Panel { bias: Line(*bias), ..Panel::default() };
            for lane in 0..LANES {
                read_row(panels.len() * LANES + lane, &mut row);
                panel.step.0[lane] = quantize_weights(&row, &mut levels)?;
                panel.total.0[lane] = levels.iter().map(|&w| i32::from(w)).sum::<i32>() as f32;
                for (block, four) in blocks.iter_mut().zip(levels.as_chunks().0) {
                    block.0[lane] = *four;
                }
            }
            panels.push(panel);
        }
        Some(Self { inputs, blocks, panels })
    }

    pub fn apply(&self, set: InstructionSet, input: &Quantized, output: &mut Matrix, mode: Output) {
        let shape = (input.rows.len(), self.panels.len() * LANES);
        if mode == Output::Replace {
            output.reshape(shape.0, shape.1);
        }
        assert_eq!((output.rows(), output.columns()), shape);
        assert_eq!(input.columns, self.inputs);
        set.run(Product { linear: self, input, output, mode });
    }
}

/// Rounds one output's weights to `levels`, and returns the value of a level.
///
/// Without VNNI, x86 sums products in 16 bits and saturates. The AVX2 kernel sums four at a time:
/// of every eight weights, numbers 0, 1, 4 and 5, then 2, 3, 6 and 7. The step is the finest at
/// which neither the positive nor the negative weights of such a group total more than 128, so that
/// inputs up to 255 cannot overflow. That is finer than the usual workaround of 7-bit weights.
pub(super) fn quantize_weights(weights: &[f32], levels: &mut [i8]) -> Option<f32> {
    /// 128, less what rounding four weights can add.
    const LIMIT: f32 = 126.0;
    /// Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;

    // The larger of a group's two totals is half of (the sum of sizes + the size of the sum).
    // Sizes are ordered as their bits are, with NaN above all, which finds bad weights for free.
    let mut largest = 0;
    for w in weights.as_chunks::<8>().0 {
        for [a, b, c, d] in [[w[0], w[1], w[4], w[5]], [w[2], w[3], w[6], w[7]]] {
            let twice = (a.abs() + c.abs()) + (b.abs() + d.abs()) + ((a + c) + (b + d)).abs();
            largest = largest.max(twice.to_bits());
        }
    }
    let largest = f32::from_bits(largest) / 2.0;
    if !largest.is_finite() {
        return None;
    }
    let step = (largest / LIMIT).max(1e-20);
    let factor = 1.0 / step;
    for (level, weight) in levels.iter_mut().zip(weights) {
        *level = (weight * factor + ROUNDER).to_bits() as i8;
    }
    Some(step)
}

struct Product<'a> {
    linear: &'a Linear,
    input: &'a Quantized,
    output: &'a mut Matrix,
    mode: Output,
}

impl Kernel for Product<'_> {
    #[inline(always)]
    fn run<S: Simd>(mut self, s: S) {
        let panels = self.linear.panels.len();
        let mut panel = 0;
        while S::TILE_VECTORS == 3 && panel + 3 <= panels {
            self.all_rows::<S, 3>(s, panel);
            panel += 3;
        }
        for panel in panel..panels {
            self.all_rows::<S, 1>(s, panel);
        }
    }
}

impl Product<'_> {
    /// Runs every row past `PANELS` panels, which stay in the first-level cache meanwhile.
    #[inline(always)]
    fn all_rows<S: Simd, const PANELS: usize>(&mut self, s: S, panel: usize) {
        let rows = self.input.rows.len();
        for row in (0..rows).step_by(S::TILE_ROWS) {
            match (rows - row).min(S::TILE_ROWS) {
                1 => self.tile::<S, 1, PANELS>(s, row, panel),
                2 => self.tile::<S, 2, PANELS>(s, row, panel),
                3 => self.tile::<S, 3, PANELS>(s, row, panel),
                4 => self.tile::<S, 4, PANELS>(s, row, panel),
                5 => self.tile::<S, 5, PANELS>(s, row, panel),
                6 => self.tile::<S, 6, PANELS>(s, row, panel),
                7 => self.tile::<S, 7, PANELS>(s, row, panel),
                _ => self.tile::<S, 8, PANELS>(s, row, panel),
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "these loops are unrolled into registers")]
    fn tile<S: Simd, const ROWS: usize, const PANELS: usize>(
        &mut self,
        s: S,
        row: usize,
        panel: usize,
    ) {
        let Linear { inputs: depth, blocks, panels } = self.linear;
        let (depth, panel_len) = (*depth, depth / 4);
        let blocks = blocks[panel * panel_len..][..PANELS * panel_len].as_ptr();
        let inputs = self.input.inputs.as_flattened()[row * depth..][..ROWS * depth].as_ptr();

        let mut sums = [[s.zero_sums(); PANELS]; ROWS];
        let mut block = 0;
        while block < panel_len {
            // SAFETY: `panel_len` is a multiple of `DOT_BLOCKS`, so every read ends within its
            // panel or its row, and both were sliced to size above.
            unsafe {
                let mut weights = [s.load_weights(blocks.add(block)); PANELS];
                for p in 0..PANELS {
                    let at = blocks.add(p * panel_len + block);
                    weights[p] = s.load_weights(at);
                    // A short query is bound by reading weights, so ask for the next panels now.
                    for ahead in 0..S::DOT_BLOCKS {
                        s.prefetch(at.wrapping_add(PANELS * panel_len + ahead));
                    }
                }
                for r in 0..ROWS {
                    let inputs = s.load_inputs(inputs.add(r * depth + block * 4));
                    for p in 0..PANELS {
                        sums[r][p] = s.dot(sums[r][p], inputs, weights[p]);
                    }
                }
            }
            block += S::DOT_BLOCKS;
        }

        let width = panels.len();
        let panels = &panels[panel..][..PANELS];
        let scales = &self.input.rows[row..][..ROWS];
        let output = &mut self.output.lines_mut()[row * width + panel..];
        for r in 0..ROWS {
            let (step, offset) = (s.splat(scales[r].step), s.splat(scales[r].offset));
            let output = &mut output[r * width..][..PANELS];
            for p in 0..PANELS {
                let offset = s.mul(offset, s.load(&panels[p].total));
                let sum = s.mul_add(s.to_floats(sums[r][p]), step, offset);
                let mut value = s.mul_add(sum, s.load(&panels[p].step), s.load(&panels[p].bias));
                if self.mode == Output::Add {
                    value = s.add(value, s.load(&output[p]));
                }
                output[p] = s.store(value);
            }
        }
    }
}
