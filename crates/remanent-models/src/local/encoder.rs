//! A tokenizer and a BERT model that fit each other, and the batching of their work.

use std::cmp::Reverse;
use std::panic::resume_unwind;
use std::path::Path;
use std::thread;

use super::LoadOptions;
use super::source::{CONFIG, TOKENIZER, WEIGHTS};
use crate::bert::{Bert, Config, Pooling, Scratch};
use crate::schedule::{CORES, Execution, parallel_map};
use crate::tokenizer::{Sequence, Tokenizer};
use crate::{Error, Result};

/// Enough tokens to amortise reading the weights. More would overflow the second-level cache, and
/// lengthen the step that a query has to wait for.
const BATCH_TOKENS: usize = 128;

pub(super) struct Encoder {
    pub tokenizer: Tokenizer,
    pub bert: Bert,
    pub threads: usize,
}

impl Encoder {
    pub fn load(
        folder: &Path,
        adapter: Option<&'static [u8]>,
        options: &LoadOptions,
    ) -> Result<Self> {
        let threads =
            options.threads.filter(|&threads| threads > 0).unwrap_or(usize::MAX).min(CORES.count());
        let config = Config::load(&folder.join(CONFIG))?;
        let tokenizer_path = folder.join(TOKENIZER);
        let (bert, tokenizer) = thread::scope(|scope| {
            let load_tokenizer = || Tokenizer::load(&tokenizer_path);
            let meanwhile = (threads > 1)
                .then(|| thread::Builder::new().spawn_scoped(scope, load_tokenizer).ok());
            let bert = Bert::load(config, &folder.join(WEIGHTS), adapter, threads);
            match meanwhile.flatten() {
                Some(loading) => {
                    (bert, loading.join().unwrap_or_else(|panic| resume_unwind(panic)))
                }
                None => (bert, load_tokenizer()),
            }
        });
        let (bert, tokenizer) = (bert?, tokenizer?);
        if tokenizer.largest_id() as usize >= bert.config.vocab_size
            || tokenizer.single.largest_segment() as usize >= bert.config.type_vocab_size
        {
            return Err(Error::damaged(&tokenizer_path, "it has tokens that the model does not"));
        }
        Ok(Self { tokenizer, bert, threads })
    }

    /// One vector for each sequence, in order, using all threads in the mode that `execution`
    /// returns.
    pub fn encode_all(
        &self,
        sequences: &[&Sequence],
        pooling: Pooling,
        execution: impl Fn() -> Execution<'static> + Sync,
    ) -> Result<Vec<Vec<f32>>> {
        self.map_batches(sequences, execution, |batch, scratch, execution| {
            self.bert.encode(batch, pooling, scratch, execution)
        })
    }

    /// As [`Self::encode_all`], for any function that gives a result for each sequence of a batch.
    pub fn map_batches<T: Clone + Default + Send>(
        &self,
        sequences: &[&Sequence],
        execution: impl Fn() -> Execution<'static> + Sync,
        run: impl Fn(&[&Sequence], &mut Scratch, &mut Execution) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let batches = batches(sequences, self.threads);
        let start = || (Scratch::default(), execution());
        let encoded = parallel_map(&batches, self.threads, start, |(scratch, execution), batch| {
            let batch: Vec<_> = batch.iter().map(|&index| sequences[index]).collect();
            run(&batch, scratch, execution)
        });
        let mut results = vec![T::default(); sequences.len()];
        for (batch, encoded) in batches.iter().zip(encoded) {
            for (&index, result) in batch.iter().zip(encoded?) {
                results[index] = result;
            }
        }
        Ok(results)
    }
}

/// Groups the indexes of sequences, longest first so that threads finish together.
fn batches(sequences: &[&Sequence], threads: usize) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..sequences.len()).collect();
    order.sort_by_key(|&index| Reverse(sequences[index].len()));
    let mut left: usize = sequences.iter().map(|sequence| sequence.len()).sum();
    let mut order = order.into_iter().peekable();
    let mut batches = Vec::new();
    while order.peek().is_some() {
        // The last batches shrink, to leave no thread idle while another ends a full one.
        let target = (left / threads).clamp(BATCH_TOKENS / 8, BATCH_TOKENS);
        let (mut batch, mut tokens) = (Vec::new(), 0);
        while let Some(index) =
            order.next_if(|&index| tokens == 0 || tokens + sequences[index].len() <= target)
        {
            tokens += sequences[index].len();
            batch.push(index);
        }
        left -= tokens;
        batches.push(batch);
    }
    batches
}
