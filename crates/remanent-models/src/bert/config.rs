//! A model's `config.json`.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Weights;
use crate::kernels::LANES;
use crate::{Error, Result, json};

/// The shape of a BERT model that the kernels can run.
#[derive(Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: usize,
    pub vocab_size: usize,
    #[serde(default = "default_epsilon")]
    pub layer_norm_eps: f32,
    /// How many layers each of an adapter's heads needs.
    #[serde(skip)]
    pub head_layers: HashMap<String, usize>,
}

fn default_epsilon() -> f32 {
    1e-12
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        let fields: Value = json::read(path)?;
        let choices: [(&str, &[&str]); 3] = [
            ("model_type", &["bert"]),
            // The variants of GELU differ by less than int8 can show.
            ("hidden_act", &["gelu", "gelu_new", "gelu_fast", "gelu_pytorch_tanh"]),
            ("position_embedding_type", &["absolute"]),
        ];
        for (field, supported) in choices {
            if let Some(value) = fields[field].as_str().filter(|value| !supported.contains(value)) {
                let cause =
                    format!("its {field} is `{value}`, and only `{}` is supported", supported[0]);
                return Err(Error::unsupported(path, cause));
            }
        }
        let config = Self::deserialize(fields).map_err(|error| Error::damaged(path, error))?;
        config.check().map_err(|cause| Error::unsupported(path, cause))?;
        Ok(config)
    }

    /// An adapter has segments of its own, and may use only the first layers.
    pub(super) fn adapt(&mut self, weights: &Weights) {
        let Some(layers) = weights.adapter_setting("layers") else { return };
        self.head_layers = serde_json::from_str(layers).unwrap_or_default();
        self.num_hidden_layers = self.head_layers.values().copied().max().unwrap_or(0);
        if let Some(&[segments, _]) = weights.shape("embeddings.token_type_embeddings.weight") {
            self.type_vocab_size = segments;
        }
    }

    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    fn check(&self) -> Result<(), String> {
        // The upper limits keep sizes, and the kernels' 32-bit sums, from overflowing.
        let sizes = [
            ("hidden_size", self.hidden_size, LANES..=1 << 14),
            ("intermediate_size", self.intermediate_size, LANES..=1 << 16),
            ("num_attention_heads", self.num_attention_heads, 1..=1 << 10),
            ("num_hidden_layers", self.num_hidden_layers, 1..=1 << 10),
            ("max_position_embeddings", self.max_position_embeddings, 16..=1 << 20),
            ("type_vocab_size", self.type_vocab_size, 1..=1 << 10),
        ];
        if let Some((field, size, range)) =
            sizes.iter().find(|(_, size, range)| !range.contains(size))
        {
            return Err(format!(
                "its {field} is {size}, outside {} to {}",
                range.start(),
                range.end()
            ));
        }
        if !self.hidden_size.is_multiple_of(self.num_attention_heads * LANES)
            || !self.intermediate_size.is_multiple_of(LANES)
        {
            return Err(format!(
                "its head size and intermediate_size must be multiples of {LANES}"
            ));
        }
        Ok(())
    }
}
