//! Half of a BERT layer: its attention or its feed-forward network.
//!
//! Both project their input, transform it, project it back and add it to the input. A block is cut
//! into slices, each with some of the heads or some of the inner units, that need nothing from
//! each other until that sum. So a query's slices can run on different cores, and a batch keeps one
//! slice's weights and activations in cache.

use std::ops::Range;

use super::Config;
use super::dense::Dense;
use super::weights::Weights;
use crate::Result;
use crate::kernels::{
    Attention, AttentionScratch, Gelu, InstructionSet, LANES, LayerNorm, Linear, Matrix, Output,
    Quantized,
};
use crate::schedule::Execution;

/// Fixed, since slices are quantised apart and the thread count must not change a vector.
pub(crate) const SLICES: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Attention { head_size: usize },
    FeedForward,
}

pub(super) struct Block {
    kind: Kind,
    slices: Vec<Slice>,
    norm: LayerNorm,
}

struct Slice {
    in_proj: Linear,
    out_proj: Linear,
}

/// Memory that blocks reuse.
#[derive(Default)]
pub(super) struct BlockScratch {
    input: Quantized,
    /// For each slice, its scratch and its term of the sum. A lone thread uses only one scratch.
    slices: [(SliceScratch, Matrix); SLICES],
}

/// Aligned so that two cores never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct SliceScratch {
    projected: Matrix,
    attention: AttentionScratch,
    attended: Matrix,
    inner: Quantized,
}

impl Block {
    pub fn load(weights: &Weights, config: &Config, layer: usize, kind: Kind) -> Result<Self> {
        let hidden = config.hidden_size;
        let (in_proj, out_proj, inner, unit): (&[&str], _, _, _) = match kind {
            Kind::Attention { head_size } => (
                &["attention.self.query", "attention.self.key", "attention.self.value"],
                "attention.output",
                hidden,
                head_size,
            ),
            Kind::FeedForward => {
                (&["intermediate.dense"], "output", config.intermediate_size, LANES)
            }
        };
        let dense = |name: &str, outputs, inputs| {
            Dense::load(weights, &format!("encoder.layer.{layer}.{name}"), outputs, inputs)
        };
        let in_proj: Vec<_> =
            in_proj.iter().map(|name| dense(name, inner, hidden)).collect::<Result<_>>()?;
        let mut out = dense(&format!("{out_proj}.dense"), hidden, inner)?;

        let mut slices = Vec::new();
        let width = (inner / unit).div_ceil(SLICES) * unit;
        for start in (0..inner).step_by(width) {
            let width = width.min(inner - start);
            let bias: Vec<_> =
                in_proj.iter().flat_map(|dense| &dense.bias[start..][..width]).copied().collect();
            let in_proj = Linear::new(hidden, &bias, |output, row| {
                in_proj[output / width].read(start + output % width, 0, row);
            });
            let out_proj =
                Linear::new(width, &out.bias, |output, row| out.read(output, start, row));
            let (in_proj, out_proj) = in_proj.zip(out_proj).ok_or_else(|| weights.not_finite())?;
            slices.push(Slice { in_proj, out_proj });
            // The bias enters the sum once, with the first slice.
            out.bias.fill(0.0);
        }
        let norm = load_norm(weights, config, &format!("encoder.layer.{layer}.{out_proj}"))?;
        Ok(Self { kind, slices, norm })
    }

    /// Updates `hidden`. The slices are summed in the same order in every execution mode, to the
    /// same bits.
    pub fn apply(
        &self,
        set: InstructionSet,
        hidden: &mut Matrix,
        sequences: &[Range<usize>],
        scratch: &mut BlockScratch,
        execution: &mut Execution,
    ) {
        let BlockScratch { input, slices: work } = scratch;
        input.fill(set, hidden);
        let run = |slice: &Slice, scratch: &mut SliceScratch, output: &mut Matrix, mode| {
            let SliceScratch { projected, attention: scratch, attended, inner } = scratch;
            slice.in_proj.apply(set, input, projected, Output::Replace);
            match self.kind {
                Kind::Attention { head_size } => {
                    set.run(Attention {
                        projected,
                        sequences,
                        head_size,
                        scratch,
                        output: attended,
                    });
                    inner.fill(set, attended);
                }
                Kind::FeedForward => {
                    set.run(Gelu(projected));
                    inner.fill(set, projected);
                }
            }
            slice.out_proj.apply(set, inner, output, mode);
        };

        if let Execution::Parallel(guard) = execution {
            let work = &mut work[..self.slices.len()];
            guard.for_each(work, |index, (scratch, term)| {
                run(&self.slices[index], scratch, term, Output::Replace)
            });
            work.iter().for_each(|(_, term)| hidden.add(term));
            execution.yield_to_urgent();
        } else {
            for slice in &self.slices {
                execution.yield_to_urgent();
                run(slice, &mut work[0].0, hidden, Output::Add);
            }
        }
        self.norm.apply(set, hidden);
    }
}

pub(super) fn load_norm(weights: &Weights, config: &Config, owner: &str) -> Result<LayerNorm> {
    let read = |part| weights.read_all(&format!("{owner}.LayerNorm.{part}"), &[config.hidden_size]);
    Ok(LayerNorm::new(&read("weight")?, &read("bias")?, config.layer_norm_eps))
}
