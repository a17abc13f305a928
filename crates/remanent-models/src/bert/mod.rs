//! The BERT forward pass that every local model shares.

mod block;
mod classifier;
mod config;
mod dense;
mod embeddings;
mod head;
mod weights;

use std::ops::Range;
use std::path::Path;

pub(crate) use block::SLICES;
use block::{Block, BlockScratch, Kind};
pub(crate) use classifier::Classifier;
pub(crate) use config::Config;
use embeddings::Embeddings;
pub(crate) use head::Head;
pub use head::Outputs;
pub(crate) use weights::{Identity, Weights};

use crate::Result;
use crate::kernels::{InstructionSet, Matrix};
use crate::schedule::{Execution, parallel_map};
use crate::tokenizer::Sequence;

/// How the vectors of a sequence's tokens become one.
#[derive(Clone, Copy)]
pub(crate) enum Pooling {
    Mean,
    FirstToken,
}

/// An encoder with its weights quantised.
pub(crate) struct Bert {
    pub config: Config,
    pub weights: Weights,
    embeddings: Embeddings,
    blocks: Vec<Block>,
}

/// Memory that one thread reuses from batch to batch.
#[derive(Default)]
pub(crate) struct Scratch {
    hidden: Matrix,
    block: BlockScratch,
}

impl Bert {
    pub fn load(
        mut config: Config,
        weights: &Path,
        adapter: Option<&'static [u8]>,
        threads: usize,
    ) -> Result<Self> {
        let weights = Weights::open(weights, adapter)?;
        config.adapt(&weights);
        let embeddings = Embeddings::load(&weights, &config)?;
        let kinds = [Kind::Attention { head_size: config.head_size() }, Kind::FeedForward];
        let plan: Vec<_> = (0..config.num_hidden_layers)
            .flat_map(|layer| kinds.map(|kind| (layer, kind)))
            .collect();
        let blocks = parallel_map(
            &plan,
            threads,
            || (),
            |(), &(layer, kind)| Block::load(&weights, &config, layer, kind),
        );
        Ok(Self { blocks: blocks.into_iter().collect::<Result<_>>()?, config, weights, embeddings })
    }

    /// Tells a file's weights from any others, whatever its layout or metadata.
    pub fn identify(config: &Config, weights: &Weights) -> Result<Identity> {
        let Config { hidden_size: hidden, intermediate_size: inner, vocab_size, .. } = *config;
        let matrices = [
            ("attention.self.query", [hidden, hidden]),
            ("attention.self.key", [hidden, hidden]),
            ("attention.self.value", [hidden, hidden]),
            ("attention.output.dense", [hidden, hidden]),
            ("intermediate.dense", [inner, hidden]),
            ("output.dense", [hidden, inner]),
        ];
        let mut tensors =
            vec![("embeddings.word_embeddings.weight".into(), vec![vocab_size, hidden])];
        for layer in 0..config.num_hidden_layers {
            let mut add = |name: String, shape: &[usize]| {
                tensors.push((format!("encoder.layer.{layer}.{name}"), shape.to_vec()))
            };
            for (name, shape) in matrices {
                add(format!("{name}.weight"), &shape);
                add(format!("{name}.bias"), &shape[..1]);
            }
            for norm in ["attention.output.LayerNorm", "output.LayerNorm"] {
                add(format!("{norm}.weight"), &[hidden]);
                add(format!("{norm}.bias"), &[hidden]);
            }
        }
        weights.identify(&tensors)
    }

    /// One vector for each sequence. None may be empty or exceed the configured sizes.
    pub fn encode(
        &self,
        batch: &[&Sequence],
        pooling: Pooling,
        scratch: &mut Scratch,
        execution: &mut Execution,
    ) -> Result<Vec<Vec<f32>>> {
        let only_first = matches!(pooling, Pooling::FirstToken);
        let layers = self.config.num_hidden_layers;
        let sequences = self.forward(batch, layers, only_first, scratch, execution);
        let vectors: Vec<_> =
            sequences.into_iter().map(|rows| mean(&scratch.hidden, rows)).collect();
        // The embedding tables were not read at load, so damage to them shows only here.
        if vectors.iter().flatten().all(|value| value.is_finite()) {
            Ok(vectors)
        } else {
            Err(self.weights.not_finite())
        }
    }

    /// Runs the first layers, and returns each sequence's rows in `scratch.hidden`.
    fn forward(
        &self,
        batch: &[&Sequence],
        layers: usize,
        only_first: bool,
        scratch: &mut Scratch,
        execution: &mut Execution,
    ) -> Vec<Range<usize>> {
        let set = InstructionSet::best();
        let Scratch { hidden, block: scratch } = scratch;
        let mut sequences = Vec::with_capacity(batch.len());
        for sequence in batch {
            let start = sequences.last().map_or(0, |rows: &Range<usize>| rows.end);
            sequences.push(start..start + sequence.len());
        }

        self.embeddings.apply(set, &self.weights, batch, hidden);
        for (index, block) in self.blocks.iter().take(2 * layers).enumerate() {
            // After the last attention, the other tokens cannot affect the first.
            if index + 1 == 2 * layers && only_first {
                keep_first_tokens(hidden, &mut sequences);
            }
            block.apply(set, hidden, &sequences, scratch, execution);
        }
        sequences
    }
}

fn keep_first_tokens(hidden: &mut Matrix, sequences: &mut [Range<usize>]) {
    let width = hidden.columns();
    for (index, rows) in sequences.iter_mut().enumerate() {
        hidden
            .values_mut()
            .copy_within(rows.start * width..(rows.start + 1) * width, index * width);
        *rows = index..index + 1;
    }
    hidden.reshape(sequences.len(), width);
}

fn mean(hidden: &Matrix, rows: Range<usize>) -> Vec<f32> {
    let share = 1.0 / rows.len() as f32;
    let mut mean = vec![0.0; hidden.columns()];
    for row in rows {
        mean.iter_mut().zip(hidden.row(row)).for_each(|(sum, value)| *sum += value * share);
    }
    mean
}
