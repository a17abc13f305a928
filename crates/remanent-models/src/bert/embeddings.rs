//! The first step of BERT: from tokens to vectors.

use super::Config;
use super::block::load_norm;
use super::weights::{Tensor, Weights};
use crate::Result;
use crate::kernels::{InstructionSet, LayerNorm, Matrix};
use crate::tokenizer::Sequence;

/// The tables stay in the mapped file. They are most of it, and a text reads only a few rows.
pub(super) struct Embeddings {
    words: Tensor,
    positions: Tensor,
    segments: Tensor,
    norm: LayerNorm,
    width: usize,
}

impl Embeddings {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let width = config.hidden_size;
        let table = |name, rows| {
            weights.tensor(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segments: table("token_type", config.type_vocab_size)?,
            norm: load_norm(weights, config, "embeddings")?,
            width,
        })
    }

    /// Gives `hidden` one row for each token of the batch, with no padding between sequences.
    pub fn apply(
        &self,
        set: InstructionSet,
        weights: &Weights,
        batch: &[&Sequence],
        hidden: &mut Matrix,
    ) {
        hidden.reshape(batch.iter().map(|sequence| sequence.len()).sum(), self.width);
        let mut term = vec![0.0; self.width];
        let tokens = batch.iter().flat_map(|sequence| sequence.iter().enumerate());
        for (row, (position, token)) in tokens.enumerate() {
            let row = hidden.row_mut(row);
            weights.read(self.words, token.id as usize * self.width, row);
            for (table, index) in
                [(self.segments, token.segment as usize), (self.positions, position)]
            {
                weights.read(table, index * self.width, &mut term);
                row.iter_mut().zip(&term).for_each(|(sum, term)| *sum += term);
            }
        }
        self.norm.apply(set, hidden);
    }
}
