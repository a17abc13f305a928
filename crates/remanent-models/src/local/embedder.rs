//! Embedding with a local model.

use parking_lot::Mutex;

use super::catalog::{self, Role};
use super::encoder::Encoder;
use super::settings::EmbedderSettings;
use super::{LoadOptions, source};
use crate::bert::{Bert, Identity, Pooling, SLICES, Scratch};
use crate::digest::Digest;
use crate::hub::Snapshot;
use crate::schedule::{CORES, Execution, HelperPool};
use crate::tokenizer::Sequence;
use crate::{Embedder, EmbedderInfo, Error, Result};

/// English vocabularies have about 30,000 tokens, and multilingual ones 100,000 or more.
const MULTILINGUAL_VOCABULARY: usize = 80_000;

/// A BERT sentence encoder, run in int8 on the CPU.
///
/// Text that is too long for the model is cut into windows, whose vectors are averaged.
pub struct LocalEmbedder {
    info: EmbedderInfo,
    files: Snapshot,
    encoder: Encoder,
    settings: EmbedderSettings,
    pool: HelperPool,
    /// Memory kept from earlier queries, at most one for each core.
    spare: Mutex<Vec<Scratch>>,
}

impl LocalEmbedder {
    /// Loads a model by its short name, its `owner/name` on Hugging Face, or its folder. A model
    /// that is not in Hugging Face's cache, or is damaged there, is fetched into it first.
    ///
    /// The weights are memory-mapped: while the model is in use, do not write to their file.
    pub fn load(model: &str, options: &LoadOptions) -> Result<Self> {
        let files = source::locate(model, Role::Embedder, options)?;
        let folder = &files.folder;
        let encoder = Encoder::load(folder, None, options)?;
        let identity = Bert::identify(&encoder.bert.config, &encoder.bert.weights)?;
        let known = catalog::by_weights(identity).or_else(|| catalog::by_name(model));
        if known.is_some_and(|known| known.role != Role::Embedder) {
            return Err(Error::unsupported(folder, "it is a reranker, not an embedding model"));
        }
        let config = &encoder.bert.config;
        let settings = EmbedderSettings::load(folder, known, config.max_position_embeddings)?;
        let info = EmbedderInfo {
            name: known.map_or(model, |known| known.name).into(),
            fingerprint: fingerprint(identity, &encoder, &settings),
            dimensions: config.hidden_size,
            multilingual: config.vocab_size >= MULTILINGUAL_VOCABULARY,
        };
        let pool = HelperPool::new(encoder.threads.min(SLICES) - 1);
        Ok(Self { info, files, encoder, settings, pool, spare: Mutex::default() })
    }

    /// Cuts a text into as few sequences as will hold it, of even length, each with the prefix.
    fn windows(&self, prefix: &str, text: &str) -> Vec<Sequence> {
        let tokenizer = &self.encoder.tokenizer;
        let ids = tokenizer.encode(&[prefix, text].concat());
        let room = self.settings.window - tokenizer.single.overhead();
        if ids.len() <= room {
            return vec![tokenizer.single.fill(&[&ids])];
        }
        let (prefix, body) = ids.split_at(tokenizer.encode(prefix).len().min(room / 2));
        let count = body.len().div_ceil(room - prefix.len());
        let windows = body.chunks(body.len().div_ceil(count));
        windows.map(|window| tokenizer.single.fill(&[&[prefix, window].concat()])).collect()
    }

    /// The direction of the mean of a text's windows, which are all about as long.
    fn combine(&self, windows: impl IntoIterator<Item = Vec<f32>>) -> Vec<f32> {
        let mut sum = vec![0.0; self.info.dimensions];
        for window in windows {
            sum.iter_mut().zip(window).for_each(|(sum, value)| *sum += value);
        }
        let length =
            sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        sum.iter_mut().for_each(|value| *value /= length);
        sum
    }
}

impl Embedder for LocalEmbedder {
    fn info(&self) -> &EmbedderInfo {
        &self.info
    }

    fn verify(&self) -> Result<()> {
        self.files.verify()
    }

    fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        // Before tokenising, which gives bulk work time to pause and helpers time to wake.
        let _claim = CORES.urgent(1);
        let mut execution =
            self.pool.acquire(&CORES).map_or(Execution::Serial, Execution::Parallel);
        let mut scratch = self.spare.lock().pop().unwrap_or_default();
        let mut vectors = Vec::new();
        for window in self.windows(&self.settings.query_prefix, text) {
            vectors.extend(self.encoder.bert.encode(
                &[&window],
                self.settings.pooling,
                &mut scratch,
                &mut execution,
            )?);
        }
        let mut spare = self.spare.lock();
        if spare.len() < CORES.count() {
            spare.push(scratch);
        }
        drop(spare);
        Ok(self.combine(vectors))
    }

    fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let windows: Vec<_> =
            texts.iter().map(|text| self.windows(&self.settings.passage_prefix, text)).collect();
        let sequences: Vec<_> = windows.iter().flatten().collect();
        let execution = || Execution::Preemptible(CORES.bulk());
        let mut vectors =
            self.encoder.encode_all(&sequences, self.settings.pooling, execution)?.into_iter();
        Ok(windows
            .iter()
            .map(|windows| self.combine(vectors.by_ref().take(windows.len())))
            .collect())
    }
}

/// Stores keep this beside their vectors: any change here makes every user reindex.
fn fingerprint(identity: Identity, encoder: &Encoder, settings: &EmbedderSettings) -> u64 {
    /// Its tokens show how case, accents, punctuation and Chinese are treated.
    const PROBE: &str = "Zoë's 2 CAFÉS, unbelievably far: 北京!";

    let mut digest = Digest::new();
    digest.number(identity.values);
    digest.number(encoder.bert.config.num_attention_heads as u64);
    digest.number(settings.window as u64);
    digest.number(match settings.pooling {
        Pooling::Mean => 0,
        Pooling::FirstToken => 1,
    });
    for text in [&settings.query_prefix, &settings.passage_prefix, PROBE] {
        let ids = encoder.tokenizer.encode(text);
        digest.number(ids.len() as u64);
        ids.into_iter().for_each(|id| digest.number(id.into()));
    }
    digest.finish()
}
