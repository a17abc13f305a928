//! Reads `tokenizer.json` and gives the same token ids as Hugging Face's `tokenizers`.
//!
//! Only what BERT encoders use is supported: WordPiece and SentencePiece's Unigram, with their
//! usual normalisers. Anything else is refused at load, never approximated.
//!
//! The `tokenizers` crate is not used because every one-shot command loads a tokenizer, and version
//! 1.0.1 loads far more slowly. On two cores it takes 97 ms against our 20 for the default model,
//! whose whole `remanent recall` takes 64 ms, and 1,260 ms against 160 for the multilingual one.

mod added;
mod charsmap;
mod normalizer;
mod splitter;
mod template;
#[cfg(test)]
mod tests;
mod unigram;
mod wordpiece;

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use self::added::{AddedToken, AddedTokens, Part};
use self::normalizer::Normalizer;
use self::splitter::Splitter;
pub use self::template::Token;
pub(crate) use self::template::{Sequence, Template};
use self::unigram::Unigram;
use self::wordpiece::WordPiece;
use crate::{Error, Result};

pub(crate) struct Tokenizer {
    /// Tokens that are matched before normalising, and those matched after.
    added: [AddedTokens; 2],
    normalizer: Normalizer,
    splitter: Splitter,
    vocabulary: Vocabulary,
    pub single: Template,
    pub pair: Template,
}

enum Vocabulary {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default)]
    added_tokens: Vec<AddedToken>,
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    pre_tokenizer: Value,
    #[serde(default)]
    post_processor: Value,
    #[serde(borrow)]
    model: ModelSection<'a>,
}

/// The fields of every supported kind of model. `vocab` is large, and its form depends on the kind.
#[derive(Deserialize)]
struct ModelSection<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow)]
    vocab: &'a RawValue,
    unk_token: Option<String>,
    unk_id: Option<u32>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
    #[serde(default)]
    byte_fallback: bool,
}

impl Tokenizer {
    pub fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(|error| Error::damaged(path, error))?;
        let file = serde_json::from_str(&text).map_err(|error| Error::damaged(path, error))?;
        Self::new(file).map_err(|cause| Error::unsupported(path, cause))
    }

    fn new(file: File) -> Result<Self, String> {
        // Early files do not name the kind.
        let implied = if file.model.unk_id.is_some() { "Unigram" } else { "WordPiece" };
        let vocabulary = match file.model.kind.as_deref().unwrap_or(implied) {
            "WordPiece" => Vocabulary::WordPiece(WordPiece::new(file.model)?),
            "Unigram" => Vocabulary::Unigram(Unigram::new(file.model)?),
            other => return Err(format!("{other} tokenizers are not supported")),
        };
        let normalizer = Normalizer::new(&file.normalizer)?;
        let [single, pair] = Template::single_and_pair(&file.post_processor)?;
        Ok(Self {
            added: AddedTokens::raw_and_normalized(file.added_tokens, &normalizer),
            splitter: Splitter::new(&file.pre_tokenizer)?,
            normalizer,
            vocabulary,
            single,
            pair,
        })
    }

    /// The ids of all of `text`, without the special tokens that a [`Template`] adds.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let mut ids = Vec::new();
        self.added[0].split(text, |part| match part {
            Part::Token(id) => ids.push(id),
            Part::Text(text) => self.encode_normalized(&self.normalizer.apply(text), &mut ids),
        });
        ids
    }

    fn encode_normalized(&self, text: &str, ids: &mut Vec<u32>) {
        self.added[1].split(text, |part| match part {
            Part::Token(id) => ids.push(id),
            Part::Text(text) => self.splitter.split(text, &mut |word| match &self.vocabulary {
                Vocabulary::WordPiece(pieces) => pieces.encode(word, ids),
                Vocabulary::Unigram(pieces) => pieces.encode(word, ids),
            }),
        });
    }

    /// The largest id that this tokenizer can give.
    pub fn largest_id(&self) -> u32 {
        let piece = match &self.vocabulary {
            Vocabulary::WordPiece(pieces) => pieces.largest_id(),
            Vocabulary::Unigram(pieces) => pieces.largest_id(),
        };
        let special = [&self.single, &self.pair].into_iter().flat_map(Template::special_ids);
        self.added.iter().flat_map(AddedTokens::ids).chain(special).fold(piece, u32::max)
    }
}

/// The steps of a section, which may be absent, one step, or a `Sequence` of them under `list`.
fn steps<'a>(section: &'a Value, list: &str) -> Vec<&'a Value> {
    match &section[list] {
        Value::Array(nested) => nested.iter().flat_map(|step| steps(step, list)).collect(),
        _ if section.is_null() => Vec::new(),
        _ => vec![section],
    }
}
