//! Reranking with a local cross-encoder.

use super::catalog::Role;
use super::encoder::Encoder;
use super::{LoadOptions, source};
use crate::bert::{Classifier, Pooling};
use crate::schedule::{CORES, Execution};
use crate::{Error, Reranker, Result};

/// A BERT cross-encoder, run in int8 on the CPU, ahead of any bulk embedding.
///
/// A pair that is too long for the model loses the end of its passage. The query loses its end only
/// where it would leave the passage less than half of the room.
pub struct LocalReranker {
    encoder: Encoder,
    classifier: Classifier,
}

impl LocalReranker {
    /// Loads a model in the same ways as [`LocalEmbedder::load`](crate::LocalEmbedder::load).
    pub fn load(model: &str, options: &LoadOptions) -> Result<Self> {
        let folder = source::locate(model, Role::Reranker, options)?.folder;
        let encoder = Encoder::load(&folder, None, options)?;
        let classifier = Classifier::load(&encoder.bert)?;
        if encoder.tokenizer.pair.largest_segment() as usize >= encoder.bert.config.type_vocab_size
        {
            return Err(Error::unsupported(&folder, "it cannot read a pair of texts"));
        }
        Ok(Self { encoder, classifier })
    }
}

impl Reranker for LocalReranker {
    fn score(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>> {
        let Encoder { tokenizer, bert, threads } = &self.encoder;
        let _claim = CORES.urgent(passages.len().min(*threads));
        let room = bert.config.max_position_embeddings - tokenizer.pair.overhead();
        let query = tokenizer.encode(query);
        let pair = |passage: &&str| {
            let passage = tokenizer.encode(passage);
            let query = &query[..query.len().min(room - passage.len().min(room / 2))];
            tokenizer.pair.fill(&[query, &passage[..passage.len().min(room - query.len())]])
        };
        let pairs: Vec<_> = passages.iter().map(pair).collect();
        let pairs: Vec<_> = pairs.iter().collect();
        let vectors = self.encoder.encode_all(&pairs, Pooling::FirstToken, || Execution::Serial)?;
        Ok(vectors.iter().map(|vector| self.classifier.logit(vector)).collect())
    }
}
