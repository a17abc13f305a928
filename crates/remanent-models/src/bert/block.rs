//! Half of a BERT layer: its attention or its feed-forward network.
//!
//! Both project their input, transform it, project it back and add it to the input. A block is cut
//! into slices, each with some of the heads or some of the inner units, that need nothing from
//! each other until that sum. So a query's slices can run on different cores, and a batch keeps one
//! slice's weights and activations in cache.

use std::ops::Range;

use super::Config;
use super::weights::Weights;
use crate::Result;
use crate::kernels::{
    Attention, AttentionScratch, Gelu, InstructionSet, LANES, LayerNorm, Linear, Matrix, Output,
    Quantized,
};
use crate::schedule::Pace;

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
    inward: Linear,
    outward: Linear,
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
        let (inward, outward, inner, unit): (&[&str], _, _, _) = match kind {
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
        let dense = |name: &str, outputs, inputs| -> Result<_> {
            let name = format!("encoder.layer.{layer}.{name}");
            let weight = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
            Ok((weight, weights.read_all(&format!("{name}.bias"), &[outputs])?))
        };
        let inward: Vec<_> =
            inward.iter().map(|name| dense(name, inner, hidden)).collect::<Result<_>>()?;
        let (outward_weight, mut outward_bias) = dense(&format!("{outward}.dense"), hidden, inner)?;

        let mut slices = Vec::new();
        let width = (inner / unit).div_ceil(SLICES) * unit;
        for start in (0..inner).step_by(width) {
            let width = width.min(inner - start);
            let bias: Vec<_> =
                inward.iter().flat_map(|(_, bias)| &bias[start..][..width]).copied().collect();
            let inward = Linear::new(hidden, &bias, |output, row| {
                weights.read(inward[output / width].0, (start + output % width) * hidden, row);
            });
            let outward = Linear::new(width, &outward_bias, |output, row| {
                weights.read(outward_weight, output * inner + start, row);
            });
            let (inward, outward) = inward.zip(outward).ok_or_else(|| weights.not_finite())?;
            slices.push(Slice { inward, outward });
            // The bias enters the sum once, with the first slice.
            outward_bias.fill(0.0);
        }
        let norm = load_norm(weights, config, &format!("encoder.layer.{layer}.{outward}"))?;
        Ok(Self { kind, slices, norm })
    }

    /// Updates `hidden`. The slices are summed in the same order at any pace, to the same bits.
    pub fn apply(
        &self,
        set: InstructionSet,
        hidden: &mut Matrix,
        sequences: &[Range<usize>],
        scratch: &mut BlockScratch,
        pace: &mut Pace,
    ) {
        let BlockScratch { input, slices: work } = scratch;
        input.fill(set, hidden);
        let run = |slice: &Slice, scratch: &mut SliceScratch, output: &mut Matrix, mode| {
            let SliceScratch { projected, attention: scratch, attended, inner } = scratch;
            slice.inward.apply(set, input, projected, Output::Replace);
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
            slice.outward.apply(set, inner, output, mode);
        };

        if let Pace::Leading(lead) = pace {
            let work = &mut work[..self.slices.len()];
            lead.for_each(work, |index, (scratch, term)| {
                run(&self.slices[index], scratch, term, Output::Replace)
            });
            work.iter().for_each(|(_, term)| hidden.add(term));
            pace.give_way();
        } else {
            for slice in &self.slices {
                pace.give_way();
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
