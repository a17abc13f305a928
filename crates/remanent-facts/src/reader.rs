//! The entry point: extracts statements from messages, and compares facts.

use std::ops::Range;
use std::sync::Arc;

use remanent_models::{Embedder, Result};

use crate::claim::{Attribute, Status};
use crate::language::CandidateClause;
use crate::semantic_model::{QuantisedVector, SemanticModel};
use crate::{Evidence, ParsedFact, Relation, Topic, language, relate, whole_message};

/// A message to extract facts from.
#[derive(Clone, Copy)]
pub struct Utterance<'a> {
    /// What was said.
    pub text: &'a str,
    /// Who said it.
    pub speaker: &'a str,
    /// The vector of the whole text, if there is one. It saves embedding a lone sentence again.
    pub vector: Option<&'a [f32]>,
}

/// A lasting fact that a message states.
#[derive(Clone)]
pub struct Statement {
    /// The speaker's words, rewritten to make sense without their context.
    pub text: String,
    /// Its byte range in the message. The spans of one message never overlap.
    pub span: Range<usize>,
    /// Its vector. Present if and only if the reader has an embedder.
    pub vector: Option<Vec<f32>>,
}

/// Extracts and compares facts. Build one per model, or one without, and share it between threads.
pub struct Reader {
    model: Option<SemanticModel>,
}

/// The log-odds required in a long message, where a borderline clause is often chatter.
const LONG_MESSAGE_MARGIN: f32 = 1.3;

fn is_long_message(message: &str) -> bool {
    message.len() > 110 && remanent_text::sentences(message).nth(2).is_some()
}

impl Reader {
    /// Creates a reader. The model is not run until there is a message to read.
    pub fn new(embedder: Option<Arc<dyn Embedder>>) -> Self {
        Self { model: embedder.map(SemanticModel::new) }
    }

    /// Returns the lasting facts of each message, in order.
    pub fn statements(&self, messages: &[Utterance<'_>]) -> Result<Vec<Vec<Statement>>> {
        let clauses = messages.iter().map(|it| language::candidates(it.text, it.speaker));
        let mut statements = self.lasting(messages, clauses)?;
        let whole = (messages.iter().zip(&statements))
            .map(|(message, found)| Vec::from_iter(whole_message::candidate(message.text, found)));
        let whole = self.lasting(messages, whole)?;
        for (found, kept) in statements.iter_mut().zip(whole).filter(|(_, it)| !it.is_empty()) {
            *found = kept;
        }
        Ok(statements)
    }

    /// Keeps the candidates that the grammar and the model together classify as lasting.
    fn lasting(
        &self,
        messages: &[Utterance<'_>],
        by_message: impl Iterator<Item = Vec<CandidateClause>>,
    ) -> Result<Vec<Vec<Statement>>> {
        let mut candidates: Vec<(usize, CandidateClause, Option<Vec<f32>>)> = Vec::new();
        for (number, (message, own)) in messages.iter().zip(by_message).enumerate() {
            for candidate in own {
                let is_classified =
                    self.model.as_ref().is_some_and(|model| model.can_classify(&candidate.text));
                if candidate.odds > 0.0 || is_classified {
                    let is_whole = self.model.is_some() && candidate.text == message.text.trim();
                    let vector = message.vector.filter(|_| is_whole).map(Vec::from);
                    candidates.push((number, candidate, vector));
                }
            }
        }
        if let Some(model) = &self.model {
            let lacking = candidates.iter_mut().filter(|(.., vector)| vector.is_none());
            let (texts, slots): (Vec<&str>, Vec<_>) =
                lacking.map(|(_, candidate, vector)| (candidate.text.as_str(), vector)).unzip();
            slots.into_iter().zip(model.embed(&texts)?).for_each(|(slot, v)| *slot = Some(v));
        }
        let mut statements = vec![Vec::new(); messages.len()];
        for (number, CandidateClause { text, span, odds }, vector) in candidates {
            let judged = self.model.as_ref().zip(vector.as_ref());
            let by_model = judged.map_or(0.0, |(model, vector)| model.lasting_odds(&text, vector));
            let is_classified = judged.is_some_and(|(model, _)| model.can_classify(&text));
            let needs_margin = is_classified && is_long_message(messages[number].text);
            if odds + by_model > if needs_margin { LONG_MESSAGE_MARGIN } else { 0.0 } {
                statements[number].push(Statement { text, span, vector });
            }
        }
        Ok(statements)
    }

    /// Parses any fact about `subject`: a statement, a note with no subject ("Likes tea"), or a
    /// sentence in the third person. It does not run the model.
    pub fn parse(&self, text: &str, subject: &str, vector: Option<&[f32]>) -> ParsedFact {
        let is_supported = self.model.as_ref().is_some_and(|model| model.supports_language(text));
        ParsedFact::new(text, subject, vector.filter(|_| is_supported).map(QuantisedVector::new))
    }

    /// Returns the rule-based relation of `later` to `earlier`. Both must be about the same
    /// subject.
    pub fn relate(&self, earlier: &ParsedFact, later: &ParsedFact) -> Relation {
        relate::relate(earlier, later, &|| self.similarity(earlier, later))
    }

    /// Returns the fact among `earlier` that `later` most likely repeats or replaces, according to
    /// a fitted classifier. Call it when [`Self::relate`] finds none. The confidence required grows
    /// with `count`, the subject's total number of facts.
    pub fn judge<'a, Id>(
        &self,
        earlier: impl IntoIterator<Item = (Id, &'a ParsedFact)>,
        later: &ParsedFact,
        count: usize,
    ) -> Option<(Id, Relation)> {
        let verdicts = earlier.into_iter().filter_map(|(id, earlier)| {
            let verdict = self.evidence(earlier, later)?.verdict(count)?;
            let is_partial =
                verdict.0 == Relation::Replaces && self.leaves_items_unchanged(earlier, later);
            (!is_partial).then_some((id, verdict))
        });
        verdicts
            .max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))
            .map(|(id, (relation, _))| (id, relation))
    }

    /// Whether `earlier` lists several items, and `later` leaves some of them unchanged.
    pub fn leaves_items_unchanged(&self, earlier: &ParsedFact, later: &ParsedFact) -> bool {
        relate::leaves_items_unchanged(earlier, later)
    }

    /// The features of [`Self::judge`], for the tool that fits it.
    #[doc(hidden)]
    pub fn evidence(&self, earlier: &ParsedFact, later: &ParsedFact) -> Option<Evidence> {
        Evidence::new(earlier, later, || self.similarity(earlier, later))
    }

    fn similarity(&self, a: &ParsedFact, b: &ParsedFact) -> Option<f32> {
        self.model.as_ref()?.similarity(a.embedding.as_ref()?, b.embedding.as_ref()?)
    }

    /// Returns the fact's topic, which is its heading in a profile.
    pub fn topic(&self, fact: &ParsedFact) -> Topic {
        let by_model = || self.model.as_ref()?.topic(fact.embedding.as_ref()?);
        fact.parse.topic.or_else(by_model).unwrap_or_else(|| {
            match fact.parse.claims.first().map(|claim| (claim.attribute, claim.status)) {
                Some((_, Status::Planned)) => Topic::Plans,
                Some((_, Status::Past)) => Topic::Events,
                Some((Attribute::LIKES, _)) => Topic::Preferences,
                Some((Attribute::HAS, _)) => Topic::Possessions,
                _ => Topic::Other,
            }
        })
    }
}
