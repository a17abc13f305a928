//! The way in: from messages to statements, and from facts to how they bear on each other.

use std::ops::Range;
use std::sync::Arc;

use remanent_models::{Embedder, Result};

use crate::{Reading, Relation, Topic, language, relate};

/// A message to read.
#[derive(Clone, Copy)]
pub struct Said<'a> {
    /// What was said.
    pub text: &'a str,
    /// Who said it.
    pub speaker: &'a str,
    /// The vector of the whole text, if there is one. It saves embedding a lone sentence again.
    pub vector: Option<&'a [f32]>,
}

/// Something lasting that a message says.
#[derive(Clone)]
pub struct Statement {
    /// The speaker's words, made to stand alone.
    pub text: String,
    /// The bytes of the message that it came from. The spans of one message never overlap.
    pub span: Range<usize>,
    /// Its vector, exactly when the reader has an embedder.
    pub vector: Option<Vec<f32>>,
}

/// Reads facts. Build one for a model, or for none, and share it between threads.
pub struct Reader {
    embedder: Option<Arc<dyn Embedder>>,
}

impl Reader {
    /// Costs nothing: the model is first used when there is something to read.
    pub fn new(embedder: Option<Arc<dyn Embedder>>) -> Self {
        Self { embedder }
    }

    /// For each message, what it says that lasts, in order.
    pub fn statements(&self, messages: &[Said<'_>]) -> Result<Vec<Vec<Statement>>> {
        let mut all: Vec<Vec<Statement>> = Vec::with_capacity(messages.len());
        for said in messages {
            let drafts = language::drafts(said.text, said.speaker).into_iter();
            let kept = drafts.filter(|draft| draft.odds > 0.0).map(|draft| {
                let is_whole = self.embedder.is_some() && draft.text == said.text.trim();
                let vector = said.vector.filter(|_| is_whole).map(<[f32]>::to_vec);
                Statement { text: draft.text, span: draft.span, vector }
            });
            all.push(kept.collect());
        }
        if let Some(embedder) = &self.embedder {
            let lacking: Vec<_> = all.iter_mut().flatten().filter(|s| s.vector.is_none()).collect();
            let texts: Vec<&str> = lacking.iter().map(|s| s.text.as_str()).collect();
            if !texts.is_empty() {
                let vectors = embedder.embed_passages(&texts)?;
                lacking.into_iter().zip(vectors).for_each(|(s, vector)| s.vector = Some(vector));
            }
        }
        Ok(all)
    }

    /// Reads any fact about `subject`: a statement, a note with no subject ("Likes tea"), or a
    /// sentence in the third person. It does not run the model.
    pub fn read(&self, text: &str, subject: &str, _vector: Option<&[f32]>) -> Reading {
        Reading::new(text, subject)
    }

    /// How `later` bears on `earlier`. Both must be about one subject.
    pub fn relate(&self, earlier: &Reading, later: &Reading) -> Relation {
        relate::relate(earlier, later)
    }

    /// The heading that a fact belongs under.
    pub fn topic(&self, reading: &Reading) -> Topic {
        reading.parse.topic.unwrap_or(Topic::Other)
    }
}
