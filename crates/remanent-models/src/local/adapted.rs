//! The stock encoder with an adapter that was trained for one task.

use super::LoadOptions;
use super::catalog::{self, Role};
use super::encoder::Encoder;
use super::source::{self, CONFIG, WEIGHTS};
use crate::bert::{Bert, Config, Head, Outputs, Weights};
use crate::schedule::{CORES, Execution};
use crate::tokenizer::Token;
use crate::{Error, Result};

/// The model that every adapter was trained over.
pub const ADAPTED_MODEL: &str = "all-MiniLM-L6-v2";

/// A safetensors file that `training/adapter.py` wrote, and the names of its heads.
pub struct Adapter {
    /// The file's bytes.
    pub file: &'static [u8],
    /// [`AdaptedEncoder::run`] takes an index into these.
    pub heads: &'static [&'static str],
}

/// An encoder that gives outputs for each token, run in int8 on the CPU.
pub struct AdaptedEncoder {
    encoder: Encoder,
    heads: Vec<Head>,
}

impl AdaptedEncoder {
    /// Loads [`ADAPTED_MODEL`], by its name or its folder, and merges the adapter into it.
    pub fn load(model: &str, adapter: &Adapter, options: &LoadOptions) -> Result<Self> {
        let folder = source::locate(model, Role::Embedder, options)?.folder;
        let stock = Weights::open(&folder.join(WEIGHTS), None)?;
        let identity = Bert::identify(&Config::load(&folder.join(CONFIG))?, &stock)?;
        if catalog::by_weights(identity).is_none_or(|known| known.name != ADAPTED_MODEL) {
            return Err(Error::unsupported(&folder, format!("it is not {ADAPTED_MODEL}")));
        }
        let encoder = Encoder::load(&folder, Some(adapter.file), options)?;
        let heads = adapter.heads.iter().map(|name| Head::load(&encoder.bert, name));
        Ok(Self { heads: heads.collect::<Result<_>>()?, encoder })
    }

    /// The ids of a text's tokens, with no special token around them.
    pub fn token_ids(&self, text: &str) -> Vec<u32> {
        self.encoder.tokenizer.encode(text)
    }

    /// Runs one head on each sequence, which must be of 1 to 512 tokens. It yields to queries.
    pub fn run(&self, head: usize, sequences: &[&Vec<Token>]) -> Result<Vec<Outputs>> {
        let execution = || Execution::Preemptible(CORES.bulk());
        self.encoder.map_batches(sequences, execution, |batch, scratch, execution| {
            self.heads[head].apply(&self.encoder.bert, batch, scratch, execution)
        })
    }
}
