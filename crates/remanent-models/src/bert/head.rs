//! An adapter's head: a linear map of each token's vector after some of the layers.

use super::dense::Dense;
use super::{Bert, Scratch};
use crate::kernels::{InstructionSet, LANES, Linear, Matrix, Output, Quantized};
use crate::schedule::Execution;
use crate::tokenizer::Sequence;
use crate::{Error, Result};

pub(crate) struct Head {
    layers: usize,
    linear: Linear,
}

/// What a head gives for one sequence.
#[derive(Clone, Default)]
pub struct Outputs {
    values: Vec<f32>,
    width: usize,
}

impl Outputs {
    /// The outputs for one token.
    pub fn row(&self, token: usize) -> &[f32] {
        &self.values[token * self.width..][..self.width]
    }
}

impl Head {
    pub fn load(bert: &Bert, name: &str) -> Result<Self> {
        let (weights, width) = (&bert.weights, bert.config.hidden_size);
        let layers = bert.config.head_layers.get(name).copied();
        let outputs = weights.shape(&format!("{name}.bias")).and_then(<[_]>::first).copied();
        let Some((layers, outputs)) = layers.zip(outputs.filter(|it| it.is_multiple_of(LANES)))
        else {
            return Err(Error::unsupported(weights.path(), format!("it has no head `{name}`")));
        };
        let dense = Dense::load(weights, name, outputs, width)?;
        let linear = Linear::new(width, &dense.bias, |output, row| dense.read(output, 0, row));
        Ok(Self { layers, linear: linear.ok_or_else(|| weights.not_finite())? })
    }

    pub fn apply(
        &self,
        bert: &Bert,
        batch: &[&Sequence],
        scratch: &mut Scratch,
        execution: &mut Execution,
    ) -> Result<Vec<Outputs>> {
        let (set, mut input, mut output) =
            (InstructionSet::best(), Quantized::default(), Matrix::default());
        let sequences = bert.forward(batch, self.layers, false, scratch, execution);
        if !scratch.hidden.values().iter().all(|value| value.is_finite()) {
            return Err(bert.weights.not_finite());
        }
        input.fill(set, &scratch.hidden);
        self.linear.apply(set, &input, &mut output, Output::Replace);
        let width = output.columns();
        let own =
            sequences.iter().map(|rows| &output.values()[rows.start * width..rows.end * width]);
        Ok(own.map(|values| Outputs { values: values.into(), width }).collect())
    }
}
